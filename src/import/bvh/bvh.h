/* The two halves of a BVH file. On failure, the scanner stands on the line at fault. */
#ifndef ULNA_BVH_H
#define ULNA_BVH_H

#include "import/bvh/scanner.h"
#include "import/read/source.h"

enum { BVH_MAX_CHANNELS = 12 };

typedef enum bvh_kind { BVH_POSITION, BVH_ROTATION, BVH_SCALE, BVH_KIND_COUNT } bvh_kind;

typedef struct bvh_channel {
    uint8_t kind;
    uint8_t axis;
} bvh_channel;

typedef struct bvh_joint {
    bvh_channel channels[BVH_MAX_CHANNELS];
    uint32_t channel_count;
    uint32_t first_column;
    float *keys[BVH_KIND_COUNT]; /* NULL for a kind that it has no channel of. */
} bvh_joint;

typedef struct bvh_file {
    const ulna_source *source;
    bvh_scanner scan;
    double unit;       /* In metres. */
    bvh_joint *joints; /* One for each of the model's nodes. */
    uint32_t column_count;
} bvh_file;

ulna_result ulna_bvh_read_hierarchy(bvh_file *file);
ulna_result ulna_bvh_read_motion(bvh_file *file);

#endif
