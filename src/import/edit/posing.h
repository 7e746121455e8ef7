/* Posing joints from a model's exact keys. */
#ifndef ULNA_POSING_H
#define ULNA_POSING_H

#include "ulna/pose.h"

/* Writes what a checked clip animates of the joints, which are the model's nodes. */
void ulna_pose_from_keys(const ulna_clip_desc *clip, ulna_time time, ulna_pose *pose);

#endif
