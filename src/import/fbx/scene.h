/* What all the steps of reading an FBX file share. read.c runs them in the order below. */
#ifndef ULNA_FBX_SCENE_H
#define ULNA_FBX_SCENE_H

#include "import/fbx/graph.h"

typedef struct fbx_scene {
    fbx_graph graph;
    const ulna_source *source;
    ulna_model *model;
    ulna_error *error;
    bool from_blender;

    /* File space becomes model space by `axes`, then `unit`, which is negative if it mirrors. */
    fbx_rotation axes;
    double unit;
    double stated_unit; /* Metres in a unit of the file, whatever the options say. */
    double flicks_per_tick;
    double frames_per_flick;
    ulna_time frame_time;

    struct fbx_clip *clips;
    uint32_t clip_count;
    fbx_map animated;                    /* By object and property name. */
    struct fbx_animated *first_animated; /* The same, in the order they were met. */
    struct fbx_animated *last_animated;

    struct fbx_node *first_node; /* Parents come before their children. */
    ulna_matrix *rest_matrices;  /* Of the model's nodes. */
    fbx_map meshes, materials, images;
    uint64_t work;
} fbx_scene;

bool ulna_fbx_read_settings(fbx_scene *scene);
bool ulna_fbx_read_stacks(fbx_scene *scene);
bool ulna_fbx_read_takes(fbx_scene *scene); /* In place of stacks, before version 7000. */
bool ulna_fbx_read_nodes(fbx_scene *scene);
bool ulna_fbx_read_attachments(fbx_scene *scene);
bool ulna_fbx_read_meshes(fbx_scene *scene);
bool ulna_fbx_read_values(fbx_scene *scene);
bool ulna_fbx_bake_clips(fbx_scene *scene);

#define FBX_SCRATCH(scene, count, type)                                                            \
    ULNA_NEW((scene)->source->scratch, count, type, (scene)->error)
#define FBX_KEPT(scene, count, type) ULNA_NEW((scene)->model->arena, count, type, (scene)->error)

/* A terminated copy, which lasts as long as the model. */
const char *ulna_fbx_keep_text(const fbx_scene *scene, fbx_text text);
const char *ulna_fbx_keep_name(const fbx_scene *scene, const fbx_object *object);

/* For printing a text with "%.*s", cut to a length that suits a message. */
#define FBX_QUOTE(text) (int)((text).size < 100 ? (text).size : 100), (text).chars

/*
 * Counts numbers about to be produced for `record`. Curves, repeats and instances let a few bytes
 * ask for any amount of work, so the total has a limit that grows with the file's size.
 */
bool ulna_fbx_spend(fbx_scene *scene, uint64_t amount, const fbx_record *record);

/* Ticks as flicks. Writers round, so a time within 1/10,000 frame of a frame is moved onto it. */
static inline ulna_time fbx_time(const fbx_scene *scene, int64_t ticks) {
    const double flicks = fbx_clamp((double)ticks * scene->flicks_per_tick, -1e18, 1e18);
    const double frames = flicks * scene->frames_per_flick;
    const int64_t frame = (int64_t)(frames + copysign(0.5, frames));
    return fabs(frames - (double)frame) < 1e-4 ? frame * scene->frame_time
                                               : (ulna_time)(flicks + copysign(0.5, flicks));
}

#endif
