/* Finding the vertices that share a point, a paint or a facing. */
#include "import/base/headroom.h"
#include "import/meshlets/job.h"

#include <meshoptimizer.h>

enum { MAX_STREAMS = 3 };

/* For each vertex, the first one that is alike in the streams that have data. */
static uint32_t *find_firsts(meshlets_job *job, const struct meshopt_Stream all[MAX_STREAMS]) {
    struct meshopt_Stream present[MAX_STREAMS];
    size_t count = 0;
    for (size_t i = 0; i < MAX_STREAMS; i++) {
        if (all[i].data) {
            present[count++] = (struct meshopt_Stream){all[i].data, all[i].size, all[i].size};
        }
    }
    const uint32_t vertex_count = job->info.vertex_count;
    const size_t whole_triangles = ulna_round_up(vertex_count, 3);
    uint32_t *firsts = JOB_NEW(job, whole_triangles, uint32_t);
    if (!firsts ||
        !ulna_has_headroom(vertex_count, ULNA_ROOM_TO_REMAP + sizeof *firsts, job->error)) {
        return NULL;
    }
    if (count > 0) {
        for (uint32_t i = 0; i < vertex_count; i++) {
            firsts[i] = i;
        }
        meshopt_generateShadowIndexBufferMulti(firsts, firsts, whole_triangles, vertex_count,
                                               present, count);
    }
    return firsts;
}

bool ulna_meshlets_weld(meshlets_job *job) {
    const struct meshopt_Stream shape[MAX_STREAMS] = {
        {job->probes, sizeof *job->probes, 0}, {job->influences, sizeof *job->influences, 0}};
    const struct meshopt_Stream paint[MAX_STREAMS] = {{job->info.uvs[0], 2 * sizeof(float), 0},
                                                      {job->info.uvs[1], 2 * sizeof(float), 0},
                                                      {job->info.colors, 4 * sizeof(float), 0}};
    const struct meshopt_Stream facing[MAX_STREAMS] = {
        {job->normals, sizeof *job->normals, 0},
        {job->info.has_tangents ? job->tangents : NULL, 4 * sizeof(float), 0}};
    const uint32_t count = job->info.vertex_count;
    const uint32_t *paints = find_firsts(job, paint), *facings = find_firsts(job, facing);
    job->points = find_firsts(job, shape);
    job->places = JOB_NEW(job, count, uint32_t);
    job->corners = JOB_NEW(job, count, corner);
    if (!paints || !facings || !job->points || !job->places || !job->corners) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        /* Morphs may turn the normals at one point differently. */
        job->corners[i] =
            (corner){job->info.morph_count ? i : job->points[i], paints[i], facings[i]};
    }
    return true;
}
