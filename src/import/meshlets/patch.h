/* A patch: a few thousand faces at most, with numbers of their own for their points. */
#ifndef ULNA_IMPORT_MESHLETS_PATCH_H
#define ULNA_IMPORT_MESHLETS_PATCH_H

#include "import/meshlets/job.h"

typedef struct patch {
    const meshlets_job *job;
    crew_member *member; /* Who works on it. The patch lies in its scratch. */
    face *faces;
    uint32_t face_count, point_count;
    uint32_t *indices; /* Three a face, into `points`. */
    uint32_t *points;  /* As the job numbers them. */
    float error;       /* The most that simplifying has moved it. */
} patch;

#define PATCH_NEW(surface, count, type)                                                            \
    ULNA_NEW(&(surface)->member->scratch, count, type, &(surface)->member->error)

/* Numbers the points of the faces. */
bool ulna_patch_create(const meshlets_job *job, face *faces, uint32_t face_count,
                       crew_member *member, patch *created);

/* Clusters that a task has made, and that the job does not have yet. */
typedef struct cluster_list {
    draft_cluster *clusters;
    uint32_t count;
} cluster_list;

/* Cuts a patch's worth of faces, all of one part, into clusters. The faces are reordered. */
bool ulna_meshlets_cut(const meshlets_job *job, face *faces, uint32_t face_count,
                       crew_member *member, cluster_list *made);

bool ulna_meshlets_adopt(meshlets_job *job, cluster_list made, uint32_t made_by);

/* Cuts and adopts any number of the source's faces, all of one part. */
bool ulna_meshlets_split(meshlets_job *job, face *faces, uint32_t face_count);

/*
 * Collapses edges until about `wanted` faces are left, which keep their order, and updates
 * `face_count` and `error`. The patch's other fields are spent. Points that are locked stay.
 */
bool ulna_patch_simplify(patch *surface, const bool *locked, uint32_t wanted);

/*
 * Reorders a list of clusters into runs that are worth simplifying together, and writes where each
 * run ends. Returns the number of runs, or 0 after a failure.
 */
uint32_t ulna_meshlets_group(const meshlets_job *job, uint32_t *clusters, uint32_t count,
                             uint32_t *ends);

/* The distinct corners of a cluster's faces, and three places among them for each face. */
typedef struct cluster_corners {
    corner corners[3 * ULNA_CLUSTER_TRIANGLES];
    uint32_t indices[3 * ULNA_CLUSTER_TRIANGLES];
    uint32_t count;
} cluster_corners;

void ulna_list_corners(const face *faces, uint32_t face_count, cluster_corners *listed);

#endif
