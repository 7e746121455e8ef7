/* A Geometry of the file becoming a mesh, once for each way in which nodes use it. */
#ifndef ULNA_FBX_MESH_H
#define ULNA_FBX_MESH_H

#include "import/fbx/node.h"

/* The faces as the file lists them: runs of corners, each of which names a control point. */
typedef struct fbx_polygons {
    uint32_t count;
    uint32_t *starts;   /* Each one's first corner, and then the number of corners. */
    uint32_t *points;   /* By corner. */
    uint32_t *vertices; /* By corner, once they are made. */
} fbx_polygons;

typedef struct fbx_mesh {
    const fbx_node *node; /* The first to use it. */
    const fbx_object *geometry;
    ulna_model_mesh *mesh;
    uint32_t index;

    /* The geometric transform and the node's unit, which are multiplied into the vertices. */
    ulna_matrix placement;
    ulna_matrix normal_placement;

    const fbx_object **clusters; /* By slot. */
    uint32_t cluster_count;
    struct fbx_target *targets; /* By morph. */

    /* These last only while the mesh is built. */
    ulna_arena *temporary;
    fbx_polygons polygons;
    uint32_t point_count;
    uint32_t *first_vertices; /* Vertices are in order of control point. Ends with their count. */
    fbx_text second_uv_set;
} fbx_mesh;

/* A LayerElement: data for corners, control points, polygons or the whole mesh. */
typedef struct fbx_element {
    fbx_numbers data, indices;
    enum { FBX_BY_CORNER, FBX_BY_POINT, FBX_BY_POLYGON, FBX_ALL_SAME } mapping;
    uint32_t width; /* Numbers in an item. */
} fbx_element;

/* As fbx_read_numbers, and counted as work, since each use of a geometry reads them again. */
bool ulna_fbx_mesh_numbers(fbx_scene *scene, const fbx_record *parent, const char *name,
                           fbx_numbers *numbers);

/* `record` may be NULL, and so may `index_name`. Without data the element's width is 0. */
bool ulna_fbx_read_element(fbx_scene *scene, const fbx_record *record, const char *data_name,
                           const char *index_name, uint32_t width, fbx_element *element);

/* The item for a corner, or ULNA_NONE where the file has none. */
uint32_t ulna_fbx_element_item(const fbx_element *element, const fbx_polygons *polygons,
                               uint32_t polygon, uint32_t corner);

/* The steps of building, in order. */
bool ulna_fbx_make_vertices(fbx_scene *scene, fbx_mesh *build, const fbx_numbers *positions);
bool ulna_fbx_make_triangles(fbx_scene *scene, fbx_mesh *build);
bool ulna_fbx_read_weights(fbx_scene *scene, fbx_mesh *build);
bool ulna_fbx_read_shapes(fbx_scene *scene, fbx_mesh *build);

/* What each node that holds the mesh gets. */
bool ulna_fbx_add_skin(fbx_scene *scene, const fbx_mesh *built, const fbx_node *node);
bool ulna_fbx_add_morph_weights(fbx_scene *scene, const fbx_mesh *built, const fbx_node *node);

/* One number for a material and a texture, either of which may be NULL. */
static inline uint64_t fbx_look_key(const fbx_object *material, const fbx_object *texture) {
    return (uint64_t)(material ? material->record->offset : 0) << 32 |
           (texture ? texture->record->offset : 0);
}

/*
 * The model's material for a Material, which is made on first use. Before version 7000 a polygon
 * also picks a `texture`, and then either may be NULL.
 */
bool ulna_fbx_use_material(fbx_scene *scene, const fbx_mesh *build, const fbx_object *material,
                           const fbx_object *texture, uint32_t *index);

/* Fills a material's use of a Texture. */
bool ulna_fbx_use_texture(fbx_scene *scene, const fbx_mesh *build, const fbx_object *texture,
                          ulna_texture_use *use);

/* Makes room for the model's textures and images, and finds the embedded files. */
bool ulna_fbx_prepare_textures(fbx_scene *scene);

#endif
