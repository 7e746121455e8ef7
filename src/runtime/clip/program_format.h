/* What a program's builder and its kernel share: passes, each over a run of like operations. */
#ifndef ULNA_PROGRAM_FORMAT_H
#define ULNA_PROGRAM_FORMAT_H

#include "runtime/clip/program.h"
#include "runtime/simd/kernel.h"

/* Timelines are searched this many at a time, into slots on the stack. */
#define ULNA_SPAN_SLOTS 256

/* What an operation writes. Longer arrays are cut into quads, of which the last may overlap. */
typedef enum ulna_op_shape {
    ULNA_SHAPE_1,
    ULNA_SHAPE_2,
    ULNA_SHAPE_3,
    ULNA_SHAPE_4,
    ULNA_SHAPE_PLANAR_3,
    ULNA_SHAPE_PLANAR_4,
    ULNA_SHAPE_ROTATION,
    ULNA_SHAPE_PLANAR_ROTATION,
    ULNA_SHAPE_ROW_3,
    ULNA_SHAPE_ROW_ROTATION,
    ULNA_SHAPE_COUNT
} ulna_op_shape;

#define ULNA_PASS_KEYS(curve, shape) ((curve)*ULNA_SHAPE_COUNT + (shape))

enum {
    ULNA_PASS_BOOLEANS = ULNA_PASS_KEYS(ULNA_CUBIC + 1, 0),
    ULNA_PASS_STREAMS,
    ULNA_PASS_FIND_EVEN,
    ULNA_PASS_FIND_LISTED,
    ULNA_PASS_COPY, /* From where a shared sampler was evaluated. */
    ULNA_PASS_COPY_PLANAR,
    ULNA_PASS_COUNT
};

typedef struct ulna_pass {
    uint32_t kind;
    uint32_t count;
} ulna_pass;

typedef union ulna_op {
    struct {
        uint32_t from; /* In the clip, within the first key's values; for a copy, in the block. */
        uint32_t size; /* Of the sampler's array, in bytes. */
        uint32_t to;
        uint32_t slot;
    };
    /*
     * A guide cuts the clip into buckets of 2^shift flicks, and gives each the first of `range`
     * intervals that cover it. So a search takes a step or two, whatever the number of keys.
     */
    struct {
        uint32_t times; /* In the clip: the list, or the ulna_timeline if they are even. */
        uint32_t guide; /* In the program. */
        uint32_t range;
        uint16_t shift;
        uint16_t slot;
    } find;
} ulna_op;

/* Planar writes that share a row of lanes and a timeline, with step or linear keys. */
typedef struct ulna_row {
    uint32_t from[ULNA_LANES]; /* Lanes that are not written repeat one that is. */
    uint32_t lanes;            /* A bit for each that is written. */
    uint32_t unused;
    uint32_t to;
    uint32_t slot;
} ulna_row;

/* A row takes the place of this many operations, so it is made for no fewer writes. */
#define ULNA_ROW_OPS ((uint32_t)(sizeof(ulna_row) / sizeof(ulna_op)))

struct ulna_program {
    const ulna_clip *clip;
    uint32_t passes;
    uint32_t pass_count;
    ulna_op ops[];
};

ULNA_KERNEL_DECLARE(ulna_program_passes, const ulna_program *program, ulna_time time, void *block);

#endif
