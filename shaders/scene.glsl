/* Descriptor set 0: what every pass knows of the frame. src/vulkan/shader_data.h is its twin. */
#ifndef SCENE_GLSL
#define SCENE_GLSL

const uint NONE = 0xFFFFFFFFu;
const int MAX_LIGHTS = 8;
const int TEXTURE_SLOTS = 5;

struct Light {
    vec4 position;  // w is the range, 0 if there is none, or -1 for a directional light.
    vec4 direction; // w is the cone's scale.
    vec4 color;     // w is the cone's offset.
};

layout(set = 0, binding = 0, std140) uniform View {
    mat4 clip_from_world; // Depth is 1 at the near plane and falls from there.
    mat4 shadow_from_world;
    vec4 eye;       // w is 1 in a perspective view, and 0 in an orthographic one.
    vec4 right, up; // From the centre of the picture to its edges, one metre from the eye.
    vec4 forward;
    vec4 sun;         // Towards it. w is the strength of the studio's lights.
    vec4 shadow_size; // In texels; then a texel's size in metres.
    vec4 ground;      // The centre of the disc, and its radius, which is 0 without one.
    vec4 grid;        // How far it has moved along X and Z, and the side of a cell.
    uint light_count;
    uint tint_joint;
    Light lights[MAX_LIGHTS];
} view;

struct Object {
    vec4 world[3];
    vec4 previous_world[3];
    uint palette, previous_palette;
    uint weights, previous_weights;
    uint first_material;
};

struct Material {
    vec4 base_color;
    vec4 emissive;
    float metallic, roughness, alpha_cutoff, normal_scale;
    float occlusion_strength;
    uint second_uv_set; // A bit for each texture that reads it.
    vec4 uv_bases[TEXTURE_SLOTS];
    vec4 uv_offsets[TEXTURE_SLOTS];
};

/* The first two are one buffer, the ring of ulna/frame.h. */
layout(set = 0, binding = 1, std430) readonly buffer Palettes { vec4 palettes[]; };
layout(set = 0, binding = 2, std430) readonly buffer MorphWeights { float morph_weights[]; };
layout(set = 0, binding = 3, std430) readonly buffer Objects { Object objects[]; };
layout(set = 0, binding = 4, std430) readonly buffer Materials { Material materials[]; };
layout(set = 0, binding = 5) uniform sampler2DShadow shadow_map;

/* Specialisation constants, in the order of vk_variant. */
layout(constant_id = 0) const bool SHADOW_PASS = false;
layout(constant_id = 1) const bool DUAL_QUATERNION = false;
layout(constant_id = 2) const bool MORPHED = false;
layout(constant_id = 3) const bool PRESKINNED = false;
layout(constant_id = 4) const uint TEXTURES = 0;
layout(constant_id = 5) const uint COVERAGE = 0;
layout(constant_id = 6) const bool UNLIT = false;
layout(constant_id = 7) const bool HAS_TANGENTS = false;
layout(constant_id = 8) const bool HAS_LIGHTS = false;
layout(constant_id = 9) const bool TINTED = false;

#define ULNA_PALETTE_ROW(index) palettes[index]
#include "ulna_skinning.h"

UlnaVertex to_world(UlnaVertex vertex, vec4 world[3]) {
    return ulna_transform(vertex, world[0], world[1], world[2]);
}

vec4 to_clip(vec3 position) {
    return (SHADOW_PASS ? view.shadow_from_world : view.clip_from_world) * vec4(position, 1);
}

/* A bright colour that differs from those of nearby numbers. */
vec3 distinct_color(uint number) {
    float hue = fract(float(number % 1024u) * 0.618034);
    vec3 color = 0.55 + 0.45 * cos(6.283185 * (hue - vec3(0, 1, 2) / 3));
    return color * color;
}

#endif
