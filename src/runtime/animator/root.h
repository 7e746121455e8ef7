/* Finding the root joint, tracing each clip's travel once, and taking it out of poses. */
#ifndef ULNA_ROOT_H
#define ULNA_ROOT_H

#include "runtime/animator/bound.h"

/* The topmost joint that carries the body and travels, or ULNA_NONE. A word of scratch a joint. */
uint32_t ulna_root_find(const ulna_skeleton *skeleton, const ulna_bound_point *points,
                        uint32_t point_count, uint32_t *scratch);

uint32_t ulna_path_room(const ulna_clip *clip);

/* Fills a clip's path and pin. `parts` are ULNA_ROOT_GROUND and its kin. */
void ulna_root_trace(ulna_bound_clip *clip, uint32_t joint, uint32_t parts, ulna_path_key *keys);

void ulna_root_hold(const ulna_bound_clip *clip, uint32_t joint, ulna_pose *pose);

#endif
