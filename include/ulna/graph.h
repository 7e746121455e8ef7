/**
 * Graphs: parameters, and layers of state machines whose states play clips and blend spaces.
 *
 * A graph is immutable and names its clips and joints, so one serves many rigs. It comes from a
 * description, from JSON (ulna/graph_file.h) or from an asset; ulna/animator.h plays it.
 * In descriptions, zero selects each default.
 */
#ifndef ULNA_GRAPH_H
#define ULNA_GRAPH_H

#include "ulna/asset.h"

#define ULNA_MAX_PARAMETERS 256
#define ULNA_MAX_LAYERS 16
#define ULNA_MAX_MACHINE_DEPTH 8  /**< Machines within machines, the layer included. */
#define ULNA_MAX_BLEND_POINTS 32  /**< In one blend space. */
#define ULNA_MAX_INPUTS 16        /**< Outside poses. */
#define ULNA_MAX_GRAPH_ITEMS 4096 /**< Each of: states, points, transitions, conditions, masks. */
#define ULNA_MAX_SPEED 1000

typedef struct ulna_graph ulna_graph;

typedef enum ulna_parameter_type {
    ULNA_PARAMETER_NUMBER,
    ULNA_PARAMETER_SWITCH, /**< 0 or 1. */
    ULNA_PARAMETER_TRIGGER /**< Once set, it stays set until a transition that tests it is taken. */
} ulna_parameter_type;

typedef struct ulna_parameter {
    const char *name;
    ulna_parameter_type type;
    float value; /**< At the start. */
} ulna_parameter;

typedef enum ulna_play_mode { ULNA_LOOP, ULNA_ONCE, ULNA_PING_PONG } ulna_play_mode;

/** A clip at its place in a blend space. */
typedef struct ulna_blend_point {
    const char *clip;
    float at[2];
    bool mirror;
} ulna_blend_point;

/**
 * A state has one of: a clip, points, an input, or states of its own. With none it is empty, and
 * shows the layers below.
 */
typedef struct ulna_state {
    const char *name; /**< Unique within the layer. Default: the clip's. */
    const char *clip;

    /** In a space of one parameter, points rise. In one of two, they must not lie on a line. */
    const char *blend[2];
    const ulna_blend_point *points;
    uint32_t point_count;

    /** Shows an outside pose: 1 is the first of ulna_pose_job's `inputs`. */
    uint32_t input;

    /** A machine within the machine. Entering it enters the first of these. */
    const struct ulna_state *states;
    uint32_t state_count;

    ulna_play_mode mode;
    float speed;                 /**< Default: 1. A negative one starts at the end. */
    const char *speed_parameter; /**< Multiplies the speed. May be NULL. */
    bool mirror;
} ulna_state;

typedef enum ulna_comparison {
    ULNA_IS_NOT, /**< With the value 0, the default: a switch is on, or a trigger is set. */
    ULNA_IS,
    ULNA_ABOVE,
    ULNA_AT_LEAST,
    ULNA_BELOW,
    ULNA_AT_MOST
} ulna_comparison;

typedef struct ulna_condition {
    const char *parameter;
    ulna_comparison comparison;
    float value;
} ulna_condition;

/** Of those that are due at once, an outer machine's wins, and then the first listed. */
typedef struct ulna_transition {
    /**
     * A machine stands for every state within it, and NULL for every state of the layer. Such a
     * transition restarts the state that it leads to only by a trigger.
     */
    const char *from;
    const char *to;
    const ulna_condition *conditions; /**< All must hold. */
    uint32_t condition_count;
    /**
     * Above 0, and up to 1: waits for that share of the state's cycle. A one-shot may leave from
     * then on, and a loop each time that it passes there.
     */
    float exit_time;
    ulna_time fade;
    bool inertial; /**< Carries the last pose on into the new state, which alone is sampled. */
    bool sync;     /**< Starts at the matching place between markers, and keeps step. */
} ulna_transition;

/** A weight for a joint and all below it. Later entries overwrite earlier ones. */
typedef struct ulna_mask_entry {
    const char *joint;
    float weight;
} ulna_mask_entry;

typedef struct ulna_graph_layer {
    const char *name;         /**< May be NULL. */
    const ulna_state *states; /**< It starts in the first. */
    const ulna_transition *transitions;
    const ulna_mask_entry *mask; /**< Without entries it covers every joint. */
    uint32_t state_count;
    uint32_t transition_count;
    uint32_t mask_count;
    float weight;                 /**< Up to 1, which is the default. */
    const char *weight_parameter; /**< Multiplies the weight. May be NULL. */
    bool additive;
    /** The clip whose first frame an additive layer subtracts. Default: each state's first. */
    const char *reference;
} ulna_graph_layer;

typedef struct ulna_graph_desc {
    const ulna_parameter *parameters;
    const ulna_graph_layer *layers; /**< From the bottom up. Root motion comes from the first. */
    uint32_t parameter_count;
    uint32_t layer_count;
    const char *root_joint; /**< Default: the animator finds it. */
} ulna_graph_desc;

/** Bytes that ulna_graph_create needs. Safe on any description. */
ULNA_API size_t ulna_graph_size(const ulna_graph_desc *desc);

/** Checks a description and copies all of it into `memory`. */
ULNA_API ulna_result ulna_graph_create(const ulna_graph_desc *desc, void *memory, size_t size,
                                       const ulna_graph **graph, ulna_error *error);

/** A graph is this many plain bytes, which may be stored and opened again. */
ULNA_API size_t ulna_graph_stored_size(const ulna_graph *graph);

/** Validates stored bytes, which are aligned to 8, and copies nothing. */
ULNA_API ulna_result ulna_graph_open(const void *bytes, size_t size, const ulna_graph **graph,
                                     ulna_error *error);

/** The graph that was imported with the asset, or NULL. */
ULNA_API const ulna_graph *ulna_asset_graph(const ulna_asset *asset);

ULNA_API uint32_t ulna_graph_parameter_count(const ulna_graph *graph);
ULNA_API ulna_parameter ulna_graph_parameter(const ulna_graph *graph, uint32_t index);

/**
 * A parameter's index, which is its place in the description. If there is none of that name, it
 * gives ULNA_NONE and fills in `error`.
 */
ULNA_API uint32_t ulna_graph_find_parameter(const ulna_graph *graph, const char *name,
                                            ulna_error *error);

#endif
