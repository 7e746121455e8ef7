/* From a model's meshes to the blobs that an asset stores, and the one skin that they share. */
#ifndef ULNA_IMPORT_MESH_BUILD_H
#define ULNA_IMPORT_MESH_BUILD_H

#include "import/model/model.h"

#define ULNA_MAX_SLOTS 65535

typedef struct ulna_built_meshes {
    /* One for each node that holds a mesh with triangles, in node order. */
    const ulna_mesh **meshes;
    uint32_t mesh_count;
    /*
     * The distinct (joint, inverse bind) pairs that vertices use, sorted by joint. A rigid mesh,
     * and a vertex without weights, use their node with the identity.
     */
    ulna_skin skin;
} ulna_built_meshes;

/*
 * Builds every mesh of a checked model, whose nodes become joints of the same numbers. The
 * results live in `arena`, and warnings are added to the model. Triangles keep their winding.
 */
ulna_result ulna_meshes_build(ulna_model *model, ulna_arena *arena, ulna_built_meshes *built,
                              ulna_error *error);

#endif
