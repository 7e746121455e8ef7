/**
 * Baking a model for the PlayStation: a hard-skinned .skn, or a static .msh. Link libulna_ps1.
 *
 * docs/ps1.md lists the limits. Past one, the message gives the figure, the limit and a cure.
 */
#ifndef ULNA_PS1_IMPORT_H
#define ULNA_PS1_IMPORT_H

#include "ulna/settings.h"

/** Zero selects each default. */
typedef struct ulna_ps1_bake_options {
    uint32_t fps;         /**< 1 to 30. Default: 15, or with `fit`, 30. */
    bool fit;             /**< Lowers the rate as far as the limit on matrices needs. */
    bool single_material; /**< Merges several materials, which are otherwise refused. */
    bool smooth;          /**< Joins the vertices along hard edges, with averaged normals. */
    bool short_names;     /**< Drops rigs' prefixes from clips and bones: "Rig|Run" is "Run". */
    /** 4 or 8. Default: 4 if the texture has up to 16 colours, or else 8. */
    uint32_t texture_bits;
    uint32_t texture_side; /**< The most pixels on a side, 8 to 256. Default: 256. */
    /** Names or shell patterns of joints to keep as bones though they move no vertex. */
    ulna_text_list keep;

    /** Reduces a static mesh, and refuses a model with a skin or animation. */
    bool optimize;
    /** For `optimize`. Default: the fewest within 1% of the mesh's extent and within the limits. */
    uint32_t triangle_count;
} ulna_ps1_bake_options;

/** Distances are metres: the farthest that any of the bone's vertices moved, in any clip. */
typedef struct ulna_ps1_bone_report {
    const char *name;
    uint32_t vertex_count;
    float skinning_error; /**< Hard skinning against the source's weights. */
    float baking_error;   /**< Interpolated fixed-point frames against exact hard skinning. */
} ulna_ps1_bone_report;

typedef struct ulna_ps1_clip_report {
    const char *name;
    double seconds;
    uint32_t frame_count;
} ulna_ps1_clip_report;

/** It points into the model. A static mesh has no bones, clips or frame rate. */
typedef struct ulna_ps1_bake_report {
    const ulna_ps1_bone_report *bones;
    const ulna_ps1_clip_report *clips;
    uint32_t bone_count, clip_count, fps;
    uint32_t vertex_count, triangle_count, source_triangle_count;
    uint32_t geometry_size, matrices_size, scratch_size, texture_size; /**< Bytes. */
    uint32_t texture_width, texture_height, texture_bits;              /**< 0 without one. */
    float model_size;      /**< Metres, as for ulna_tolerance. */
    float rounding_error;  /**< The most that fixed point moved a vertex at a baked frame. */
    float reduction_error; /**< About how far `optimize` moved the surface. */
} ulna_ps1_bake_report;

/**
 * Bakes a model into the bytes of a .skn, or of a .msh if it has neither a skin nor clips. The same
 * input gives the same bytes. Warnings are added to the model. `options` and `report` may be NULL.
 */
ULNA_API ulna_result ulna_ps1_bake(ulna_model *model, const ulna_ps1_bake_options *options,
                                   ulna_bytes *baked, ulna_ps1_bake_report *report,
                                   ulna_error *error);

/**
 * Reads, converts, joins, cuts and picks as ulna_import_run does, and then bakes. The model may
 * also be a .ulna asset or a .msh. The settings' `keep` stands in for an empty one in `options`.
 * Save the result with ulna_import_save. On failure nothing is left to free.
 */
ULNA_API ulna_result ulna_ps1_import_run(const ulna_settings *settings,
                                         const ulna_ps1_bake_options *options, ulna_import *import,
                                         ulna_ps1_bake_report *report, ulna_error *error);

#endif
