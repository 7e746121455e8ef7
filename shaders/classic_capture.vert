#version 450
#extension GL_GOOGLE_include_directive : require
#include "capture.glsl"
#include "classic.glsl"

void main() {
    Object object = objects[own_object()];
    UlnaVertex previous = deformed(object.previous_palette, object.previous_weights);
    capture(gl_VertexIndex, placed(), to_world(previous, object.previous_world).position);
    gl_PointSize = 1;
    gl_Position = vec4(0, 0, 0, 1);
}
