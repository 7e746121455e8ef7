/* Small clips from numbers, graphs from JSON, and a character that plays them. */
#ifndef ULNA_TESTS_ACTOR_H
#define ULNA_TESTS_ACTOR_H

#include "support/rig.h"

#define SECONDS(seconds) ulna_time_from_seconds(seconds)

/* One joint, going evenly from one transform to another. Zero rotations and scales are none. */
typedef struct move {
    const char *name;
    double seconds;
    ulna_transform from, to;
    uint32_t joint;
    const char *events, *markers; /* Letters and seconds: "a0 b0.5". */
} move;

const ulna_clip *clip_of(move what);

/* Holds joint 0 at `x`, for one second. */
const ulna_clip *clip_holding(const char *name, float x);

/* In `json`, single quotes stand for double ones. */
const ulna_graph *graph_of(const char *json);

enum { ACTOR_EVENTS = 4096 };

typedef struct actor {
    const ulna_graph *graph;
    const ulna_animator *animator;
    ulna_logic *logic;
    ulna_pose_job job;
    ulna_pose *pose;
    ulna_step step;
    char *heard; /* The first letter of each event of the last step. */
} actor;

/* Without a skeleton it has two joints, "a" and "b", side by side. */
actor actor_of(ulna_animator_desc desc);

#define CLIPS(...)                                                                                 \
    .clips = (const ulna_clip *[]){__VA_ARGS__},                                                   \
    .clip_count = COUNT_OF(((const ulna_clip *[]){__VA_ARGS__}))

void actor_set(actor *who, const char *parameter, float value);
void actor_play(actor *who, const char *name, ulna_play how);

/* Advances and poses, and returns `heard`. */
const char *actor_step(actor *who, double seconds);

/* Of joint 0, in the last pose. */
float actor_x(const actor *who);

ulna_playing actor_status(const actor *who);

#endif
