/* Times a crowd of an asset, from its clips to skinned vertices. */
#ifndef ULNA_DEMO_TIMING_H
#define ULNA_DEMO_TIMING_H

#include "ulna/asset.h"

/* Seconds that a frame of the whole crowd took. */
typedef struct demo_cost {
    double fastest, mean;
} demo_cost;

typedef struct demo_timing {
    const char *clips[2];  /* The names of those blended. NULL without clips. */
    uint32_t vertex_count; /* Of one character. */
    uint32_t frame_count;
    demo_cost playing, skinning, both;
} demo_timing;

ulna_result demo_time_crowd(const ulna_asset *asset, uint32_t count, demo_timing *timing,
                            ulna_error *error);

#endif
