/* The arrays of a blob, as they grow. */
#ifndef ULNA_IMPORT_MESHLETS_OUTPUT_H
#define ULNA_IMPORT_MESHLETS_OUTPUT_H

#include "import/base/buffer.h"
#include "import/meshlets/job.h"

typedef struct meshlets_output {
    const meshlets_job *job;
    ulna_buffer arrays[MESHLETS_ARRAYS];
} meshlets_output;

static inline uint32_t output_count(const meshlets_output *out, meshlets_array array) {
    return (uint32_t)(out->arrays[array].size / ulna_meshlets_item_size(array));
}

/* NULL appends zeros. */
static inline void output_add(meshlets_output *out, meshlets_array array, const void *items,
                              size_t count) {
    ulna_buffer_append(&out->arrays[array], items, count * ulna_meshlets_item_size(array));
}

/* Adds the joints and morphs that move these vertices. Each slot's tally gets its `place`. */
ulna_bounds ulna_output_bounds(meshlets_output *out, const corner *corners, uint32_t count);

/* Adds every group. `clusters` are finished, in the job's order. */
void ulna_output_groups(meshlets_output *out, const ulna_cluster *clusters,
                        ulna_cluster_group *groups);

/* Adds a vertex to its page and side streams, after the bounds of its cluster. */
void ulna_output_vertex(meshlets_output *out, corner vertex);

#endif
