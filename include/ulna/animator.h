/**
 * Animators: clips, with or without a graph, made ready to play on one skeleton.
 *
 * An animator is immutable, and serves any number of characters and threads. A character is one
 * or two blocks of plain bytes without pointers, which memcpy saves and restores:
 *
 * - its logic: clocks, states, parameters and root motion. It never depends on a pose, so a
 *   server can advance it and never pose it;
 * - optionally its history, which inertial transitions need. It is exact when the same steps
 *   are posed.
 *
 * Blocks are trusted: restore only bytes that came from an animator of the same description.
 */
#ifndef ULNA_ANIMATOR_H
#define ULNA_ANIMATOR_H

#include "ulna/graph.h"
#include "ulna/pose.h"

#define ULNA_MAX_STEP (ULNA_SECOND * 60 * 60 * 24 * 30) /**< Thirty days. */
#define ULNA_MAX_EXITS_IN_A_STEP 4096

typedef struct ulna_animator ulna_animator;
typedef struct ulna_logic ulna_logic;
typedef struct ulna_history ulna_history;
typedef struct ulna_detail ulna_detail;

/** What is taken out of the pose and reported as root motion. Combine them with `|`. */
enum {
    ULNA_ROOT_GROUND = 1, /**< Along X and Z. */
    ULNA_ROOT_YAW = 2,
    ULNA_ROOT_HEIGHT = 4,
    ULNA_ROOT_MOTION = ULNA_ROOT_GROUND | ULNA_ROOT_YAW
};

/** Zero selects each default. All that it points to, but `clips` itself, outlives the animator. */
typedef struct ulna_animator_desc {
    const ulna_asset *asset;       /**< May be NULL, given a skeleton. */
    const ulna_skeleton *skeleton; /**< Default: the asset's. */
    const ulna_clip *const *clips; /**< More clips, whose names come before the asset's. */
    uint32_t clip_count;
    /** Default: none, which makes a state of each clip, for ulna/player.h. */
    const ulna_graph *graph;
    uint32_t root_motion;      /**< Default: none; clips keep their travel. */
    const char *root_joint;    /**< Default: the graph's, or else the topmost that travels. */
    const ulna_detail *detail; /**< Poses fewer joints: see ulna/detail.h. */
} ulna_animator_desc;

/** Bytes that ulna_animator_create needs. */
ULNA_API size_t ulna_animator_size(const ulna_animator_desc *desc);

/** Finds and binds every clip and joint that is named. The animator must not be moved. */
ULNA_API ulna_result ulna_animator_create(const ulna_animator_desc *desc, void *memory, size_t size,
                                          const ulna_animator **animator, ulna_error *error);

/** The skeleton of its poses. */
ULNA_API const ulna_skeleton *ulna_animator_skeleton(const ulna_animator *animator);

/** Where root motion comes from, or ULNA_NONE. */
ULNA_API uint32_t ulna_animator_root_joint(const ulna_animator *animator);

/** 1 without a graph. */
ULNA_API uint32_t ulna_animator_layer_count(const ulna_animator *animator);

/** Bytes that ulna_logic_create needs: a multiple of 16. */
ULNA_API size_t ulna_logic_size(const ulna_animator *animator);

/** Makes `memory` a character at the start of each layer's first state, and returns it. */
ULNA_API ulna_logic *ulna_logic_create(const ulna_animator *animator, void *memory);

/**
 * Sets a parameter, by its index in the graph, for the steps that follow. Any value but 0 sets a
 * switch or a trigger. NaN counts as 0, and numbers are held within 1e9 either way.
 */
ULNA_API void ulna_animator_set_parameter(const ulna_animator *animator, ulna_logic *logic,
                                          uint32_t parameter, float value);

/** A parameter's value now. */
ULNA_API float ulna_animator_parameter(const ulna_animator *animator, const ulna_logic *logic,
                                       uint32_t parameter);

/** A move in the character's own frame: first the translation, then a turn about +Y. */
typedef struct ulna_root_motion {
    ulna_vec3 translation;
    float yaw; /**< Radians. */
} ulna_root_motion;

typedef struct ulna_fired_event {
    ulna_event event;
    const ulna_clip *clip;
    ulna_time delay; /**< From the start of the step. */
    uint32_t layer;
} ulna_fired_event;

/** What happened in a step. */
typedef struct ulna_step {
    ulna_fired_event *events; /**< In: where to list them, in order of time. May be NULL. */
    uint32_t capacity;        /**< In: the room in `events`. */
    uint32_t event_count;     /**< How many were listed. */
    uint64_t unlisted;        /**< How many later ones found no room. */
    uint64_t loops;           /**< Cycles that the first layer completed. */
    uint32_t finished;        /**< A bit for each layer in which a one-shot reached its end. */
    uint32_t entered;         /**< A bit for each layer that took a transition. */
    /** The step took transitions at ULNA_MAX_EXITS_IN_A_STEP times, and played on without more. */
    bool exits_skipped;
    ulna_root_motion root;
} ulna_step;

/**
 * Moves a character on by `time`, from 0 to ULNA_MAX_STEP. One long step fires the events and
 * takes the transitions of many short ones, in bounded time. `step` may be NULL.
 *
 * Returns false if events found no room. The step is taken all the same; to get them all, restore
 * the logic and take it again with more room.
 */
ULNA_API bool ulna_animator_advance(const ulna_animator *animator, ulna_logic *logic,
                                    ulna_time time, ulna_step *step);

/** All root motion since the logic was created. The yaw is from -pi to pi. */
ULNA_API ulna_root_motion ulna_logic_root(const ulna_logic *logic);

/** Bytes of a history: a multiple of 64, and 0 for a graph without inertial transitions. */
ULNA_API size_t ulna_history_size(const ulna_animator *animator);

/** Makes `memory` an empty history, and returns it. Do so again when a character teleports. */
ULNA_API ulna_history *ulna_history_create(const ulna_animator *animator, void *memory);

/** Bytes of a ulna_pose_job's `scratch`: a multiple of 64. */
ULNA_API size_t ulna_animator_scratch_size(const ulna_animator *animator);

typedef struct ulna_pose_job {
    void *scratch;         /**< One for each thread. Nothing in it lasts beyond a call. */
    ulna_history *history; /**< Without one, inertial transitions cross-fade. */
    /** Outside poses, such as a ragdoll's. One that is missing or NULL is the rest pose. */
    const ulna_pose *const *inputs;
    uint32_t input_count;
} ulna_pose_job;

/**
 * Writes the whole of `pose`, properties included, which must not be one of the inputs. Clips
 * that have no weight are not sampled.
 */
ULNA_API void ulna_animator_pose(const ulna_animator *animator, const ulna_logic *logic,
                                 const ulna_pose_job *job, ulna_pose *pose);

#endif
