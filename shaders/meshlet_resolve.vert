#version 450
#extension GL_GOOGLE_include_directive : require
/* Two triangles for each tile, in front of everything. They have no area where the bin is absent. */
#include "meshlet_frame.glsl"

void main() {
    uint tile = gl_VertexIndex / 6, corner = gl_VertexIndex % 6;
    uvec2 place = uvec2(tile % frame.tiles_across, tile / frame.tiles_across);
    uvec2 offset = uvec2(0x32, 0x2C) >> corner & tiles[tile] >> mesh.bin & 1;
    vec2 screen = vec2((place + offset) * TILE_SIZE) / vec2(textureSize(visibility, 0));
    gl_Position = vec4(2 * screen - 1, 1, 1);
}
