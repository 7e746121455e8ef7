/* The skeleton blob. */
#ifndef ULNA_RUNTIME_SKELETON_H
#define ULNA_RUNTIME_SKELETON_H

#include "runtime/base/blob.h"
#include "ulna/pose.h"

#define ULNA_NO_PARENT UINT16_MAX

struct ulna_skeleton {
    uint32_t size;
    uint32_t joint_count;
    uint32_t rest_pose;  /* ulna_pose */
    uint32_t properties; /* ulna_destination */
    uint32_t parents;    /* uint16_t for each joint */
    uint32_t schedule;   /* ulna_schedule_step for each joint */
    uint32_t names;      /* uint32_t for each joint, into `strings` */
    uint32_t by_name;    /* uint32_t for each joint: the joints by stem, then name, then index */
    ulna_strings strings;
};

static inline const uint16_t *ulna_skeleton_parents(const ulna_skeleton *skeleton) {
    return ULNA_CONST_AT(uint16_t, skeleton, skeleton->parents);
}

static inline const char *ulna_skeleton_name(const ulna_skeleton *skeleton, uint32_t joint) {
    return ulna_strings_get(skeleton, skeleton->strings,
                            ULNA_CONST_AT(uint32_t, skeleton, skeleton->names)[joint]);
}

static inline size_t ulna_skeleton_stored_size(const ulna_skeleton *skeleton) {
    return skeleton->size;
}

/* `room` is how many bytes the blob may take. */
ulna_result ulna_skeleton_validate(const ulna_skeleton *skeleton, size_t room, ulna_error *error);

/* Fills the skeleton's `by_name` table from its names. */
void ulna_skeleton_index_names(ulna_skeleton *skeleton);

/*
 * The joint of `to` that stands for a joint of `from`, or ULNA_NONE. Where names repeat, the
 * second of a name meets the second.
 */
uint32_t ulna_skeleton_match(const ulna_skeleton *from, uint32_t joint, const ulna_skeleton *to);

/* The joint that a clip's target means, or ULNA_NONE: by number if the names allow, or by name. */
uint32_t ulna_skeleton_find_target(const ulna_skeleton *skeleton, const ulna_target *target);

#endif
