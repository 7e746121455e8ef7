/* A benchmark has nothing to recover for: any failure prints its cause and exits with 1. */
#ifndef ULNA_BENCH_FAIL_H
#define ULNA_BENCH_FAIL_H

#include "demo/cast.h"

_Noreturn void bench_fail(const char *format, ...) ULNA_PRINTF(1);

void bench_require(ulna_result result, const ulna_error *error);

/* Zeroed, and aligned to a cache line. */
void *bench_allocate(ulna_arena *arena, size_t count, size_t size);

#define BENCH_NEW(arena, count, type) ((type *)bench_allocate(arena, count, sizeof(type)))

ulna_pose *bench_pose(ulna_arena *arena, const ulna_skeleton *skeleton);

const ulna_animator *bench_animator(ulna_arena *arena, const ulna_asset *asset,
                                    const ulna_graph_desc *graph, uint32_t root_motion);

/* NULL if the skeleton is no humanoid. */
const ulna_retarget *bench_retarget_onto_itself(ulna_arena *arena, const ulna_skeleton *skeleton);

#endif
