/* Makes one allocation fail, among those of ulna's libraries, jansson and libdeflate. */
#ifndef ULNA_TESTS_ALLOCATOR_H
#define ULNA_TESTS_ALLOCATOR_H

#include <stdbool.h>

/* 0 is the next. */
void fail_allocation(unsigned long number);

/* True if that allocation was reached. */
bool stop_failing_allocations(void);

#endif
