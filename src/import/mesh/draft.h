/* A node's mesh on its way to a blob, and the steps that take it there, in their order. */
#ifndef ULNA_IMPORT_MESH_DRAFT_H
#define ULNA_IMPORT_MESH_DRAFT_H

#include "import/mesh/slots.h"
#include "runtime/base/algebra.h"
#include "runtime/mesh/format.h"

/* Rising. */
typedef struct slot_list {
    const uint16_t *slots;
    uint32_t count;
} slot_list;

typedef struct draft_block {
    uint32_t first; /* Its first lane's place in the draft's `lanes`. */
    slot_list slots;
} draft_block;

typedef struct draft_batch {
    uint32_t block_count;
    slot_list slots;
} draft_batch;

/* Steps return false with `error` filled. Vertices keep the source's numbers until written. */
typedef struct mesh_draft {
    const slot_table *table;
    uint32_t node;
    const ulna_model_mesh *source;
    ulna_arena arena;
    ulna_error *error;

    /* From welding. Entries for vertices that no triangle uses mean nothing. */
    /* As they will be stored. */
    ulna_vec3 *positions, *normals;
    float *tangents; /* NULL if the source has none. */

    mesh_influences *influences;
    uint32_t *twins;   /* The vertex that stands for each, or ULNA_NONE if it is unused. */
    uint32_t *indices; /* Of those vertices alone. */
    uint32_t vertex_count;
    uint32_t main_slot;

    /* From packing. */
    uint32_t *lanes; /* Whole blocks of vertices. */
    draft_block *blocks;
    draft_batch *batches;
    uint32_t batch_count;
} mesh_draft;

#define DRAFT_NEW(draft, count, type) ULNA_NEW(&(draft)->arena, count, type, (draft)->error)

static inline float zero_if_negligible(float value) {
    return fabsf(value) < MESH_NEGLIGIBLE ? 0 : value;
}

/* Completes normals and influences, and finds the vertices that are alike in every way. */
bool ulna_draft_weld(mesh_draft *draft);

/* Orders each part's triangles for the GPU's vertex cache. */
bool ulna_draft_order_triangles(mesh_draft *draft);

/* Fills `lanes` so that the vertices of a block share their joints and their morphs. */
bool ulna_draft_pack_lanes(mesh_draft *draft);

/* Lists each block's slots, and orders the blocks into batches. */
bool ulna_draft_batch_blocks(mesh_draft *draft);

/* The blob, in `arena`; or NULL. */
const ulna_mesh *ulna_draft_write(mesh_draft *draft, ulna_arena *arena);

/* One of a target's deltas; zero where the target or the mesh lacks the attribute. */
static inline ulna_vec3 morph_delta(const ulna_model_mesh *mesh, const ulna_model_morph *morph,
                                    uint32_t attribute, uint32_t entry) {
    const ulna_vec3 *const arrays[MESH_ATTRIBUTES] = {morph->positions, morph->normals,
                                                      mesh->tangents ? morph->tangents : NULL};
    return arrays[attribute] ? arrays[attribute][entry] : (ulna_vec3){0, 0, 0};
}

static inline bool morph_entry_moves(const ulna_model_mesh *mesh, const ulna_model_morph *morph,
                                     uint32_t entry) {
    return !vec3_is_zero(morph_delta(mesh, morph, MESH_POSITION, entry)) ||
           !vec3_is_zero(morph_delta(mesh, morph, MESH_NORMAL, entry)) ||
           !vec3_is_zero(morph_delta(mesh, morph, MESH_TANGENT, entry));
}

#endif
