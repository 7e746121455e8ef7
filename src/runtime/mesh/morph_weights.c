/* Finding a mesh's morph weights in a pose. */
#include "runtime/mesh/format.h"

/* The joint that holds the mesh: the one of its number if the names agree, else of its name. */
static uint32_t find_holder(const ulna_mesh *mesh, const ulna_skeleton *skeleton) {
    const char *name = ulna_strings_get(mesh, mesh_strings(mesh), mesh->joint_name);
    if (mesh->joint < ulna_skeleton_joint_count(skeleton) &&
        strcmp(ulna_skeleton_joint(skeleton, mesh->joint).name, name) == 0) {
        return mesh->joint;
    }
    return *name ? ulna_skeleton_find_joint(skeleton, name) : ULNA_NONE;
}

const float *ulna_mesh_morph_weights(const ulna_mesh *mesh, const ulna_skeleton *skeleton,
                                     const ulna_pose *pose) {
    const uint32_t holder = mesh->morph_count ? find_holder(mesh, skeleton) : ULNA_NONE;
    if (holder == ULNA_NONE) {
        return NULL;
    }
    const ulna_destination *properties = ulna_skeleton_properties(skeleton);
    const uint32_t index =
        ulna_destination_find_field(properties, ULNA_SCHEMA_MORPH, holder, ULNA_MORPH_WEIGHTS);
    if (index == ULNA_NONE) {
        return NULL;
    }
    const ulna_property weights = ulna_destination_field(properties, index).property;
    return weights.type == ULNA_FLOAT && weights.count >= mesh->morph_count
               ? ULNA_CONST_AT(float, ulna_pose_properties(pose), weights.offset)
               : NULL;
}
