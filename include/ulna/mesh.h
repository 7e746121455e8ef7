/** Meshes, and morphing and skinning them on the CPU. */
#ifndef ULNA_MESH_H
#define ULNA_MESH_H

#include "ulna/pose.h"

#define ULNA_MAX_INFLUENCES 8
#define ULNA_MAX_UV_SETS 2

typedef struct ulna_mesh ulna_mesh;

typedef enum ulna_skinning_method {
    ULNA_SKINNING_LINEAR,
    ULNA_SKINNING_DUAL_QUATERNION
} ulna_skinning_method;

/** A run of triangles with one material. */
typedef struct ulna_mesh_part {
    uint32_t first_index;
    uint32_t index_count;
    uint32_t material; /**< Or ULNA_NONE. */
} ulna_mesh_part;

/** Import chooses the order of the vertices, and keeps only those that a triangle uses. */
typedef struct ulna_mesh_info {
    const char *name;
    uint32_t joint; /**< The node that holds the mesh, and so its morph weights. */
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t part_count;
    uint32_t morph_count;
    uint32_t max_influences;
    ulna_skinning_method skinning; /**< The one that the artist chose. */
    bool rigid;                    /**< It has no skin of its own, and follows `joint`. */
    bool has_tangents;             /**< Normals are always there. */
    const uint32_t *indices;       /**< Triangles, counter-clockwise unless ulna_mesh_mirrored. */
    const ulna_mesh_part *parts;
    const float *uvs[ULNA_MAX_UV_SETS]; /**< Two floats a vertex, from the top left; or NULL. */
    const float *colors;                /**< Linear RGBA, or NULL. */
} ulna_mesh_info;

/** Its pointers are into the mesh. */
ULNA_API ulna_mesh_info ulna_mesh_describe(const ulna_mesh *mesh);
ULNA_API const char *ulna_mesh_morph_name(const ulna_mesh *mesh, uint32_t morph);

/**
 * Whether a palette mirrors the mesh, so that its triangles face front when clockwise. Import
 * never reverses them, since a clip can change this. The joint with the most weight decides.
 */
ULNA_API bool ulna_mesh_mirrored(const ulna_mesh *mesh, const ulna_matrix *palette);

/**
 * The mesh's weights within a pose, or NULL if it has no morphs or `skeleton` too few for it. On
 * another asset's skeleton, the joint that holds them is found by name.
 */
ULNA_API const float *ulna_mesh_morph_weights(const ulna_mesh *mesh, const ulna_skeleton *skeleton,
                                              const ulna_pose *pose);

/** Bind-pose vertices for a vertex buffer. Each array is packed; NULL ones are skipped. */
typedef struct ulna_vertex_streams {
    float *positions; /**< xyz */
    float *normals;   /**< xyz */
    float *tangents;  /**< xyzw. Not written unless the mesh has them. */
    uint16_t *slots;  /**< ULNA_MAX_INFLUENCES palette slots a vertex, heaviest first. */
    float *weights;   /**< As many, adding up to 1. Unused ones are 0, on slot 0. */
} ulna_vertex_streams;

ULNA_API void ulna_mesh_read_vertices(const ulna_mesh *mesh, const ulna_vertex_streams *streams);

/** Writes a morph target's xyz deltas for every vertex. NULL arrays are skipped. */
ULNA_API void ulna_mesh_read_morph(const ulna_mesh *mesh, uint32_t morph, float *positions,
                                   float *normals, float *tangents);

/** Zero selects each default. Outputs are packed, one entry a vertex, and only ever written. */
typedef struct ulna_skinning {
    const ulna_matrix *palette;
    const float *morph_weights; /**< One for each target, applied first. NULL is none. */
    ulna_skinning_method method;
    bool raw_normals; /**< Leaves normals and tangents at any length, for a shader to normalise. */
    void *scratch;    /**< ulna_mesh_scratch_size bytes. Only morphs use it. */
    float *positions; /**< xyz */
    float *normals;   /**< xyz, or NULL. */
    float *tangents;  /**< xyzw, or NULL. Not written unless the mesh has them. */
} ulna_skinning;

/** Bytes of a ulna_skinning's `scratch`: zero for a mesh that no morph moves. */
ULNA_API size_t ulna_mesh_scratch_size(const ulna_mesh *mesh);

/**
 * Morphs and skins every vertex into model space. Normals stay square to the surface under any
 * scale, and a tangent's w flips where joints mirror. Threads may share the mesh.
 */
ULNA_API void ulna_mesh_skin(const ulna_mesh *mesh, const ulna_skinning *skinning);

#endif
