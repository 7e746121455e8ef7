/* From an asset's meshes to the classic path's vertex, index and morph buffers. */
#include "import/base/buffer.h"
#include "runtime/base/algebra.h"
#include "vulkan/model.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP = 4 }; /* Influences in one attribute. */

/* The start of the vertex buffer, where absent attributes point. */
static const struct { float zeros[4], ones[4]; } defaults = {.ones = {1, 1, 1, 1}};

typedef struct packer {
    ulna_gpu *gpu;
    ulna_gpu_model *model;
    ulna_buffer vertices, deltas;
} packer;

/* Room for one mesh's vertices, or for one of its targets. */
typedef struct mesh_copy {
    ulna_vec3 *positions, *normals;
    float *tangents;
    uint16_t *slots;
    float *weights;
    uint32_t (*ranges)[2];
} mesh_copy;

/* Takes `size` bytes of each vertex of `data`, where vertices lie `stride` apart. */
static void add_attribute(packer *pack, vk_mesh *mesh, int attribute, const void *data, size_t size,
                          size_t stride) {
    const size_t offset = pack->vertices.size, count = mesh->info.vertex_count;
    if (data) {
        mesh->offsets[attribute] = offset;
        mesh->strides[attribute] = size;
        ulna_buffer_append(&pack->vertices, NULL, count * size);
    }
    for (size_t i = 0; data && !pack->vertices.failure && i < count; i++) {
        memcpy(pack->vertices.data + offset + i * size, (const char *)data + i * stride, size);
    }
}

static void add_floats(packer *pack, vk_mesh *mesh, int attribute, const void *data, size_t count) {
    add_attribute(pack, mesh, attribute, data, count * sizeof(float), count * sizeof(float));
}

static void add_influences(packer *pack, vk_mesh *mesh, const mesh_copy *copy) {
    for (uint32_t first = 0; first < mesh->info.max_influences; first += GROUP) {
        add_attribute(pack, mesh, first ? ATTRIBUTE_MORE_SLOTS : ATTRIBUTE_SLOTS,
                      copy->slots + first, GROUP * sizeof(uint16_t),
                      ULNA_MAX_INFLUENCES * sizeof(uint16_t));
        add_attribute(pack, mesh, first ? ATTRIBUTE_MORE_WEIGHTS : ATTRIBUTE_WEIGHTS,
                      copy->weights + first, GROUP * sizeof(float),
                      ULNA_MAX_INFLUENCES * sizeof(float));
    }
}

/* Moves the end of each vertex's range past its deltas, and writes them if there is room. */
static void walk_deltas(const vk_mesh *mesh, const mesh_copy *copy, vk_delta_data *deltas) {
    for (uint32_t morph = 0; morph < mesh->info.morph_count; morph++) {
        ulna_mesh_read_morph(mesh->source, morph, &copy->positions->x, &copy->normals->x,
                             copy->tangents);
        for (size_t i = 0; i < mesh->info.vertex_count; i++) {
            const float *t = copy->tangents + 3 * i;
            const ulna_vec3 tangent = {t[0], t[1], t[2]};
            if (vec3_is_zero(copy->positions[i]) && vec3_is_zero(copy->normals[i]) &&
                vec3_is_zero(tangent)) {
                continue;
            }
            const uint32_t place = copy->ranges[i][1]++;
            if (deltas) {
                deltas[place] = (vk_delta_data){copy->positions[i],
                                                mesh->first_weight + morph,
                                                {copy->normals[i], 0},
                                                {tangent, 0}};
            }
        }
    }
}

static void add_morphs(packer *pack, vk_mesh *mesh, const mesh_copy *copy) {
    walk_deltas(mesh, copy, NULL);
    size_t total = pack->deltas.size / sizeof(vk_delta_data);
    for (size_t i = 0; i < mesh->info.vertex_count; i++) {
        const uint32_t count = copy->ranges[i][1];
        copy->ranges[i][0] = copy->ranges[i][1] = (uint32_t)total;
        total += count;
    }
    ulna_buffer_append(&pack->deltas, NULL, total * sizeof(vk_delta_data) - pack->deltas.size);
    if (!pack->deltas.failure) {
        walk_deltas(mesh, copy, (void *)pack->deltas.data);
        add_attribute(pack, mesh, ATTRIBUTE_DELTAS, copy->ranges, sizeof *copy->ranges,
                      sizeof *copy->ranges);
    }
}

static vk_part describe_part(const ulna_gpu_model *model, const vk_mesh *mesh,
                             const ulna_mesh_part *source, const mesh_copy *copy) {
    vk_part part = {.first_index = source->first_index,
                    .index_count = source->index_count,
                    .material = source->material == ULNA_NONE ? model->material_count - 1
                                                              : source->material};
    const uint32_t *indices = mesh->info.indices + part.first_index;
    for (uint32_t i = 0; i < part.index_count; i++) {
        part.center = vec3_add(
            part.center, vec3_scale(copy->positions[indices[i]], 1 / (float)part.index_count));
    }
    part.slot = part.index_count ? copy->slots[(size_t)indices[0] * ULNA_MAX_INFLUENCES] : 0;
    return part;
}

static void pack_mesh(packer *pack, vk_mesh *mesh, const mesh_copy *copy) {
    const ulna_mesh_info *info = &mesh->info;
    ulna_mesh_read_vertices(mesh->source,
                            &(ulna_vertex_streams){&copy->positions->x, &copy->normals->x,
                                                   copy->tangents, copy->slots, copy->weights});
    mesh->offsets[ATTRIBUTE_COLOR] = sizeof defaults.zeros;
    add_floats(pack, mesh, ATTRIBUTE_POSITION, copy->positions, 3);
    add_floats(pack, mesh, ATTRIBUTE_NORMAL, copy->normals, 3);
    add_floats(pack, mesh, ATTRIBUTE_TANGENT, info->has_tangents ? copy->tangents : NULL, 4);
    add_floats(pack, mesh, ATTRIBUTE_UV, info->uvs[0], 2);
    add_floats(pack, mesh, ATTRIBUTE_SECOND_UV, info->uvs[1], 2);
    add_floats(pack, mesh, ATTRIBUTE_COLOR, info->colors, 4);
    add_influences(pack, mesh, copy);
    mesh->indices = pack->vertices.size;
    ulna_buffer_append(&pack->vertices, info->indices, info->index_count * sizeof *info->indices);
    for (uint32_t i = 0; i < info->part_count; i++) {
        mesh->parts[i] = describe_part(pack->model, mesh, &info->parts[i], copy);
    }
    if (info->morph_count) {
        add_morphs(pack, mesh, copy);
    }
}

static bool add_mesh(packer *pack, uint32_t index) {
    ulna_gpu_model *model = pack->model;
    ulna_error *error = &pack->gpu->failure;
    vk_mesh *mesh = &model->meshes[index];
    mesh->source = ulna_asset_mesh(model->asset, index);
    mesh->info = ulna_mesh_describe(mesh->source);
    mesh->first_weight = model->weight_count;
    mesh->parts = ULNA_NEW(&model->arena, mesh->info.part_count, vk_part, error);
    model->weight_count += mesh->info.morph_count;
    const size_t scratch = ulna_mesh_scratch_size(mesh->source), count = mesh->info.vertex_count;
    model->scratch_size = scratch > model->scratch_size ? scratch : model->scratch_size;

    ulna_arena arena = {0};
    const mesh_copy copy = {ULNA_NEW(&arena, count, ulna_vec3, error),
                            ULNA_NEW(&arena, count, ulna_vec3, error),
                            ULNA_NEW(&arena, count * 4, float, error),
                            ULNA_NEW(&arena, count * ULNA_MAX_INFLUENCES, uint16_t, error),
                            ULNA_NEW(&arena, count * ULNA_MAX_INFLUENCES, float, error),
                            ulna_arena_allocate(&arena, count, sizeof *copy.ranges, error)};
    if (!error->code) {
        pack_mesh(pack, mesh, &copy);
    }
    ulna_arena_release(&arena);
    return !error->code && (!(pack->vertices.failure || pack->deltas.failure) ||
                            VK_FAIL(pack->gpu, ULNA_ERROR_MEMORY, "mesh '%s' is too large to draw",
                                    mesh->info.name));
}

static bool upload_slot_joints(ulna_gpu *gpu, ulna_gpu_model *model) {
    const ulna_skin skin = ulna_asset_skin(model->asset);
    uint32_t *joints = ulna_vk_allocate(gpu, skin.slot_count, sizeof *joints);
    for (uint32_t i = 0; joints && i < skin.slot_count; i++) {
        joints[i] = skin.joints[i];
    }
    const bool done =
        joints && ulna_vk_buffer_upload(gpu, joints, skin.slot_count * sizeof *joints,
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &model->slot_joints);
    free(joints);
    return done;
}

bool ulna_vk_geometry_load(ulna_gpu *gpu, ulna_gpu_model *model) {
    packer pack = {.gpu = gpu, .model = model};
    ulna_buffer_append(&pack.vertices, &defaults, sizeof defaults);
    model->meshes = ULNA_NEW(&model->arena, model->mesh_count, vk_mesh, &gpu->failure);
    bool done = model->meshes;
    for (uint32_t i = 0; done && i < model->mesh_count; i++) {
        done = add_mesh(&pack, i);
    }
    done =
        done &&
        ulna_vk_buffer_upload(gpu, pack.vertices.data, pack.vertices.size,
                              VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                              &model->vertices) &&
        ulna_vk_buffer_upload(gpu, pack.deltas.data, pack.deltas.size,
                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &model->deltas) &&
        upload_slot_joints(gpu, model);
    free(pack.vertices.data);
    free(pack.deltas.data);
    return done;
}
