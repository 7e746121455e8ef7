#version 450
#extension GL_GOOGLE_include_directive : require
#include "meshlet_frame.glsl"
#include "meshlet_holes.glsl"

layout(location = 0) out uvec2 target;

void main() {
    if (is_hole()) {
        discard;
    }
    target = uvec2(mesh.bin << INSTANCE_BITS | names.x + 1,
                   names.y << TRIANGLE_BITS | gl_PrimitiveID);
}
