/* The animator: a graph with every name resolved, and tables that make a step cheap. */
#ifndef ULNA_BOUND_H
#define ULNA_BOUND_H

#include "runtime/base/algebra.h"
#include "runtime/graph/format.h"
#include "ulna/animator.h"
#include "ulna/binding.h"

enum {
    ULNA_MAX_SYNC_MARKERS = 32,
    ULNA_MAX_SEGMENTS = ULNA_MAX_SYNC_MARKERS + 1,
    ULNA_MAX_GUARDS = 8,
    ULNA_MAX_SOURCES = 3 /* The clips of a state that have weight at once. */
};

/* Where a clip has carried the character by one frame. */
typedef struct ulna_path_key {
    float x, y, z, yaw;
    float cos, sin;
} ulna_path_key;

/* What takes a clip's travel out of its root joint, all in the space of the joint's parent. */
typedef struct ulna_root_pin {
    ulna_matrix place; /* Maps the joint's translation. */
    ulna_quat facing;  /* Its rotation in the first frame. */
    ulna_quat up;      /* Half a turn about the model's Y. */
} ulna_root_pin;

typedef struct ulna_bound_clip {
    ulna_time duration;
    const ulna_path_key *path; /* NULL without root motion. The last key is there twice. */
    double keys_per_flick;
    const ulna_stored_event *events;
    uint32_t event_count;
    bool turns;
    const ulna_binding *binding; /* NULL if a level of detail has none of its joints. */
    const ulna_clip *clip;
    ulna_root_pin pin;
} ulna_bound_clip;

/* A clip's part in one segment of a cycle: from one sync marker to the next. */
typedef struct ulna_segment {
    ulna_time start; /* Rising, so past the duration where the clip has wrapped round. */
    ulna_time length;
    double pace; /* Its vote on the blend's length. A still pose votes as a moving clip does. */
    uint64_t busy_cells;    /* Of 64 equal parts, those that hold an event or the clip's seam. */
    double cells_per_flick; /* The most that a clock passes, whatever the weights. */
} ulna_segment;

typedef struct ulna_bound_point {
    ulna_segment *segments;
    ulna_time wrap; /* The duration if the cycle starts within the clip, and otherwise never. */
    float at[2];
    bool mirror;
    ulna_bound_clip clip;
} ulna_bound_point;

typedef struct ulna_triangle {
    uint8_t corners[3];
} ulna_triangle;

/* Strictly between these, a parameter blocks every transition that it guards. */
typedef struct ulna_guard {
    uint32_t parameter;
    float low, high;
} ulna_guard;

typedef struct ulna_guards {
    bool complete; /* They guard every way out of the state. */
    uint32_t count;
    ulna_guard list[ULNA_MAX_GUARDS];
} ulna_guards;

typedef struct ulna_bound_state {
    ulna_stored_state stored;
    ulna_bound_point *points;
    uint32_t segment_count;
    uint32_t triangle_count;
    ulna_triangle *triangles;
    float axis_scale[2];                  /* Makes a plane's points span 1 along each axis. */
    const struct ulna_bound_state *outer; /* The nearest machine around it with transitions. */
    const ulna_pose *reference;           /* In an additive layer. */
    const char *name;
    ulna_guards guards;
} ulna_bound_state;

typedef struct ulna_bound_layer {
    ulna_stored_layer stored;
    const float *mask;
    uint32_t history; /* The offset of its part of a history, or ULNA_NONE. */
} ulna_bound_layer;

struct ulna_animator {
    ulna_bound_layer *layers;
    ulna_bound_state *states;
    ulna_graph_view view; /* All NULL without a graph. */
    uint32_t layer_count;
    uint32_t parameter_count;
    uint32_t root_joint;
    uint32_t pose_size;
    uint32_t history_size;
    const ulna_skeleton *skeleton;
    const struct ulna_mirror *mirror;
    float reflection[2];            /* The X and Z of the mirror's normal. */
    const ulna_pose *no_difference; /* If a layer is additive. */
};

#endif
