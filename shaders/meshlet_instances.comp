#version 450
#extension GL_GOOGLE_include_directive : require
/* Bounds and culls each instance of a mesh as a whole. */
#include "meshlet_cull.glsl"

void main() {
    if (thread_number() >= mesh.instance_count) {
        return;
    }
    uint instance = mesh.first_instance + thread_number();
    float scale;
    vec4 sphere = pose_bounds(mesh.bounds, frame.instance_objects[instance], scale);
    float away = distance(sphere.xyz, view.eye.xyz);
    instances[instance] =
        Instance(scale, max(away - sphere.w, 0), away + sphere.w, views_of(sphere));
}
