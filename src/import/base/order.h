/* Sorting plain numbers into rising order. */
#ifndef ULNA_ORDER_H
#define ULNA_ORDER_H

#include "ulna/base.h"

void ulna_sort_times(ulna_time *times, size_t count);

/* None may be NaN. */
void ulna_sort_floats(float *values, size_t count);

#endif
