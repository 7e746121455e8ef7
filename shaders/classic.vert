#version 450
#extension GL_GOOGLE_include_directive : require
#include "classic.glsl"
#include "weights.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 tangent;
layout(location = 3) out vec4 uvs;
layout(location = 4) out vec4 color;
layout(location = 5) flat out uint material;

/* The two passes of a blended material must meet at the same depth. */
invariant gl_Position;

vec3 tint() {
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++) {
        sum += weight_color(slot_joints[in_slots[i]], in_weights[i]) +
               weight_color(slot_joints[in_more_slots[i]], in_more_weights[i]);
    }
    return sum;
}

void main() {
    UlnaVertex vertex = placed();
    position = vertex.position;
    normal = vertex.normal;
    tangent = vertex.tangent;
    uvs = vec4(in_uv, in_second_uv);
    color = TINTED ? vec4(tint(), 1) : in_color;
    material = objects[own_object()].first_material + draw.material;
    gl_Position = to_clip(position);
}
