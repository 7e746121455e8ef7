/**
 * Meshlets: a mesh as a hierarchy of small clusters, for a GPU to cull and to draw at the detail
 * that a view needs. docs/meshlets.md explains the hierarchy.
 *
 * The records are 32-bit words without padding, so a storage buffer takes them as they are.
 * Lengths are in the mesh's bind space until a palette is applied.
 */
#ifndef ULNA_MESHLETS_H
#define ULNA_MESHLETS_H

#include "ulna/asset.h"

#define ULNA_CLUSTER_TRIANGLES 128
#define ULNA_CLUSTER_VERTICES 256
#define ULNA_CLUSTER_JOINTS 32
#define ULNA_CLUSTER_INFLUENCES 4

/** No cluster's vertices cross a multiple of this. The coarsest clusters are in the first page. */
#define ULNA_PAGE_VERTICES 2048

typedef struct ulna_meshlets ulna_meshlets;

typedef struct ulna_sphere {
    ulna_vec3 center;
    float radius;
} ulna_sphere;

typedef struct ulna_range {
    uint32_t first, count;
} ulna_range;

/** 24 bytes. ulna_meshlets_vertex unpacks one, as shaders/meshlets.glsl does. */
typedef struct ulna_page_vertex {
    /** Low 21 bits: x, y, z on the mesh's grid. High 11: weights 1 to 3, in 4,096ths. */
    uint32_t position[3];
    /** Octahedral, as two signed 16-bit fractions. */
    uint32_t normal;
    /** Low 22 bits: u, v on the mesh's grid. Then two 5-bit places in the cluster's joints. */
    uint32_t uv[2];
} ulna_page_vertex;

/** How one palette slot moves the vertices within some bounds. */
typedef struct ulna_bounds_joint {
    ulna_sphere sphere; /**< Round those that it moves. */
    uint32_t slot;
    float weight; /**< Its mean weight over all the vertices. */
    float spread; /**< No vertex's weight is farther from that. */
} ulna_bounds_joint;

/** How one morph target moves them. */
typedef struct ulna_bounds_morph {
    ulna_sphere deltas;
    uint32_t target;
} ulna_bounds_morph;

typedef struct ulna_bounds {
    ulna_sphere sphere; /**< Round the vertices in bind pose. */
    ulna_range joints;  /**< Never empty. For a cluster, this is its joint table too. */
    ulna_range morphs;
} ulna_bounds;

/** Clusters that were simplified together. Each holds, and errs more than, those below it. */
typedef struct ulna_cluster_group {
    ulna_sphere sphere;
    ulna_range slots; /**< In `group_slots`. */
    float error;      /**< How far the simplified surface strays, when bent and morphed. */
} ulna_cluster_group;

typedef struct ulna_cluster {
    ulna_bounds bounds;
    ulna_range vertices;
    ulna_range triangles;
    uint32_t made_by;     /**< The group that was simplified into it; ULNA_NONE at full detail. */
    uint32_t replaced_by; /**< The group that it was simplified in; ULNA_NONE for a root. */
    /** Its normals' cone in bind space. The sine is 1 where the cone must not be used. */
    ulna_vec3 cone_axis;
    float cone_sine;
} ulna_cluster;

/** A stored number stands for `origin + number * step`. */
typedef struct ulna_page_grid {
    float position_origin[3], position_step;
    float uv_origin[2], uv_step;
    float color_step;
} ulna_page_grid;

typedef struct ulna_meshlets_info {
    const void *bytes; /**< Holds every array below, for uploading in one piece. */
    size_t size;
    ulna_bounds bounds; /**< Of the whole mesh. */
    ulna_page_grid grid;
    uint32_t level_count; /**< 1 if the mesh was not simplified. */
    uint32_t part_count, cluster_count, group_count, vertex_count, triangle_count;

    /** Each of the mesh's parts' clusters. A part that blends has none: draw it from the mesh. */
    const ulna_range *parts;
    const ulna_cluster *clusters;
    const ulna_cluster_group *groups; /**< A group comes after those below it. */
    const uint32_t *group_slots;
    const ulna_bounds_joint *joints;
    const ulna_bounds_morph *morphs;
    const uint32_t *triangles; /**< The low three bytes are places in the cluster's vertices. */
    const ulna_page_vertex *vertices;

    /* Side streams, in step with `vertices`. Each is NULL if the mesh has no use for it. */
    const uint32_t *tangents;      /**< As a normal, but bit 0 is set where w is negative. */
    const uint16_t *colors;        /**< RGBA, in steps of the grid. */
    const float *second_uvs;       /**< Two floats. */
    const uint32_t *morph_indices; /**< The vertex of the mesh whose deltas apply. */
} ulna_meshlets_info;

/** The meshlets of the mesh with that index, or NULL if it takes the classic path. */
ULNA_API const ulna_meshlets *ulna_asset_meshlets(const ulna_asset *asset, uint32_t mesh);

/** Its pointers are into the asset. */
ULNA_API ulna_meshlets_info ulna_meshlets_describe(const ulna_meshlets *meshlets);

typedef struct ulna_cluster_vertex {
    ulna_vec3 position, normal;
    float tangent[4]; /**< Zero if the mesh has none. */
    float uv[2];
    uint32_t slots[ULNA_CLUSTER_INFLUENCES]; /**< Of the palette, heaviest first. */
    float weights[ULNA_CLUSTER_INFLUENCES];
} ulna_cluster_vertex;

/** `vertex` is a place in the cluster's vertices. */
ULNA_API ulna_cluster_vertex ulna_meshlets_vertex(const ulna_meshlets *meshlets,
                                                  const ulna_cluster *cluster, uint32_t vertex);

/**
 * A sphere that holds every vertex within a cluster's or the mesh's bounds once it is morphed and
 * skinned, under any scale, shear or morph weights. `morph_weights` may be NULL.
 */
ULNA_API ulna_sphere ulna_meshlets_pose_bounds(const ulna_meshlets *meshlets,
                                               const ulna_bounds *bounds,
                                               const ulna_matrix *palette,
                                               const float *morph_weights);

/** Where a posed mesh is seen from, in the palette's space. */
typedef struct ulna_meshlets_view {
    const ulna_matrix *palette;
    const float *morph_weights; /**< Or NULL. */
    ulna_vec3 eye;
    /** The error allowed is `error + distance * error_slope`. Two zeros give full detail. */
    float error, error_slope;
} ulna_meshlets_view;

/**
 * Lists the coarsest clusters that keep to the view's error, and returns their number. They cover
 * the surface once and without cracks. `clusters` has room for all of the mesh's.
 */
ULNA_API uint32_t ulna_meshlets_select(const ulna_meshlets *meshlets,
                                       const ulna_meshlets_view *view, uint32_t *clusters);

#endif
