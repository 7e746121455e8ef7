#version 450
#extension GL_GOOGLE_include_directive : require
#include "capture.glsl"
#include "meshlets.glsl"

layout(location = 0) in uvec2 place; // A cluster, and a vertex of the pages.

/* The object comes as the instance's number. */
void main() {
    Object object = objects[gl_InstanceIndex];
    PageVertex vertex = page_vertex(joint_table(cluster_at(place.x)), place.y);
    UlnaVertex previous = deformed(vertex, object.previous_palette, object.previous_weights);
    capture(gl_VertexIndex, placed(vertex, gl_InstanceIndex),
            to_world(previous, object.previous_world).position);
    gl_PointSize = 1;
    gl_Position = vec4(0, 0, 0, 1);
}
