/* Sampling one clip as an animator shows it. */
#ifndef ULNA_ANIMATOR_POSE_H
#define ULNA_ANIMATOR_POSE_H

#include "runtime/animator/bound.h"

/* In any animator's scratch. */
#define ULNA_SCRATCH_POSES 5

/* Writes the whole of `pose`, without the root's travel. `spare` is a pose's worth of scratch. */
void ulna_clip_show(const ulna_animator *animator, const ulna_bound_clip *clip, ulna_time time,
                    bool mirrored, ulna_pose *spare, ulna_pose *pose);

#endif
