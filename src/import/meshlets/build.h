/* From an asset's built meshes to their meshlets. */
#ifndef ULNA_IMPORT_MESHLETS_BUILD_H
#define ULNA_IMPORT_MESHLETS_BUILD_H

#include "import/mesh/build.h"
#include "ulna/meshlets.h"

typedef struct ulna_built_meshlets {
    const ulna_meshlets **blobs; /* In the meshes' order. */
    uint32_t count;
    const char **classic_reasons; /* For each mesh, why it has no blob, or NULL. */
} ulna_built_meshlets;

/* The blobs live in `arena`, and the reasons in the model's. `threads` is as for a pool. */
ulna_result ulna_meshlets_build(ulna_model *model, const ulna_built_meshes *meshes,
                                uint32_t threads, ulna_arena *arena, ulna_built_meshlets *built,
                                ulna_error *error);

#endif
