#version 450
#extension GL_GOOGLE_include_directive : require
#include "lighting.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec3 color;

layout(location = 0) out vec4 target;

void main() {
    vec3 face = normalize(normal), to_eye = towards_eye(position);
    /* An overlay lies inside the mesh, where no light reaches. */
    vec3 lit = UNLIT ? color * (0.25 + 0.75 * abs(dot(face, to_eye)))
                     : illuminate(Reflector(face, to_eye, color, vec3(0.04), 0.4), position, face, 1);
    target = vec4(tone_map(lit), 1);
}
