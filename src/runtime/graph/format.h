/*
 * The graph blob. Names are offsets into the pool of strings, and 0 is none.
 *
 * States lie in the order of a walk down each layer's tree, a machine before its children. A layer
 * is itself a machine, so a transition from any state is one from a machine. Each run of points,
 * transitions or mask entries begins where the one before it ends.
 */
#ifndef ULNA_GRAPH_FORMAT_H
#define ULNA_GRAPH_FORMAT_H

#include "runtime/clip/format.h"
#include "ulna/graph.h"

#define ULNA_GRAPH_VERSION 1

/* Parameters and places are held within this, so that no arithmetic on them overflows. */
#define ULNA_MAX_NUMBER 1e9F

struct ulna_graph {
    uint32_t size;
    uint32_t version;
    uint32_t root_joint;
    ulna_table parameters, layers, states, points, transitions, conditions, masks;
    ulna_strings strings;
};

typedef struct ulna_run {
    uint32_t first;
    uint32_t count;
} ulna_run;

typedef struct ulna_stored_parameter {
    uint32_t name;
    uint32_t type;
    float value;
} ulna_stored_parameter;

typedef struct ulna_stored_layer {
    ulna_run states; /* The first is the layer's own machine, and has its name. */
    ulna_run mask;
    float weight;
    uint32_t weight_parameter;
    uint32_t reference;
    uint32_t additive;
} ulna_stored_layer;

typedef enum ulna_state_kind {
    ULNA_STATE_CLIP,
    ULNA_STATE_LINE,  /* A blend space of one parameter. */
    ULNA_STATE_PLANE, /* Of two. */
    ULNA_STATE_INPUT,
    ULNA_STATE_EMPTY,
    ULNA_STATE_MACHINE
} ulna_state_kind;

typedef struct ulna_stored_state {
    uint32_t name;
    uint32_t parent;
    uint32_t kind;
    uint32_t mode;
    ulna_run points;
    ulna_run transitions;
    uint32_t blend[2];
    float speed;
    uint32_t speed_parameter;
    uint32_t input; /* From 0. */
} ulna_stored_state;

typedef struct ulna_stored_point {
    uint32_t clip;
    uint32_t original; /* The first point that names the same clip. */
    float at[2];
    uint32_t mirror;
} ulna_stored_point;

typedef struct ulna_stored_transition {
    ulna_time fade;
    ulna_run conditions;
    uint32_t to;
    float exit_time;
    uint32_t inertial;
    uint32_t sync;
} ulna_stored_transition;

typedef struct ulna_stored_condition {
    uint32_t parameter;
    uint32_t comparison;
    float value;
} ulna_stored_condition;

typedef struct ulna_stored_mask {
    uint32_t joint;
    float weight;
} ulna_stored_mask;

/* A graph's tables, looked up. */
typedef struct ulna_graph_view {
    const ulna_stored_parameter *parameters;
    const ulna_stored_layer *layers;
    const ulna_stored_state *states;
    const ulna_stored_point *points;
    const ulna_stored_transition *transitions;
    const ulna_stored_condition *conditions;
    const ulna_stored_mask *masks;
} ulna_graph_view;

ulna_graph_view ulna_graph_tables(const ulna_graph *graph);

static inline const char *ulna_graph_string(const ulna_graph *graph, uint32_t string) {
    return ulna_strings_get(graph, graph->strings, string);
}

/* Checks the counts of a header's tables against the limits. */
ulna_result ulna_graph_check_counts(const ulna_graph *graph, ulna_error *error);

/* Puts `KIND "name"` before an error's message, or the number of a thing without a name. */
void ulna_graph_place(ulna_error *error, const char *kind, const char *name, uint32_t index);

#endif
