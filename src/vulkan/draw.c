/* The passes of one picture, in order. */
#include "vulkan/meshlet_path.h"

VK_SHADER(screen_vert);
VK_SHADER(backdrop_frag);
VK_SHADER(bone_vert);
VK_SHADER(bone_frag);

enum { BONE_VERTICES = 12 * 7 * 6 }; /* The sides and bands of shaders/bone.vert. */

void ulna_vk_pass_begin(const ulna_gpu *gpu, VkCommandBuffer commands, const vk_pass *pass) {
    const vk_image *any = pass->color ? pass->color : pass->depth;
    const VkRect2D area = {.extent = any ? any->size : (VkExtent2D){1, 1}};
    const VkRenderingAttachmentInfo color = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView =
                                                 pass->color ? pass->color->view : VK_NULL_HANDLE,
                                             .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                             .loadOp = pass->color_load};
    const VkRenderingAttachmentInfo depth = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView =
                                                 pass->depth ? pass->depth->view : VK_NULL_HANDLE,
                                             .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                             .loadOp = pass->depth_load,
                                             .clearValue.depthStencil.depth = pass->clear_depth};
    gpu->CmdBeginRendering(commands,
                           &(VkRenderingInfo){.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                              .renderArea = area,
                                              .layerCount = 1,
                                              .colorAttachmentCount = pass->color != NULL,
                                              .pColorAttachments = &color,
                                              .pDepthAttachment = pass->depth ? &depth : NULL});
    gpu->CmdSetViewport(
        commands, 0, 1,
        &(VkViewport){0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1});
    gpu->CmdSetScissor(commands, 0, 1, &area);
    gpu->CmdSetCullMode(commands, VK_CULL_MODE_NONE);
    gpu->CmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

/* For what needs set 0 alone, and no culling. */
static bool bind_simple(ulna_renderer *renderer, const ulna_view *view, vk_pipeline_key key) {
    ulna_gpu *gpu = renderer->gpu;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    key.layout = renderer->layout;
    key.depth_format = DEPTH_FORMAT;
    key.color_format = key.fragment ? COLOR_FORMAT : VK_FORMAT_UNDEFINED;
    key.variant.has_lights = key.fragment && view->light_count;
    gpu->CmdSetCullMode(commands, VK_CULL_MODE_NONE);
    gpu->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer->layout,
                               SET_SCENE, 1, &renderer->flight->set, 0, NULL);
    return ulna_vk_pipeline_bind(gpu, &renderer->pipelines, commands, &key);
}

static void draw_bones(ulna_renderer *renderer, const ulna_view *view, bool shadow_pass) {
    static const VkFormat formats[] = {VK_FORMAT_R32G32B32A32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT,
                                       VK_FORMAT_R32G32B32_SFLOAT};
    const vk_pipeline_key key = {
        .vertex = &bone_vert,
        .fragment = shadow_pass ? NULL : &bone_frag,
        .attributes = formats,
        .attribute_count = VK_COUNT(formats),
        .per_instance = true,
        .variant = {.shadow_pass = shadow_pass, .unlit = view->bones_on_top}};
    if (!view->bone_count || !bind_simple(renderer, view, key)) {
        return;
    }
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    VkBuffer bones = renderer->flight->streams[STREAM_BONES].device.handle;
    const VkDeviceSize stride = sizeof(ulna_placed_bone);
    renderer->gpu->CmdBindVertexBuffers2(
        commands, 0, VK_COUNT(formats), (VkBuffer[]){bones, bones, bones},
        (VkDeviceSize[]){offsetof(ulna_placed_bone, head), offsetof(ulna_placed_bone, tail),
                         offsetof(ulna_placed_bone, color)},
        NULL, (VkDeviceSize[]){stride, stride, stride});
    renderer->gpu->CmdDraw(commands, BONE_VERTICES, view->bone_count, 0, 0);
}

static void move(const ulna_renderer *renderer, const vk_image *image, VkImageLayout from,
                 VkImageLayout to) {
    ulna_vk_image_move(renderer->gpu, renderer->flight->commands.buffer, image, 0, from, to);
}

static void record_shadows(ulna_renderer *renderer, const ulna_view *view) {
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    ulna_vk_pass_begin(renderer->gpu, commands,
                       &(vk_pass){.depth = &renderer->shadow,
                                  .depth_load = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                  .clear_depth = 1});
    ulna_vk_meshlets_draw_shadows(renderer, view);
    ulna_vk_classic_draw_shadows(renderer, view);
    if (!view->bones_on_top) {
        draw_bones(renderer, view, true);
    }
    renderer->gpu->CmdEndRendering(commands);
    move(renderer, &renderer->shadow, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
         VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
}

static void record_color(ulna_renderer *renderer, const ulna_view *view, bool has_depth) {
    ulna_gpu *gpu = renderer->gpu;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    if (has_depth) {
        move(renderer, &renderer->depth, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
             VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    }
    ulna_vk_pass_begin(gpu, commands,
                       &(vk_pass){.color = &renderer->color,
                                  .depth = &renderer->depth,
                                  .color_load = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                  .depth_load = has_depth ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                          : VK_ATTACHMENT_LOAD_OP_CLEAR});
    ulna_vk_meshlets_resolve(renderer, view);
    ulna_vk_classic_draw_solid(renderer, view);
    if (!view->bones_on_top) {
        draw_bones(renderer, view, false);
    }
    const vk_pipeline_key backdrop = {.vertex = &screen_vert,
                                      .fragment = &backdrop_frag,
                                      .keep_depth = true,
                                      .variant.own[0] = view->ground.radius > 0};
    if (bind_simple(renderer, view, backdrop)) {
        gpu->CmdDraw(commands, 3, 1, 0, 0);
    }
    ulna_vk_classic_draw_sheer(renderer, view);
    if (view->bones_on_top && view->bone_count) {
        gpu->CmdClearAttachments(
            commands, 1, &(VkClearAttachment){.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT}, 1,
            &(VkClearRect){.rect.extent = renderer->depth.size, .layerCount = 1});
        draw_bones(renderer, view, false);
    }
    gpu->CmdEndRendering(commands);
}

static void record_picture(ulna_renderer *renderer) {
    move(renderer, &renderer->color, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    ulna_vk_image_shrink(renderer->gpu, renderer->flight->commands.buffer, &renderer->color, 0,
                         &renderer->picture, 0);
    move(renderer, &renderer->picture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
         VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

static void record_uploads(ulna_renderer *renderer) {
    const ulna_gpu *gpu = renderer->gpu;
    const vk_flight *flight = renderer->flight;
    const vk_stream *streams = flight->streams;
    const vk_buffer *const buffers[] = {&streams[STREAM_VIEW].device, &renderer->ring.device,
                                        &renderer->ring.device, &streams[STREAM_OBJECTS].device,
                                        &streams[STREAM_MATERIALS].device};
    for (uint32_t i = 0; i < VK_COUNT(buffers); i++) {
        ulna_vk_set_buffer(
            gpu, flight->set, i,
            i ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, buffers[i]);
    }
    ulna_vk_set_image(gpu, flight->set, VK_COUNT(buffers), 0, &renderer->shadow,
                      renderer->shadow_sampler);
    for (int i = 0; i < STREAM_COUNT; i++) {
        ulna_vk_stream_copy(gpu, flight->commands.buffer, &streams[i], 0, streams[i].used);
    }
    ulna_vk_ring_copy(renderer);
    ulna_vk_barrier(gpu, flight->commands.buffer, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
}

static void stamp(const ulna_renderer *renderer, uint32_t index) {
    if (renderer->gpu->timestamp_bits) {
        renderer->gpu->CmdWriteTimestamp2(renderer->flight->commands.buffer,
                                          VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                          renderer->flight->stamps, index);
    }
}

static void record(ulna_renderer *renderer, const ulna_view *view) {
    renderer->gpu->CmdResetQueryPool(renderer->flight->commands.buffer, renderer->flight->stamps, 0,
                                     STAMP_COUNT);
    stamp(renderer, STAMP_START);
    const VkImageLayout undefined = VK_IMAGE_LAYOUT_UNDEFINED;
    move(renderer, &renderer->shadow, undefined, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    move(renderer, &renderer->depth, undefined, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    move(renderer, &renderer->color, undefined, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    move(renderer, &renderer->picture, undefined, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    record_uploads(renderer);
    const bool has_depth = ulna_vk_meshlets_prepare(renderer, view);
    record_shadows(renderer, view);
    stamp(renderer, STAMP_SHADOWS);
    record_color(renderer, view, has_depth);
    record_picture(renderer);
    stamp(renderer, STAMP_END);
}

ulna_result ulna_renderer_draw(ulna_renderer *renderer, const ulna_view *view, ulna_error *error) {
    ulna_gpu *gpu = renderer->gpu;
    if (!renderer->picture.view || !renderer->ring.host.mapped) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "the renderer cannot draw after a failure to resize or to connect");
    }
    vk_flight *flight = renderer->flight =
        &renderer->flights[(renderer->flight - renderer->flights + 1) % FRAMES_IN_FLIGHT];
    flight->report = (ulna_draw_report){0};
    renderer->drawn = false;
    if (ulna_vk_commands_wait(gpu, &flight->commands) && ulna_vk_view_write(renderer, view) &&
        ulna_vk_objects_write(renderer) && ulna_vk_batches_build(renderer) &&
        ulna_vk_commands_begin(gpu, &flight->commands)) {
        flight->frame = renderer->frame;
        record(renderer, view);
        renderer->drawn = ulna_vk_commands_submit(gpu, &flight->commands);
    }
    return ulna_vk_outcome(gpu, error);
}
