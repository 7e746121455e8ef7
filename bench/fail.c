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

const ulna_animator *bench_animator(ulna_arena *arena, const ulna_asset *asset,
                                    const ulna_graph_desc *graph, uint32_t root_motion) {
    ulna_animator_desc desc = {.asset = asset, .root_motion = root_motion};
    ulna_error error;
    size_t size = ulna_graph_size(graph);
    bench_require(ulna_graph_create(graph, BENCH_NEW(arena, size, char), size, &desc.graph, &error),
                  &error);
    const ulna_animator *animator;
    size = ulna_animator_size(&desc);
    bench_require(
        ulna_animator_create(&desc, BENCH_NEW(arena, size, char), size, &animator, &error), &error);
    return animator;
}

const ulna_retarget *bench_retarget_onto_itself(ulna_arena *arena, const ulna_skeleton *skeleton) {
    const ulna_retarget_desc desc = {.source = skeleton, .target = skeleton};
    const size_t size = ulna_retarget_size(&desc);
    const ulna_retarget *retarget;
    return ulna_retarget_create(&desc, BENCH_NEW(arena, size, char), size, &retarget, NULL)
               ? NULL
               : retarget;
}
