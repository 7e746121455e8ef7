/** Lays plain arrays out as a stored model, in the order that draws fastest, and reads them back.
 */
#ifndef ULNA_PSX_MODEL_WRITE_H
#define ULNA_PSX_MODEL_WRITE_H

#include "../model.h"

/** UVs belong to triangles' corners, so a seam in the texture splits no vertex. */
typedef struct ulna_psx_vertex_desc {
    int16_t position[3]; /**< Model units. Precision is best when the largest is 4096 to 8191. */
    int16_t normal[3];   /**< Of length ULNA_PSX_ONE. */
    uint8_t color[3];    /**< 255 leaves the texture as it is. */
    uint8_t bone;        /**< 0 in a static mesh. */
} ulna_psx_vertex_desc;

typedef struct ulna_psx_triangle_desc {
    uint16_t vertices[3]; /**< Anticlockwise from the front. */
    uint8_t uv[3][2];     /**< Texels from the top left. */
} ulna_psx_triangle_desc;

typedef struct ulna_psx_bone_desc {
    const char *name;
    ulna_psx_matrix bind;
} ulna_psx_bone_desc;

typedef struct ulna_psx_clip_desc {
    const char *name;
    ulna_psx_time duration; /**< Below 2^31. */
    uint32_t frame_count;   /**< At least 1; evenly spaced from 0 to `duration`, both included. */
} ulna_psx_clip_desc;

/** Counts and names must be within the limits of capacity.h, and indices in range. */
typedef struct ulna_psx_model_desc {
    uint32_t flags;
    int32_t unit_shift;
    uint32_t fps;

    const ulna_psx_vertex_desc *vertices;
    uint32_t vertex_count;
    const ulna_psx_triangle_desc *triangles;
    uint32_t triangle_count;

    /** No bones make a static mesh. A skin has at least one clip. */
    const ulna_psx_bone_desc *bones;
    uint32_t bone_count;
    const ulna_psx_clip_desc *clips;
    uint32_t clip_count;
    /**
     * By clip, then frame, then bone: from the vertices' space to the model's. Normals go through
     * the same matrices and are not normalised again, so these should be close to rotations.
     */
    const ulna_psx_matrix *matrices;

    uint32_t texture_width, texture_height; /**< 1 to 256, with or without a texture. */
    uint32_t texture_bits;                  /**< 0, 4 or 8. */
    const uint16_t *palette;                /**< 2^texture_bits colours; 0 is transparent. */
    const uint8_t *texels;                  /**< One palette index a byte, row by row. */
} ulna_psx_model_desc;

/**
 * The header that ulna_psx_model_write() would write, but for its extents and checksum: enough for
 * `size` and for the sizes of model.h. Reads no matrix or texel, and the matrices may be past their
 * limit.
 */
ULNA_PSX_API ulna_psx_model ulna_psx_model_measure(const ulna_psx_model_desc *desc);

/** `memory` has the measured size. Vertices and triangles are reordered; bones are not. */
ULNA_PSX_API ulna_psx_model *ulna_psx_model_write(const ulna_psx_model_desc *desc, void *memory);

/** Fills arrays of the model's `vertex_count` and `triangle_count`, in the stored order. */
ULNA_PSX_API void ulna_psx_model_read(const ulna_psx_model *model, ulna_psx_vertex_desc *vertices,
                                      ulna_psx_triangle_desc *triangles);

#endif
