/* The times at which an output must have keys, before any subdivision. */
#ifndef ULNA_FBX_SCHEDULE_H
#define ULNA_FBX_SCHEDULE_H

#include "import/fbx/animation.h"
#include "import/fbx/buffer.h"

/* Set `scene`, and leave the rest zero. Planning again reuses the memory. */
typedef struct fbx_schedule {
    fbx_scene *scene;
    const fbx_clip *clip;
    fbx_buffer times;     /* Of ulna_time, strictly rising, on the file's timeline. */
    fbx_segment roughest; /* Of all the segments involved; blending layers count as cubic. */
    bool straight;        /* Between these times the output is exactly linear, or holds. */
    bool skips_frames;    /* It is not straight, but its frames are too many to list. */
    uint64_t cost;        /* Of one evaluation, for ulna_fbx_spend. */

    fbx_buffer pending, merged;
    ulna_time moving_from, moving_until;
} fbx_schedule;

/*
 * Finds the ends of the clip, the keys of every curve that the output depends on, the flick beside
 * each jump and, unless the output is straight, every frame. A constant output gets one time.
 */
bool ulna_fbx_plan(fbx_schedule *schedule, const fbx_clip *clip, const fbx_output *output);

void ulna_fbx_schedule_release(fbx_schedule *schedule);

#endif
