#include "runtime/mesh/validate.h"

#include "runtime/mesh/format.h"

/* Without a branch, this vectorises. */
static bool all_below(const uint32_t *values, uint32_t count, uint32_t limit) {
    uint32_t beyond = 0;
    for (uint32_t i = 0; i < count; i++) {
        beyond |= values[i] >= limit;
    }
    return !beyond;
}

static bool fits(const ulna_mesh *mesh, size_t room) {
    mesh_layout layout;
    return room >= sizeof *mesh && (uintptr_t)mesh % ULNA_BLOB_ALIGNMENT == 0 &&
           ulna_mesh_lay_out(mesh, &layout) && layout.size <= room &&
           memcmp(&layout, &mesh->layout, sizeof layout) == 0;
}

static bool header_valid(const ulna_mesh *mesh, ulna_mesh_limits limits) {
    return mesh->flags < MESH_HAS_UVS << ULNA_MAX_UV_SETS && mesh->vertex_count > 0 &&
           mesh->joint < limits.joint_count && mesh->main_slot < limits.slot_count &&
           mesh->max_influences > 0 && mesh->max_influences <= ULNA_MAX_INFLUENCES &&
           ulna_strings_valid(mesh, mesh->layout.size, mesh_strings(mesh)) &&
           mesh->name < mesh->strings_size && mesh->joint_name < mesh->strings_size;
}

static bool parts_valid(const ulna_mesh *mesh, uint32_t material_count) {
    const ulna_mesh_part *parts = MESH_ARRAY(ulna_mesh_part, mesh, parts);
    uint64_t end = 0;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        if (parts[i].first_index != end || parts[i].index_count % 3 != 0 ||
            (parts[i].material != ULNA_NONE && parts[i].material >= material_count)) {
            return false;
        }
        end += parts[i].index_count;
    }
    return end == mesh->index_count;
}

static bool batches_valid(const ulna_mesh *mesh, uint32_t palette_size) {
    const mesh_batch *batches = MESH_ARRAY(mesh_batch, mesh, batches);
    uint64_t block_count = 0, slot_count = 0;
    bool valid = true;
    for (uint32_t i = 0; i < mesh->batch_count; i++) {
        valid &= batches[i].block_count > 0 && batches[i].slot_count <= MESH_BATCH_SLOTS;
        block_count += batches[i].block_count;
        slot_count += mesh_stored_slots(batches[i].slot_count);
    }
    const uint16_t *slots = MESH_ARRAY(uint16_t, mesh, slots);
    for (uint32_t i = 0; i < mesh->slot_count; i++) {
        valid &= slots[i] < palette_size;
    }
    return valid && block_count == mesh_blocks_for(mesh->vertex_count) &&
           slot_count == mesh->slot_count;
}

static bool block_sizes_valid(const ulna_mesh *mesh) {
    const uint8_t *sizes = MESH_ARRAY(uint8_t, mesh, block_sizes);
    uint64_t pick_count = 0, row_count = 0;
    bool valid = true;
    for (uint32_t i = 0; i < mesh_blocks_for(mesh->vertex_count); i++) {
        valid &= sizes[i] > 0 && sizes[i] <= MESH_BATCH_SLOTS;
        pick_count += sizes[i];
        row_count += mesh_weight_rows(sizes[i]);
    }
    return valid && pick_count == mesh->pick_count && row_count == mesh->weight_row_count;
}

static bool picks_valid(const ulna_mesh *mesh) {
    const mesh_batch *batches = MESH_ARRAY(mesh_batch, mesh, batches);
    const uint8_t *size = MESH_ARRAY(uint8_t, mesh, block_sizes);
    const uint8_t *pick = MESH_ARRAY(uint8_t, mesh, picks);
    bool valid = true;
    for (uint32_t i = 0; i < mesh->batch_count; i++) {
        const uint8_t *end = pick;
        for (uint32_t block = 0; block < batches[i].block_count; block++) {
            end += *size++;
        }
        for (; pick < end; pick++) {
            valid &= *pick < batches[i].slot_count;
        }
    }
    return valid;
}

static bool morphs_valid(const ulna_mesh *mesh) {
    const mesh_morph *morphs = MESH_ARRAY(mesh_morph, mesh, morphs);
    uint64_t end = 0;
    bool valid = true;
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        valid &= morphs[i].name < mesh->strings_size;
        for (uint32_t attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
            const mesh_track track = morphs[i].tracks[attribute];
            valid &= track.first == end && (attribute < mesh_attribute_count(mesh) || !track.count);
            end += track.count;
        }
    }
    return valid && end == mesh->delta_count &&
           all_below(MESH_ARRAY(uint32_t, mesh, delta_blocks), mesh->delta_count,
                     mesh_blocks_for(mesh->vertex_count));
}

static bool numbers_finite(const ulna_mesh *mesh) {
    const uint32_t size = mesh->layout.indices - mesh->layout.attributes[0];
    return ulna_all_finite(MESH_ARRAY(float, mesh, attributes[0]), size / sizeof(float));
}

/* What is wrong, or NULL. Each check relies on those before it. */
static const char *find_fault(const ulna_mesh *mesh, size_t room, ulna_mesh_limits limits) {
    if (!fits(mesh, room)) {
        return "its arrays do not fit its size";
    }
    if (!header_valid(mesh, limits)) {
        return "its header is out of range";
    }
    if (!parts_valid(mesh, limits.material_count)) {
        return "its parts do not cover its triangles, or use a missing material";
    }
    if (!all_below(MESH_ARRAY(uint32_t, mesh, indices), mesh->index_count, mesh->vertex_count)) {
        return "a triangle uses a missing vertex";
    }
    if (!batches_valid(mesh, limits.slot_count) || !block_sizes_valid(mesh) || !picks_valid(mesh)) {
        return "its vertices' joints are out of range";
    }
    if (!morphs_valid(mesh)) {
        return "a morph target is out of range";
    }
    return numbers_finite(mesh) ? NULL : "a number is not finite";
}

ulna_result ulna_mesh_validate(const ulna_mesh *mesh, size_t room, ulna_mesh_limits limits,
                               ulna_error *error) {
    const char *fault = find_fault(mesh, room, limits);
    return fault ? ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the mesh is damaged: %s", fault) : ULNA_OK;
}
