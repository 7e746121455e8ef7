/* The host's share of a draw: listing instances by mesh, and making room for the GPU's work. */
#include "runtime/base/algebra.h"
#include "vulkan/meshlets/state.h"

enum { INSTANCE_SIZE = 16 }; /* Of shaders/meshlet_frame.glsl's. */

/* Where a batch's job is noted, or NULL if the classic path draws the batch. */
static uint32_t *job_number(const ulna_renderer *renderer, const vk_batch *batch) {
    if (!renderer->objects[batch->first_object].virtualized) {
        return NULL;
    }
    vk_meshlet_mesh *clustered = vk_meshlet_mesh_of(batch->model, batch->mesh);
    return clustered->source ? &clustered->jobs[batch->mirrored] : NULL;
}

static bool gather_jobs(ulna_renderer *renderer) {
    vk_meshlets *path = renderer->meshlets;
    for (uint32_t i = 0; i < renderer->batch_count; i++) {
        const vk_batch *batch = &renderer->batches[i];
        uint32_t *number = job_number(renderer, batch);
        if (!number) {
            continue;
        }
        const uint32_t flags = batch->mirrored ? FLAG_MIRRORED : 0;
        if (*number >= path->job_count || path->jobs[*number].mesh != batch->mesh ||
            path->jobs[*number].push.flags != flags) {
            if (!ulna_vk_grow(renderer->gpu, &path->jobs, &path->job_capacity, path->job_count,
                              sizeof *path->jobs)) {
                return false;
            }
            const vk_meshlet_mesh *clustered = vk_meshlet_mesh_of(batch->model, batch->mesh);
            *number = path->job_count++;
            path->jobs[*number] =
                (vk_meshlet_job){batch->model, batch->mesh, clustered, clustered->push};
            path->jobs[*number].push.flags = flags;
        }
        path->jobs[*number].push.instance_count += batch->count;
    }
    return true;
}

/* Returns the number of instances. Sums too large for 32 bits are refused with their buffers. */
static VkDeviceSize lay_out_work(vk_meshlets *path, VkExtent2D size) {
    VkDeviceSize instances = 0, commands = 0, entries = 0;
    for (uint32_t i = 0; i < path->job_count; i++) {
        vk_meshlet_push *push = &path->jobs[i].push;
        push->first_instance = (uint32_t)instances;
        push->first_command = (uint32_t)commands;
        push->first_entry = (uint32_t)entries;
        instances += push->instance_count;
        commands += (VkDeviceSize)VIEW_COUNT * push->cluster_count;
        entries += (VkDeviceSize)VIEW_COUNT * push->cluster_count * push->instance_count;
    }
    path->tiles = (VkExtent2D){(size.width + TILE_SIZE - 1) / TILE_SIZE,
                               (size.height + TILE_SIZE - 1) / TILE_SIZE};
    path->sizes[WORK_INSTANCES] = instances * INSTANCE_SIZE;
    path->sizes[WORK_COMMANDS] = commands * sizeof(VkDrawIndexedIndirectCommand);
    path->sizes[WORK_ENTRIES] = entries * sizeof(uint32_t);
    path->sizes[WORK_TILES] = sizeof(uint32_t) * path->tiles.width * path->tiles.height;
    return instances;
}

static bool write_frame(ulna_renderer *renderer, const ulna_view *view, VkDeviceSize instances) {
    vk_meshlets *path = renderer->meshlets;
    vk_meshlet_frame *frame = ulna_vk_stream_reserve(
        renderer->gpu, &vk_meshlet_flight_of(renderer)->frame,
        sizeof *frame + instances * sizeof(uint32_t), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    if (!frame) {
        return false;
    }
    const float pixel = 2 * vec3_length(renderer->view_data.up.xyz) / (float)renderer->desc.height;
    const float error = view->lod_pixels > 0 ? view->lod_pixels * pixel : 0;
    const bool is_flat = view->camera.lens.orthographic;
    *frame = (vk_meshlet_frame){is_flat ? error : 0, is_flat ? 0 : error, !view->without_culling,
                                path->tiles.width};
    for (uint32_t i = 0; i < path->job_count; i++) {
        path->jobs[i].push.instance_count = 0;
    }
    for (uint32_t i = 0; i < renderer->batch_count; i++) {
        const vk_batch *batch = &renderer->batches[i];
        const uint32_t *number = job_number(renderer, batch);
        for (uint32_t k = 0; number && k < batch->count; k++) {
            vk_meshlet_push *push = &path->jobs[*number].push;
            frame->instance_objects[push->first_instance + push->instance_count++] =
                batch->first_object + k;
        }
    }
    return true;
}

static bool make_room(ulna_gpu *gpu, vk_buffer *buffer, VkDeviceSize size, bool for_host) {
    if (buffer->size >= size) {
        return true;
    }
    ulna_vk_buffer_destroy(gpu, buffer);
    const bool made = for_host ? ulna_vk_host_buffer_create(gpu, size, 0, buffer)
                               : ulna_vk_buffer_create(gpu, size,
                                                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                                           VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                                       buffer);
    if (!made) {
        ulna_vk_buffer_destroy(gpu, buffer);
    }
    return made;
}

/* Its size changes only with the renderer's, which waits for the GPU. */
static bool fit_visibility(ulna_gpu *gpu, vk_image *image, VkExtent2D size) {
    if (image->view && image->size.width == size.width && image->size.height == size.height) {
        return true;
    }
    ulna_vk_image_destroy(gpu, image);
    *image = (vk_image){.format = VISIBILITY_FORMAT,
                        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                        .size = size};
    return ulna_vk_image_create(gpu, image);
}

static bool ready_flight(ulna_renderer *renderer) {
    ulna_gpu *gpu = renderer->gpu;
    vk_meshlets *path = renderer->meshlets;
    vk_meshlet_flight *flight = vk_meshlet_flight_of(renderer);
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    ulna_vk_set_buffer(gpu, flight->set, 0, storage, &flight->frame.device);
    for (uint32_t i = 0; i < WORK_COUNT; i++) {
        if (!make_room(gpu, &flight->work[i], path->sizes[i], false)) {
            return false;
        }
        ulna_vk_set_buffer(gpu, flight->set, 1 + i, storage, &flight->work[i]);
    }
    if (!make_room(gpu, &flight->counts, path->sizes[WORK_COMMANDS], true) ||
        !fit_visibility(gpu, &path->visibility, renderer->depth.size)) {
        return false;
    }
    ulna_vk_set_image(gpu, flight->set, 1 + WORK_COUNT, 0, &path->visibility, path->sampler);
    return true;
}

bool ulna_vk_meshlets_plan(ulna_renderer *renderer, const ulna_view *view) {
    vk_meshlets *path = renderer->meshlets;
    path->job_count = 0;
    const bool ready = gather_jobs(renderer) && path->job_count > 0 &&
                       write_frame(renderer, view, lay_out_work(path, renderer->depth.size)) &&
                       ready_flight(renderer);
    path->job_count = ready ? path->job_count : 0;
    return ready;
}
