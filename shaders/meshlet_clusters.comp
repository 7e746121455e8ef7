#version 450
#extension GL_GOOGLE_include_directive : require
/*
 * Decides for each cluster of each instance whether it has the right detail, and which views see
 * it. The sun takes the camera's detail, so that a surface never shadows another version of itself.
 */
#include "meshlet_cull.glsl"

/* Below this share of its stretch cubed, a matrix's determinant is too small to invert it by. */
const float FLAT = 1e-3;

bool error_fits(float error, float away) {
    precise float allowed = frame.error + away * frame.error_slope;
    return error < allowed;
}

/* Every cluster of a group must get the same answer. If a group fits, so do all below it. */
bool group_fits(uint group, Instance instance, uint object) {
    uint at = mesh.groups + group * GROUP_SIZE;
    precise float error = read_float(at + GROUP_ERROR) * instance.scale;
    if (error_fits(error, instance.nearest)) {
        return true;
    }
    uvec2 slots = read_pair(at + GROUP_SLOTS);
    float away = instance.farthest;
    for (uint i = slots.x; i < slots.x + slots.y && error_fits(error, away); i++) {
        vec4 matrix[3] = palette_matrix(objects[object].palette, words[mesh.group_slots + i]);
        vec4 posed = move_sphere(move_sphere(read_vec4(at), matrix), objects[object].world);
        away = min(away, distance(posed.xyz, view.eye.xyz) - posed.w);
    }
    return error_fits(error, away);
}

/* One loop for both groups, so that both questions go through the same instructions. */
bool has_right_detail(uint cluster, Instance instance, uint object) {
    bool right = true;
    for (uint i = 0; i < 2 && right; i++) {
        uint group = words[cluster + CLUSTER_GROUPS + i];
        if (group != NONE) {
            right = group_fits(group, instance, object) == (i == 0);
        }
    }
    return right;
}

/* The eye goes to the cluster's bind space, so the cone holds however its one joint has moved. */
bool faces_away(uint cluster, uint object) {
    vec4 cone = read_vec4(cluster + CLUSTER_CONE);
    if (!frame.culling || cone.w >= 1) {
        return false;
    }
    vec4 joint[3] = palette_matrix(objects[object].palette, table_slot(joint_table(cluster), 0));
    vec4 world[3] = objects[object].world;
    mat4 rows = mat4(joint[0], joint[1], joint[2], vec4(0, 0, 0, 1)) *
                mat4(world[0], world[1], world[2], vec4(0, 0, 0, 1));
    mat3 basis = transpose(mat3(rows));
    float size = stretch(vec4[3](rows[0], rows[1], rows[2]));
    /* A joint that mirrors against the rest of its mesh shows its other side. */
    if (!(mix(1.0, -1.0, has_flag(MIRRORED)) * determinant(basis) > FLAT * size * size * size)) {
        return false;
    }
    vec4 sphere = read_vec4(cluster);
    vec3 center = (vec4(sphere.xyz, 1) * rows).xyz;
    vec3 sight = inverse(basis) * mix(view.forward.xyz, center - view.eye.xyz, view.eye.w);
    return dot(sight, cone.xyz) > cone.w * length(sight) + view.eye.w * sphere.w * (1 + cone.w);
}

void add_entry(uint view_number, uint cluster, uint instance) {
    uint number = view_number * mesh.cluster_count + cluster;
    uint command = mesh.first_command + number, first = number * mesh.instance_count;
    uint place = atomicAdd(commands[command].instance_count, 1);
    entries[mesh.first_entry + first + place] = instance;
    if (place == 0) {
        uint at = cluster_at(cluster);
        commands[command].first_index =
            words[mesh.bounds + MESH_FIRST_INDEX] + 3 * words[at + CLUSTER_TRIANGLES];
        commands[command].index_count = 3 * words[at + CLUSTER_TRIANGLES + 1];
        commands[command].vertex_offset = words[at + CLUSTER_VERTICES];
        commands[command].first_instance = first;
    }
}

void main() {
    uint cluster = thread_number() / mesh.instance_count;
    if (cluster >= mesh.cluster_count) {
        return;
    }
    uint index = mesh.first_instance + thread_number() % mesh.instance_count;
    uint object = frame.instance_objects[index], at = cluster_at(cluster);
    Instance instance = instances[index];
    if (instance.views == 0 || !has_right_detail(at, instance, object)) {
        return;
    }
    float scale;
    uint views = instance.views & views_of(pose_bounds(at, object, scale));
    if ((views >> CAMERA & 1) != 0 && !faces_away(at, object)) {
        add_entry(CAMERA, cluster, index);
    }
    if ((views >> SUN & 1) != 0) {
        add_entry(SUN, cluster, index);
    }
}
