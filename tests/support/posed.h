/* Small rigs for solvers, and where their joints end up, worked out in doubles. */
#ifndef ULNA_TESTS_POSED_H
#define ULNA_TESTS_POSED_H

#include "runtime/base/algebra.h"
#include "support/rig.h"

#define V(x, y, z) ((ulna_vec3){x, y, z})
#define DEGREES(angle) ((float)((angle)*M_PI / 180))

#define assert_at(got, want, tolerance) assert_near(vec3_length(vec3_sub(got, want)), 0, tolerance)

enum { POSED_MAX_JOINTS = 80 };

ulna_transform posed_offset(ulna_vec3 translation);

/* The rest pose, without matrices. */
ulna_posing posed_create(const ulna_joint *joints, uint32_t count);

/* Joint 0 is `holder`. Joint 1 is at its origin, and each further one `bone` from the last. */
ulna_posing posed_line(ulna_transform holder, ulna_vec3 bone, uint32_t count);

/*
 * A line of joints, each turned at random. The first two scale unevenly and mirror, so all below
 * are sheared; those scale evenly, and some of them mirror too.
 */
ulna_posing posed_random_line(uint64_t *seed, uint32_t count);

/* A copy of the pose, with its matrices. */
ulna_posing posed_copy(const ulna_posing *posing);

void posed_turn(const ulna_posing *posing, uint32_t joint, ulna_quat rotation);

/* From a joint's own axes to model space. */
ulna_vec3 posed_point(const ulna_posing *posing, uint32_t joint, ulna_vec3 point);
ulna_vec3 posed_place(const ulna_posing *posing, uint32_t joint);
ulna_vec3 posed_direction(const ulna_posing *posing, uint32_t joint, ulna_vec3 direction);

/* The unit direction from one joint to another. */
ulna_vec3 posed_bone(const ulna_posing *posing, uint32_t from, uint32_t to);

double degrees_between(ulna_vec3 a, ulna_vec3 b);

bool posed_same(const ulna_posing *a, const ulna_posing *b);

/* Every translation and scale is as at rest, and every rotation has length 1. */
void assert_only_turned(const ulna_posing *posing);

#endif
