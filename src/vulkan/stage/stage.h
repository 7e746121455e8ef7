/* A stage's state, and the steps that set it up. */
#ifndef ULNA_VULKAN_STAGE_H
#define ULNA_VULKAN_STAGE_H

#include "import/base/arena.h"
#include "ulna/stage.h"
#include "vulkan/axes.h"

/* The directions along which poses are measured. Most come in opposite pairs. */
enum {
    REACH_SIDES = 0,  /* The normals of the camera's right, left, top and bottom planes. */
    REACH_CAMERA = 4, /* Right, up and forward. */
    REACH_SUN = 10,   /* The same, for the sun. */
    REACH_WORLD = 16, /* X, Y and Z. */
    REACH_COUNT = 22
};

/* Where each pair starts among the six of a camera, the sun or the world. */
enum { RIGHT = 0, UP = 2, FORWARD = 4 };

/* How far something reaches along each of those directions. */
typedef struct stage_reach {
    float along[REACH_COUNT];
    ulna_vec3 ends[2]; /* Of a single pose: its top and bottom, along the camera's up. */
} stage_reach;

/* One clip, or the rest pose, measured at evenly spaced times. */
typedef struct stage_act {
    const ulna_binding *binding; /* Or NULL. */
    ulna_time duration;
    double pace;
    uint32_t sample_count;
    stage_reach *reaches;
    ulna_vec3 *path; /* Where it has travelled along the ground, from its place at rest. */
} stage_act;

typedef struct stage_member {
    const stage_act *act;
    ulna_time phase;
    ulna_matrix spot;  /* Its place in the crowd. */
    ulna_matrix world; /* The same, less the travel that is taken out. */
} stage_member;

struct ulna_stage {
    ulna_stage_desc desc;
    ulna_arena arena;
    const ulna_skeleton *skeleton;
    uint32_t joint_count;
    bool bare; /* The asset has no meshes. */

    stage_act *acts;
    uint32_t act_count;
    ulna_character *characters;
    stage_member *members;
    ulna_frame *frame;
    ulna_frame_counters counters;
    ulna_time time;
    bool started;

    /* Scratch for one character. */
    ulna_pose *pose;
    ulna_matrix *model;
    bool *hidden;

    ulna_vec3 directions[REACH_COUNT];
    ulna_vec3 rest_center;
    float held_back; /* The share of travel that is taken out. */
    ulna_vec3 taken; /* What was taken from the first character, at the last advance. */
    ulna_vec3 center;
    float radius;
    ulna_view view;

    struct stage_bone *shapes; /* The bones of one character. */
    uint32_t shape_count;
    float bone_radius;
    ulna_placed_bone *bones; /* Everyone's; made when first shown. */

    uint32_t camera_joint; /* Or ULNA_NONE. */
    float exposure;        /* Of the asset's lights; 0 if they are off. */
    ulna_placed_light lights[ULNA_MAX_VIEW_LIGHTS];
};

/* survey.c */

/* Sets `pose`, `model` and `hidden` to one of an act's samples. */
void ulna_stage_sample(ulna_stage *stage, const stage_act *act, uint32_t sample);

/* Measures every act along `directions`. */
bool ulna_stage_survey(ulna_stage *stage, ulna_error *error);

ulna_vec3 ulna_stage_travel(const stage_act *act, ulna_time time);

/* framing.c */

/* Surveys, lays out the crowd, and fits the camera, the sun and the ground. */
bool ulna_stage_frame(ulna_stage *stage, ulna_error *error);

/* bones.c */

bool ulna_stage_choose_bones(ulna_stage *stage, ulna_error *error);

/* Writes `shape_count` bones, from `model`. */
void ulna_stage_pose_bones(const ulna_stage *stage, const ulna_matrix *world,
                           ulna_placed_bone *bones);

/* props.c */

ulna_result ulna_stage_find_camera(ulna_stage *stage, ulna_error *error);

/* Sets `exposure`, and dims the studio to match. */
void ulna_stage_expose(ulna_stage *stage);

/* Puts the asset's camera and lights into a view, as the first character poses them. */
void ulna_stage_pose_props(ulna_stage *stage, ulna_view *view);

#endif
