/* Every index that the runtime or a shader follows is checked here. */
#include "runtime/meshlets/format.h"

typedef struct subject {
    const ulna_meshlets *blob;
    ulna_meshlets_info info;
    ulna_mesh_info mesh;
    uint32_t slot_count;
} subject;

static bool fits(const ulna_meshlets *meshlets, size_t room) {
    uint32_t offsets[MESHLETS_ARRAYS + 1];
    return room >= sizeof *meshlets && ulna_meshlets_lay_out(meshlets->counts, offsets) &&
           offsets[MESHLETS_ARRAYS] <= room &&
           memcmp(offsets, meshlets->offsets, sizeof offsets) == 0;
}

static bool within(const subject *it, ulna_range range, meshlets_array array) {
    return (uint64_t)range.first + range.count <= it->blob->counts[array];
}

static bool sphere_valid(ulna_sphere sphere) {
    const float numbers[] = {sphere.center.x, sphere.center.y, sphere.center.z, sphere.radius};
    return ulna_all_finite(numbers, 4) && sphere.radius >= 0;
}

static bool bounds_valid(const subject *it, const ulna_bounds *bounds) {
    return sphere_valid(bounds->sphere) && bounds->joints.count > 0 &&
           within(it, bounds->joints, MESHLETS_JOINTS) &&
           within(it, bounds->morphs, MESHLETS_MORPHS);
}

static bool header_valid(const subject *it) {
    float grid[sizeof(ulna_page_grid) / sizeof(float)];
    memcpy(grid, &it->info.grid, sizeof grid);
    return ulna_all_finite(grid, sizeof grid / sizeof *grid) && it->info.cluster_count > 0 &&
           bounds_valid(it, &it->info.bounds);
}

static bool streams_valid(const subject *it) {
    const bool wanted[MESHLETS_ARRAYS] = {[MESHLETS_TANGENTS] = it->mesh.has_tangents,
                                          [MESHLETS_COLORS] = it->mesh.colors != NULL,
                                          [MESHLETS_SECOND_UVS] = it->mesh.uvs[1] != NULL,
                                          [MESHLETS_MORPH_INDICES] = it->mesh.morph_count > 0};
    const uint32_t *counts = it->blob->counts;
    bool valid = ulna_all_finite(it->info.second_uvs, 2 * (size_t)counts[MESHLETS_SECOND_UVS]);
    for (meshlets_array array = MESHLETS_TANGENTS; array < MESHLETS_ARRAYS; array++) {
        valid &= counts[array] == (wanted[array] ? it->info.vertex_count : 0);
    }
    for (uint32_t i = 0; i < counts[MESHLETS_MORPH_INDICES]; i++) {
        valid &= it->info.morph_indices[i] < it->mesh.vertex_count;
    }
    return valid;
}

static bool parts_valid(const subject *it) {
    uint64_t end = 0;
    bool valid = it->info.part_count == it->mesh.part_count;
    for (uint32_t i = 0; i < it->info.part_count; i++) {
        valid &= it->info.parts[i].first == end;
        end += it->info.parts[i].count;
    }
    return valid && end == it->info.cluster_count;
}

static bool tables_valid(const subject *it) {
    bool valid = true;
    for (uint32_t i = 0; i < it->blob->counts[MESHLETS_JOINTS]; i++) {
        const ulna_bounds_joint *joint = &it->info.joints[i];
        valid &= sphere_valid(joint->sphere) && joint->slot < it->slot_count &&
                 ulna_all_finite(&joint->weight, 1) && ulna_all_finite(&joint->spread, 1);
    }
    for (uint32_t i = 0; i < it->blob->counts[MESHLETS_MORPHS]; i++) {
        const ulna_bounds_morph *morph = &it->info.morphs[i];
        valid &= sphere_valid(morph->deltas) && morph->target < it->mesh.morph_count;
    }
    return valid;
}

static bool groups_valid(const subject *it) {
    bool valid = true;
    for (uint32_t i = 0; i < it->blob->counts[MESHLETS_GROUP_SLOTS]; i++) {
        valid &= it->info.group_slots[i] < it->slot_count;
    }
    for (uint32_t i = 0; i < it->info.group_count; i++) {
        const ulna_cluster_group *group = &it->info.groups[i];
        valid &= sphere_valid(group->sphere) && within(it, group->slots, MESHLETS_GROUP_SLOTS) &&
                 ulna_all_finite(&group->error, 1) && group->error >= 0;
    }
    return valid;
}

static bool cluster_valid(const subject *it, const ulna_cluster *cluster) {
    return bounds_valid(it, &cluster->bounds) &&
           sphere_valid((ulna_sphere){cluster->cone_axis, cluster->cone_sine}) &&
           cluster->bounds.joints.count <= ULNA_CLUSTER_JOINTS &&
           within(it, cluster->vertices, MESHLETS_VERTICES) &&
           cluster->vertices.count <= ULNA_CLUSTER_VERTICES &&
           cluster->vertices.first % ULNA_PAGE_VERTICES + cluster->vertices.count <=
               ULNA_PAGE_VERTICES &&
           within(it, cluster->triangles, MESHLETS_TRIANGLES) &&
           cluster->triangles.count <= ULNA_CLUSTER_TRIANGLES &&
           (cluster->made_by == ULNA_NONE || cluster->made_by < it->info.group_count) &&
           (cluster->replaced_by == ULNA_NONE || cluster->replaced_by < it->info.group_count);
}

static bool contents_valid(const subject *it, const ulna_cluster *cluster) {
    const uint32_t *triangles = it->info.triangles + cluster->triangles.first;
    const ulna_page_vertex *vertices = it->info.vertices + cluster->vertices.first;
    bool valid = true;
    for (uint32_t i = 0; i < cluster->triangles.count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            valid &= triangle_corner(triangles[i], corner) < cluster->vertices.count;
        }
    }
    for (uint32_t i = 0; i < cluster->vertices.count; i++) {
        for (uint32_t influence = 0; influence < ULNA_CLUSTER_INFLUENCES; influence++) {
            valid &= page_vertex_joint(&vertices[i], influence) < cluster->bounds.joints.count;
        }
    }
    return valid;
}

static bool clusters_valid(const subject *it) {
    for (uint32_t i = 0; i < it->info.cluster_count; i++) {
        const ulna_cluster *cluster = &it->info.clusters[i];
        if (!cluster_valid(it, cluster) || !contents_valid(it, cluster)) {
            return false;
        }
    }
    return true;
}

/* What is wrong, or NULL. */
static const char *find_fault(const ulna_meshlets *meshlets, size_t room, const ulna_asset *asset) {
    if (!fits(meshlets, room)) {
        return "their arrays do not fit their size";
    }
    if (meshlets->mesh >= ulna_asset_mesh_count(asset)) {
        return "their mesh is missing";
    }
    const subject it = {meshlets, ulna_meshlets_describe(meshlets),
                        ulna_mesh_describe(ulna_asset_mesh(asset, meshlets->mesh)),
                        ulna_asset_skin(asset).slot_count};
    if (!header_valid(&it)) {
        return "their header is out of range";
    }
    if (!streams_valid(&it) || !parts_valid(&it)) {
        return "their parts or side streams do not match their mesh";
    }
    if (!tables_valid(&it) || !groups_valid(&it)) {
        return "a joint, a morph target or a group is out of range";
    }
    return clusters_valid(&it) ? NULL : "a cluster is out of range";
}

ulna_result ulna_meshlets_validate(const ulna_meshlets *meshlets, size_t room,
                                   const ulna_asset *asset, ulna_error *error) {
    const char *fault = find_fault(meshlets, room, asset);
    return fault ? ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the meshlets are damaged: %s", fault)
                 : ULNA_OK;
}
