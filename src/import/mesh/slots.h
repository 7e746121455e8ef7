/* The asset's one skin, and each vertex's influences within it. */
#ifndef ULNA_IMPORT_MESH_SLOTS_H
#define ULNA_IMPORT_MESH_SLOTS_H

#include "import/model/model.h"

enum { NO_SLOT = UINT16_MAX };

/* Slots rise, and unused entries are NO_SLOT with weight 0, so equal influences are equal bytes. */
typedef struct mesh_influences {
    uint16_t slots[ULNA_MAX_INFLUENCES];
    float weights[ULNA_MAX_INFLUENCES];
} mesh_influences;

/* A candidate is a node with the identity, by the node's number, or then a slot of a skin. */
typedef struct slot_table {
    const ulna_model *model;
    uint32_t *first_of_skin; /* Each skin's first candidate. */
    uint32_t *pairs;         /* Each candidate's rank among the distinct (joint, matrix) pairs. */
    uint16_t *slots;         /* Each pair's slot, if it is used. */
    double *totals;          /* For each pair; all zero between calls. */
    ulna_skin skin;
} slot_table;

/* The node's mesh if it has triangles, or NULL. */
const ulna_model_mesh *ulna_node_triangles(const ulna_model *model, uint32_t node);

bool ulna_node_is_rigid(const ulna_model *model, uint32_t node);

/* The skin lives in `arena`, and the rest in `temporary`. Warns of meshes that lose weights. */
ulna_result ulna_slot_table_create(ulna_model *model, ulna_arena *arena, ulna_arena *temporary,
                                   slot_table *table, ulna_error *error);

/* The influences of a vertex that a triangle of the node's mesh uses. */
mesh_influences ulna_slot_table_influences(const slot_table *table, uint32_t node, uint32_t vertex);

/* The slot with the most weight. */
uint32_t ulna_slot_table_heaviest(const slot_table *table, const mesh_influences *influences,
                                  uint32_t count);

static inline uint32_t mesh_slot_count(const uint16_t slots[ULNA_MAX_INFLUENCES]) {
    uint32_t count = 0;
    while (count < ULNA_MAX_INFLUENCES && slots[count] != NO_SLOT) {
        count++;
    }
    return count;
}

#endif
