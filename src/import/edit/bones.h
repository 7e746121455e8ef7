/* Comparing the bones of two rigs. A bone runs from a paired node's anchor to the node. */
#ifndef ULNA_BONES_H
#define ULNA_BONES_H

#include "import/model/model.h"

/* Pairs of directions, summed so that any turn can be judged at once. All zeros is none. */
typedef struct ulna_bearings {
    float products[3][3];
    uint32_t count;
} ulna_bearings;

void ulna_bearings_add(ulna_bearings *bearings, ulna_vec3 from, ulna_vec3 to);

/* The mean of one less the cosine between each turned `from` and its `to`: 0 if all agree. */
float ulna_bearings_misfit(const ulna_bearings *bearings, ulna_quat turn);

/* Of the turns that take axes to axes, the one that fits best; of equals, the smallest. */
ulna_quat ulna_bearings_best_turn(const ulna_bearings *bearings);

/* Sorts the values. 1 if there are none. */
float ulna_median_ratio(float *ratios, uint32_t count);

#endif
