/* A tolerance worked out for one model: what baking and packing both hold themselves to. */
#ifndef ULNA_BUDGET_H
#define ULNA_BUDGET_H

#include "import/model/model.h"

/* Between the source's keys, the bound is this many times looser. */
#define ULNA_BETWEEN_KEYS_FACTOR 10

/* How far a mesh's morph targets move it, in its own space. */
typedef struct ulna_morph_reach {
    float *longest; /* Each target's longest delta. */
    float overlap;  /* The most that one vertex's deltas add up to, as shares of those. */
} ulna_morph_reach;

/* Lengths are metres in model space; arrays of floats have an entry for each node. */
typedef struct ulna_budget {
    float model_size;
    float error;
    float *shells;            /* Points this near to a node are held to the error. */
    float *rest_scales;       /* How much the node's rest matrix stretches a length, at most. */
    float *local_reaches;     /* Its farthest vertex in its own space; 0 if a shell was given. */
    ulna_morph_reach *morphs; /* For each mesh; filled for those that a node holds. */
} ulna_budget;

/* Needs the model's nodes, skins and meshes in order, but no clips. */
ulna_result ulna_budget_create(const ulna_model *model, ulna_tolerance tolerance, ulna_arena *arena,
                               ulna_budget *budget, ulna_error *error);

#endif
