#include "import/meshlets/patch.h"

#include <meshoptimizer.h>

bool ulna_patch_create(const meshlets_job *job, face *faces, uint32_t face_count, ulna_arena *arena,
                       patch *created) {
    uint32_t *indices = ULNA_NEW(arena, 3 * face_count, uint32_t, job->error);
    uint32_t *points = ULNA_NEW(arena, 3 * face_count, uint32_t, job->error);
    if (!indices || !points) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * face_count; i++) {
        const uint32_t point = face_point(job, &faces[i / 3], i % 3);
        if (!job->places[point]) {
            points[count++] = point;
            job->places[point] = count;
        }
        indices[i] = job->places[point] - 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        job->places[points[i]] = 0;
    }
    *created = (patch){job, faces, face_count, count, indices, points, 0};
    return true;
}

void ulna_list_corners(const face *faces, uint32_t face_count, cluster_corners *listed) {
    corner all[3 * ULNA_CLUSTER_TRIANGLES] = {{0}};
    const size_t count = 3 * (size_t)face_count;
    for (size_t i = 0; i < count; i++) {
        all[i] = faces[i / 3].corners[i % 3];
    }
    listed->count = (uint32_t)meshopt_generateVertexRemap(listed->indices, NULL, count, all, count,
                                                          sizeof *all);
    for (size_t i = 0; i < count; i++) {
        listed->corners[listed->indices[i]] = all[i];
    }
}
