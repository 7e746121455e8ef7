/* A patch: a few thousand faces at most, with numbers of their own for their points. */
#ifndef ULNA_IMPORT_MESHLETS_PATCH_H
#define ULNA_IMPORT_MESHLETS_PATCH_H

#include "import/meshlets/job.h"

typedef struct patch {
    const meshlets_job *job;
    face *faces;
    uint32_t face_count, point_count;
    uint32_t *indices; /* Three a face, into `points`. */
    uint32_t *points;  /* As the job numbers them. */
    float error;       /* The most that simplifying has moved it. */
} patch;

/* Numbers the points of the faces, in `arena`. */
bool ulna_patch_create(const meshlets_job *job, face *faces, uint32_t face_count, ulna_arena *arena,
                       patch *created);

/* Cuts faces of one part into clusters, and adds those to the job. The faces are reordered. */
bool ulna_meshlets_split(meshlets_job *job, face *faces, uint32_t face_count, uint32_t made_by);

/*
 * Collapses edges until about `wanted` faces are left, which keep their order, and updates
 * `face_count` and `error`. The patch's other fields are spent. Points that are locked stay.
 */
bool ulna_patch_simplify(patch *surface, const bool *locked, uint32_t wanted, ulna_arena *arena);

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
