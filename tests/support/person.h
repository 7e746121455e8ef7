/* Humanoid skeletons in many builds, for retargeting. */
#ifndef ULNA_TESTS_PERSON_H
#define ULNA_TESTS_PERSON_H

#include "support/posed.h"

/*
 * All zeros is a T pose that faces +Z, with its hips at a height of 1, thighs and shins of 0.5,
 * arm bones of 1, two joints between hips and chest, and no joint turned.
 */
typedef struct physique {
    float size;        /* Multiplies all lengths. */
    float arm_drop;    /* Degrees below level. */
    float thigh_extra; /* Taken from the shin. */
    float ankle_height;
    float heading;       /* Degrees. */
    int spine_extra;     /* More or fewer joints. */
    uint64_t axes_seed;  /* Turns, scales and mirrors each joint's own axes. */
    bool has_loose_feet; /* They hang from the root. */
    bool has_twist_joints;
    bool is_mirrored;
} physique;

ulna_posing person_create(physique build);

/* By its Unreal-like name, such as "upperarm_l". */
uint32_t person_joint(const ulna_posing *person, const char *name);
ulna_vec3 person_place(const ulna_posing *person, const char *name);

#endif
