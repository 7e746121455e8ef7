/* The meshlet path's passes: culling, the cluster raster, and the resolve. */
#include "vulkan/meshlets/state.h"

#include <string.h>

VK_SHADER(meshlet_instances_comp);
VK_SHADER(meshlet_clusters_comp);
VK_SHADER(meshlet_tiles_comp);
VK_SHADER(meshlet_raster_vert);
VK_SHADER(meshlet_shadow_frag);
VK_SHADER(meshlet_visibility_frag);
VK_SHADER(meshlet_resolve_vert);
VK_SHADER(meshlet_resolve_frag);

/* Threads in a work group of shaders/meshlet_cull.glsl, and work groups in a row on any device. */
enum { GROUP_THREADS = 64, ROW_GROUPS = 65535 };

enum { COMMAND_SIZE = sizeof(VkDrawIndexedIndirectCommand) };

static bool bind(ulna_renderer *renderer, const vk_meshlet_job *job, const vk_meshlet_push *push,
                 vk_pipeline_key key) {
    ulna_gpu *gpu = renderer->gpu;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    key.layout = renderer->meshlets->layout;
    const VkDescriptorSet sets[SET_COUNT] = {
        renderer->flight->set, job->model->materials[push->material].set, job->model->meshlets->set,
        vk_meshlet_flight_of(renderer)->set};
    gpu->CmdBindDescriptorSets(
        commands, key.compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
        key.layout, 0, SET_COUNT, sets, 0, NULL);
    gpu->CmdPushConstants(commands, key.layout, PUSH_STAGES, 0, sizeof *push, push);
    return !gpu->failure.code && ulna_vk_pipeline_bind(gpu, &renderer->pipelines, commands, &key);
}

static void dispatch_jobs(ulna_renderer *renderer, const vk_shader *shader, bool for_each_cluster) {
    const vk_meshlets *path = renderer->meshlets;
    for (const vk_meshlet_job *job = path->jobs; job < path->jobs + path->job_count; job++) {
        const uint32_t threads =
            job->push.instance_count * (for_each_cluster ? job->push.cluster_count : 1);
        const uint32_t groups = (threads + GROUP_THREADS - 1) / GROUP_THREADS;
        const uint32_t rows = (groups + ROW_GROUPS - 1) / ROW_GROUPS;
        if (bind(renderer, job, &job->push, (vk_pipeline_key){.compute = shader})) {
            renderer->gpu->CmdDispatch(renderer->flight->commands.buffer,
                                       (groups + rows - 1) / rows, rows, 1);
        }
    }
}

static void cull(ulna_renderer *renderer) {
    const ulna_gpu *gpu = renderer->gpu;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    const vk_meshlet_flight *flight = vk_meshlet_flight_of(renderer);
    const VkDeviceSize *sizes = renderer->meshlets->sizes;
    const VkPipelineStageFlags2 compute = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    ulna_vk_stream_copy(gpu, commands, &flight->frame, 0, flight->frame.used);
    gpu->CmdFillBuffer(commands, flight->work[WORK_COMMANDS].handle, 0, sizes[WORK_COMMANDS], 0);
    gpu->CmdFillBuffer(commands, flight->work[WORK_TILES].handle, 0, sizes[WORK_TILES], 0);
    ulna_vk_barrier(gpu, commands, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    dispatch_jobs(renderer, &meshlet_instances_comp, false);
    ulna_vk_barrier(gpu, commands, compute, compute);
    dispatch_jobs(renderer, &meshlet_clusters_comp, true);
    ulna_vk_barrier(gpu, commands, compute, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    gpu->CmdCopyBuffer(commands, flight->work[WORK_COMMANDS].handle, flight->counts.handle, 1,
                       &(VkBufferCopy){0, 0, sizes[WORK_COMMANDS]});
}

/* One part of a job, as every pass sees it. */
typedef struct part_draw {
    const vk_meshlet_job *job;
    vk_meshlet_push push;
    vk_variant look;
} part_draw;

static void draw_each_part(ulna_renderer *renderer, const ulna_view *view,
                           void (*draw)(ulna_renderer *, const part_draw *)) {
    const vk_meshlets *path = renderer->meshlets;
    uint32_t count = 0;
    for (uint32_t i = 0; path && i < path->job_count; i++) {
        const vk_meshlet_job *job = &path->jobs[i];
        for (uint32_t k = 0; k < job->mesh->info.part_count; k++) {
            const ulna_range clusters = job->clustered->info.parts[k];
            const vk_material *material = &job->model->materials[job->mesh->parts[k].material];
            part_draw part = {job, job->push, ulna_vk_material_variant(material, job->mesh, view)};
            part.push.first_cluster = clusters.first;
            part.push.end_cluster = clusters.first + clusters.count;
            part.push.material = job->mesh->parts[k].material;
            part.push.bin = count++ % BIN_COUNT;
            part.push.flags |= material->rest.double_sided ? 0 : FLAG_SINGLE_SIDED;
            part.look.own[OWN_COLORS] = job->clustered->info.colors != NULL;
            part.look.own[OWN_SECOND_UVS] = job->clustered->info.second_uvs && part.look.textures;
            if (view->tint == ULNA_TINT_CLUSTERS) {
                part.push.flags |= FLAG_CLUSTER_COLORS;
                part.look.tinted = true;
                part.look.unlit = false;
            }
            if (clusters.count > 0) {
                draw(renderer, &part);
            }
        }
    }
}

static void raster(ulna_renderer *renderer, const part_draw *part, uint32_t view_number) {
    const ulna_gpu *gpu = renderer->gpu;
    const vk_meshlet_job *job = part->job;
    const bool shadow = view_number == VIEW_SUN, holes = part->look.coverage != COVER_ALL;
    vk_variant variant = {.shadow_pass = shadow, .coverage = part->look.coverage};
    if (holes) {
        variant.textures = part->look.textures & 1U << ULNA_TEXTURE_BASE_COLOR;
        memcpy(variant.own, part->look.own, sizeof variant.own);
    }
    const vk_shader *shadow_fragment = holes ? &meshlet_shadow_frag : NULL;
    if (!bind(renderer, job, &part->push,
              (vk_pipeline_key){.vertex = &meshlet_raster_vert,
                                .fragment = shadow ? shadow_fragment : &meshlet_visibility_frag,
                                .color_format = shadow ? VK_FORMAT_UNDEFINED : VISIBILITY_FORMAT,
                                .depth_format = DEPTH_FORMAT,
                                .variant = vk_deforming(variant, job->mesh, job->clustered)})) {
        return;
    }
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    gpu->CmdSetCullMode(commands, shadow || !(part->push.flags & FLAG_SINGLE_SIDED)
                                      ? VK_CULL_MODE_NONE
                                      : VK_CULL_MODE_BACK_BIT);
    gpu->CmdSetFrontFace(commands, job->push.flags & FLAG_MIRRORED
                                       ? VK_FRONT_FACE_CLOCKWISE
                                       : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    /* At no offset, which Mesa 22's lavapipe ignores in indirect draws. */
    gpu->CmdBindIndexBuffer(commands, job->model->meshlets->indices.handle, 0,
                            VK_INDEX_TYPE_UINT16);
    const VkDeviceSize first =
        job->push.first_command + view_number * job->push.cluster_count + part->push.first_cluster;
    gpu->CmdDrawIndexedIndirect(
        commands, vk_meshlet_flight_of(renderer)->work[WORK_COMMANDS].handle, first * COMMAND_SIZE,
        part->push.end_cluster - part->push.first_cluster, COMMAND_SIZE);
}

static void raster_for_camera(ulna_renderer *renderer, const part_draw *part) {
    raster(renderer, part, VIEW_CAMERA);
}

static void raster_for_sun(ulna_renderer *renderer, const part_draw *part) {
    raster(renderer, part, VIEW_SUN);
}

static void resolve(ulna_renderer *renderer, const part_draw *part) {
    const VkExtent2D tiles = renderer->meshlets->tiles;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    vk_pipeline_key key = {.vertex = &meshlet_resolve_vert,
                           .fragment = &meshlet_resolve_frag,
                           .color_format = COLOR_FORMAT,
                           .depth_format = DEPTH_FORMAT,
                           .keep_depth = true,
                           .variant =
                               vk_deforming(part->look, part->job->mesh, part->job->clustered)};
    key.variant.coverage = COVER_ALL;
    if (bind(renderer, part->job, &part->push, key)) {
        renderer->gpu->CmdSetCullMode(commands, VK_CULL_MODE_NONE);
        renderer->gpu->CmdDraw(commands, 6 * tiles.width * tiles.height, 1, 0, 0);
        renderer->flight->report.draws++;
    }
}

static void fill_visibility(ulna_renderer *renderer, const ulna_view *view) {
    const ulna_gpu *gpu = renderer->gpu;
    const vk_meshlets *path = renderer->meshlets;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    const VkImageLayout attached = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
    ulna_vk_image_move(gpu, commands, &path->visibility, 0, VK_IMAGE_LAYOUT_UNDEFINED, attached);
    ulna_vk_pass_begin(gpu, commands,
                       &(vk_pass){.color = &path->visibility,
                                  .depth = &renderer->depth,
                                  .color_load = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                  .depth_load = VK_ATTACHMENT_LOAD_OP_CLEAR});
    draw_each_part(renderer, view, raster_for_camera);
    gpu->CmdEndRendering(commands);
    ulna_vk_image_move(gpu, commands, &path->visibility, 0, attached,
                       VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
}

static void sort_tiles(ulna_renderer *renderer) {
    const ulna_gpu *gpu = renderer->gpu;
    const vk_meshlets *path = renderer->meshlets;
    VkCommandBuffer commands = renderer->flight->commands.buffer;
    ulna_vk_barrier(gpu, commands, VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT,
                    VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    if (bind(renderer, path->jobs, &path->jobs->push,
             (vk_pipeline_key){.compute = &meshlet_tiles_comp})) {
        gpu->CmdDispatch(commands, path->tiles.width, path->tiles.height, 1);
    }
    ulna_vk_barrier(gpu, commands, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                    VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT);
}

bool ulna_vk_meshlets_prepare(ulna_renderer *renderer, const ulna_view *view) {
    if (!renderer->meshlets || !ulna_vk_meshlets_plan(renderer, view)) {
        return false;
    }
    cull(renderer);
    fill_visibility(renderer, view);
    sort_tiles(renderer);
    return true;
}

void ulna_vk_meshlets_draw_shadows(ulna_renderer *renderer, const ulna_view *view) {
    draw_each_part(renderer, view, raster_for_sun);
}

void ulna_vk_meshlets_resolve(ulna_renderer *renderer, const ulna_view *view) {
    draw_each_part(renderer, view, resolve);
}

void ulna_vk_meshlets_report(const ulna_renderer *renderer, ulna_draw_report *report) {
    const vk_meshlets *path = renderer->meshlets;
    for (uint32_t i = 0; path && i < path->job_count; i++) {
        const vk_meshlet_push *push = &path->jobs[i].push;
        const VkDrawIndexedIndirectCommand *drawn = vk_meshlet_flight_of(renderer)->counts.mapped;
        report->clusters += (uint64_t)push->cluster_count * push->instance_count;
        for (uint32_t k = push->first_command; k < push->first_command + push->cluster_count; k++) {
            report->clusters_drawn += drawn[k].instanceCount;
            report->triangles += (uint64_t)drawn[k].instanceCount * drawn[k].indexCount / 3;
        }
    }
}
