#version 450
/* One triangle over the whole target, behind everything. */
layout(location = 0) out vec2 screen;

void main() {
    screen = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
    gl_Position = vec4(screen, 0, 1);
}
