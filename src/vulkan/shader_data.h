/* The blocks of shaders/scene.glsl and classic.glsl, as the host writes them. */
#ifndef ULNA_VULKAN_SHADER_DATA_H
#define ULNA_VULKAN_SHADER_DATA_H

#include "ulna/renderer.h"

typedef struct vk_vec4 {
    ulna_vec3 xyz;
    float w;
} vk_vec4;

typedef struct vk_light_data {
    vk_vec4 position, direction, color;
} vk_light_data;

typedef struct vk_view_data {
    float clip_from_world[4][4], shadow_from_world[4][4]; /* [column][row] */
    vk_vec4 eye, right, up, forward, sun, shadow_size, ground, grid;
    uint32_t light_count, tint_joint, padding[2];
    vk_light_data lights[ULNA_MAX_VIEW_LIGHTS];
} vk_view_data;

typedef struct vk_object_data {
    ulna_matrix world, previous_world;
    uint32_t palette, previous_palette, weights, previous_weights;
    uint32_t first_material, padding[3];
} vk_object_data;

typedef struct vk_material_data {
    float base_color[4], emissive[4];
    float metallic, roughness, alpha_cutoff, normal_scale, occlusion_strength;
    uint32_t second_uv_set, padding[2];
    float uv_bases[ULNA_TEXTURE_SLOT_COUNT][4], uv_offsets[ULNA_TEXTURE_SLOT_COUNT][4];
} vk_material_data;

typedef struct vk_delta_data {
    ulna_vec3 position;
    uint32_t weight;
    vk_vec4 normal, tangent;
} vk_delta_data;

typedef struct vk_draw_data {
    uint32_t first_object, palette, palette_stride, material;
} vk_draw_data;

#endif
