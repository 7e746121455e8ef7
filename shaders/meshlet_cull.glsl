/* Posed bounds, and what the views see of them. src/runtime/meshlets/pose.c explains the bounds. */
#define WORK_ACCESS
#include "meshlet_frame.glsl"

layout(local_size_x = 64) in;

const float ROUNDING = 4e-6;

/* Work groups fill rows, as a row's length is limited. */
uint thread_number() {
    return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * gl_WorkGroupSize.x +
           gl_GlobalInvocationID.x;
}

/* No length grows by more. */
float stretch(vec4 matrix[3]) {
    UlnaBasis m = ulna_basis_of_rows(matrix[0], matrix[1], matrix[2]);
    vec3 skew = abs(vec3(dot(m.x, m.y), dot(m.x, m.z), dot(m.y, m.z)));
    vec3 sums = vec3(dot(m.x, m.x), dot(m.y, m.y), dot(m.z, m.z)) + skew.xxy + skew.yzz;
    return sqrt(max(sums.x, max(sums.y, sums.z)));
}

vec4 move_sphere(vec4 sphere, vec4 matrix[3]) {
    vec4 center = vec4(sphere.xyz, 1);
    return vec4(dot(matrix[0], center), dot(matrix[1], center), dot(matrix[2], center),
                sphere.w * stretch(matrix));
}

vec4 morph_reach(uint bounds, uint weights) {
    uvec2 range = read_pair(bounds + BOUNDS_MORPHS);
    vec4 reach = vec4(0);
    for (uint i = range.x; i < range.x + range.y; i++) {
        uint at = mesh.morphs + i * MORPH_SIZE;
        float weight = morph_weights[weights + mesh.first_weight + words[at + MORPH_TARGET]];
        reach += read_vec4(at) * vec4(vec3(weight), abs(weight));
    }
    return reach;
}

vec4 padded(vec4 sphere) {
    return vec4(sphere.xyz, sphere.w + ROUNDING * (sphere.w + length(sphere.xyz)));
}

/* In the world. `scale` gets the most that any of its joints stretches. */
vec4 pose_bounds(uint bounds, uint object, out float scale) {
    vec4 reach = morph_reach(bounds, objects[object].weights), sphere = read_vec4(bounds) + reach;
    uint palette = objects[object].palette;
    uint first = joint_table(bounds), end = first + words[bounds + BOUNDS_JOINTS + 1] * JOINT_SIZE;
    vec4 blended = vec4(0);
    vec3 low = vec3(3e38), high = -low;
    scale = 0;
    for (uint at = first; at < end; at += JOINT_SIZE) {
        vec4 matrix[3] = palette_matrix(palette, words[at + JOINT_SLOT]);
        vec4 own = move_sphere(read_vec4(at) + reach, matrix);
        blended.xyz += move_sphere(sphere, matrix).xyz * read_float(at + JOINT_WEIGHT);
        scale = max(scale, stretch(matrix));
        low = min(low, own.xyz - own.w);
        high = max(high, own.xyz + own.w);
    }
    blended.w = sphere.w * scale;
    vec4 hull = vec4((low + high) / 2, 0);
    for (uint at = first; at < end; at += JOINT_SIZE) {
        vec4 matrix[3] = palette_matrix(palette, words[at + JOINT_SLOT]);
        vec4 own = move_sphere(read_vec4(at) + reach, matrix);
        blended.w += read_float(at + JOINT_SPREAD) *
                     distance(move_sphere(sphere, matrix).xyz, blended.xyz);
        hull.w = max(hull.w, distance(own.xyz, hull.xyz) + own.w);
    }
    vec4 world[3] = objects[object].world;
    scale *= stretch(world);
    return padded(move_sphere(padded(hull.w < blended.w ? hull : blended), world));
}

bool is_beyond(vec4 plane, vec4 sphere) {
    return dot(plane, vec4(sphere.xyz, 1)) < -sphere.w * length(plane.xyz);
}

bool is_outside(mat4 clip_from_world, vec4 sphere) {
    mat4 rows = transpose(clip_from_world);
    return is_beyond(rows[3] + rows[0], sphere) || is_beyond(rows[3] - rows[0], sphere) ||
           is_beyond(rows[3] + rows[1], sphere) || is_beyond(rows[3] - rows[1], sphere) ||
           is_beyond(rows[2], sphere) || is_beyond(rows[3] - rows[2], sphere);
}

/* A bit for each view that may see some of a sphere. */
uint views_of(vec4 sphere) {
    bool camera = !frame.culling || !is_outside(view.clip_from_world, sphere);
    bool sun = !frame.culling || !is_outside(view.shadow_from_world, sphere);
    return uint(camera) << CAMERA | uint(sun) << SUN;
}
