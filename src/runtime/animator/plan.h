/* What an animator is made from, the same with and without a graph. */
#ifndef ULNA_PLAN_H
#define ULNA_PLAN_H

#include "runtime/animator/bound.h"

typedef struct ulna_plan {
    const ulna_animator_desc *desc;
    const ulna_skeleton *full; /* The skeleton that the graph's joints are looked up in. */
    const ulna_skeleton *skeleton;
    ulna_graph_view view;
    uint32_t layer_count, state_count, point_count;
    ulna_error *error;
} ulna_plan;

/* Checks a description, and that every clip which it names is there. */
ulna_result ulna_plan_create(const ulna_animator_desc *desc, ulna_plan *plan, ulna_error *error);

ulna_stored_layer ulna_plan_layer(const ulna_plan *plan, uint32_t index);
ulna_stored_state ulna_plan_state(const ulna_plan *plan, uint32_t index);
ulna_stored_point ulna_plan_point(const ulna_plan *plan, uint32_t index);
const char *ulna_plan_state_name(const ulna_plan *plan, uint32_t index);
const ulna_clip *ulna_plan_clip(const ulna_plan *plan, uint32_t point);

/* The clip that a layer subtracts, or NULL. */
const ulna_clip *ulna_plan_reference(const ulna_plan *plan, const ulna_stored_layer *layer);

/* A joint of the full skeleton, or ULNA_NONE with the plan's error filled. */
uint32_t ulna_plan_find_joint(const ulna_plan *plan, const char *name);

/* The same joint in the skeleton of the poses, or ULNA_NONE if it was left out. */
uint32_t ulna_plan_kept_joint(const ulna_plan *plan, uint32_t joint);

#endif
