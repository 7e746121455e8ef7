/* What timelines and standalone clips write to: one struct for each object, then the camera's. */
#ifndef ULNA_PS1_SCENE_TARGETS_H
#define ULNA_PS1_SCENE_TARGETS_H

#include "ps1/scene/loaded.h"

/* Beside the node schema, which moves and hides an object. */
enum { ULNA_PS1_SCHEMA_ANIMATOR = ULNA_SCHEMA_USER, ULNA_PS1_SCHEMA_AIM };
enum { ULNA_PS1_ANIMATOR_PLAY = 1, ULNA_PS1_ANIMATOR_CONTROL, ULNA_PS1_ANIMATOR_SPEED };
enum { ULNA_PS1_AIM_DEGREES = 1, ULNA_PS1_AIM_TARGET };

/* A ULNA_UINT4 that a step key holds for one flick, so that the same order can be given again. */
typedef struct ulna_ps1_order {
    uint32_t given; /* 0, or 1 + a ulna_psx_cue_kind. */
    uint32_t clip;
    uint32_t loop;
    uint32_t fade_milliseconds;
} ulna_ps1_order;

typedef struct ulna_ps1_target {
    ulna_node node;
    ulna_ps1_order play, control;
    float speed;
    /* Other ways to say the node's rotation. Angles can count whole turns. */
    ulna_vec3 degrees, target;
} ulna_ps1_target;

/* An object's name, or "camera" for the number past the last. `stage` is a ulna_ps1_stage. */
const char *ulna_ps1_target_name(const void *stage, uint32_t index);

ulna_result ulna_ps1_targets_describe(ulna_ps1_stage *stage, const ulna_destination **destination,
                                      ulna_error *error);

/* Fills the block as the scene starts. */
void ulna_ps1_targets_rest(const ulna_ps1_stage *stage, ulna_ps1_target *targets);

/* The rotation that points -Z from `from` to `to`, keeping +Y as far up as it can. */
ulna_quat ulna_ps1_look_at(ulna_vec3 from, ulna_vec3 to);

#endif
