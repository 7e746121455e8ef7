/** Skeletons: a hierarchy of named joints, their rest pose, and the properties posed with them. */
#ifndef ULNA_SKELETON_H
#define ULNA_SKELETON_H

#include "ulna/property.h"

#define ULNA_MAX_JOINTS 65535

typedef struct ulna_skeleton ulna_skeleton;

typedef struct ulna_joint {
    const char *name; /**< Names may repeat, or be NULL. */
    uint32_t parent;  /**< An earlier joint, or ULNA_NONE. */
    ulna_transform rest;
} ulna_joint;

typedef struct ulna_skeleton_desc {
    const ulna_joint *joints;
    uint32_t joint_count;
    const ulna_destination *properties; /**< What poses hold beside joints. May be NULL. */
} ulna_skeleton_desc;

/** Bytes that ulna_skeleton_create needs. */
ULNA_API size_t ulna_skeleton_size(const ulna_skeleton_desc *desc);

/** Checks a description and copies all of it into `memory`. */
ULNA_API ulna_result ulna_skeleton_create(const ulna_skeleton_desc *desc, void *memory, size_t size,
                                          const ulna_skeleton **skeleton, ulna_error *error);

ULNA_API uint32_t ulna_skeleton_joint_count(const ulna_skeleton *skeleton);

/** A joint without a name has the name "". */
ULNA_API ulna_joint ulna_skeleton_joint(const ulna_skeleton *skeleton, uint32_t index);

/**
 * The first joint of that name, or ULNA_NONE. Failing an exact match, names are compared without
 * their rig's prefix, so "mixamorig:Hips", "mixamorig_Hips" and "Rig|Hips" all find "Hips".
 */
ULNA_API uint32_t ulna_skeleton_find_joint(const ulna_skeleton *skeleton, const char *name);

/** The layout of ulna_pose_properties. It may have no fields, but is never NULL. */
ULNA_API const ulna_destination *ulna_skeleton_properties(const ulna_skeleton *skeleton);

/** Sets the entries of `mask` for `joint` and every joint below it, and leaves the others. */
ULNA_API void ulna_skeleton_mask_branch(const ulna_skeleton *skeleton, uint32_t joint, float weight,
                                        float *mask);

#endif
