#version 450
#extension GL_GOOGLE_include_directive : require
#include "meshlet_holes.glsl"

void main() {
    if (is_hole()) {
        discard;
    }
}
