/* Gathering objects into instanced draws, ordering blended parts, and skinning for the CPU path. */
#include "runtime/base/algebra.h"
#include "runtime/base/blob.h"
#include "vulkan/renderer.h"

#include <stdlib.h>

bool ulna_vk_batch_draws(const ulna_renderer *renderer, const vk_batch *batch,
                         const vk_part *part) {
    return !(part->clustered && renderer->objects[batch->first_object].virtualized);
}

/* Whether `next`, the object after `last`, can be one more instance of its draws. */
static bool continues(const ulna_renderer *renderer, const vk_object *last, const vk_object *next) {
    return vk_is_drawn(renderer, next) && next->instance.model == last->instance.model &&
           last->instance.path != ULNA_PATH_CPU && next->instance.path != ULNA_PATH_CPU &&
           next->virtualized == last->virtualized &&
           next->offer.palette == last->offer.palette + last->offer.stride;
}

static bool batch_mesh(ulna_renderer *renderer, const vk_mesh *mesh, uint32_t first, uint32_t end) {
    vk_batch *open = NULL;
    for (uint32_t i = first; i < end; i++) {
        const vk_object *object = &renderer->objects[i];
        if (vk_is_hidden(object, mesh)) {
            open = NULL;
            continue;
        }
        const bool mirrored = ulna_vk_is_mirrored(renderer, object, mesh);
        if (!open || open->mirrored != mirrored) {
            if (!ulna_vk_grow(renderer->gpu, &renderer->batches, &renderer->batch_capacity,
                              renderer->batch_count, sizeof *open)) {
                return false;
            }
            open = &renderer->batches[renderer->batch_count++];
            *open = (vk_batch){object->instance.model, mesh, i, 0, mirrored, VK_WHOLE_SIZE};
        }
        open->count++;
    }
    return true;
}

static bool batch_objects(ulna_renderer *renderer) {
    const vk_object *objects = renderer->objects;
    for (uint32_t first = 0, end = 1; first < renderer->object_count; first = end++) {
        if (!vk_is_drawn(renderer, &objects[first])) {
            continue;
        }
        while (end < renderer->object_count &&
               continues(renderer, &objects[end - 1], &objects[end])) {
            end++;
        }
        const ulna_gpu_model *model = objects[first].instance.model;
        for (uint32_t i = 0; i < model->mesh_count; i++) {
            if (!batch_mesh(renderer, &model->meshes[i], first, end)) {
                return false;
            }
        }
    }
    return true;
}

static bool list_sheer_part(ulna_renderer *renderer, uint32_t batch_index, uint32_t part_index) {
    const vk_batch *batch = &renderer->batches[batch_index];
    const vk_part *part = &batch->mesh->parts[part_index];
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!ulna_vk_grow(renderer->gpu, &renderer->sheer, &renderer->sheer_capacity,
                          renderer->sheer_count, sizeof *renderer->sheer)) {
            return false;
        }
        const vk_object *object = &renderer->objects[batch->first_object + i];
        const ulna_vec3 center = matrix_apply_point(
            &object->world,
            matrix_apply_point(&vk_palette(renderer, object)[part->slot], part->center));
        const float depth = vec3_dot(center, renderer->view_data.forward.xyz);
        renderer->sheer[renderer->sheer_count++] =
            (vk_sheer_part){batch_index, i, part_index, isnan(depth) ? 0 : depth};
    }
    return true;
}

static int farthest_first(const void *left, const void *right) {
    const vk_sheer_part *a = left, *b = right;
    if (a->depth != b->depth) {
        return a->depth > b->depth ? -1 : 1;
    }
    const uint64_t first = (uint64_t)a->batch << 32 | a->part;
    const uint64_t second = (uint64_t)b->batch << 32 | b->part;
    return (first > second) - (first < second);
}

static bool order_sheer_parts(ulna_renderer *renderer) {
    for (uint32_t i = 0; i < renderer->batch_count; i++) {
        const vk_batch *batch = &renderer->batches[i];
        for (uint32_t j = 0; j < batch->mesh->info.part_count; j++) {
            const vk_part *part = &batch->mesh->parts[j];
            if (batch->model->materials[part->material].rest.alpha_mode == ULNA_ALPHA_BLEND &&
                ulna_vk_batch_draws(renderer, batch, part) && !list_sheer_part(renderer, i, j)) {
                return false;
            }
        }
    }
    if (renderer->sheer_count) {
        qsort(renderer->sheer, renderer->sheer_count, sizeof *renderer->sheer, farthest_first);
    }
    return true;
}

/* A batch's room holds its positions, then its normals, then any tangents. */
static void skin_batch(const ulna_renderer *renderer, const vk_batch *batch, void *scratch) {
    const vk_object *object = &renderer->objects[batch->first_object];
    const vk_mesh *mesh = batch->mesh;
    const float *weights = (const float *)renderer->ring.host.mapped + object->offer.weights;
    float *room = ulna_at(renderer->flight->streams[STREAM_SKINNED].host.mapped, batch->skinned);
    const size_t count = mesh->info.vertex_count;
    ulna_mesh_skin(mesh->source, &(ulna_skinning){.palette = vk_palette(renderer, object),
                                                  .morph_weights = weights + mesh->first_weight,
                                                  .method = mesh->info.skinning,
                                                  .scratch = scratch,
                                                  .positions = room,
                                                  .normals = room + 3 * count,
                                                  .tangents = room + 6 * count});
}

static bool skin_batches(ulna_renderer *renderer) {
    VkDeviceSize size = 0;
    size_t scratch_size = 0;
    for (uint32_t i = 0; i < renderer->batch_count; i++) {
        vk_batch *batch = &renderer->batches[i];
        if (renderer->objects[batch->first_object].instance.path == ULNA_PATH_CPU) {
            const ulna_mesh_info *info = &batch->mesh->info;
            batch->skinned = size;
            size +=
                ulna_round_up(sizeof(float) * (info->has_tangents ? 10 : 6) * info->vertex_count,
                              ULNA_BEST_ALIGNMENT);
            scratch_size = batch->model->scratch_size > scratch_size ? batch->model->scratch_size
                                                                     : scratch_size;
        }
    }
    void *scratch = ulna_vk_allocate(renderer->gpu, 1, scratch_size);
    const bool has_room =
        scratch && ulna_vk_stream_reserve(renderer->gpu, &renderer->flight->streams[STREAM_SKINNED],
                                          size, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    for (uint32_t i = 0; has_room && i < renderer->batch_count; i++) {
        if (renderer->batches[i].skinned != VK_WHOLE_SIZE) {
            skin_batch(renderer, &renderer->batches[i], scratch);
        }
    }
    free(scratch);
    return has_room;
}

bool ulna_vk_batches_build(ulna_renderer *renderer) {
    renderer->batch_count = renderer->sheer_count = 0;
    return batch_objects(renderer) && order_sheer_parts(renderer) && skin_batches(renderer);
}
