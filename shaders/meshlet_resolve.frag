#version 450
#extension GL_GOOGLE_include_directive : require
/* Shades the pixels that show one part: it skins their triangle again, and interpolates it. */
#include "lighting.glsl"
#include "material.glsl"
#include "meshlet_frame.glsl"
#include "weights.glsl"

layout(location = 0) out vec4 target;

vec4 tint(PageVertex vertex, uint cluster) {
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++) {
        sum += weight_color(slot_joints[vertex.slots[i]], vertex.weights[i]);
    }
    vec3 own = distinct_color(mesh.clusters + cluster);
    return vec4(mix(sum, own, bvec3(has_flag(CLUSTER_COLORS))), 1);
}

/*
 * The corners' shares of a point of the screen, in perspective, times a factor that is negative if
 * the triangle is counter-clockwise. It holds for corners behind the eye too.
 */
vec3 shares_at(mat3x4 clip, vec2 screen) {
    vec2 a = clip[0].xy - screen * clip[0].w;
    vec2 b = clip[1].xy - screen * clip[1].w;
    vec2 c = clip[2].xy - screen * clip[2].w;
    return vec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
}

float sum_of(vec3 v) {
    return v.x + v.y + v.z;
}

vec3 unit_sum(vec3 shares) {
    float sum = sum_of(shares);
    return abs(sum) > ULNA_TINY ? shares / sum : vec3(1.0 / 3);
}

void main() {
    uvec2 seen = texelFetch(visibility, ivec2(gl_FragCoord.xy), 0).xy;
    uint instance = (seen.x & (1 << INSTANCE_BITS) - 1) - 1, cluster = seen.y >> TRIANGLE_BITS;
    if (instance - mesh.first_instance >= mesh.instance_count || cluster < mesh.first_cluster ||
        cluster >= mesh.end_cluster) {
        discard;
    }
    uint object = frame.instance_objects[instance], at = cluster_at(cluster);
    uint triangle = words[mesh.triangles + words[at + CLUSTER_TRIANGLES] +
                          (seen.y & (1 << TRIANGLE_BITS) - 1)];
    uint table = joint_table(at), first = words[at + CLUSTER_VERTICES];
    mat3 positions = mat3(0), normals = mat3(0);
    mat3x4 tangents = mat3x4(0), uvs = mat3x4(0), colors = mat3x4(0);
    /* Compilers cannot count this loop's turns, so they keep one copy of the skinning in it. */
    for (uint corners = triangle & 0xFFFFFF | 1 << 24; corners > 1; corners >>= 8) {
        PageVertex vertex = page_vertex(table, first + (corners & 0xFF));
        UlnaVertex posed = placed(vertex, object);
        positions = mat3(positions[1], positions[2], posed.position);
        normals = mat3(normals[1], normals[2], posed.normal);
        tangents = mat3x4(tangents[1], tangents[2], posed.tangent);
        uvs = mat3x4(uvs[1], uvs[2], vertex_uvs(vertex));
        vec4 color = TINTED ? tint(vertex, cluster) : vertex_color(vertex);
        colors = mat3x4(colors[1], colors[2], color);
    }
    mat3x4 clip = view.clip_from_world *
                  mat3x4(vec4(positions[0], 1), vec4(positions[1], 1), vec4(positions[2], 1));

    vec2 pixel = 2 / vec2(textureSize(visibility, 0)), screen = gl_FragCoord.xy * pixel - 1;
    vec3 scaled = shares_at(clip, screen), shares = unit_sum(scaled);
    vec3 dx = unit_sum(shares_at(clip, screen + vec2(pixel.x, 0))) - shares;
    vec3 dy = unit_sum(shares_at(clip, screen + vec2(0, pixel.y))) - shares;
    /* The rasteriser rounds corners, so a pixel may lie just outside, or far outside a sliver. */
    shares = unit_sum(max(shares, 0));
    bool front = mix((sum_of(scaled) < 0) != has_flag(MIRRORED), true, has_flag(SINGLE_SIDED));
    Surface surface = Surface(objects[object].first_material + mesh.material, front,
                              positions * shares, positions * dx, positions * dy, normals * shares,
                              tangents * shares, uvs * shares, uvs * dx, uvs * dy, colors * shares);
    target = vec4(shade(surface, base_color(surface).rgb), 1);
}
