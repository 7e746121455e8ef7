/**
 * Retargeting: playing one humanoid's poses on another.
 *
 * The two may differ in their names, rest poses, joint axes, units, proportions and numbers of
 * joints. ulna/retarget_import.h does the same to whole clips, ahead of time.
 */
#ifndef ULNA_RETARGET_H
#define ULNA_RETARGET_H

#include "ulna/pose.h"

/** The bones of one side. A finger is three in a row, from the knuckle out. */
typedef enum ulna_side_bone {
    ULNA_BONE_SHOULDER, /**< The collar bone. */
    ULNA_BONE_UPPER_ARM,
    ULNA_BONE_LOWER_ARM,
    ULNA_BONE_HAND,
    ULNA_BONE_UPPER_LEG,
    ULNA_BONE_LOWER_LEG,
    ULNA_BONE_FOOT,
    ULNA_BONE_TOES,
    ULNA_BONE_THUMB,
    ULNA_BONE_INDEX = ULNA_BONE_THUMB + 3,
    ULNA_BONE_MIDDLE = ULNA_BONE_INDEX + 3,
    ULNA_BONE_RING = ULNA_BONE_MIDDLE + 3,
    ULNA_BONE_LITTLE = ULNA_BONE_RING + 3,
    ULNA_SIDE_BONE_COUNT = ULNA_BONE_LITTLE + 3
} ulna_side_bone;

/**
 * A bone is one of the first three, or a side plus a ulna_side_bone. The spine and the neck are
 * whatever joints lie between those three.
 */
enum {
    ULNA_BONE_HIPS,
    ULNA_BONE_CHEST, /**< The top of the spine, which carries the arms. */
    ULNA_BONE_HEAD,
    ULNA_BONE_LEFT,
    ULNA_BONE_RIGHT = ULNA_BONE_LEFT + ULNA_SIDE_BONE_COUNT,
    ULNA_BONE_COUNT = ULNA_BONE_RIGHT + ULNA_SIDE_BONE_COUNT
};

/** Such as "hips", "left_upper_arm" or "right_index_2". */
ULNA_API const char *ulna_bone_name(uint32_t bone);

typedef struct ulna_humanoid {
    uint32_t joints[ULNA_BONE_COUNT]; /**< For each bone, its joint or ULNA_NONE. */
} ulna_humanoid;

/** Finds the bones by their names and places. Change any entry that it gets wrong. */
ULNA_API ulna_humanoid ulna_humanoid_find(const ulna_skeleton *skeleton);

typedef struct ulna_retarget ulna_retarget;

/** Zero selects each default. Only the skeletons are required. */
typedef struct ulna_retarget_desc {
    const ulna_skeleton *source, *target;
    const ulna_humanoid *source_bones, *target_bones; /**< Default: ulna_humanoid_find. */
    /** A pose in which the source stands with its feet flat, looking ahead. Default: its rest. */
    const ulna_pose *source_standing;
    /** The same for the target. It must outlive the retarget, and holds the joints not driven. */
    const ulna_pose *target_standing;
    float source_ground; /**< The height of the ground that the source moves on. */
    /**
     * Limbs point and travel in model space as the source's do. By default the motion is turned by
     * right angles, from the way the source stands to +Y and the way the target faces.
     */
    bool keep_directions;
    bool without_grounding; /**< Only scales the height of the hips, wherever the feet end up. */
} ulna_retarget_desc;

/** Bytes that ulna_retarget_create needs. */
ULNA_API size_t ulna_retarget_size(const ulna_retarget_desc *desc);

/**
 * Works out, once, how the two rigs relate. It fails if they share no arm or leg. The result is
 * immutable, and the skeletons must outlive it.
 */
ULNA_API ulna_result ulna_retarget_create(const ulna_retarget_desc *desc, void *memory, size_t size,
                                          const ulna_retarget **retarget, ulna_error *error);

typedef struct ulna_retarget_info {
    float scale; /**< Multiplies travel: the target's leg over the source's. */
    /** The axes nearest to the way that each rig stands and faces at rest. */
    ulna_vec3 source_up, source_forward, target_up, target_forward;
    size_t scratch_size; /**< For ulna_retarget_pose. */
} ulna_retarget_info;

ULNA_API ulna_retarget_info ulna_retarget_describe(const ulna_retarget *retarget);

/**
 * Writes the whole of `pose`, a pose of the target, from `source`, another pose of the source.
 * Joints that are no bone of both, and properties, get their standing values. Threads may
 * share `retarget`, each with its own `scratch`.
 */
ULNA_API void ulna_retarget_pose(const ulna_retarget *retarget, const ulna_pose *source,
                                 void *scratch, ulna_pose *pose);

#endif
