#version 450
#extension GL_GOOGLE_include_directive : require
/* Two triangles for each tile, in front of everything. Without the bin they have no area. */
#include "meshlet_frame.glsl"

const uvec2 CORNERS = uvec2(0x32, 0x2C); // Bit i of each is corner i's x and y.

void main() {
    uint tile = gl_VertexIndex / 6, corner = gl_VertexIndex % 6;
    uvec2 place = uvec2(tile % frame.tiles_across, tile / frame.tiles_across);
    uvec2 offset = CORNERS >> corner & tiles[tile] >> mesh.bin & 1;
    vec2 screen = vec2((place + offset) * TILE_SIZE) / vec2(textureSize(visibility, 0));
    gl_Position = vec4(2 * screen - 1, 1, 1);
}
