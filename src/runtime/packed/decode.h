/* Packed joints, resolved for one skeleton and ready to decode into its poses. */
#ifndef ULNA_DECODE_H
#define ULNA_DECODE_H

#include "runtime/packed/lanes.h"
#include "runtime/packed/links.h"
#include "runtime/pose/layout.h"

/* Places count floats from the start of a pose. A lane without a joint goes to its header. */
enum { ULNA_FIRST_PLACE = offsetof(ulna_pose, groups) / sizeof(float), ULNA_NO_PLACE = 2 };

/* Each is a place for every lane. Only a far turn uses the last three. */
enum {
    ULNA_PLACES_ALL,
    ULNA_PLACES_FROM,    /* The rotations' lanes alone, in their joints' translations. */
    ULNA_PLACES_TO,      /* The same in their scales. */
    ULNA_PLACES_VECTORS, /* All but the rotations' lanes. */
    ULNA_PLACE_TABLES
};

enum { ULNA_AXES_FLOATS = 3 * 4 * ULNA_LANES };

typedef struct ulna_decoder {
    const ulna_lanes *lanes;
    /* A pose of the constants. An animated rotation has its chart's centre here. */
    const ulna_pose *base;
    const float *axes;      /* For each group of joints, its charts' axes. */
    const uint8_t *turning; /* For each group of joints, a bit for each quad that rotates. */
    const uint32_t *places; /* The tables, one after another. */
    ulna_links links;
    const float *centres; /* For each lane, padded to whole groups. */
} ulna_decoder;

/* Writes the pose's header and joints. There must be at least one lane. */
ULNA_KERNEL_DECLARE(ulna_joints_decode, const ulna_decoder *decoder, ulna_time time,
                    ulna_pose *pose);

#endif
