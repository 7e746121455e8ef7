/* The stages of reading one mesh. */
#ifndef ULNA_GLTF_MESH_H
#define ULNA_GLTF_MESH_H

#include "import/gltf/accessors.h"

/* The vertices of all primitives that have the same attributes and targets. */
typedef struct gltf_vertex_set {
    const json_t *primitive; /* The first of them, */
    uint32_t primitive_index;
    uint32_t first, end; /* The range of the accessors that their triangles use. */
    uint32_t base;       /* Where that range lies in the mesh. */
} gltf_vertex_set;

typedef struct gltf_mesh_reader {
    gltf_document *doc;
    const json_t *json;
    ulna_model_mesh *mesh;
    gltf_vertex_set *sets;
    uint32_t set_count;
    ulna_arena *vertex_arena; /* A temporary one, if the vertices are to be split for flat faces. */
} gltf_mesh_reader;

/* vertices.c and morphs.c. The mesh has its vertex count. */
void ulna_gltf_read_vertices(const gltf_mesh_reader *reader);
void ulna_gltf_read_morphs(const gltf_mesh_reader *reader);

/*
 * flat_faces.c: gives each corner whose vertex has no normal a vertex of its own, with its
 * triangle's normal. Every vertex and morph array is made anew, in the model's arena.
 */
void ulna_gltf_split_flat_faces(gltf_document *doc, ulna_model_mesh *mesh);

#endif
