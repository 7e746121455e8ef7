/**
 * The model: what every reader yields, with exact keys. Part of the import library.
 *
 * Nothing after a reader knows which format a model came from. You may also fill one yourself,
 * from memory of your own or from ulna_model_allocate.
 */
#ifndef ULNA_MODEL_H
#define ULNA_MODEL_H

#include "ulna/mesh.h"
#include "ulna/scene.h"

typedef struct ulna_model_node {
    const char *name;
    uint32_t parent; /**< An earlier node, or ULNA_NONE. */
    ulna_transform rest;
    uint32_t mesh;              /**< Or ULNA_NONE. Nodes may share a mesh. */
    uint32_t skin;              /**< Or ULNA_NONE, and then the mesh follows this node rigidly. */
    const float *morph_weights; /**< At rest, one for each of the mesh's targets. NULL is zeros. */
    ulna_attachments attachments;
} ulna_model_node;

typedef struct ulna_model_skin {
    uint32_t slot_count;
    uint32_t *nodes;
    ulna_matrix *inverse_binds;
} ulna_model_skin;

/** Sparse: deltas for the listed vertices alone. */
typedef struct ulna_model_morph {
    const char *name;
    uint32_t count;
    uint32_t *vertices; /**< Strictly rising. */
    ulna_vec3 *positions;
    ulna_vec3 *normals;  /**< Or NULL. */
    ulna_vec3 *tangents; /**< Or NULL. */
} ulna_model_morph;

typedef struct ulna_model_mesh {
    const char *name;
    uint32_t vertex_count;
    ulna_vec3 *positions;
    ulna_vec3 *normals;           /**< NULL, or a zero normal, is computed from the triangles. */
    bool normals_made_up;         /**< The file has none, and its format asks for flat faces. */
    float *tangents;              /**< xyzw, or NULL. */
    float *uvs[ULNA_MAX_UV_SETS]; /**< From the top left, or NULL. */
    float *colors;                /**< Linear RGBA, or NULL. */

    /**
     * Any number a vertex, 0 for a mesh without weights. Weights need not add up to 1. A vertex
     * whose weights are all 0 follows the mesh's node.
     */
    uint32_t influence_count;
    uint16_t *slots; /**< Into the skin of the node that holds the mesh. */
    float *weights;
    ulna_skinning_method skinning; /**< The one that the artist chose. */

    uint32_t index_count;
    uint32_t *indices; /**< Triangles, counter-clockwise in the mesh's own space. */
    uint32_t part_count;
    ulna_mesh_part *parts; /**< They cover the indices, in order. */
    uint32_t morph_count;
    ulna_model_morph *morphs;
} ulna_model_mesh;

/** A value under ULNA_SCHEMA_GENERIC. A target's object is its index in the model. */
typedef struct ulna_model_value {
    const char *name;
    ulna_value_type type;
    uint32_t count;
    const void *rest; /**< NULL is zeros. */
} ulna_model_value;

typedef struct ulna_model_clip {
    /** A target's object is an index into the model's table for its schema. Names may be NULL. */
    ulna_clip_desc desc;
    ulna_time frame_time; /**< The length of the source's frames, or 0 if it has none. */
    ulna_time start;      /**< Where the clip began on the source's timeline. */
    float baked_error;    /**< Metres of the error bound that turning curves into keys used up. */
    float baked_between;  /**< The same between keys, in multiples of the bound: under 10. */
    bool refined;         /**< The source has keys on frames alone; any others come from baking. */
} ulna_model_clip;

typedef struct ulna_model {
    ulna_model_node *nodes;
    ulna_model_skin *skins;
    ulna_model_mesh *meshes;
    ulna_model_clip *clips;
    ulna_model_value *values;
    ulna_material *materials;
    ulna_texture *textures;
    ulna_image *images;
    ulna_light *lights;
    ulna_camera *cameras;
    uint32_t node_count;
    uint32_t skin_count;
    uint32_t mesh_count;
    uint32_t clip_count;
    uint32_t value_count;
    uint32_t material_count;
    uint32_t texture_count;
    uint32_t image_count;
    uint32_t light_count;
    uint32_t camera_count;

    const char **warnings; /**< From reading, and from every later step. */
    const char **files;    /**< Every file that was read, for a build system. */
    uint32_t warning_count;
    uint32_t file_count;

    struct ulna_arena *arena; /**< Owns everything that ulna allocated for the model. */
} ulna_model;

/** An empty model, or NULL without memory. */
ULNA_API ulna_model *ulna_model_create(void);
ULNA_API void ulna_model_destroy(ulna_model *model);

/** Zeroed memory that is freed with the model, or NULL. */
ULNA_API void *ulna_model_allocate(ulna_model *model, size_t count, size_t size, ulna_error *error);

/**
 * Checks every index, range and number, and names the place of the first fault. Reading and
 * building call it themselves.
 */
ULNA_API ulna_result ulna_model_check(const ulna_model *model, ulna_error *error);

#endif
