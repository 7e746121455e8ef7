/*
 * How another library joins ulna-bench: a shared library that exports `ulna_bench_peer`.
 *
 * A row offers its job to each peer under the name of a kind of work. New kinds need no new
 * version, since a peer declines what it does not know. A job outlives the sides made for it, and
 * the times in it change between runs.
 */
#ifndef ULNA_BENCH_PEER_H
#define ULNA_BENCH_PEER_H

#include "ulna/base.h"

#define PEER_VERSION 1

/* One library's way of doing one job. Only `run` is timed. */
typedef struct peer_side {
    void *state;
    void (*run)(void *state);
    /* Writes what the last run computed, as the job lays it out. */
    void (*result)(void *state, void *result);
    void (*destroy)(void *state); /* May be NULL. */
} peer_side;

typedef struct peer_library {
    uint32_t version; /* PEER_VERSION */
    const char *name;
    /* Fills `side`, or returns false for a job that the library cannot do. */
    bool (*prepare)(const char *work, const void *job, peer_side *side);
} peer_library;

ULNA_API const peer_library ulna_bench_peer;

/* The source's exact keys: every joint on every frame, with the frames evenly spaced. */
typedef struct peer_clip {
    uint32_t frame_count;       /* At least 2. */
    float duration;             /* Seconds, above 0. */
    const ulna_transform *keys; /* Frame after frame, relative to the parents. */
} peer_clip;

typedef struct peer_rig {
    uint32_t joint_count;
    uint32_t clip_count;
    const uint32_t *parents; /* An earlier joint, or ULNA_NONE. */
    const ulna_transform *rest;
    const peer_clip *clips;
    float error;         /* Metres that compression may move a point in model space. */
    const float *shells; /* How far from each joint that point lies, in the joint's own units. */
} peer_rig;

/*
 * "sample": for one clip after another, sample a whole local pose at each of its times.
 * "compress": compress every clip on one thread; sampling is then left to `result`.
 * The result is each clip's last pose, as a ulna_transform for each joint.
 */
typedef struct peer_sample_job {
    const peer_rig *rig;
    uint32_t sample_count; /* For each clip. */
    const float *times;    /* Seconds, clip after clip. */
} peer_sample_job;

/*
 * "crowd": frame after frame, for each character, sample two clips, blend them, go to model space,
 * multiply by the inverse binds, and write a 3x4 palette into one buffer for the crowd. The result
 * is the last palette of every `check_step`th character from 0, as a ulna_matrix for each slot.
 */
typedef struct peer_crowd_job {
    const peer_rig *rig;
    uint32_t clips[2];
    uint32_t character_count;
    uint32_t frame_count;
    const float *times[2]; /* Seconds in each clip: every character's, frame after frame. */
    const float *weights;  /* Of the second clip, for each character. */
    uint32_t slot_count;
    const uint16_t *slot_joints;
    const ulna_matrix *inverse_binds;
    uint32_t check_step;
} peer_crowd_job;

#define PEER_INFLUENCES 8

typedef struct peer_mesh {
    uint32_t vertex_count;
    const ulna_vec3 *positions;
    const ulna_vec3 *normals;
    const uint16_t *slots; /* PEER_INFLUENCES a vertex, heaviest first. */
    const float *weights;  /* As many, adding up to 1; unused ones are 0. */
} peer_mesh;

typedef struct peer_vertex {
    ulna_vec3 position, normal;
} peer_vertex;

/*
 * "skin": `repeats` times, skin the positions and normals of every mesh into packed xyz floats,
 * in any order and without renormalising. The result is a peer_vertex for each, in the job's order.
 */
typedef struct peer_skin_job {
    uint32_t repeats;
    uint32_t mesh_count;
    const peer_mesh *meshes;
    uint32_t slot_count;
    const ulna_matrix *palette;
} peer_skin_job;

/*
 * "two-bone" and "look-at": for each character, solve from its model matrices and correct the
 * rotations in its local pose. The matrices stay as they are. The result is each character's pose,
 * as a ulna_transform for each joint.
 */
typedef struct peer_ik_job {
    const peer_rig *rig; /* Without clips. */
    uint32_t character_count;
    const ulna_transform *poses; /* Character after character. */
    const ulna_matrix *matrices; /* Likewise. */
    const ulna_vec3 *targets;    /* One for each character, in model space. */
    ulna_vec3 pole;             /* In model space: where the knee points, or the top of the head. */
    uint32_t joint_count;       /* 3 for two bones. */
    const uint32_t *joints;     /* From the top of the hierarchy down. */
    ulna_vec3 hinge;            /* In the middle joint's axes. It folds anticlockwise. */
    ulna_vec3 forward, up, eye; /* In the last joint's axes. */
    float share;                /* Of the turn that is left, for each joint but the last. */
} peer_ik_job;

typedef struct peer_contents {
    uint64_t clip_count;     /* Of those that have keys. */
    uint64_t triangle_count; /* Counting a mesh once for each node that holds it. */
} peer_contents;

/*
 * "read": parse a model file in memory, and free what that made. The result is a peer_contents.
 * "read/baked": the same, but also make indexed triangles, and turn curves into linear keys.
 */
typedef struct peer_read_job {
    const void *bytes;
    size_t size;
} peer_read_job;

#endif
