/* One bake: what its steps share. bake.c runs them in the order declared here. */
#ifndef ULNA_PS1_BAKE_JOB_H
#define ULNA_PS1_BAKE_JOB_H

#include "import/model/model.h"
#include "ps1/console/host/model_write.h"
#include "runtime/base/algebra.h"
#include "ulna/ps1_import.h"

/* Corners with equal bytes here share a vertex. */
typedef struct ps1_vertex {
    ulna_vec3 position, normal; /* In the mesh's own space; in a static mesh, the model's. */
    uint8_t color[4];           /* sRGB, and a zero. */
    uint32_t slot;              /* The one with the most weight. */
} ps1_vertex;

typedef struct ps1_corner {
    ps1_vertex vertex;
    float uv[2];
    uint32_t material; /* Or ULNA_NONE. */
} ps1_corner;

/* A mesh's vertices with all their weights, as ulna_mesh_read_vertices gives them. */
typedef struct ps1_soft_mesh {
    ulna_vertex_streams streams;
    uint32_t vertex_count;
} ps1_soft_mesh;

/* Stored vertices are in their joint's space, times `scale`, less `center`. */
typedef struct ps1_bone {
    uint32_t joint;
    ulna_vec3 scale, center;
} ps1_bone;

typedef struct ps1_job {
    ulna_model *model;
    ulna_ps1_bake_options options; /* With every default settled. */
    ulna_arena arena;
    ulna_error *error;
    bool animated;

    ulna_skin skin;
    ps1_soft_mesh *meshes;
    uint32_t mesh_count;
    ps1_corner *corners; /* Three to a triangle. */
    uint32_t corner_count;

    ps1_vertex *vertices;
    uint32_t *indices; /* Each corner's vertex. */

    ps1_bone bones[ULNA_PSX_MAX_BONES];
    uint32_t *slot_bones; /* ULNA_NONE for a slot that dominates no vertex. */
    const ulna_model_clip *sources;
    ulna_psx_clip_desc clips[ULNA_PSX_MAX_CLIPS];
    uint32_t frame_count;

    const ulna_skeleton *skeleton;
    ulna_pose *pose;
    ulna_matrix *joints;    /* In model space, as ulna_ps1_pose left them. */
    ulna_matrix *frames;    /* By frame, then bone: from the stored space to the model's. */
    ulna_matrix *to_stored; /* For each slot, from the mesh's space. */

    ulna_psx_triangle_desc *triangles;
    ulna_psx_model_desc desc;
    ulna_ps1_bake_report report;
    ulna_ps1_bone_report *bone_reports;
} ps1_job;

#define PS1_NEW(job, count, type) ULNA_NEW(&(job)->arena, count, type, (job)->error)

/* Fills the skin, the meshes and the corners. */
ulna_result ulna_ps1_gather_surface(ps1_job *job);

/* Replaces the corners of a static mesh with fewer, if the options ask for it. */
ulna_result ulna_ps1_reduce(ps1_job *job);

/* Fills the vertices, the indices and the triangles, but for their UVs. */
ulna_result ulna_ps1_weld(ps1_job *job);

/* Chooses the bones. */
ulna_result ulna_ps1_choose_bones(ps1_job *job);

/* Chooses the frame rate, and fills the clips. */
ulna_result ulna_ps1_plan_clips(ps1_job *job);

/* Makes the one texture, and gives the triangles their UVs. */
ulna_result ulna_ps1_paint(ps1_job *job);

/* Fills the frames, gives each bone its space, and moves the vertices into it. */
ulna_result ulna_ps1_sample_frames(ps1_job *job);

/* Chooses the unit, and fills the description's vertices, bones and matrices. */
ulna_result ulna_ps1_fix_points(ps1_job *job);

/* Reports how far the mesh has moved. */
ulna_result ulna_ps1_measure(ps1_job *job);

/* Numbers the distinct `size` bytes that begin each corner, and returns how many there are. */
uint32_t ulna_ps1_number_corners(const ps1_corner *corners, uint32_t count, size_t size,
                                 uint32_t *numbers);

/* Twice the area long. */
static inline ulna_vec3 ps1_face_normal(ulna_vec3 a, ulna_vec3 b, ulna_vec3 c) {
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

/* Moves a vertex, and keeps its normal square to the surface. */
void ulna_ps1_move_vertex(const ulna_matrix *matrix, ps1_vertex *vertex);

/* Poses `job->joints` at a frame of a clip, which may lie between two that are baked. */
void ulna_ps1_pose(const ps1_job *job, uint32_t clip, double frame);

#endif
