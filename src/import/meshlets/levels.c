/*
 * The hierarchy. Each level groups the clusters that are left, halves each group's faces while the
 * points that it shares with other groups stay, and cuts the result into clusters again. A group
 * and what replaces it thus have the same border, and any mix of levels fits together.
 */
#include "import/meshlets/patch.h"
#include "runtime/base/sort.h"

/* A mesh of so few faces is not worth another level. */
enum { FEWEST_FACES = 24 };

/* A group, or a whole level, that keeps more of its faces than this has stalled. */
#define STALLED 0.85

/* A group errs this much more than those below it, so that rounding cannot swap them. */
#define ERROR_GROWTH 1.01F

/* Collapses are measured at the points that they remove, and in a few poses. This covers the rest.
 */
#define ERROR_MARGIN 1.5F

#define SHARED UINT32_MAX

typedef struct level {
    meshlets_job *job;
    uint32_t *clusters; /* Those that nothing replaces yet. */
    uint32_t count;
    uint32_t face_count;
    bool *pinned;     /* Points that a part without clusters uses. */
    uint32_t *owners; /* For each point, the run that uses it, from 1; or SHARED. */
    struct run *runs;
} level;

static bool split_source(level *first) {
    meshlets_job *job = first->job;
    for (uint32_t part = 0; part < job->info.part_count; part++) {
        const uint32_t *indices = job->info.indices + job->info.parts[part].first_index;
        const uint32_t count = job->info.parts[part].index_count;
        if (part_material(job, part).alpha_mode == ULNA_ALPHA_BLEND) {
            for (uint32_t i = 0; i < count; i++) {
                first->pinned[job->points[indices[i]]] = true;
            }
            continue;
        }
        face *faces = JOB_NEW(job, count / 3, face);
        for (uint32_t i = 0; faces && i < count; i++) {
            faces[i / 3].corners[i % 3] = job->corners[indices[i]];
            faces[i / 3].part = part;
        }
        if (!faces || !ulna_meshlets_split(job, faces, count / 3)) {
            return false;
        }
    }
    return true;
}

static bool list_roots(level *now) {
    meshlets_job *job = now->job;
    uint32_t *clusters = JOB_NEW(job, job->cluster_count, uint32_t);
    now->clusters = clusters;
    now->count = now->face_count = 0;
    for (uint32_t i = 0; clusters && i < job->cluster_count; i++) {
        if (job->clusters[i].replaced_by == ULNA_NONE) {
            clusters[now->count++] = i;
            now->face_count += job->clusters[i].face_count;
        }
    }
    return clusters != NULL;
}

static void find_owners(const level *now, const uint32_t *ends) {
    const meshlets_job *job = now->job;
    for (uint32_t i = 0; i < job->info.vertex_count; i++) {
        now->owners[i] = now->pinned[i] ? SHARED : 0;
    }
    for (uint32_t i = 0, run = 1; i < now->count; i++) {
        run += i == ends[run - 1];
        const draft_cluster *cluster = &job->clusters[now->clusters[i]];
        for (uint32_t k = 0; k < 3 * cluster->face_count; k++) {
            uint32_t *owner = &now->owners[face_point(job, &cluster->faces[k / 3], k % 3)];
            *owner = *owner == 0 || *owner == run ? run : SHARED;
        }
    }
}

typedef struct run {
    const meshlets_job *job;
    const uint32_t *clusters;
    uint32_t count;

    /* What simplifying it gave. */
    bool stalled;
    float error;
    cluster_list made;
} run;

static int by_part(const void *context, uint32_t a, uint32_t b) {
    const run *members = context;
    const draft_cluster *clusters = members->job->clusters;
    return ULNA_COMPARE(clusters[members->clusters[a]].faces->part,
                        clusters[members->clusters[b]].faces->part);
}

/* Each part's faces lie together. */
static bool merge(run members, crew_member *member, patch *merged) {
    const meshlets_job *job = members.job;
    uint32_t count = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        count += job->clusters[members.clusters[i]].face_count;
    }
    uint32_t *order = ULNA_NEW(&member->scratch, members.count, uint32_t, &member->error);
    face *faces = ulna_arena_reserve(&member->scratch, count, sizeof *faces, &member->error);
    if (!order || !faces) {
        return false;
    }
    ulna_sort_indices(order, members.count, by_part, &members);
    for (uint32_t i = 0, first = 0; i < members.count; i++) {
        const draft_cluster *cluster = &job->clusters[members.clusters[order[i]]];
        memcpy(faces + first, cluster->faces, cluster->face_count * sizeof *faces);
        first += cluster->face_count;
    }
    return ulna_patch_create(job, faces, count, member, merged);
}

static bool cut_parts(const patch *simpler, cluster_list *made) {
    crew_member *member = simpler->member;
    face *faces = ulna_arena_copy(&member->results, simpler->faces, simpler->face_count,
                                  sizeof *faces, &member->error);
    bool done = faces != NULL;
    for (uint32_t first = 0, end = 0; done && first < simpler->face_count; first = end) {
        while (end < simpler->face_count && faces[end].part == faces[first].part) {
            end++;
        }
        done = ulna_meshlets_cut(simpler->job, faces + first, end - first, member, made);
    }
    return done;
}

static bool simplify_run(const void *context, uint32_t index, crew_member *member) {
    const level *now = context;
    run *members = &now->runs[index];
    patch surface;
    if (!merge(*members, member, &surface)) {
        return false;
    }
    bool *locked = PATCH_NEW(&surface, surface.point_count, bool);
    for (uint32_t i = 0; locked && i < surface.point_count; i++) {
        locked[i] = now->owners[surface.points[i]] == SHARED;
    }
    const uint32_t before = surface.face_count;
    if (!locked || !ulna_patch_simplify(&surface, locked, before / 2)) {
        return false;
    }
    members->stalled = surface.face_count > STALLED * before;
    members->error = surface.error;
    return members->stalled || cut_parts(&surface, &members->made);
}

static bool replace(meshlets_job *job, run members) {
    job->groups = ulna_arena_grow(&job->arena, job->groups, job->group_count, sizeof *job->groups,
                                  job->error);
    if (!job->groups) {
        return false;
    }
    const uint32_t group = job->group_count++;
    float error = members.error * ERROR_MARGIN;
    for (uint32_t i = 0; i < members.count; i++) {
        draft_cluster *cluster = &job->clusters[members.clusters[i]];
        cluster->replaced_by = group;
        if (cluster->made_by != ULNA_NONE) {
            error = float_max(error, job->groups[cluster->made_by].error * ERROR_GROWTH);
        }
    }
    job->groups[group] = (draft_group){members.clusters, members.count, error};
    return ulna_meshlets_adopt(job, members.made, group);
}

/* The clusters of a run that stalls stay, and get other company on the next level. */
static bool add_level(level *now) {
    meshlets_job *job = now->job;
    uint32_t *ends = JOB_NEW(job, now->count, uint32_t);
    const uint32_t run_count = ends ? ulna_meshlets_group(job, now->clusters, now->count, ends) : 0;
    now->runs = run_count ? JOB_NEW(job, run_count, run) : NULL;
    if (!now->runs) {
        return false;
    }
    find_owners(now, ends);
    for (uint32_t i = 0, first = 0; i < run_count; first = ends[i++]) {
        now->runs[i] =
            (run){.job = job, .clusters = now->clusters + first, .count = ends[i] - first};
    }
    const uint32_t groups_before = job->group_count;
    bool done = ulna_crew_run(job->shared->crew, simplify_run, now, run_count, job->error);
    for (uint32_t i = 0; done && i < run_count; i++) {
        done = now->runs[i].stalled || replace(job, now->runs[i]);
    }
    job->level_count += job->group_count > groups_before;
    return done && list_roots(now);
}

bool ulna_meshlets_make_levels(meshlets_job *job) {
    level now = {.job = job,
                 .pinned = JOB_NEW(job, job->info.vertex_count, bool),
                 .owners = JOB_NEW(job, job->info.vertex_count, uint32_t)};
    job->level_count = 1;
    bool done = now.pinned && now.owners && split_source(&now) && list_roots(&now);
    for (uint32_t before = UINT32_MAX;
         done && now.face_count > FEWEST_FACES && now.face_count <= STALLED * before;) {
        before = now.face_count;
        done = add_level(&now);
    }
    return done;
}
