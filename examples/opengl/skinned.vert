/* main.c puts the version, `ring` and ulna_skinning.h before this. */
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 slots;
layout(location = 4) in uvec4 more_slots;
layout(location = 5) in vec4 weights;
layout(location = 6) in vec4 more_weights;

uniform samplerBuffer morphs;
uniform int palette, first_weight, morph_count, vertex_count;
uniform bool dual_quaternion;
uniform vec3 view_scale, view_offset;

out vec3 surface_normal;
out vec2 surface_uv;

vec3 delta(int array) {
    int at = 3 * (array * vertex_count + gl_VertexID);
    return vec3(texelFetch(morphs, at).x, texelFetch(morphs, at + 1).x,
                texelFetch(morphs, at + 2).x);
}

void main() {
    UlnaVertex vertex = UlnaVertex(position, normal, vec4(0.0));
    for (int i = 0; i < morph_count; i++) {
        int at = first_weight + i;
        float weight = texelFetch(ring, at / 4)[at % 4];
        if (weight != 0.0) {
            vertex = ulna_morph(vertex, weight, delta(2 * i), delta(2 * i + 1), vec3(0.0));
        }
    }
    vertex = ulna_skin(vertex, uint(palette),
                       UlnaInfluences(slots, weights, more_slots, more_weights), dual_quaternion);
    gl_Position = vec4(vertex.position * view_scale + view_offset, 1.0);
    surface_normal = vertex.normal;
    surface_uv = uv;
}
