/*
 * One mesh on its way to meshlets, and the steps that take it there, in their order.
 *
 * A "point" is a place on the surface: the vertices that every pose keeps together, whatever seams
 * run between them. Clustering and simplifying work on points, so seams do not hinder them.
 */
#ifndef ULNA_IMPORT_MESHLETS_JOB_H
#define ULNA_IMPORT_MESHLETS_JOB_H

#include "import/meshlets/build.h"
#include "import/meshlets/crew.h"
#include "runtime/base/algebra.h"
#include "runtime/meshlets/format.h"

/* The bind pose, and then poses with every joint bent and every morph applied. */
enum { PROBE_COUNT = 4 };

/* A vertex in each probe, in units of the mesh's size. */
typedef struct probed {
    ulna_vec3 at[PROBE_COUNT];
} probed;

/* Heaviest first, in PAGE_WEIGHT_ONEths. An unused one repeats the first slot. */
typedef struct page_influences {
    uint16_t slots[ULNA_CLUSTER_INFLUENCES];
    uint16_t weights[ULNA_CLUSTER_INFLUENCES];
} page_influences;

typedef struct vertex_delta {
    uint32_t target;
    ulna_vec3 delta;
} vertex_delta;

/* A vertex made from three of the mesh's, so that it can move without leaving its side of a seam.
 */
typedef struct corner {
    uint32_t shape;  /* Gives the position, influences and morphs. */
    uint32_t paint;  /* Texture coordinates and colour. */
    uint32_t facing; /* Normal and tangent. */
} corner;

typedef struct face {
    corner corners[3];
    uint32_t part;
    float error; /* How far it may be from the source, in units of the mesh's size. */
} face;

typedef struct draft_cluster {
    const face *faces; /* All of one part. */
    uint32_t face_count;
    uint32_t made_by, replaced_by;
} draft_cluster;

typedef struct draft_group {
    const uint32_t *clusters;
    uint32_t cluster_count;
    float error;
} draft_group;

/* What is gathered for one palette slot or morph target. All zeros between uses. */
typedef struct tally {
    uint32_t count, place;
    ulna_vec3 low, high;
    float radius;
    float lightest, heaviest;
    double weight;
} tally;

/* Shared by an asset's meshes, so that none pays for the size of the whole skeleton. */
typedef struct meshlets_shared {
    const ulna_model *model;
    ulna_skin skin;
    const meshlets_crew *crew; /* Its tasks may only read the job, and what is shared. */
    tally *slots, *targets;
    uint32_t *touched;                        /* Room for every slot, or every target. */
    uint32_t *joint_slots;                    /* One more than a slot on each joint, or 0. */
    ulna_matrix (*palettes)[PROBE_COUNT - 1]; /* By slot. */
} meshlets_shared;

/* Steps return false with `error` filled. */
typedef struct meshlets_job {
    const meshlets_shared *shared;
    const ulna_mesh *mesh;
    ulna_mesh_info info;
    ulna_arena arena;
    ulna_error *error;
    const char *classic_reason; /* Once set, no further step runs. */

    /* From reading: an entry for each of the mesh's vertices. */
    ulna_vec3 *positions; /* On the grid. */
    ulna_vec3 *normals;
    float *tangents;
    uint16_t *all_slots;
    float *all_weights;
    page_influences *influences;
    uint32_t *first_deltas; /* One more entry ends the last vertex's. */
    vertex_delta *deltas;
    ulna_page_grid grid;
    ulna_vec3 low, high;
    float size;

    /* From probing and welding. */
    probed *probes;
    uint32_t *points; /* The first vertex at the same point, for each. */
    corner *corners;  /* Likewise for each part of a vertex. */
    uint32_t *places; /* Scratch by point. All zeros between uses. */

    /* From building the hierarchy. */
    draft_cluster *clusters;
    draft_group *groups;
    uint32_t cluster_count, group_count, level_count;
} meshlets_job;

#define JOB_NEW(job, count, type) ULNA_NEW(&(job)->arena, count, type, (job)->error)

/* Reads the mesh, and rounds it to what pages hold. */
bool ulna_meshlets_read(meshlets_job *job);

/* Poses the vertices, and refuses a mesh that four influences would visibly change. */
bool ulna_meshlets_probe(meshlets_job *job);

bool ulna_meshlets_weld(meshlets_job *job);
bool ulna_meshlets_make_levels(meshlets_job *job);

/* The blob, in `arena`; or NULL. */
const ulna_meshlets *ulna_meshlets_write(meshlets_job *job, uint32_t mesh, ulna_arena *arena);

/* The material of a part, which may be the default one. */
static inline ulna_material part_material(const meshlets_job *job, uint32_t part) {
    const uint32_t material = job->info.parts[part].material;
    return material == ULNA_NONE ? ulna_default_material()
                                 : job->shared->model->materials[material];
}

static inline uint32_t face_point(const meshlets_job *job, const face *triangle, uint32_t index) {
    return job->points[triangle->corners[index].shape];
}

#endif
