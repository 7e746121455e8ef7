/*
 * Grouping clusters. A group grows towards the neighbour that shares the most points with it, so
 * the dense borders that the last level had to keep end up inside this level's groups.
 */
#include "import/base/headroom.h"
#include "import/meshlets/patch.h"

#include <meshoptimizer.h>

enum { GROUP_FACES = 8 * ULNA_CLUSTER_TRIANGLES, MAX_NEIGHBOURS = 256, MAX_SHARERS = 8 };

/* A cluster's use of a point. */
typedef struct link {
    uint32_t member, point;
    uint32_t next; /* The point's next link; 0 ends them. */
} link;

typedef struct member {
    uint32_t cluster, face_count;
    ulna_range links;
    uint32_t group;  /* From 1; 0 for none yet. */
    uint32_t shared; /* Points that it has in common with the growing group. */
} member;

typedef struct grouping {
    const meshlets_job *job;
    member *members; /* Near ones are close in this order. */
    uint32_t member_count;
    link *links; /* The job's `places` holds each point's first. */
    uint32_t link_count;
    uint32_t *sizes; /* Each group's faces. */
    uint32_t group_count;
    uint32_t neighbours[MAX_NEIGHBOURS], neighbour_count;
} grouping;

static void link_member(grouping *g, uint32_t index) {
    const draft_cluster *cluster = &g->job->clusters[g->members[index].cluster];
    const uint32_t first = g->link_count;
    for (uint32_t i = 0; i < 3 * cluster->face_count; i++) {
        const uint32_t point = face_point(g->job, &cluster->faces[i / 3], i % 3);
        if (g->job->places[point] < first) {
            g->links[g->link_count] = (link){index, point, g->job->places[point]};
            g->job->places[point] = g->link_count++;
        }
    }
    g->members[index].links = (ulna_range){first, g->link_count - first};
}

static bool list_members(grouping *g, const uint32_t *clusters, ulna_arena *scratch) {
    const meshlets_job *job = g->job;
    ulna_vec3 *centers = ULNA_NEW(scratch, g->member_count, ulna_vec3, job->error);
    uint32_t *places = ULNA_NEW(scratch, g->member_count, uint32_t, job->error);
    g->members = ULNA_NEW(scratch, g->member_count, member, job->error);
    g->sizes = ULNA_NEW(scratch, g->member_count + 1, uint32_t, job->error);
    if (!centers || !places || !g->members || !g->sizes ||
        !ulna_has_headroom(g->member_count, ULNA_ROOM_TO_REMAP, job->error)) {
        return false;
    }
    size_t corner_count = 0;
    for (uint32_t i = 0; i < g->member_count; i++) {
        const draft_cluster *cluster = &job->clusters[clusters[i]];
        centers[i] = job->probes[cluster->faces->corners->shape].at[0];
        corner_count += 3 * (size_t)cluster->face_count;
    }
    meshopt_spatialSortRemap(places, (const float *)centers, g->member_count, sizeof *centers);
    for (uint32_t i = 0; i < g->member_count; i++) {
        g->members[places[i]] =
            (member){.cluster = clusters[i], .face_count = job->clusters[clusters[i]].face_count};
    }
    g->links = ulna_arena_reserve(scratch, corner_count + 1, sizeof *g->links, job->error);
    g->link_count = 1;
    for (uint32_t i = 0; g->links && i < g->member_count; i++) {
        link_member(g, i);
    }
    return g->links != NULL;
}

/* Adds a member to the newest group, and counts what its neighbours share with it. */
static void take(grouping *g, uint32_t index) {
    member *taken = &g->members[index];
    taken->group = g->group_count;
    g->sizes[taken->group] += taken->face_count;
    for (uint32_t i = 0; i < taken->links.count; i++) {
        uint32_t at = g->job->places[g->links[taken->links.first + i].point];
        for (int seen = 0; at && seen < MAX_SHARERS; seen++, at = g->links[at].next) {
            member *other = &g->members[g->links[at].member];
            if (other->group == taken->group) {
                continue;
            }
            if (other->shared) {
                other->shared++;
            } else if (g->neighbour_count < MAX_NEIGHBOURS) {
                other->shared = 1;
                g->neighbours[g->neighbour_count++] = g->links[at].member;
            }
        }
    }
}

/* Among the free neighbours, or among those whose older group has room; or ULNA_NONE. */
static uint32_t best_neighbour(const grouping *g, bool is_free) {
    uint32_t best = ULNA_NONE, most = 0;
    for (uint32_t i = 0; i < g->neighbour_count; i++) {
        const member *other = &g->members[g->neighbours[i]];
        const bool fits = is_free ? !other->group
                                  : other->group && other->group != g->group_count &&
                                        g->sizes[other->group] < 2 * GROUP_FACES;
        if (fits && other->shared > most) {
            most = other->shared;
            best = g->neighbours[i];
        }
    }
    return best;
}

/* Every member before `seed` has a group. */
static void grow_group(grouping *g, uint32_t seed) {
    uint32_t taken[GROUP_FACES], count = 0, loose = seed;
    uint32_t *size = &g->sizes[++g->group_count];
    for (uint32_t next = seed; next < g->member_count && *size < GROUP_FACES;) {
        take(g, taken[count++] = next);
        next = best_neighbour(g, true);
        if (next == ULNA_NONE && g->neighbour_count < count) { /* An island takes in the next. */
            while (loose < g->member_count && g->members[loose].group) {
                loose++;
            }
            next = loose;
        }
    }
    /* A scrap between groups would be all border, so it joins one of them. */
    const uint32_t host = *size < GROUP_FACES / 2 ? best_neighbour(g, false) : ULNA_NONE;
    if (host != ULNA_NONE) {
        for (uint32_t i = 0; i < count; i++) {
            g->members[taken[i]].group = g->members[host].group;
        }
        g->sizes[g->members[host].group] += *size;
        *size = 0;
        g->group_count--;
    }
    while (g->neighbour_count) {
        g->members[g->neighbours[--g->neighbour_count]].shared = 0;
    }
}

static void write_runs(const grouping *g, uint32_t *clusters, uint32_t *ends) {
    memset(ends, 0, g->group_count * sizeof *ends);
    for (uint32_t i = 0; i < g->member_count; i++) {
        ends[g->members[i].group - 1]++;
    }
    for (uint32_t group = 0, first = 0; group < g->group_count; group++) {
        const uint32_t count = ends[group];
        ends[group] = first;
        first += count;
    }
    for (uint32_t i = 0; i < g->member_count; i++) {
        clusters[ends[g->members[i].group - 1]++] = g->members[i].cluster;
    }
}

uint32_t ulna_meshlets_group(const meshlets_job *job, uint32_t *clusters, uint32_t count,
                             uint32_t *ends) {
    ulna_arena scratch = {0};
    grouping g = {.job = job, .member_count = count};
    if (list_members(&g, clusters, &scratch)) {
        for (uint32_t seed = 0; seed < count; seed++) {
            if (!g.members[seed].group) {
                grow_group(&g, seed);
            }
        }
        write_runs(&g, clusters, ends);
        for (uint32_t i = 1; i < g.link_count; i++) {
            job->places[g.links[i].point] = 0;
        }
    }
    ulna_arena_release(&scratch);
    return g.group_count;
}
