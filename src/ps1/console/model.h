/**
 * A stored model, used where it lies: a skinned .skn ("PSKN") or a static .msh ("PMSH").
 *
 * host/model_write.h makes one, and host/model_check.h validates one. The runtime trusts it.
 */
#ifndef ULNA_PSX_MODEL_H
#define ULNA_PSX_MODEL_H

#include "base.h"
#include "capacity.h"

enum {
    ULNA_PSX_SKIN_MAGIC = 0x4E4B5350,
    ULNA_PSX_MESH_MAGIC = 0x48534D50,
    ULNA_PSX_MODEL_VERSION = 1
};

enum { ULNA_PSX_SCRATCH_PER_VERTEX = 12, ULNA_PSX_MAX_UNIT_SHIFT = 60 };

/** A model's flags. */
enum { ULNA_PSX_MODEL_DOUBLE_SIDED = 1 };

typedef struct ulna_psx_bone {
    uint32_t name; /**< An offset into the model's names. */
    /** From the bone's own space to that of the stored vertices. Only attachments need it. */
    ulna_psx_matrix bind;
} ulna_psx_bone;

/** Frames are evenly spaced: the first is at time 0, and the last at `duration`. */
typedef struct ulna_psx_clip {
    uint32_t name; /**< An offset into the model's names. */
    ulna_psx_time duration;
    uint32_t first_frame;
    uint32_t frame_count;
    uint32_t frame_rate; /**< Frames to a second, in 65,536ths. */
} ulna_psx_clip;

typedef struct ulna_psx_model {
    uint32_t magic;
    uint32_t version;
    uint32_t size; /**< Of the whole model; a multiple of four. */
    uint32_t flags;
    int32_t unit_shift; /**< A metre is 2^unit_shift model units. */
    uint32_t fps;       /**< The rate that was asked for; 0 in a static mesh. */
    /** Corners of a box around the vertices of every frame, in model units. */
    int32_t low[3], high[3];
    uint32_t longest_edge; /**< Of any triangle in any frame, in model units. */

    uint32_t vertex_count, triangle_count;
    uint32_t bone_count, clip_count, frame_count; /**< All 0 in a static mesh. */
    uint32_t batch_count, run_count;
    uint32_t names_size;

    /** UVs count texels of a texture of this size, even if the model holds none. */
    uint32_t texture_width, texture_height;
    uint32_t texture_bits; /**< 4 or 8 to a texel, or 0 for no texture. */

    /* Offsets from the start of the model, in the order stored. */
    uint32_t batches, runs, vertices, triangles; /**< See geometry.h. */
    uint32_t bones;                              /**< ulna_psx_bone */
    uint32_t clips;                              /**< ulna_psx_clip */
    uint32_t names;                              /**< UTF-8, each ended by a zero */
    uint32_t matrices;                           /**< ulna_psx_matrix, frame by frame */
    uint32_t palette;                            /**< 2^texture_bits colours, as in video RAM */
    uint32_t texels;                             /**< Rows of cells, as in video RAM */

    uint32_t checksum; /**< CRC-32 of every other byte. Only the host checks it. */
} ulna_psx_model;

/** What lies `offset` bytes into a model or a scene. */
static inline const void *ulna_psx_at(const void *start, uint32_t offset) {
    return (const uint8_t *)start + offset;
}

static inline const ulna_psx_bone *ulna_psx_model_bones(const ulna_psx_model *model) {
    return (const ulna_psx_bone *)ulna_psx_at(model, model->bones);
}

static inline const ulna_psx_clip *ulna_psx_model_clips(const ulna_psx_model *model) {
    return (const ulna_psx_clip *)ulna_psx_at(model, model->clips);
}

static inline const char *ulna_psx_bone_name(const ulna_psx_model *model, uint32_t bone) {
    return (const char *)ulna_psx_at(model, model->names + ulna_psx_model_bones(model)[bone].name);
}

static inline const char *ulna_psx_clip_name(const ulna_psx_model *model, uint32_t clip) {
    return (const char *)ulna_psx_at(model, model->names + ulna_psx_model_clips(model)[clip].name);
}

/** One matrix for each bone. Frames are counted through all clips. */
static inline const ulna_psx_matrix *ulna_psx_model_frame(const ulna_psx_model *model,
                                                          uint32_t frame) {
    return (const ulna_psx_matrix *)ulna_psx_at(model, model->matrices) + frame * model->bone_count;
}

/** The 16-bit cells in a row of texels. The leftmost texel is in a cell's lowest bits. */
static inline uint32_t ulna_psx_texture_cells(uint32_t width, uint32_t bits) {
    return (width * bits + 15) / 16;
}

/* The bytes that count against each limit. */

static inline uint32_t ulna_psx_geometry_size(const ulna_psx_model *model) {
    return model->bones - model->batches;
}

static inline uint32_t ulna_psx_matrices_size(const ulna_psx_model *model) {
    return model->palette - model->matrices;
}

static inline uint32_t ulna_psx_scratch_size(const ulna_psx_model *model) {
    return model->vertex_count * ULNA_PSX_SCRATCH_PER_VERTEX;
}

/** The index of a name, or ULNA_PSX_NONE. */
ULNA_PSX_API uint32_t ulna_psx_find_clip(const ulna_psx_model *model, const char *name);
ULNA_PSX_API uint32_t ulna_psx_find_bone(const ulna_psx_model *model, const char *name);

#endif
