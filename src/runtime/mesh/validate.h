/* What an asset needs to store a mesh, and to trust one that it finds. */
#ifndef ULNA_MESH_VALIDATE_H
#define ULNA_MESH_VALIDATE_H

#include "ulna/mesh.h"

/* The sizes of the asset's tables that a mesh refers into. */
typedef struct ulna_mesh_limits {
    uint32_t joint_count;
    uint32_t slot_count;
    uint32_t material_count;
} ulna_mesh_limits;

/* Checks the blob at `mesh`, of which `room` bytes may be read. */
ulna_result ulna_mesh_validate(const ulna_mesh *mesh, size_t room, ulna_mesh_limits limits,
                               ulna_error *error);

/* The bytes of a built or validated mesh, a multiple of ULNA_BLOB_ALIGNMENT. */
size_t ulna_mesh_stored_size(const ulna_mesh *mesh);

#endif
