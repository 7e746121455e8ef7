#version 450
#extension GL_GOOGLE_include_directive : require
/* The cluster raster, into the visibility buffer or the shadow map. */
#include "meshlet_frame.glsl"

layout(location = 0) flat out uvec3 names; // The instance, the cluster and the material.
layout(location = 1) out vec4 uvs;
layout(location = 2) out float alpha;

void main() {
    uint instance = entries[mesh.first_entry + gl_InstanceIndex];
    uint cluster = gl_InstanceIndex / mesh.instance_count - (SHADOW_PASS ? mesh.cluster_count : 0);
    uint object = frame.instance_objects[instance];
    PageVertex vertex = page_vertex(joint_table(cluster_at(cluster)), gl_VertexIndex);
    gl_Position = to_clip(placed(vertex, object).position);
    bool has_holes = COVERAGE != 0;
    uint material = has_holes ? objects[object].first_material + mesh.material : 0;
    names = uvec3(instance, cluster, material);
    uvs = has_holes ? vertex_uvs(vertex) : vec4(0);
    alpha = has_holes ? vertex_color(vertex).a : 1;
}
