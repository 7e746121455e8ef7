/* The studio (a sun that casts shadows, a rim light and a sky), and the scene's own lights. */
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "scene.glsl"

const float PI = 3.14159265;
const vec3 SUN_COLOR = vec3(2.75, 2.55, 2.25);
const vec3 RIM_COLOR = vec3(0.75, 0.9, 1.2);
const vec3 SKY_COLOR = vec3(0.46, 0.52, 0.62);
const vec3 FLOOR_COLOR = vec3(0.24, 0.22, 0.2);

/* A tent over 5x5 texels, from nine filtered comparisons. */
float sunlight(vec3 position) {
    vec3 place = (view.shadow_from_world * vec4(position, 1)).xyz;
    vec2 texel = (place.xy * 0.5 + 0.5) * view.shadow_size.xy + 0.5;
    vec2 corner = floor(texel), part = texel - corner;
    vec2 weights[3] = {4 - 3 * part, vec2(7), 1 + 3 * part};
    vec2 offsets[3] = {(3 - 2 * part) / weights[0] - 2, (3 + part) / 7, part / weights[2] + 2};
    float sum = 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            vec2 uv = (corner - 0.5 + vec2(offsets[x].x, offsets[y].y)) / view.shadow_size.xy;
            sum += weights[x].x * weights[y].y * textureLod(shadow_map, vec3(uv, min(place.z, 1)), 0);
        }
    }
    return sum / 144;
}

/* glTF's metallic-roughness model. */
struct Reflector {
    vec3 normal, to_eye;
    vec3 diffuse, specular;
    float roughness;
};

vec3 reflected(Reflector surface, vec3 to_light) {
    vec3 halfway = ulna_normalize_or(to_light + surface.to_eye, surface.normal);
    float lit = max(dot(surface.normal, to_light), 0);
    float seen = max(dot(surface.normal, surface.to_eye), 1e-3);
    float peak = max(dot(surface.normal, halfway), 0);
    float alpha = surface.roughness * surface.roughness;
    float spread = alpha / (peak * peak * (alpha * alpha - 1) + 1);
    float visibility = 0.5 / mix(2 * lit * seen, lit + seen, alpha);
    float grazing = pow(clamp(1 - dot(halfway, to_light), 0, 1), 5);
    vec3 fresnel = mix(surface.specular, vec3(1), grazing);
    return lit / PI * (surface.diffuse + fresnel * spread * spread * visibility);
}

vec3 ambient(Reflector surface) {
    float blur = 0.1 + 0.9 * surface.roughness;
    float height = reflect(-surface.to_eye, surface.normal).y;
    vec3 mirrored = mix(FLOOR_COLOR, 1.5 * SKY_COLOR, smoothstep(-blur, blur, height));
    float grazing = pow(clamp(1 - abs(dot(surface.normal, surface.to_eye)), 0, 1), 5);
    vec3 edge = max(vec3(1 - surface.roughness), surface.specular);
    return surface.diffuse * mix(FLOOR_COLOR, SKY_COLOR, surface.normal.y * 0.5 + 0.5) +
           mirrored * mix(surface.specular, edge, grazing);
}

vec3 scene_light(Reflector surface, vec3 position, Light light) {
    if (light.position.w < 0) {
        return light.color.rgb * reflected(surface, -light.direction.xyz);
    }
    vec3 offset = light.position.xyz - position;
    float squared = max(dot(offset, offset), 1e-12), range = light.position.w;
    vec3 to_light = offset * inversesqrt(squared);
    float reach = range > 0 ? squared / (range * range) : 0;
    float cone = clamp(dot(-to_light, light.direction.xyz) * light.direction.w + light.color.w, 0, 1);
    return light.color.rgb * (max(1 - reach * reach, 0) * cone * cone / squared) *
           reflected(surface, to_light);
}

vec3 scene_lights(Reflector surface, vec3 position) {
    vec3 sum = vec3(0);
    for (uint i = 0; HAS_LIGHTS && i < view.light_count; i++) {
        sum += scene_light(surface, position, view.lights[i]);
    }
    return sum;
}

/* No branch on a uniform, for the reason that meshlets.glsl gives. */
vec3 towards_eye(vec3 position) {
    return normalize(mix(-view.forward.xyz, view.eye.xyz - position, view.eye.w));
}

/* `face` is the normal before any map, along which the shadow is looked up. */
vec3 illuminate(Reflector surface, vec3 position, vec3 face, float occlusion) {
    float sun = sunlight(position + (face * 3 + view.sun.xyz) * view.shadow_size.z);
    vec3 to_rim = normalize(vec3(-view.sun.x, 0.35, -view.sun.z));
    vec3 studio = SUN_COLOR * sun * reflected(surface, view.sun.xyz) +
                  occlusion * (RIM_COLOR * reflected(surface, to_rim) + ambient(surface));
    return view.sun.w * studio + scene_lights(surface, position);
}

/* Leaves colours as they are up to a knee, and eases brighter ones towards white. */
vec3 tone_map(vec3 color) {
    const float knee = 0.75;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float eased = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    return mix(vec3(eased), color * eased / peak, 1 / (1 + 0.15 * (peak - eased)));
}

#endif
