/* Descriptor set 3: where ulna_renderer_read_vertices has vertices written, as ulna_drawn_vertex. */
#include "scene.glsl"

layout(set = 3, binding = 0, std430) writeonly buffer Captured { float captured[]; };

void capture(uint index, UlnaVertex vertex, vec3 previous) {
    vec3 normal = ulna_normalize_or(vertex.normal, vec3(0));
    vec3 tangent = ulna_normalize_or(vertex.tangent.xyz, vec3(0));
    for (uint axis = 0; axis < 3; axis++) {
        captured[13 * index + axis] = vertex.position[axis];
        captured[13 * index + 3 + axis] = vertex.position[axis] - previous[axis];
        captured[13 * index + 6 + axis] = normal[axis];
        captured[13 * index + 9 + axis] = tangent[axis];
    }
    captured[13 * index + 12] = vertex.tangent.w;
}
