/* Skeletons and poses for tests, and model space worked out in doubles to hold them against. */
#ifndef ULNA_TESTS_RIG_H
#define ULNA_TESTS_RIG_H

#include "support/check.h"

#define AT_REST ((ulna_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct exact_matrix {
    double m[3][4];
} exact_matrix;

const ulna_skeleton *rig_create(const ulna_joint *joints, uint32_t count);

/* Joints without a parent or a transform, from names that end with NULL. */
const ulna_skeleton *rig_named(const char *const *names);

/* Limbs and branches, with several roots. */
const ulna_skeleton *rig_random(uint64_t *seed, uint32_t count);

ulna_transform rig_random_transform(uint64_t *seed);
ulna_pose *rig_rest_pose(const ulna_skeleton *skeleton);
ulna_pose *rig_random_pose(const ulna_skeleton *skeleton, uint64_t *seed);
const ulna_binding *rig_bind(const ulna_clip *clip, const ulna_skeleton *skeleton,
                             ulna_bind_report *report);

/* `parent` may be NULL. The rotation may have any length. */
exact_matrix exact_compose(const exact_matrix *parent, const double translation[3],
                           const double rotation[4], const double scale[3]);

/* Fills one matrix for each joint. */
void exact_model(const ulna_skeleton *skeleton, const ulna_pose *pose, exact_matrix *model);

#endif
