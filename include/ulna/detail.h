/** Levels of detail for distant characters: fewer joints, and fewer poses a second. */
#ifndef ULNA_DETAIL_H
#define ULNA_DETAIL_H

#include "ulna/animator.h"

/**
 * A smaller skeleton, and a skin that draws the same meshes with it: a joint that was left out
 * follows its nearest kept ancestor, as at rest. It has no properties.
 *
 * Put it in the description of a second animator. Advance a character with the full animator, and
 * pose the same logic with either; each needs its own history.
 */
typedef struct ulna_detail_desc {
    const ulna_skeleton *skeleton;
    ulna_skin skin; /**< May have no slots. */
    /** One float for each joint. Above 0 keeps it and its ancestors. Roots always stay. */
    const float *keep;
} ulna_detail_desc;

/** Bytes that ulna_detail_create needs. */
ULNA_API size_t ulna_detail_size(const ulna_detail_desc *desc);

/** The detail must not be moved. */
ULNA_API ulna_result ulna_detail_create(const ulna_detail_desc *desc, void *memory, size_t size,
                                        const ulna_detail **detail, ulna_error *error);

/** The kept joints, and the skin to compute palettes with. Both point into the detail. */
ULNA_API const ulna_skeleton *ulna_detail_skeleton(const ulna_detail *detail);
ULNA_API ulna_skin ulna_detail_skin(const ulna_detail *detail);

/** The two poses that a character moves between. Plain bytes, like its history. */
typedef struct ulna_tween ulna_tween;

/** Bytes that ulna_tween_create needs: a multiple of 64. */
ULNA_API size_t ulna_tween_size(const ulna_animator *animator);

/** `stagger` is any number that differs between characters. It spreads their work over frames. */
ULNA_API ulna_tween *ulna_tween_create(const ulna_animator *animator, uint32_t stagger,
                                       void *memory);

/**
 * Like ulna_animator_pose, but samples clips only once in each `interval`, and otherwise blends
 * two poses. It looks ahead, so it does not lag; a parameter's change shows within an interval.
 * Inertial transitions cross-fade. Returns whether it sampled.
 */
ULNA_API bool ulna_animator_pose_every(const ulna_animator *animator, const ulna_logic *logic,
                                       ulna_time interval, ulna_tween *tween,
                                       const ulna_pose_job *job, ulna_pose *pose);

#endif
