/* Small models with one mesh, and ways to build and skin them. */
#ifndef ULNA_TESTS_MESH_FIXTURE_H
#define ULNA_TESTS_MESH_FIXTURE_H

#include "import/mesh/build.h"
#include "support/check.h"

#define FIXTURE_NEW(model, count, type) ((type *)fixture_allocate(model, count, sizeof(type)))

void *fixture_allocate(ulna_model *model, size_t count, size_t size);

/*
 * Nodes 0 to joint_count - 1 are the slots of skin 0, bound with the identity, and the next node
 * holds mesh 0. Its vertices are at the origin without weights, each used by a triangle, and
 * carry their own numbers as their first texture coordinate.
 */
ulna_model *fixture_model(uint32_t joint_count, uint32_t vertex_count, uint32_t influence_count);

/* Fills mesh 0 with unit normals and tangents, uneven weights, and morph targets on some vertices.
 */
void fixture_randomize(ulna_model *model, uint32_t morph_count, uint64_t *seed);

/* Checks the model, builds it into its own arena, and validates each blob. */
ulna_built_meshes fixture_build(ulna_model *model);

/* A built vertex's number in the model. */
uint32_t fixture_source_vertex(const ulna_mesh *mesh, uint32_t vertex);

typedef struct skinned {
    ulna_vec3 *positions;
    ulna_vec3 *normals;
    float *tangents;
} skinned;

/*
 * Skins into buffers of the exact size, with a model matrix for each node. Checks that every
 * instruction set, and every choice of outputs, gives the same bits.
 */
skinned fixture_skin(const ulna_built_meshes *built, const ulna_matrix *nodes,
                     ulna_skinning options);

#endif
