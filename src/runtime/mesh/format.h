/*
 * The mesh blob.
 *
 * Vertices lie in blocks of ULNA_LANES, one array for each component; the last block repeats its
 * last vertex. A block lists the joints that any of its vertices uses ("picks") and a row of
 * weights for each, so a kernel broadcasts matrices and gathers nothing. A block with one pick
 * has no weights. Blocks lie in batches, which use few enough palette slots for a kernel to keep
 * what it derives from them on the stack; a pick is an index into its batch's slots.
 */
#ifndef ULNA_MESH_FORMAT_H
#define ULNA_MESH_FORMAT_H

#include "runtime/base/blob.h"
#include "runtime/simd/kernel.h"
#include "ulna/mesh.h"

enum {
    MESH_BATCH_SLOTS = ULNA_LANES * ULNA_MAX_INFLUENCES, /* So any block fits in a batch. */
    MESH_BLOCK_FLOATS = 3 * ULNA_LANES                   /* One attribute of one block. */
};

/*
 * Matrices and vertices have smaller numbers than this only where rounding missed zero. They count
 * as zero, since their products would be denormal, and so many times slower.
 */
#define MESH_NEGLIGIBLE 0x1p-50F

/* What morphs and skinning change. */
typedef enum mesh_attribute {
    MESH_POSITION,
    MESH_NORMAL,
    MESH_TANGENT,
    MESH_ATTRIBUTES
} mesh_attribute;

enum {
    MESH_RIGID = 1,
    MESH_PREFERS_DUAL = 2,
    MESH_HAS_TANGENTS = 4,
    MESH_HAS_COLORS = 8,
    MESH_HAS_UVS = 16 /* Shifted left by the set. */
};

typedef struct mesh_batch {
    uint32_t block_count;
    uint32_t slot_count;
} mesh_batch;

/* A run of `delta_blocks` and `deltas`: the blocks in which a target moves an attribute. */
typedef struct mesh_track {
    uint32_t first;
    uint32_t count;
} mesh_track;

typedef struct mesh_morph {
    uint32_t name;
    mesh_track tracks[MESH_ATTRIBUTES];
} mesh_morph;

/* Offsets, which follow from the counts. Arrays of floats come first. */
typedef struct mesh_layout {
    uint32_t attributes[MESH_ATTRIBUTES];
    uint32_t tangent_signs;
    uint32_t weights;
    uint32_t deltas;
    uint32_t uvs[ULNA_MAX_UV_SETS];
    uint32_t colors;
    uint32_t indices;
    uint32_t parts;
    uint32_t morphs;
    uint32_t delta_blocks;
    uint32_t batches;
    uint32_t slots;       /* uint16_t: each batch's in turn. */
    uint32_t block_sizes; /* uint8_t: how many picks each block has. */
    uint32_t picks;       /* uint8_t: each block's in turn. */
    uint32_t strings;
    uint32_t size;
} mesh_layout;

struct ulna_mesh {
    uint32_t flags;
    uint32_t name;
    uint32_t joint;
    uint32_t joint_name;
    uint32_t main_slot; /* The one with the most weight. */
    uint32_t max_influences;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t part_count;
    uint32_t morph_count;
    uint32_t delta_count;
    uint32_t batch_count;
    uint32_t slot_count;
    uint32_t pick_count;
    uint32_t weight_row_count;
    uint32_t strings_size;
    mesh_layout layout;
};

/* Lays out a mesh of these counts and flags. False if it would pass 4 GiB. */
bool ulna_mesh_lay_out(const ulna_mesh *mesh, mesh_layout *layout);

#define MESH_ARRAY(type, mesh, array) ULNA_CONST_AT(type, mesh, (mesh)->layout.array)

static inline uint32_t mesh_blocks_for(uint32_t vertex_count) {
    return vertex_count / ULNA_LANES + (vertex_count % ULNA_LANES != 0);
}

static inline uint32_t mesh_attribute_count(const ulna_mesh *mesh) {
    return mesh->flags & MESH_HAS_TANGENTS ? MESH_ATTRIBUTES : MESH_TANGENT;
}

/* A batch's slots fill whole vectors, by repeating the last. */
static inline uint32_t mesh_stored_slots(uint32_t slot_count) {
    return mesh_blocks_for(slot_count) * ULNA_LANES;
}

static inline uint32_t mesh_weight_rows(uint32_t pick_count) {
    return pick_count > 1 ? pick_count : 0;
}

static inline ulna_strings mesh_strings(const ulna_mesh *mesh) {
    return (ulna_strings){mesh->layout.strings, mesh->strings_size};
}

/* A place in the lists that run block after block. */
typedef struct mesh_cursor {
    uint32_t block;
    const uint8_t *picks;
    const float *weights;
} mesh_cursor;

static inline mesh_cursor mesh_first_block(const ulna_mesh *mesh) {
    return (mesh_cursor){0, MESH_ARRAY(uint8_t, mesh, picks), MESH_ARRAY(float, mesh, weights)};
}

static inline void mesh_next_block(mesh_cursor *cursor, uint32_t pick_count) {
    cursor->block++;
    cursor->picks += pick_count;
    cursor->weights += (size_t)mesh_weight_rows(pick_count) * ULNA_LANES;
}

#endif
