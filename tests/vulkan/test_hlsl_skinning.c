/* The skinning include, compiled as HLSL and run on the device, against ulna_mesh_skin. */
#include "vulkan/random_rig.h"

#include "vulkan/pipelines.h"
#include "vulkan/resources.h"
#include "vulkan/shader_data.h"

VK_SHADER(skin_hlsl);

enum { MORPH = 0 }; /* The one that moves normals and tangents too. */

typedef struct job {
    vk_vec4 position, normal;
    float tangent[4];
    uint32_t slots[ULNA_MAX_INFLUENCES];
    float weights[ULNA_MAX_INFLUENCES];
    vk_vec4 deltas[3];
} job;

static void fill_jobs(const ulna_mesh *mesh, float morph_weight, job *jobs) {
    static ulna_vec3 positions[RIG_VERTICES], normals[RIG_VERTICES], deltas[3][RIG_VERTICES];
    static float tangents[RIG_VERTICES][4], weights[RIG_VERTICES][ULNA_MAX_INFLUENCES];
    static uint16_t slots[RIG_VERTICES][ULNA_MAX_INFLUENCES];
    ulna_mesh_read_vertices(mesh, &(ulna_vertex_streams){(float *)positions, (float *)normals,
                                                         (float *)tangents, (uint16_t *)slots,
                                                         (float *)weights});
    ulna_mesh_read_morph(mesh, MORPH, (float *)deltas[0], (float *)deltas[1], (float *)deltas[2]);
    for (uint32_t i = 0; i < RIG_VERTICES; i++) {
        jobs[i] =
            (job){.position.xyz = positions[i],
                  .normal.xyz = normals[i],
                  .deltas = {{deltas[0][i], morph_weight}, {deltas[1][i], 0}, {deltas[2][i], 0}}};
        memcpy(jobs[i].tangent, tangents[i], sizeof tangents[i]);
        for (int j = 0; j < ULNA_MAX_INFLUENCES; j++) {
            jobs[i].slots[j] = slots[i][j];
            jobs[i].weights[j] = weights[i][j];
        }
    }
}

static void dispatch(ulna_gpu *gpu, const vk_buffer buffers[2], bool dual) {
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    vk_pipelines pipelines = {0};
    vk_pipeline_key key = {.compute = &skin_hlsl, .variant.dual_quaternion = dual};
    assert_true(
        ulna_vk_set_layout_create(gpu, (VkDescriptorType[]){storage, storage}, 2, 1, &set_layout));
    assert_true(ulna_vk_set_pool_create(gpu, 1, 2, &pool));
    assert_true(ulna_vk_set_create(gpu, pool, set_layout, &set));
    ulna_vk_set_buffer(gpu, set, 0, storage, &buffers[0]);
    ulna_vk_set_buffer(gpu, set, 1, storage, &buffers[1]);
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1,
                                             .pSetLayouts = &set_layout};
    assert_int_equal(gpu->CreatePipelineLayout(gpu->device, &info, NULL, &key.layout), VK_SUCCESS);

    assert_true(ulna_vk_commands_begin(gpu, &gpu->errand));
    assert_true(ulna_vk_pipeline_bind(gpu, &pipelines, gpu->errand.buffer, &key));
    gpu->CmdBindDescriptorSets(gpu->errand.buffer, VK_PIPELINE_BIND_POINT_COMPUTE, key.layout, 0, 1,
                               &set, 0, NULL);
    gpu->CmdDispatch(gpu->errand.buffer, RIG_VERTICES, 1, 1);
    assert_true(ulna_vk_errand_finish(gpu));

    ulna_vk_pipelines_destroy(gpu, &pipelines);
    gpu->DestroyPipelineLayout(gpu->device, key.layout, NULL);
    gpu->DestroyDescriptorPool(gpu->device, pool, NULL);
    gpu->DestroyDescriptorSetLayout(gpu->device, set_layout, NULL);
}

static void check_method(ulna_skinning_method method, uint64_t seed) {
    const ulna_asset *asset = random_rig(40, ULNA_MAX_INFLUENCES, method, &seed);
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    ulna_pose *pose = ulna_pose_create(skeleton, test_memory(ulna_pose_size(skeleton)));
    random_pose(asset, &seed, pose);
    float *weights = memset(ulna_pose_edit_properties(pose), 0, RIG_MORPHS * sizeof(float));
    weights[MORPH] = 1.5F;

    ulna_gpu *gpu = gpu_device();
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    const size_t palette_size = ulna_asset_skin(asset).slot_count * sizeof(ulna_matrix);
    vk_buffer buffers[2] = {0};
    assert_true(
        ulna_vk_host_buffer_create(gpu, sizeof(ulna_matrix) + palette_size, usage, &buffers[0]));
    assert_true(ulna_vk_host_buffer_create(gpu, RIG_VERTICES * sizeof(job), usage, &buffers[1]));
    memcpy((ulna_matrix *)buffers[0].mapped + 1, tube_palette(asset, pose), palette_size);
    job *jobs = buffers[1].mapped;
    fill_jobs(ulna_asset_mesh(asset, 0), weights[MORPH], jobs);
    dispatch(gpu, buffers, method == ULNA_SKINNING_DUAL_QUATERNION);

    const skinned want = skinned_on_cpu(asset, pose);
    for (uint32_t i = 0; i < RIG_VERTICES; i++) {
        ulna_drawn_vertex got = {.position = jobs[i].position.xyz, .normal = jobs[i].normal.xyz};
        memcpy(got.tangent, jobs[i].tangent, sizeof got.tangent);
        assert_same_vertex(&got, &want, i);
    }
    ulna_vk_buffer_destroy(gpu, &buffers[0]);
    ulna_vk_buffer_destroy(gpu, &buffers[1]);
}

static void linear_blending_matches(void **state) {
    check_method(ULNA_SKINNING_LINEAR, 1);
}

static void dual_quaternions_match(void **state) {
    check_method(ULNA_SKINNING_DUAL_QUATERNION, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {GPU_TEST(linear_blending_matches),
                                       GPU_TEST(dual_quaternions_match)};
    return cmocka_run_group_tests(tests, gpu_open, gpu_close);
}
