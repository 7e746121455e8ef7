#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("ulna-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(1);
}

void bench_require(ulna_result result, const ulna_error *error) {
    if (result != ULNA_OK) {
        bench_fail("%s", error->message);
    }
}

void *bench_allocate(ulna_arena *arena, size_t count, size_t size) {
    ulna_error error;
    void *memory = demo_allocate(arena, count, size, &error);
    if (!memory) {
        bench_fail("%s", error.message);
    }
    return memory;
}

ulna_pose *bench_pose(ulna_arena *arena, const ulna_skeleton *skeleton) {
    return ulna_pose_create(skeleton, bench_allocate(arena, ulna_pose_size(skeleton), 1));
}
