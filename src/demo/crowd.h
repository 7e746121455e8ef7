/* A crowd: every character blends two clips, at times and by a weight of its own. */
#ifndef ULNA_DEMO_CROWD_H
#define ULNA_DEMO_CROWD_H

#include "demo/cast.h"

typedef struct demo_crowd {
    const demo_cast *cast;
    uint32_t count;
    uint32_t frame_count;  /* Frames that one call to demo_crowd_play works through. */
    ulna_time *times[2];   /* In each blended clip: `count` for each of those frames. */
    float *weights;        /* Of the second clip. */
    ulna_matrix *palettes; /* The whole crowd's, one after another. */
    ulna_pose *poses[2];   /* Scratch that the characters share. */
    ulna_matrix *model;
} demo_crowd;

/* The crowd starts at frame 0. Without clips it stands at rest. */
ulna_result demo_crowd_create(const demo_cast *cast, uint32_t count, uint32_t frame_count,
                              ulna_arena *arena, demo_crowd *crowd, ulna_error *error);

/* Sets `times` to those of `first_frame` and the frames that follow it. */
void demo_crowd_seek(demo_crowd *crowd, uint64_t first_frame);

/* Samples, blends, goes to model space and writes the palettes. */
void demo_crowd_play(const demo_crowd *crowd);

/* Room for one character's skinned vertices: all meshes, one after another. */
typedef struct demo_vertices {
    const demo_cast *cast;
    const ulna_mesh **meshes;
    ulna_skinning *outputs; /* Each mesh's part of the room. */
} demo_vertices;

ulna_result demo_vertices_create(const demo_cast *cast, ulna_arena *arena, demo_vertices *vertices,
                                 ulna_error *error);

/* Skins positions and normals, without morphs, and leaves the normals for a shader to normalise. */
void demo_vertices_skin(const demo_vertices *vertices, const ulna_matrix *palette);

#endif
