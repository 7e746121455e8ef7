#version 450
#extension GL_GOOGLE_include_directive : require
/* For casters with holes, after classic.vert. Opaque ones need no fragment shader. */
#include "material.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 color;
layout(location = 5) flat in uint material;

void main() {
    Surface surface = Surface(material, true, position, vec3(0), vec3(0), normal, tangent, uvs,
                              dFdx(uvs), dFdy(uvs), color);
    if (!covers(material, base_color(surface).a)) {
        discard;
    }
}
