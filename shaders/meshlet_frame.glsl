/* Descriptor set 3: what the passes of the meshlet path hand to each other. */
#ifndef MESHLET_FRAME_GLSL
#define MESHLET_FRAME_GLSL

#include "meshlets.glsl"

/* Only compute passes write. */
#ifndef WORK_ACCESS
#define WORK_ACCESS readonly
#endif

const uint CAMERA = 0, SUN = 1;
const uint TILE_SIZE = 32;

/* vk_meshlet_frame. An instance is one mesh of one object. */
layout(set = 3, binding = 0, std430) readonly buffer Frame {
    float error, error_slope; // As in ulna_meshlets_view.
    bool culling;
    uint tiles_across;
    uint instance_objects[];
} frame;

struct Instance {
    float scale;             // The most that any of its joints stretches.
    float nearest, farthest; // From the eye.
    uint views;              // A bit for each that may see it.
};

/* VkDrawIndexedIndirectCommand: one cluster, for all the instances that chose it. */
struct Command {
    uint index_count, instance_count, first_index, vertex_offset, first_instance;
};

layout(set = 3, binding = 1, std430) WORK_ACCESS buffer Instances { Instance instances[]; };
layout(set = 3, binding = 2, std430) WORK_ACCESS buffer Commands { Command commands[]; };

/* Each command has room for all of its mesh's instances, so that no view can overflow it. */
layout(set = 3, binding = 3, std430) WORK_ACCESS buffer Entries { uint entries[]; };

/* For each tile of the picture, a bit for each bin that shows in it. Parts share the 32 bins. */
layout(set = 3, binding = 4, std430) WORK_ACCESS buffer Tiles { uint tiles[]; };

/* x is the bin, over one more than the instance, or 0. y is the cluster, over the triangle. */
layout(set = 3, binding = 5) uniform usampler2D visibility;
const uint INSTANCE_BITS = 27, TRIANGLE_BITS = 7;

#endif
