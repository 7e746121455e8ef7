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

/* In a group's byte of what moves, the bits above one for each quad that rotates. */
enum { ULNA_MOVES_TRANSLATION = 16, ULNA_MOVES_SCALE = 32 };

/* Wide vectors fetch up to this many lanes faster than places can scatter them. */
enum { ULNA_LOOKUP_LANES = 128, ULNA_NO_LOOKUP = UINT8_MAX };

/* Each joint's lane, or ULNA_NO_LOOKUP, for each property and component. */
typedef struct ulna_group_lookups {
    uint8_t lanes[3][3][ULNA_LANES];
} ulna_group_lookups;

/* The links of a group of lanes. */
typedef struct ulna_group_links {
    float shares[ULNA_LANES];
    uint8_t leaders[ULNA_LANES];
} ulna_group_links;

typedef struct ulna_decoder {
    const ulna_lanes *lanes;
    /* A pose of the constants. An animated rotation has its chart's centre here. */
    const ulna_pose *base;
    const float *axes;      /* For each group of joints, its charts' axes. */
    const uint8_t *moves;   /* For each group of joints. */
    const uint32_t *places; /* The tables, one after another. */
    const float *centres;   /* For each lane, padded to whole groups. */
    ulna_links links;

    /* The places and links once more, the other way round. NULL past ULNA_LOOKUP_LANES. */
    const ulna_group_lookups *lookups;
    const ulna_group_links *group_links;
    uint32_t linked_groups; /* A bit for each that has any. */
} ulna_decoder;

/* Writes the pose's header and joints. There must be at least one lane. */
ULNA_KERNEL_DECLARE(ulna_joints_decode, const ulna_decoder *decoder, ulna_time time,
                    ulna_pose *pose);

#endif
