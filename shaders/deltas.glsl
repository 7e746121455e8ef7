/* The start of descriptor set 2 on every path: a model's morph deltas, and its slots' joints. */
#include "scene.glsl"

/* A vertex lists only the targets that move it. */
struct Delta {
    vec3 position;
    uint weight; // Among those of its object.
    vec3 normal;
    vec3 tangent;
};

layout(set = 2, binding = 0, std430) readonly buffer Deltas { Delta deltas[]; };
layout(set = 2, binding = 1, std430) readonly buffer SlotJoints { uint slot_joints[]; };

/* `range` is the vertex's first delta, and the one past its last. */
UlnaVertex morphed(UlnaVertex vertex, uvec2 range, uint weights) {
    for (uint i = range.x; i < range.y; i++) {
        float weight = morph_weights[weights + deltas[i].weight];
        if (weight != 0) {
            vertex = ulna_morph(vertex, weight, deltas[i].position, deltas[i].normal,
                                deltas[i].tangent);
        }
    }
    return vertex;
}
