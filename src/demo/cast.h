/* An asset made ready to play: what all characters of a crowd share. */
#ifndef ULNA_DEMO_CAST_H
#define ULNA_DEMO_CAST_H

#include "import/base/arena.h"
#include "ulna/ulna.h"

#define DEMO_STEP (ULNA_SECOND / 60)

typedef struct demo_cast {
    const ulna_asset *asset;
    const ulna_skeleton *skeleton;
    const ulna_binding **bindings; /* One for each clip. */
    ulna_skin skin;                /* Without meshes, a slot for each joint, bound at rest. */
    uint32_t joint_count;
    uint32_t clip_count;
    uint32_t mesh_count;
    uint32_t vertex_count; /* Of all meshes. */
    uint32_t blended[2];   /* Walk and run where both exist, else the first two clips. */
} demo_cast;

/* Like ulna_arena_allocate, but aligned to a cache line. */
void *demo_allocate(ulna_arena *arena, size_t count, size_t size, ulna_error *error);

/* A rest pose, or NULL. */
ulna_pose *demo_pose(const ulna_skeleton *skeleton, ulna_arena *arena, ulna_error *error);

ulna_result demo_cast_create(const ulna_asset *asset, ulna_arena *arena, demo_cast *cast,
                             ulna_error *error);

/* Where a looping clip stands after `time`. */
ulna_time demo_loop(const demo_cast *cast, uint32_t clip, ulna_time time);

/* A time within a clip that looks random, and is always the same for one seed. */
ulna_time demo_random_time(const demo_cast *cast, uint32_t clip, uint64_t seed);

/* Likewise, a number from 0 up to 1. */
double demo_random(uint64_t seed);

#endif
