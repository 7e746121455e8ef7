/*
 * Shading a point of a mesh. Derivatives are given, not taken, so that a visibility buffer's
 * resolve shades exactly as a forward pass does. Descriptor set 1 holds the material's textures.
 */
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "lighting.glsl"

layout(set = 1, binding = 0) uniform sampler2D textures[TEXTURE_SLOTS];

const int BASE_COLOR = 0, METALLIC_ROUGHNESS = 1, NORMAL = 2, OCCLUSION = 3, EMISSIVE = 4;

/* A blended material is drawn twice: where it is solid, with depth, and then where it is not. */
const uint COVER_ALL = 0, COVER_MASK = 1, COVER_SOLID = 2, COVER_SHEER = 3;

struct Surface {
    uint material;
    bool front;
    vec3 position, position_dx, position_dy; // In the world, and its change from pixel to pixel.
    vec3 normal;
    vec4 tangent;
    vec4 uvs, uvs_dx, uvs_dy; // Both sets.
    vec4 color;
};

vec2 uv_direction(uint material, int slot, vec4 uvs) {
    vec4 basis = materials[material].uv_bases[slot];
    vec2 uv = (materials[material].second_uv_set >> slot & 1) != 0 ? uvs.zw : uvs.xy;
    return basis.xy * uv.x + basis.zw * uv.y;
}

vec4 texel(Surface surface, sampler2D picture, int slot) {
    uint material = surface.material;
    return textureGrad(picture,
                       uv_direction(material, slot, surface.uvs) +
                           materials[material].uv_offsets[slot].xy,
                       uv_direction(material, slot, surface.uvs_dx),
                       uv_direction(material, slot, surface.uvs_dy));
}

#define HAS_TEXTURE(slot) ((TEXTURES >> slot & 1) != 0)
#define TEXEL(surface, slot) (HAS_TEXTURE(slot) ? texel(surface, textures[slot], slot) : vec4(1))

vec4 base_color(Surface surface) {
    vec4 factor = materials[surface.material].base_color;
    return TINTED ? vec4(surface.color.rgb, factor.a * TEXEL(surface, BASE_COLOR).a)
                  : factor * surface.color * TEXEL(surface, BASE_COLOR);
}

bool covers(uint material, float alpha) {
    const float solid = SHADOW_PASS ? 0.5 : 0.99;
    return COVERAGE == COVER_MASK    ? alpha >= materials[material].alpha_cutoff
           : COVERAGE == COVER_SOLID ? alpha >= solid
           : COVERAGE == COVER_SHEER ? alpha < solid
                                     : true;
}

vec3 mapped_normal(Surface surface, vec3 normal) {
    vec3 tangent = surface.tangent.xyz;
    vec3 bitangent = cross(normal, tangent) * surface.tangent.w;
    if (!HAS_TANGENTS) {
        vec2 dx = uv_direction(surface.material, NORMAL, surface.uvs_dx);
        vec2 dy = uv_direction(surface.material, NORMAL, surface.uvs_dy);
        float side = sign(dx.x * dy.y - dy.x * dx.y);
        tangent = side * (surface.position_dx * dy.y - surface.position_dy * dx.y);
        /* A normal map's green points up the picture, and v runs down it. */
        bitangent = side * (surface.position_dx * dy.x - surface.position_dy * dx.x);
    }
    vec3 bump = TEXEL(surface, NORMAL).xyz * 2 - 1;
    bump.xy *= materials[surface.material].normal_scale;
    return ulna_normalize_or(bump.x * ulna_normalize_or(tangent, vec3(0)) +
                                 bump.y * ulna_normalize_or(bitangent, vec3(0)) + bump.z * normal,
                             normal);
}

/* The colour for the target, from what base_color gave. */
vec3 shade(Surface surface, vec3 base) {
    if (UNLIT) {
        return base;
    }
    uint index = surface.material;
    vec3 to_eye = towards_eye(surface.position);
    float side = surface.front ? 1 : -1;
    vec3 face = ulna_normalize_or(surface.normal, side * to_eye);
    vec3 normal = HAS_TEXTURE(NORMAL) ? mapped_normal(surface, face) : face;

    vec2 packed = TEXEL(surface, METALLIC_ROUGHNESS).gb;
    float metallic = TINTED ? 0 : clamp(materials[index].metallic * packed.y, 0, 1);
    float roughness = clamp(materials[index].roughness * packed.x, 0.08, 1);
    float occlusion = mix(1, TEXEL(surface, OCCLUSION).r, materials[index].occlusion_strength);
    vec3 glow = TINTED ? vec3(0) : materials[index].emissive.rgb * TEXEL(surface, EMISSIVE).rgb;

    Reflector reflector = Reflector(side * normal, to_eye, base * (1 - metallic),
                                    mix(vec3(0.04), base, metallic), roughness);
    return tone_map(illuminate(reflector, surface.position, side * face, occlusion) + glow);
}

#endif
