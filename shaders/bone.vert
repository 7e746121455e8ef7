#version 450
#extension GL_GOOGLE_include_directive : require
/* A bone, with no vertex buffer: half a ball at each end, and a cone between them. */
#include "scene.glsl"

layout(location = 0) in vec4 head; // w is the radius.
layout(location = 1) in vec4 tail;
layout(location = 2) in vec3 in_color;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out vec3 color;

const int SIDES = 12, RINGS = 8; // BONE_VERTICES follows from these.

void main() {
    const ivec2 corners[6] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    int quad = gl_VertexIndex / 6;
    ivec2 corner = ivec2(quad % SIDES, quad / SIDES) + corners[gl_VertexIndex % 6];
    bool at_tail = corner.y >= RINGS / 2;
    float around = 6.283185 * (corner.x % SIDES) / SIDES;
    float along = 3.141593 * (corner.y - int(at_tail)) / (RINGS - 2);

    vec3 axis = ulna_normalize_or(tail.xyz - head.xyz, vec3(0, 1, 0));
    vec3 x = normalize(cross(axis, abs(axis.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    vec4 end = at_tail ? tail : head;
    normal = sin(along) * (cos(around) * x + sin(around) * cross(axis, x)) - cos(along) * axis;
    position = end.xyz + end.w * normal;
    color = in_color;
    gl_Position = to_clip(position);
}
