#include "faults/allocator.h"

#include <errno.h>
#include <jansson.h>
#include <libdeflate.h>
#include <stdlib.h>

static unsigned long countdown;
static bool armed;

static bool fails(void) {
    if (countdown == 0 || --countdown > 0) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN: the linker's --wrap chooses these names. */
#define WRAP(name, parameters, ...)                                                                \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return fails() ? NULL : __real_##name(__VA_ARGS__);                                        \
    }

WRAP(malloc, (size_t size), size)
WRAP(calloc, (size_t count, size_t size), count, size)
WRAP(realloc, (void *block, size_t size), block, size)
WRAP(aligned_alloc, (size_t alignment, size_t size), alignment, size)
/* NOLINTEND */

/* jansson drops a character when one allocation fails and the next succeeds, so it gets no more. */
static void *allocate_for_jansson(size_t size) {
    countdown += armed && countdown == 0;
    return __wrap_malloc(size);
}

void fail_allocation(unsigned long number) {
    json_set_alloc_funcs(allocate_for_jansson, free);
    libdeflate_set_memory_allocator(__wrap_malloc, free);
    countdown = number + 1;
    armed = true;
}

bool stop_failing_allocations(void) {
    const bool reached = countdown == 0;
    countdown = 0;
    armed = false;
    return reached;
}
