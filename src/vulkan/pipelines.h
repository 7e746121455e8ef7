/* Pipelines, each made when it is first needed. */
#ifndef ULNA_VULKAN_PIPELINES_H
#define ULNA_VULKAN_PIPELINES_H

#include "vulkan/device.h"

typedef struct vk_shader {
    const unsigned char *code;
    const size_t *size;
} vk_shader;

/* Defines `classic_vert`, say, as what the build made of shaders/classic.vert. */
#define VK_SHADER(name)                                                                            \
    extern const unsigned char ulna_##name[];                                                      \
    extern const size_t ulna_##name##_size;                                                        \
    static const vk_shader name = {ulna_##name, &ulna_##name##_size}

/* Which fragments are kept. A blended material is drawn where it is solid, then where it is not. */
typedef enum vk_coverage { COVER_ALL, COVER_MASK, COVER_SOLID, COVER_SHEER } vk_coverage;

/* The specialisation constants of shaders/scene.glsl, in order. */
typedef struct vk_variant {
    VkBool32 shadow_pass, dual_quaternion, morphed, preskinned;
    uint32_t textures; /* A bit for each ulna_texture_slot. */
    uint32_t coverage;
    VkBool32 unlit, has_tangents, has_lights, tinted;
    uint32_t own[4]; /* Constants 10 to 13, for one shader's use. */
} vk_variant;

/*
 * The cull mode, the front face, the viewport and the strides of vertex buffers are dynamic.
 * Nearer fragments win; that is the greater depth, except in the shadow pass.
 */
typedef struct vk_pipeline_key {
    const vk_shader *vertex, *fragment;
    const vk_shader *compute; /* In place of those two. */
    VkPipelineLayout layout;
    const VkFormat *attributes; /* Attribute i is alone in vertex buffer i. */
    uint32_t attribute_count;
    VkBool32 per_instance;
    VkFormat color_format, depth_format; /* With neither, vertices are points and draw nothing. */
    VkBool32 blend, keep_depth;
    vk_variant variant;
} vk_pipeline_key;

/* All zeros is empty. */
typedef struct vk_pipelines {
    struct vk_pipeline *items;
    uint32_t count, capacity;
} vk_pipelines;

/* After false, nothing may be drawn. */
bool ulna_vk_pipeline_bind(ulna_gpu *gpu, vk_pipelines *pipelines, VkCommandBuffer commands,
                           const vk_pipeline_key *key);
void ulna_vk_pipelines_destroy(ulna_gpu *gpu, vk_pipelines *pipelines);

#endif
