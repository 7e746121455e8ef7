#include "import/meshlets/patch.h"

#include "import/meshlets/distinct.h"

bool ulna_patch_create(const meshlets_job *job, face *faces, uint32_t face_count,
                       crew_member *member, patch *created) {
    const uint32_t count = 3 * face_count;
    *created = (patch){.job = job, .member = member, .faces = faces, .face_count = face_count};
    uint32_t *indices = created->indices = PATCH_NEW(created, count, uint32_t);
    uint32_t *points = created->points = PATCH_NEW(created, count, uint32_t);
    uint32_t *table = PATCH_NEW(created, DISTINCT_TABLE_SIZE(count), uint32_t);
    if (!indices || !points || !table) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i] = face_point(job, &faces[i / 3], i % 3);
    }
    created->point_count = number_distinct(points, sizeof *points, count, table, indices);
    for (uint32_t i = 0; i < count; i++) {
        points[indices[i]] = points[i]; /* No number lies past its first use. */
    }
    return true;
}

void ulna_list_corners(const face *faces, uint32_t face_count, cluster_corners *listed) {
    corner all[3 * ULNA_CLUSTER_TRIANGLES] = {{0}};
    uint32_t table[DISTINCT_TABLE_SIZE(3 * ULNA_CLUSTER_TRIANGLES)] = {0};
    const uint32_t count = 3 * face_count;
    for (uint32_t i = 0; i < count; i++) {
        all[i] = faces[i / 3].corners[i % 3];
    }
    listed->count = number_distinct(all, sizeof *all, count, table, listed->indices);
    for (uint32_t i = 0; i < count; i++) {
        listed->corners[listed->indices[i]] = all[i];
    }
}
