/* What the meshlet path keeps for a renderer's lifetime. */
#include "vulkan/meshlets/state.h"

#include <assert.h>
#include <stdlib.h>

static_assert(sizeof(vk_meshlet_push) <= PUSH_SIZE, "every device has room for so many bytes");

static bool create_layout(ulna_renderer *renderer, VkDescriptorSetLayout last,
                          VkPipelineLayout *layout) {
    const VkDescriptorSetLayout sets[SET_COUNT] = {renderer->set_layouts[SET_SCENE],
                                                   renderer->set_layouts[SET_MATERIAL],
                                                   renderer->meshlets->model_layout, last};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = SET_COUNT,
                                             .pSetLayouts = sets,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges =
                                                 &(VkPushConstantRange){PUSH_STAGES, 0, PUSH_SIZE}};
    ulna_gpu *gpu = renderer->gpu;
    return ulna_vk_check(gpu, gpu->CreatePipelineLayout(gpu->device, &info, NULL, layout),
                         "make a pipeline layout");
}

static bool create_all(ulna_renderer *renderer, vk_meshlets *path) {
    ulna_gpu *gpu = renderer->gpu;
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorType model[MODEL_BINDINGS] = {storage, storage, storage};
    const VkDescriptorType frame[] = {storage, storage, storage,
                                      storage, storage, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    bool done =
        ulna_vk_set_layout_create(gpu, model, MODEL_BINDINGS, 1, &path->model_layout) &&
        ulna_vk_set_layout_create(gpu, frame, VK_COUNT(frame), 1, &path->frame_layout) &&
        create_layout(renderer, path->frame_layout, &path->layout) &&
        create_layout(renderer, renderer->set_layouts[SET_CAPTURE], &path->capture_layout) &&
        ulna_vk_set_pool_create(gpu, FRAMES_IN_FLIGHT, FRAMES_IN_FLIGHT * VK_COUNT(frame),
                                &path->pool) &&
        ulna_vk_check(gpu, gpu->CreateSampler(gpu->device, &nearest, NULL, &path->sampler),
                      "make a sampler");
    for (int i = 0; done && i < FRAMES_IN_FLIGHT; i++) {
        done = ulna_vk_set_create(gpu, path->pool, path->frame_layout, &path->flights[i].set);
    }
    return done;
}

bool ulna_vk_meshlets_create(ulna_renderer *renderer) {
    if (!renderer->meshlets) {
        renderer->meshlets = ulna_vk_allocate(renderer->gpu, 1, sizeof *renderer->meshlets);
        if (renderer->meshlets && !create_all(renderer, renderer->meshlets)) {
            ulna_vk_meshlets_destroy(renderer);
        }
    }
    return renderer->meshlets != NULL;
}

void ulna_vk_meshlets_destroy(ulna_renderer *renderer) {
    ulna_gpu *gpu = renderer->gpu;
    vk_meshlets *path = renderer->meshlets;
    if (!path) {
        return;
    }
    for (vk_meshlet_flight *flight = path->flights; flight < path->flights + FRAMES_IN_FLIGHT;
         flight++) {
        ulna_vk_stream_destroy(gpu, &flight->frame);
        ulna_vk_buffer_destroy(gpu, &flight->counts);
        for (int i = 0; i < WORK_COUNT; i++) {
            ulna_vk_buffer_destroy(gpu, &flight->work[i]);
        }
    }
    ulna_vk_buffer_destroy(gpu, &path->capture_places);
    ulna_vk_image_destroy(gpu, &path->visibility);
    gpu->DestroySampler(gpu->device, path->sampler, NULL);
    gpu->DestroyDescriptorPool(gpu->device, path->pool, NULL);
    gpu->DestroyPipelineLayout(gpu->device, path->layout, NULL);
    gpu->DestroyPipelineLayout(gpu->device, path->capture_layout, NULL);
    gpu->DestroyDescriptorSetLayout(gpu->device, path->model_layout, NULL);
    gpu->DestroyDescriptorSetLayout(gpu->device, path->frame_layout, NULL);
    free(path->jobs);
    free(path);
    renderer->meshlets = NULL;
}
