#version 450
#extension GL_GOOGLE_include_directive : require
#include "classic.glsl"

void main() {
    gl_Position = to_clip(placed().position);
}
