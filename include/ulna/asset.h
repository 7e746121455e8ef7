/**
 * Assets: the bytes of a .ulna file, used where they lie.
 *
 * Everything that an asset hands out points into those bytes, and lives as long as they do. Every
 * asset has the skeleton that its clips and meshes were made for; clip-only and mesh-only assets
 * use it to bind to a shared one by name.
 */
#ifndef ULNA_ASSET_H
#define ULNA_ASSET_H

#include "ulna/mesh.h"
#include "ulna/scene.h"

typedef struct ulna_asset ulna_asset;

/** Whether the bytes begin as an asset does. */
ULNA_API bool ulna_asset_recognize(const void *bytes, size_t size);

/**
 * Validates everything once, so that no later call reads out of bounds. Copies nothing: the bytes
 * are aligned to at least 8, and must not change while the asset is in use.
 */
ULNA_API ulna_result ulna_asset_open(const void *bytes, size_t size, const ulna_asset **asset,
                                     ulna_error *error);

/** Bytes of the whole file. */
ULNA_API size_t ulna_asset_stored_size(const ulna_asset *asset);
ULNA_API const ulna_skeleton *ulna_asset_skeleton(const ulna_asset *asset);

/** Clips are in the source's order. */
ULNA_API uint32_t ulna_asset_clip_count(const ulna_asset *asset);
ULNA_API const ulna_clip *ulna_asset_clip(const ulna_asset *asset, uint32_t index);

/** The first clip of that name, or NULL. */
ULNA_API const ulna_clip *ulna_asset_find_clip(const ulna_asset *asset, const char *name);

ULNA_API uint32_t ulna_asset_mesh_count(const ulna_asset *asset);
ULNA_API const ulna_mesh *ulna_asset_mesh(const ulna_asset *asset, uint32_t index);

/** The palette slots that all of the asset's meshes use, on its own skeleton. */
ULNA_API ulna_skin ulna_asset_skin(const ulna_asset *asset);

/**
 * The same slots on another skeleton, found by name: armour on a shared rig. `joints` has room
 * for one entry a slot, and `skin` points to it. A joint that the skeleton lacks is an error.
 */
ULNA_API ulna_result ulna_asset_bind_skin(const ulna_asset *asset, const ulna_skeleton *skeleton,
                                          uint16_t *joints, ulna_skin *skin, ulna_error *error);

/**
 * The same for meshes with nodes of their own, such as a rigid helmet under "Head". A joint that
 * the skeleton lacks rides, at rest, on its nearest ancestor that it has (up to 64 levels higher).
 * `inverse_binds` has room for one matrix a slot, and `skin` points to it too.
 */
ULNA_API ulna_result ulna_asset_attach_skin(const ulna_asset *asset, const ulna_skeleton *skeleton,
                                            uint16_t *joints, ulna_matrix *inverse_binds,
                                            ulna_skin *skin, ulna_error *error);

/** These give values at rest. Clips animate them in a pose: see ulna/property.h. */
ULNA_API uint32_t ulna_asset_material_count(const ulna_asset *asset);
ULNA_API ulna_material ulna_asset_material(const ulna_asset *asset, uint32_t index);
ULNA_API uint32_t ulna_asset_texture_count(const ulna_asset *asset);
ULNA_API ulna_texture ulna_asset_texture(const ulna_asset *asset, uint32_t index);
ULNA_API uint32_t ulna_asset_image_count(const ulna_asset *asset);
ULNA_API ulna_image ulna_asset_image(const ulna_asset *asset, uint32_t index);
ULNA_API uint32_t ulna_asset_light_count(const ulna_asset *asset);
ULNA_API ulna_light ulna_asset_light(const ulna_asset *asset, uint32_t index);
ULNA_API uint32_t ulna_asset_camera_count(const ulna_asset *asset);
ULNA_API ulna_camera ulna_asset_camera(const ulna_asset *asset, uint32_t index);

/** What hangs on a joint of the asset's own skeleton. */
ULNA_API ulna_attachments ulna_asset_attachments(const ulna_asset *asset, uint32_t joint);

#endif
