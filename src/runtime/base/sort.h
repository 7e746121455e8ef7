/* Sorting for the runtime, where qsort will not do: it may allocate, and takes no context. */
#ifndef ULNA_SORT_H
#define ULNA_SORT_H

#include "ulna/base.h"

/* Negative, zero or positive, as item `a` belongs before, with or after item `b`. */
typedef int ulna_index_order(const void *context, uint32_t a, uint32_t b);

/* Fills `indices` with 0 to count - 1 in that order, equal items by index, in O(n log n). */
void ulna_sort_indices(uint32_t *indices, uint32_t count, ulna_index_order *order,
                       const void *context);

#define ULNA_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
