#include "import/base/order.h"

#include "runtime/base/sort.h"

#include <stdlib.h>

static int by_time(const void *a, const void *b) {
    return ULNA_COMPARE(*(const ulna_time *)a, *(const ulna_time *)b);
}

void ulna_sort_times(ulna_time *times, size_t count) {
    qsort(times, count, sizeof *times, by_time);
}

static int by_value(const void *a, const void *b) {
    return ULNA_COMPARE(*(const float *)a, *(const float *)b);
}

void ulna_sort_floats(float *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
}
