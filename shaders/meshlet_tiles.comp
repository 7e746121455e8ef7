#version 450
#extension GL_GOOGLE_include_directive : require
/* Notes which bins show in each tile, so that a part's resolve skips the other tiles. */
#define WORK_ACCESS
#include "meshlet_frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

/* A work group has a tile, and its threads read neighbouring pixels together. */
void main() {
    ivec2 last = textureSize(visibility, 0) - 1;
    uvec2 corner = gl_WorkGroupID.xy * TILE_SIZE + gl_LocalInvocationID.xy;
    uint bins = 0;
    for (uint y = 0; y < TILE_SIZE; y += gl_WorkGroupSize.y) {
        for (uint x = 0; x < TILE_SIZE; x += gl_WorkGroupSize.x) {
            uint name = texelFetch(visibility, min(ivec2(corner + uvec2(x, y)), last), 0).x;
            bins |= uint(name != 0) << (name >> INSTANCE_BITS);
        }
    }
    if (bins != 0) {
        atomicOr(tiles[gl_WorkGroupID.y * frame.tiles_across + gl_WorkGroupID.x], bins);
    }
}
