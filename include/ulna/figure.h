/**
 * Figures: what a skinned object uploads each frame, and where that is found in a pose.
 *
 * An upload is a palette, then the morph weights of each of the asset's meshes in turn, padded to
 * whole matrices. A figure is immutable, and serves any number of objects and threads.
 */
#ifndef ULNA_FIGURE_H
#define ULNA_FIGURE_H

#include "ulna/asset.h"

typedef struct ulna_figure ulna_figure;

/** Zero selects each default. All that it points to outlives the figure. */
typedef struct ulna_figure_desc {
    const ulna_asset *asset;       /**< May be NULL, given a skeleton and a skin. */
    const ulna_skeleton *skeleton; /**< Of the poses. Default: the asset's. */
    /** Default: the asset's, joined to another skeleton as by ulna_asset_attach_skin. */
    ulna_skin skin;
} ulna_figure_desc;

/** Bytes that ulna_figure_create needs. */
ULNA_API size_t ulna_figure_size(const ulna_figure_desc *desc);

/** Morphs that the skeleton has no weights for keep their defaults. It must not be moved. */
ULNA_API ulna_result ulna_figure_create(const ulna_figure_desc *desc, void *memory, size_t size,
                                        const ulna_figure **figure, ulna_error *error);

/** Bytes that one object takes of a frame's buffer: a multiple of sizeof(ulna_matrix). */
ULNA_API size_t ulna_figure_upload_size(const ulna_figure *figure);

/** Where a mesh's morph weights begin among the figure's: the morphs of the meshes before it. */
ULNA_API uint32_t ulna_figure_first_weight(const ulna_figure *figure, uint32_t mesh);

#endif
