/* Reading the records of ulna/meshlets.h, and the one way in which every pass deforms a vertex. */
#ifndef MESHLETS_GLSL
#define MESHLETS_GLSL

#include "deltas.glsl"

/* The mesh has no bones: one matrix carries all of it, and no weights are read. */
layout(constant_id = 10) const bool BONELESS = false;

/*
 * Mesa 22's lavapipe may compile a shader again for every draw if it branches on uniforms alone.
 * So these are constants, and flags choose by mix().
 */
layout(constant_id = 11) const bool HAS_COLORS = false;
layout(constant_id = 12) const bool HAS_SECOND_UVS = false;

layout(set = 2, binding = 2, std430) readonly buffer Words { uint words[]; };

/* vk_meshlet_push */
layout(push_constant) uniform Push {
    vec3 position_origin;
    float position_step;
    vec2 uv_origin;
    float uv_step, color_step;
    // Where the mesh's arrays begin in `words`.
    uint bounds, clusters, groups, group_slots, joints, morphs, triangles, vertices;
    uint tangents, colors, second_uvs, morph_indices, delta_ranges;
    uint cluster_count, first_weight;
    uint first_instance, instance_count, first_command, first_entry;
    uint flags;
    uint first_cluster, end_cluster, material, bin; // Of the part that is being drawn.
} mesh;

const uint MIRRORED = 1, SINGLE_SIDED = 2, CLUSTER_COLORS = 4;

bool has_flag(uint flag) {
    return (mesh.flags & flag) != 0;
}

/* Sizes of records, and places of their fields, in words. */
const uint CLUSTER_SIZE = 18, GROUP_SIZE = 7, JOINT_SIZE = 7, MORPH_SIZE = 5, VERTEX_SIZE = 6;
const uint BOUNDS_JOINTS = 4, BOUNDS_MORPHS = 6;
const uint MESH_FIRST_INDEX = 8; // In the index buffer. It follows the mesh's bounds.
const uint CLUSTER_VERTICES = 8, CLUSTER_TRIANGLES = 10, CLUSTER_GROUPS = 12, CLUSTER_CONE = 14;
const uint GROUP_SLOTS = 4, GROUP_ERROR = 6;
const uint JOINT_SLOT = 4, JOINT_WEIGHT = 5, JOINT_SPREAD = 6, MORPH_TARGET = 4;

float read_float(uint at) {
    return uintBitsToFloat(words[at]);
}

uvec2 read_pair(uint at) {
    return uvec2(words[at], words[at + 1]);
}

vec4 read_vec4(uint at) {
    return uintBitsToFloat(uvec4(read_pair(at), read_pair(at + 2)));
}

uint cluster_at(uint cluster) {
    return mesh.clusters + cluster * CLUSTER_SIZE;
}

/* Where the joints of a cluster's or the mesh's bounds begin. */
uint joint_table(uint bounds) {
    return mesh.joints + words[bounds + BOUNDS_JOINTS] * JOINT_SIZE;
}

uint table_slot(uint table, uint place) {
    return words[table + place * JOINT_SIZE + JOINT_SLOT];
}

vec4[3] palette_matrix(uint palette, uint slot) {
    uint row = 3 * (palette + slot);
    return vec4[3](palettes[row], palettes[row + 1], palettes[row + 2]);
}

vec3 unpack_direction(uint word) {
    vec2 xy = unpackSnorm2x16(word);
    float z = 1 - abs(xy.x) - abs(xy.y);
    xy += mix(vec2(-1), vec2(1), lessThan(xy, vec2(0))) * max(-z, 0);
    return normalize(vec3(xy, z));
}

struct PageVertex {
    uint index;
    UlnaVertex bound;
    vec2 uv;
    uvec4 slots;
    vec4 weights;
};

/* `index` counts through the pages. `table` is its cluster's. */
PageVertex page_vertex(uint table, uint index) {
    uint at = mesh.vertices + index * VERTEX_SIZE;
    uvec3 position = uvec3(read_pair(at), words[at + 2]);
    uvec2 uv = read_pair(at + 4);
    PageVertex vertex;
    vertex.index = index;
    vertex.bound.position = mesh.position_origin + vec3(position & 0x1FFFFF) * mesh.position_step;
    vertex.bound.normal = unpack_direction(words[at + 3]);
    vertex.bound.tangent = vec4(0);
    if (HAS_TANGENTS) {
        uint word = words[mesh.tangents + index];
        vertex.bound.tangent = vec4(unpack_direction(word), (word & 1) != 0 ? -1 : 1);
    }
    vertex.uv = mesh.uv_origin + vec2(uv & 0x3FFFFF) * mesh.uv_step;
    uvec4 places = BONELESS ? uvec4(0) : uv.xxyy >> uvec4(22, 27, 22, 27) & 31;
    vertex.slots = uvec4(table_slot(table, places.x), table_slot(table, places.y),
                         table_slot(table, places.z), table_slot(table, places.w));
    vec3 lighter = BONELESS ? vec3(0) : vec3(position >> 21) / 4096;
    vertex.weights = vec4(1 - lighter.x - lighter.y - lighter.z, lighter);
    return vertex;
}

vec4 vertex_uvs(PageVertex vertex) {
    uvec2 second = uvec2(0);
    if (HAS_SECOND_UVS) {
        second = read_pair(mesh.second_uvs + 2 * vertex.index);
    }
    return vec4(vertex.uv, uintBitsToFloat(second));
}

vec4 vertex_color(PageVertex vertex) {
    if (!HAS_COLORS) {
        return vec4(1);
    }
    uvec2 pair = read_pair(mesh.colors + 2 * vertex.index);
    return vec4(pair.xxyy >> uvec4(0, 16, 0, 16) & 0xFFFF) * mesh.color_step;
}

/* In model space. */
UlnaVertex deformed(PageVertex vertex, uint palette, uint weights) {
    UlnaVertex bound = vertex.bound;
    if (MORPHED) {
        uint source = words[mesh.morph_indices + vertex.index];
        bound = morphed(bound, read_pair(mesh.delta_ranges + 2 * source), weights);
    }
    if (BONELESS) {
        UlnaVertex moved = to_world(bound, palette_matrix(palette, vertex.slots.x));
        moved.normal = ulna_normalize_or(moved.normal, bound.normal);
        moved.tangent.xyz = ulna_normalize_or(moved.tangent.xyz, bound.tangent.xyz);
        return moved;
    }
    return ulna_skin(bound, palette, ulna_four_influences(vertex.slots, vertex.weights), false);
}

UlnaVertex placed(PageVertex vertex, uint object) {
    return to_world(deformed(vertex, objects[object].palette, objects[object].weights),
                    objects[object].world);
}

#endif
