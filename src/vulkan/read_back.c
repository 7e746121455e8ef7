/* Bringing the last draw's results to the host. */
#include "vulkan/meshlet_path.h"

#include <string.h>

static bool finish_drawing(ulna_renderer *renderer) {
    return (renderer->drawn ||
            VK_FAIL(renderer->gpu, ULNA_ERROR_ARGUMENT, "nothing has been drawn to read back")) &&
           ulna_vk_commands_wait(renderer->gpu, &renderer->flight->commands);
}

static double seconds_between(const ulna_gpu *gpu, uint64_t start, uint64_t end) {
    const uint64_t ticks = (end - start) & UINT64_MAX >> (64 - gpu->timestamp_bits);
    return (double)ticks * gpu->properties.limits.timestampPeriod * 1e-9;
}

ulna_result ulna_renderer_report(ulna_renderer *renderer, ulna_draw_report *report,
                                 ulna_error *error) {
    ulna_gpu *gpu = renderer->gpu;
    *report = renderer->flight->report;
    if (!finish_drawing(renderer)) {
        return ulna_vk_outcome(gpu, error);
    }
    ulna_vk_meshlets_report(renderer, report);
    uint64_t stamps[STAMP_COUNT];
    if (gpu->timestamp_bits &&
        ulna_vk_check(gpu,
                      gpu->GetQueryPoolResults(gpu->device, renderer->flight->stamps, 0,
                                               STAMP_COUNT, sizeof stamps, stamps, sizeof *stamps,
                                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                      "read its clock")) {
        report->shadow_seconds = seconds_between(gpu, stamps[STAMP_START], stamps[STAMP_SHADOWS]);
        report->seconds = seconds_between(gpu, stamps[STAMP_START], stamps[STAMP_END]);
    }
    return ulna_vk_outcome(gpu, error);
}

/* Texels have four bytes. The image is in `layout` before and after. */
static ulna_result read_image(ulna_renderer *renderer, const vk_image *image, VkImageLayout layout,
                              void *texels, ulna_error *error) {
    ulna_gpu *gpu = renderer->gpu;
    const size_t size = (size_t)image->size.width * image->size.height * 4;
    vk_buffer copied = {0};
    if (finish_drawing(renderer) && ulna_vk_host_buffer_create(gpu, size, 0, &copied) &&
        ulna_vk_commands_begin(gpu, &gpu->errand)) {
        const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        const VkBufferImageCopy copy = {.imageSubresource = ulna_vk_image_level(image, 0),
                                        .imageExtent = {image->size.width, image->size.height, 1}};
        ulna_vk_image_move(gpu, gpu->errand.buffer, image, 0, layout, source);
        gpu->CmdCopyImageToBuffer(gpu->errand.buffer, image->handle, source, copied.handle, 1,
                                  &copy);
        ulna_vk_image_move(gpu, gpu->errand.buffer, image, 0, source, layout);
        if (ulna_vk_errand_finish(gpu)) {
            memcpy(texels, copied.mapped, size);
        }
    }
    ulna_vk_buffer_destroy(gpu, &copied);
    return ulna_vk_outcome(gpu, error);
}

ulna_result ulna_renderer_read_color(ulna_renderer *renderer, const ulna_picture *picture,
                                     ulna_error *error) {
    const ulna_renderer_desc *desc = &renderer->desc;
    if (picture->width != desc->width || picture->height != desc->height) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "the picture is %ux%u, and the renderer %ux%u",
                         picture->width, picture->height, desc->width, desc->height);
    }
    return read_image(renderer, &renderer->picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                      picture->pixels, error);
}

ulna_result ulna_renderer_read_shadow(ulna_renderer *renderer, float *depths, ulna_error *error) {
    return read_image(renderer, &renderer->shadow, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, depths,
                      error);
}

static void capture(ulna_renderer *renderer, const vk_object *object, const vk_mesh *mesh,
                    ulna_drawn_vertex *vertices) {
    ulna_gpu *gpu = renderer->gpu;
    VkCommandBuffer commands = gpu->errand.buffer;
    const size_t size = mesh->info.vertex_count * sizeof *vertices;
    const uint32_t index = (uint32_t)(object - renderer->objects);
    vk_buffer captured = {0};
    if (ulna_vk_host_buffer_create(gpu, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &captured) &&
        ulna_vk_commands_begin(gpu, &gpu->errand)) {
        ulna_vk_set_buffer(gpu, renderer->capture_set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                           &captured);
        ulna_vk_pass_begin(gpu, commands, &(vk_pass){0});
        if (!object->virtualized || !ulna_vk_meshlets_capture(renderer, commands, index, mesh)) {
            ulna_vk_classic_capture(renderer, commands, index, mesh);
        }
        gpu->CmdEndRendering(commands);
        if (ulna_vk_errand_finish(gpu)) {
            memcpy(vertices, captured.mapped, size);
        }
    }
    ulna_vk_buffer_destroy(gpu, &captured);
}

ulna_result ulna_renderer_read_vertices(ulna_renderer *renderer, uint64_t handle, uint32_t mesh,
                                        ulna_drawn_vertex *vertices, ulna_error *error) {
    const vk_object *object = ulna_vk_find_object(renderer, handle);
    if (!object || !vk_is_drawn(renderer, object) || object->placed != renderer->frame ||
        mesh >= object->instance.model->mesh_count) {
        return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND,
                         "mesh %u of that object has not been drawn in this frame", mesh);
    }
    if (!renderer->gpu->features.vertexPipelineStoresAndAtomics) {
        return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED, "%s cannot write from a vertex shader",
                         renderer->gpu->properties.deviceName);
    }
    if (finish_drawing(renderer)) {
        capture(renderer, object, &object->instance.model->meshes[mesh], vertices);
    }
    return ulna_vk_outcome(renderer->gpu, error);
}
