#include "vulkan/random_rig.h"

#include "runtime/base/algebra.h"

const ulna_asset *random_rig(uint32_t joint_count, uint32_t influence_count,
                             ulna_skinning_method method, uint64_t *seed) {
    ulna_model *model = fixture_model(joint_count, RIG_VERTICES, influence_count);
    fixture_randomize(model, RIG_MORPHS, seed);
    model->meshes[0].skinning = method;
    return gpu_asset_of(model);
}

void random_pose(const ulna_asset *asset, uint64_t *seed, ulna_pose *pose) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    for (uint32_t joint = 0; joint < ulna_skeleton_joint_count(skeleton); joint++) {
        ulna_transform local = {.translation = random_vec3(seed, -1, 1)};
        local.rotation = random_rotation(seed);
        local.scale = random_below(seed, 2) ? random_vec3(seed, 0.4F, 2) : (ulna_vec3){1, 1, 1};
        local.scale.y *= random_below(seed, 4) ? 1 : -1;
        ulna_pose_set_joint(pose, joint, &local);
    }
    /* The mesh's weights are the pose's only properties. */
    float *weights = ulna_pose_edit_properties(pose);
    assert_ptr_equal(weights, ulna_mesh_morph_weights(ulna_asset_mesh(asset, 0), skeleton, pose));
    for (int i = 0; i < RIG_MORPHS; i++) {
        weights[i] = random_below(seed, 4) ? random_between(seed, -1, 2) : 0;
    }
}

skinned skinned_on_cpu(const ulna_asset *asset, const ulna_pose *pose) {
    const ulna_mesh *mesh = ulna_asset_mesh(asset, 0);
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    const skinned result = {test_memory(info.vertex_count * sizeof(ulna_vec3)),
                            test_memory(info.vertex_count * sizeof(ulna_vec3)),
                            test_memory(info.vertex_count * sizeof(float[4]))};
    const float *weights = ulna_mesh_morph_weights(mesh, ulna_asset_skeleton(asset), pose);
    ulna_mesh_skin(mesh, &(ulna_skinning){.palette = tube_palette(asset, pose),
                                          .morph_weights = weights,
                                          .method = info.skinning,
                                          .scratch = test_memory(ulna_mesh_scratch_size(mesh)),
                                          .positions = &result.positions->x,
                                          .normals = &result.normals->x,
                                          .tangents = result.tangents});
    return result;
}

void assert_same_vertex(const ulna_drawn_vertex *got, const skinned *want, uint32_t vertex) {
    const float size = 2 * sqrtf(3);
    assert_near(vec3_length(vec3_sub(got->position, want->positions[vertex])), 0, size / 1000);
    assert_near(vec3_length(vec3_sub(got->normal, want->normals[vertex])), 0, 1e-3);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(got->tangent[i], want->tangents[4 * vertex + i], 1e-3);
    }
}
