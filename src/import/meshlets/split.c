/* Cutting faces into clusters: by connection first, then by the joints and vertices they use. */
#include "import/base/headroom.h"
#include "import/meshlets/distinct.h"
#include "import/meshlets/patch.h"
#include "runtime/base/sort.h"

#include <meshoptimizer.h>

/*
 * meshoptimizer's search is quadratic in loose faces, and in the faces round one point. So it gets
 * runs of nearby faces, and a crowded run is cut in its order.
 */
enum { RUN_FACES = 8192, MAX_VALENCE = 256, MAX_POINTS = 255 };

static ulna_vec3 centroid(const meshlets_job *job, const face *triangle) {
    const corner *corners = triangle->corners;
    return vec3_add(
        vec3_add(job->probes[corners[0].shape].at[0], job->probes[corners[1].shape].at[0]),
        job->probes[corners[2].shape].at[0]);
}

static uint32_t count_joints(const meshlets_job *job, const cluster_corners *listed) {
    uint64_t seen[(UINT16_MAX + 1) / 64] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < listed->count; i++) {
        const uint16_t *slots = job->influences[listed->corners[i].shape].slots;
        for (int k = 0; k < ULNA_CLUSTER_INFLUENCES; k++) {
            const uint64_t bit = UINT64_C(1) << slots[k] % 64;
            if (!(seen[slots[k] / 64] & bit)) {
                seen[slots[k] / 64] |= bit;
                count++;
            }
        }
    }
    return count;
}

static int by_key(const void *keys, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(((const float *)keys)[a], ((const float *)keys)[b]);
}

/* Sorts a cluster's faces by their heaviest joint, or along their longest side. */
static void sort_for_halving(const meshlets_job *job, face *faces, uint32_t count, bool by_joint) {
    ulna_vec3 low = centroid(job, faces), high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = vec3_min(low, centroid(job, &faces[i]));
        high = vec3_max(high, centroid(job, &faces[i]));
    }
    const ulna_vec3 span = vec3_sub(high, low);
    float keys[ULNA_CLUSTER_TRIANGLES];
    for (uint32_t i = 0; i < count; i++) {
        const ulna_vec3 at = centroid(job, &faces[i]);
        const float along = span.x >= span.y && span.x >= span.z ? at.x
                            : span.y >= span.z                   ? at.y
                                                                 : at.z;
        keys[i] = by_joint ? (float)job->influences[faces[i].corners[0].shape].slots[0] : along;
    }
    uint32_t order[ULNA_CLUSTER_TRIANGLES];
    face before[ULNA_CLUSTER_TRIANGLES];
    ulna_sort_indices(order, count, by_key, keys);
    memcpy(before, faces, count * sizeof *faces);
    for (uint32_t i = 0; i < count; i++) {
        faces[i] = before[order[i]];
    }
}

/* Adds at most ULNA_CLUSTER_TRIANGLES faces, halved until each piece fits a cluster's tables. */
static bool add_clusters(const patch *surface, face *faces, uint32_t count, cluster_list *made) {
    const meshlets_job *job = surface->job;
    cluster_corners listed;
    ulna_list_corners(faces, count, &listed);
    const bool too_many_joints = count_joints(job, &listed) > ULNA_CLUSTER_JOINTS;
    if (too_many_joints || listed.count > ULNA_CLUSTER_VERTICES) {
        sort_for_halving(job, faces, count, too_many_joints);
        return add_clusters(surface, faces, count / 2, made) &&
               add_clusters(surface, faces + count / 2, count - count / 2, made);
    }
    made->clusters = ulna_arena_grow(&surface->member->results, made->clusters, made->count,
                                     sizeof *made->clusters, &surface->member->error);
    if (made->clusters) {
        made->clusters[made->count++] = (draft_cluster){faces, count, ULNA_NONE, ULNA_NONE};
    }
    return made->clusters != NULL;
}

/* Moves each face to its place. */
static bool reorder(face *faces, uint32_t count, const uint32_t *places, ulna_arena *scratch,
                    ulna_error *error) {
    const face *before = ulna_arena_copy(scratch, faces, count, sizeof *faces, error);
    for (uint32_t i = 0; before && i < count; i++) {
        faces[places[i]] = before[i];
    }
    return before != NULL;
}

typedef struct cut {
    struct meshopt_Meshlet *meshlets;
    uint32_t *points;
    unsigned char *triangles;
    size_t count;
} cut;

static bool cut_patch(const patch *surface, cut *made) {
    const size_t index_count = 3 * (size_t)surface->face_count;
    const size_t room = meshopt_buildMeshletsBound(index_count, MAX_POINTS, ULNA_CLUSTER_TRIANGLES);
    *made = (cut){PATCH_NEW(surface, room, struct meshopt_Meshlet),
                  PATCH_NEW(surface, room * MAX_POINTS, uint32_t),
                  PATCH_NEW(surface, room * 3 * ULNA_CLUSTER_TRIANGLES, unsigned char), 0};
    ulna_vec3 *positions = PATCH_NEW(surface, surface->point_count, ulna_vec3);
    uint32_t *valences = PATCH_NEW(surface, surface->point_count, uint32_t);
    if (!made->meshlets || !made->points || !made->triangles || !positions || !valences ||
        !ulna_has_headroom(index_count * surface->job->shared->crew->count, ULNA_ROOM_TO_ORDER,
                           &surface->member->error)) {
        return false;
    }
    bool crowded = false;
    for (size_t i = 0; i < index_count; i++) {
        crowded |= ++valences[surface->indices[i]] > MAX_VALENCE;
    }
    for (uint32_t i = 0; i < surface->point_count; i++) {
        positions[i] = surface->job->probes[surface->points[i]].at[0];
    }
    made->count =
        crowded
            ? meshopt_buildMeshletsScan(made->meshlets, made->points, made->triangles,
                                        surface->indices, index_count, surface->point_count,
                                        MAX_POINTS, ULNA_CLUSTER_TRIANGLES)
            : meshopt_buildMeshlets(made->meshlets, made->points, made->triangles, surface->indices,
                                    index_count, (const float *)positions, surface->point_count,
                                    sizeof *positions, MAX_POINTS, ULNA_CLUSTER_TRIANGLES, 0);
    return true;
}

/* meshoptimizer gives back points and not faces, so each face is found again by its points. */
static bool follow_cut(const patch *surface, const cut *made) {
    const size_t count = surface->face_count;
    uint32_t *triples = PATCH_NEW(surface, 6 * count, uint32_t);
    uint32_t *kinds = PATCH_NEW(surface, 2 * count, uint32_t);
    uint32_t *firsts = PATCH_NEW(surface, count, uint32_t);
    uint32_t *nexts = PATCH_NEW(surface, count, uint32_t);
    uint32_t *table = PATCH_NEW(surface, DISTINCT_TABLE_SIZE(2 * count), uint32_t);
    if (!triples || !kinds || !firsts || !nexts || !table) {
        return false;
    }
    uint32_t *end = triples;
    for (const struct meshopt_Meshlet *m = made->meshlets; m < made->meshlets + made->count; m++) {
        for (uint32_t i = 0; i < 3 * m->triangle_count; i++) {
            *end++ = made->points[m->vertex_offset + made->triangles[m->triangle_offset + i]];
        }
    }
    memcpy(end, surface->indices, 3 * count * sizeof *end);
    number_distinct(triples, 3 * sizeof *triples, 2 * surface->face_count, table, kinds);
    for (size_t i = count; i-- > 0;) {
        nexts[i] = firsts[kinds[i]];
        firsts[kinds[i]] = (uint32_t)i;
    }
    uint32_t *places = kinds;
    for (size_t i = 0; i < count; i++) {
        places[i] = firsts[kinds[count + i]];
        firsts[kinds[count + i]] = nexts[places[i]];
    }
    return reorder(surface->faces, surface->face_count, places, &surface->member->scratch,
                   &surface->member->error);
}

bool ulna_meshlets_cut(const meshlets_job *job, face *faces, uint32_t face_count,
                       crew_member *member, cluster_list *made) {
    patch surface;
    cut pieces = {0};
    bool done = ulna_patch_create(job, faces, face_count, member, &surface) &&
                cut_patch(&surface, &pieces) && follow_cut(&surface, &pieces);
    for (size_t i = 0; done && i < pieces.count; i++) {
        done = add_clusters(&surface, faces, pieces.meshlets[i].triangle_count, made);
        faces += pieces.meshlets[i].triangle_count;
    }
    return done;
}

bool ulna_meshlets_adopt(meshlets_job *job, cluster_list made, uint32_t made_by) {
    for (uint32_t i = 0; i < made.count; i++) {
        job->clusters = ulna_arena_grow(&job->arena, job->clusters, job->cluster_count,
                                        sizeof *job->clusters, job->error);
        if (!job->clusters) {
            return false;
        }
        made.clusters[i].made_by = made_by;
        job->clusters[job->cluster_count++] = made.clusters[i];
    }
    return true;
}

static bool sort_in_space(const meshlets_job *job, face *faces, uint32_t count) {
    ulna_arena scratch = {0};
    ulna_vec3 *centroids = ULNA_NEW(&scratch, count, ulna_vec3, job->error);
    uint32_t *places = ULNA_NEW(&scratch, count, uint32_t, job->error);
    bool done = centroids && places && ulna_has_headroom(count, ULNA_ROOM_TO_REMAP, job->error);
    if (done) {
        for (uint32_t i = 0; i < count; i++) {
            centroids[i] = centroid(job, &faces[i]);
        }
        meshopt_spatialSortRemap(places, (const float *)centroids, count, sizeof *centroids);
        done = reorder(faces, count, places, &scratch, job->error);
    }
    ulna_arena_release(&scratch);
    return done;
}

typedef struct source_runs {
    const meshlets_job *job;
    face *faces;
    uint32_t face_count;
    cluster_list *made; /* For each run. */
} source_runs;

static bool cut_run(const void *context, uint32_t index, crew_member *member) {
    const source_runs *runs = context;
    const uint32_t first = index * RUN_FACES, left = runs->face_count - first;
    return ulna_meshlets_cut(runs->job, runs->faces + first, left < RUN_FACES ? left : RUN_FACES,
                             member, &runs->made[index]);
}

bool ulna_meshlets_split(meshlets_job *job, face *faces, uint32_t face_count) {
    const uint32_t count = (face_count + RUN_FACES - 1) / RUN_FACES;
    const source_runs runs = {job, faces, face_count, JOB_NEW(job, count, cluster_list)};
    bool done = runs.made && (count <= 1 || sort_in_space(job, faces, face_count)) &&
                ulna_crew_run(job->shared->crew, cut_run, &runs, count, job->error);
    for (uint32_t i = 0; done && i < count; i++) {
        done = ulna_meshlets_adopt(job, runs.made[i], ULNA_NONE);
    }
    return done;
}
