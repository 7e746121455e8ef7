/* The classic path's vertex: its attributes, and the one way in which every pass deforms it. */
#include "deltas.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in uvec4 in_slots;
layout(location = 4) in vec4 in_weights;
layout(location = 5) in uvec4 in_more_slots;
layout(location = 6) in vec4 in_more_weights;
layout(location = 7) in uvec2 in_deltas; // The first, and the one past the last.
layout(location = 8) in vec2 in_uv;
layout(location = 9) in vec2 in_second_uv;
layout(location = 10) in vec4 in_color;

/* Instances are consecutive objects, whose palettes lie `palette_stride` matrices apart. */
layout(push_constant) uniform Draw {
    uint first_object;
    uint palette;
    uint palette_stride;
    uint material;
} draw;

uint own_object() {
    return draw.first_object + gl_InstanceIndex;
}

uint own_palette() {
    return draw.palette + gl_InstanceIndex * draw.palette_stride;
}

/* In model space. */
UlnaVertex deformed(uint palette, uint weights) {
    UlnaVertex vertex = UlnaVertex(in_position, in_normal, in_tangent);
    if (PRESKINNED) {
        return vertex;
    }
    if (MORPHED) {
        vertex = morphed(vertex, in_deltas, weights);
    }
    return ulna_skin(vertex, palette,
                     UlnaInfluences(in_slots, in_weights, in_more_slots, in_more_weights),
                     DUAL_QUATERNION);
}

UlnaVertex placed() {
    uint object = own_object();
    return to_world(deformed(own_palette(), objects[object].weights), objects[object].world);
}
