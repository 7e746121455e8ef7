/* Making and freeing what a renderer keeps between pictures. */
#include "vulkan/meshlet_path.h"

#include <stdlib.h>

enum { DEFAULT_WIDTH = 960, DEFAULT_HEIGHT = 720, DEFAULT_SHADOW_SIDE = 1024 };
enum { MOST_SUPERSAMPLED_PIXELS = 2560 * 1440, SCENE_BINDINGS = 6 };

static bool create_layouts(ulna_renderer *renderer) {
    ulna_gpu *gpu = renderer->gpu;
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    const VkDescriptorType scene[SCENE_BINDINGS] = {
        VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, storage, storage, storage, storage, texture};
    VkDescriptorSetLayout *layouts = renderer->set_layouts;
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = SET_COUNT,
                                             .pSetLayouts = layouts,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges =
                                                 &(VkPushConstantRange){PUSH_STAGES, 0, PUSH_SIZE}};
    return ulna_vk_set_layout_create(gpu, scene, SCENE_BINDINGS, 1, &layouts[SET_SCENE]) &&
           ulna_vk_set_layout_create(gpu, &texture, 1, ULNA_TEXTURE_SLOT_COUNT,
                                     &layouts[SET_MATERIAL]) &&
           ulna_vk_set_layout_create(gpu, (VkDescriptorType[]){storage, storage}, 2, 1,
                                     &layouts[SET_GEOMETRY]) &&
           ulna_vk_set_layout_create(gpu, &storage, 1, 1, &layouts[SET_CAPTURE]) &&
           ulna_vk_check(gpu,
                         gpu->CreatePipelineLayout(gpu->device, &info, NULL, &renderer->layout),
                         "make a pipeline layout");
}

static bool create_flight(ulna_renderer *renderer, vk_flight *flight) {
    ulna_gpu *gpu = renderer->gpu;
    const VkQueryPoolCreateInfo stamps = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                          .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                          .queryCount = STAMP_COUNT};
    return ulna_vk_commands_create(gpu, &flight->commands) &&
           ulna_vk_set_create(gpu, renderer->pool, renderer->set_layouts[SET_SCENE],
                              &flight->set) &&
           ulna_vk_check(gpu, gpu->CreateQueryPool(gpu->device, &stamps, NULL, &flight->stamps),
                         "make a clock");
}

static bool create_shared(ulna_renderer *renderer) {
    ulna_gpu *gpu = renderer->gpu;
    const VkSamplerCreateInfo shadow = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                        .magFilter = VK_FILTER_LINEAR,
                                        .minFilter = VK_FILTER_LINEAR,
                                        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                        .compareEnable = true,
                                        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                        .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
    bool done = create_layouts(renderer) &&
                ulna_vk_set_pool_create(gpu, FRAMES_IN_FLIGHT + 1,
                                        FRAMES_IN_FLIGHT * SCENE_BINDINGS, &renderer->pool) &&
                ulna_vk_set_create(gpu, renderer->pool, renderer->set_layouts[SET_CAPTURE],
                                   &renderer->capture_set) &&
                ulna_vk_check(
                    gpu, gpu->CreateSampler(gpu->device, &shadow, NULL, &renderer->shadow_sampler),
                    "make a sampler") &&
                ulna_vk_blank_texture_create(gpu, &renderer->blank) &&
                ulna_vk_stream_reserve(gpu, &renderer->ring, 0, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    for (int i = 0; done && i < FRAMES_IN_FLIGHT; i++) {
        done = create_flight(renderer, &renderer->flights[i]);
    }
    return done;
}

static void destroy_images(ulna_renderer *renderer) {
    ulna_gpu *gpu = renderer->gpu;
    gpu->DeviceWaitIdle(gpu->device);
    ulna_vk_image_destroy(gpu, &renderer->color);
    ulna_vk_image_destroy(gpu, &renderer->depth);
    ulna_vk_image_destroy(gpu, &renderer->shadow);
    ulna_vk_image_destroy(gpu, &renderer->picture);
    renderer->drawn = false;
}

static uint32_t or_else(uint32_t value, uint32_t fallback) {
    return value ? value : fallback;
}

static bool fill_in(ulna_gpu *gpu, ulna_renderer_desc *desc) {
    desc->width = or_else(desc->width, DEFAULT_WIDTH);
    desc->height = or_else(desc->height, DEFAULT_HEIGHT);
    desc->shadow_width = or_else(desc->shadow_width, DEFAULT_SHADOW_SIDE);
    desc->shadow_height = or_else(desc->shadow_height, DEFAULT_SHADOW_SIDE);
    const uint32_t sides[] = {desc->width, desc->height, desc->shadow_width, desc->shadow_height};
    for (uint32_t i = 0; i < VK_COUNT(sides); i++) {
        if (sides[i] > ULNA_MAX_PICTURE_SIDE) {
            return VK_FAIL(gpu, ULNA_ERROR_LIMIT, "a side of %u pixels is past the limit of %d",
                           sides[i], ULNA_MAX_PICTURE_SIDE);
        }
    }
    const uint32_t half = gpu->properties.limits.maxImageDimension2D / 2;
    const bool small = desc->width * desc->height <= MOST_SUPERSAMPLED_PIXELS &&
                       desc->width <= half && desc->height <= half;
    desc->samples = or_else(desc->samples, small ? 4 : 1);
    return desc->samples == 1 || desc->samples == 4 ||
           VK_FAIL(gpu, ULNA_ERROR_ARGUMENT, "a pixel takes 1 or 4 samples, not %u", desc->samples);
}

static bool create_images(ulna_renderer *renderer, ulna_renderer_desc desc) {
    ulna_gpu *gpu = renderer->gpu;
    if (!fill_in(gpu, &desc)) {
        return false;
    }
    destroy_images(renderer);
    renderer->desc = desc;
    const uint32_t across = desc.samples == 4 ? 2 : 1;
    const VkExtent2D samples = {desc.width * across, desc.height * across};
    const VkImageUsageFlags depth = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    const VkImageUsageFlags source = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    const VkImageUsageFlags sampled = VK_IMAGE_USAGE_SAMPLED_BIT;
    renderer->color = (vk_image){.format = COLOR_FORMAT,
                                 .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | source,
                                 .size = samples};
    renderer->depth = (vk_image){.format = DEPTH_FORMAT, .usage = depth, .size = samples};
    renderer->shadow = (vk_image){.format = DEPTH_FORMAT,
                                  .usage = depth | sampled | source,
                                  .size = {desc.shadow_width, desc.shadow_height}};
    renderer->picture = (vk_image){.format = COLOR_FORMAT,
                                   .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | sampled | source,
                                   .size = {desc.width, desc.height}};
    return ulna_vk_image_create(gpu, &renderer->color) &&
           ulna_vk_image_create(gpu, &renderer->depth) &&
           ulna_vk_image_create(gpu, &renderer->shadow) &&
           ulna_vk_image_create(gpu, &renderer->picture);
}

ulna_result ulna_renderer_create(ulna_gpu *gpu, const ulna_renderer_desc *desc,
                                 ulna_renderer **renderer, ulna_error *error) {
    ulna_renderer *made = *renderer = ulna_vk_allocate(gpu, 1, sizeof *made);
    if (made) {
        *made = (ulna_renderer){.gpu = gpu, .flight = made->flights, .frame = 1};
    }
    if (made && !(create_images(made, *desc) && create_shared(made))) {
        ulna_renderer_destroy(made);
        *renderer = NULL;
    }
    return ulna_vk_outcome(gpu, error);
}

ulna_result ulna_renderer_resize(ulna_renderer *renderer, const ulna_renderer_desc *desc,
                                 ulna_error *error) {
    create_images(renderer, *desc);
    return ulna_vk_outcome(renderer->gpu, error);
}

ulna_renderer_desc ulna_renderer_describe(const ulna_renderer *renderer) {
    return renderer->desc;
}

VkImage ulna_renderer_image(const ulna_renderer *renderer) {
    return renderer->picture.handle;
}

static void destroy_flight(ulna_gpu *gpu, vk_flight *flight) {
    ulna_vk_commands_destroy(gpu, &flight->commands);
    gpu->DestroyQueryPool(gpu->device, flight->stamps, NULL);
    for (int i = 0; i < STREAM_COUNT; i++) {
        ulna_vk_stream_destroy(gpu, &flight->streams[i]);
    }
}

void ulna_renderer_destroy(ulna_renderer *renderer) {
    if (!renderer) {
        return;
    }
    ulna_gpu *gpu = renderer->gpu;
    destroy_images(renderer);
    ulna_renderer_clear(renderer);
    while (renderer->models) {
        ulna_renderer_unload(renderer, renderer->models);
    }
    ulna_vk_pipelines_destroy(gpu, &renderer->pipelines);
    ulna_vk_meshlets_destroy(renderer);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        destroy_flight(gpu, &renderer->flights[i]);
    }
    for (uint32_t i = 0; i < VK_COUNT(renderer->samplers); i++) {
        gpu->DestroySampler(gpu->device, renderer->samplers[i], NULL);
    }
    gpu->DestroySampler(gpu->device, renderer->shadow_sampler, NULL);
    ulna_vk_image_destroy(gpu, &renderer->blank);
    ulna_vk_stream_destroy(gpu, &renderer->ring);
    gpu->DestroyDescriptorPool(gpu->device, renderer->pool, NULL);
    gpu->DestroyPipelineLayout(gpu->device, renderer->layout, NULL);
    for (int i = 0; i < SET_COUNT; i++) {
        gpu->DestroyDescriptorSetLayout(gpu->device, renderer->set_layouts[i], NULL);
    }
    free(renderer->objects);
    free(renderer->batches);
    free(renderer->sheer);
    free(renderer);
}
