#include "vulkan/pipelines.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTRIBUTES = 16, CONSTANT_COUNT = sizeof(vk_variant) / sizeof(uint32_t) };

static_assert(offsetof(vk_pipeline_key, variant) + sizeof(vk_variant) == sizeof(vk_pipeline_key),
              "keys are compared as bytes, so they must have no padding");

typedef struct vk_pipeline {
    vk_pipeline_key key;
    VkPipeline handle;
} vk_pipeline;

typedef struct stage_list {
    VkSpecializationMapEntry constants[CONSTANT_COUNT];
    VkSpecializationInfo specialization;
    VkPipelineShaderStageCreateInfo stages[2];
    uint32_t count;
} stage_list;

static bool add_stage(ulna_gpu *gpu, stage_list *list, const vk_shader *shader,
                      VkShaderStageFlagBits stage) {
    if (!shader) {
        return true;
    }
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = *shader->size,
                                           .pCode = (const void *)shader->code};
    VkPipelineShaderStageCreateInfo *added = &list->stages[list->count++];
    *added = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stage,
        .pName = "main",
        .pSpecializationInfo = &list->specialization};
    return ulna_vk_check(gpu, gpu->CreateShaderModule(gpu->device, &info, NULL, &added->module),
                         "load a shader");
}

static VkResult create_graphics(ulna_gpu *gpu, const vk_pipeline_key *key, const stage_list *list,
                                VkPipeline *pipeline) {
    assert(key->attribute_count <= MOST_ATTRIBUTES);
    VkVertexInputBindingDescription bindings[MOST_ATTRIBUTES];
    VkVertexInputAttributeDescription attributes[MOST_ATTRIBUTES];
    for (uint32_t i = 0; i < key->attribute_count; i++) {
        bindings[i] = (VkVertexInputBindingDescription){
            i, 0, key->per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
        attributes[i] = (VkVertexInputAttributeDescription){i, i, key->attributes[i], 0};
    }
    const bool has_color = key->color_format, draws = has_color || key->depth_format;
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                      VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                      VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE};
    /* The picture stays opaque under whatever is blended onto it. */
    const VkPipelineColorBlendAttachmentState blend = {
        .blendEnable = key->blend,
        .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineRenderingCreateInfo){.sType =
                                                 VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = has_color,
                                             .pColorAttachmentFormats = &key->color_format,
                                             .depthAttachmentFormat = key->depth_format},
        .stageCount = list->count,
        .pStages = list->stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                .vertexBindingDescriptionCount = key->attribute_count,
                .pVertexBindingDescriptions = bindings,
                .vertexAttributeDescriptionCount = key->attribute_count,
                .pVertexAttributeDescriptions = attributes},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology =
                    draws ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST : VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .rasterizerDiscardEnable = !draws,
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                .depthTestEnable = true,
                .depthWriteEnable = !key->keep_depth,
                .depthCompareOp =
                    key->variant.shadow_pass ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER_OR_EQUAL},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = has_color,
                .pAttachments = &blend},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = VK_COUNT(dynamic) - !key->attribute_count,
                .pDynamicStates = dynamic},
        .layout = key->layout};
    return gpu->CreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

static VkResult create_compute(ulna_gpu *gpu, const vk_pipeline_key *key, const stage_list *list,
                               VkPipeline *pipeline) {
    const VkComputePipelineCreateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .stage = list->stages[0],
                                              .layout = key->layout};
    return gpu->CreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

static bool create(ulna_gpu *gpu, const vk_pipeline_key *key, VkPipeline *pipeline) {
    stage_list list = {
        .specialization = {CONSTANT_COUNT, list.constants, sizeof key->variant, &key->variant}};
    for (uint32_t i = 0; i < CONSTANT_COUNT; i++) {
        list.constants[i] = (VkSpecializationMapEntry){i, i * 4, 4};
    }
    const bool made =
        add_stage(gpu, &list, key->compute, VK_SHADER_STAGE_COMPUTE_BIT) &&
        add_stage(gpu, &list, key->vertex, VK_SHADER_STAGE_VERTEX_BIT) &&
        add_stage(gpu, &list, key->fragment, VK_SHADER_STAGE_FRAGMENT_BIT) &&
        ulna_vk_check(gpu,
                      (key->compute ? create_compute : create_graphics)(gpu, key, &list, pipeline),
                      "compile a shader");
    for (uint32_t i = 0; i < list.count; i++) {
        gpu->DestroyShaderModule(gpu->device, list.stages[i].module, NULL);
    }
    return made;
}

bool ulna_vk_pipeline_bind(ulna_gpu *gpu, vk_pipelines *pipelines, VkCommandBuffer commands,
                           const vk_pipeline_key *key) {
    uint32_t index = 0;
    while (index < pipelines->count &&
           memcmp(&pipelines->items[index].key, key, sizeof *key) != 0) {
        index++;
    }
    if (index == pipelines->count) {
        if (!ulna_vk_grow(gpu, &pipelines->items, &pipelines->capacity, index,
                          sizeof(vk_pipeline)) ||
            !create(gpu, key, &pipelines->items[index].handle)) {
            return false;
        }
        pipelines->items[pipelines->count++].key = *key;
    }
    gpu->CmdBindPipeline(
        commands, key->compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        pipelines->items[index].handle);
    return true;
}

void ulna_vk_pipelines_destroy(ulna_gpu *gpu, vk_pipelines *pipelines) {
    for (uint32_t i = 0; i < pipelines->count; i++) {
        gpu->DestroyPipeline(gpu->device, pipelines->items[i].handle, NULL);
    }
    free(pipelines->items);
    *pipelines = (vk_pipelines){0};
}
