#version 450
#extension GL_GOOGLE_include_directive : require
#include "material.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uvs;
layout(location = 4) in vec4 color;
layout(location = 5) flat in uint material;

layout(location = 0) out vec4 target;

void main() {
    Surface surface = Surface(material, gl_FrontFacing, position, dFdx(position), dFdy(position),
                              normal, tangent, uvs, dFdx(uvs), dFdy(uvs), color);
    vec4 base = base_color(surface);
    if (COVERAGE != COVER_ALL && !covers(material, base.a)) {
        discard;
    }
    target = vec4(shade(surface, base.rgb), COVERAGE == COVER_SHEER ? base.a : 1);
}
