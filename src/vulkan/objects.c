/* Objects, and the two features through which the frame gives them their palettes. */
#include "runtime/base/algebra.h"
#include "vulkan/posed.h"
#include "vulkan/renderer.h"

#include <stdlib.h>

ulna_result ulna_renderer_add(ulna_renderer *renderer, const ulna_instance *instance,
                              uint64_t *handle, ulna_error *error) {
    const ulna_gpu_model *model = instance->model;
    *handle = 0;
    if (!model || instance->path > ULNA_PATH_CPU) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "an instance needs a model and a ulna_render_path");
    }
    if (ulna_vk_grow(renderer->gpu, &renderer->objects, &renderer->object_capacity,
                     renderer->object_count, sizeof(vk_object))) {
        vk_object *object = &renderer->objects[renderer->object_count];
        *object = (vk_object){.instance = *instance};
        if (instance->pose && model->animates_visibility) {
            object->hidden = ulna_vk_allocate(
                renderer->gpu, ulna_skeleton_joint_count(ulna_asset_skeleton(model->asset)), 1);
        }
    }
    if (!renderer->gpu->failure.code) {
        *handle = (uint64_t)renderer->generation << 32 | ++renderer->object_count;
    }
    return ulna_vk_outcome(renderer->gpu, error);
}

void ulna_renderer_clear(ulna_renderer *renderer) {
    for (uint32_t i = 0; i < renderer->object_count; i++) {
        free(renderer->objects[i].hidden);
    }
    renderer->object_count = 0;
    renderer->generation++;
}

vk_object *ulna_vk_find_object(const ulna_renderer *renderer, uint64_t handle) {
    const uint32_t index = (uint32_t)handle - 1;
    return handle >> 32 == renderer->generation && index < renderer->object_count
               ? &renderer->objects[index]
               : NULL;
}

/* Moving `frame` on forgets every offer. Either feature may be absent, so both do it. */
static void begin_frame(ulna_renderer *renderer, bool meshlets) {
    const uint64_t frame = ++renderer->begun[meshlets];
    renderer->frame = frame > renderer->frame ? frame : renderer->frame;
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        vk_flight *flight = &renderer->flights[i];
        if (flight->frame + FRAMES_IN_FLIGHT <= renderer->frame) {
            ulna_vk_commands_wait(renderer->gpu, &flight->commands);
        }
    }
}

static bool take(ulna_renderer *renderer, const ulna_offer *offer, bool meshlets) {
    vk_object *object = ulna_vk_find_object(renderer, offer->handle);
    const ulna_gpu_model *model = object ? object->instance.model : NULL;
    /* With another asset's figure, shaders would read past the upload. */
    if (!model || offer->slot_count != model->slot_count ||
        offer->weight_count != model->weight_count ||
        (meshlets && !(object->instance.path == ULNA_PATH_MESHLET && model->meshlets))) {
        return false;
    }
    object->offer = *offer;
    object->offered = renderer->frame;
    object->virtualized = meshlets;
    return true;
}

static void begin_classic(void *user) {
    begin_frame(user, false);
}

static void begin_meshlets(void *user) {
    begin_frame(user, true);
}

static bool take_classic(void *user, const ulna_offer *offer) {
    return take(user, offer, false);
}

static bool take_meshlets(void *user, const ulna_offer *offer) {
    return take(user, offer, true);
}

ulna_result ulna_renderer_connect(ulna_renderer *renderer, size_t upload_size,
                                  ulna_frame_desc *desc, ulna_error *error) {
    ulna_gpu *gpu = renderer->gpu;
    gpu->DeviceWaitIdle(gpu->device);
    /* Two on, so that no earlier frame counts as the previous one. */
    renderer->begun[0] = renderer->begun[1] = renderer->frame += 2;
    desc->ring_size =
        ulna_frame_ring_size(upload_size ? upload_size : sizeof(ulna_matrix), FRAMES_IN_FLIGHT);
    desc->ring = ulna_vk_stream_reserve(gpu, &renderer->ring, desc->ring_size,
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    desc->frames_in_flight = FRAMES_IN_FLIGHT;
    desc->classic = (ulna_feature){begin_classic, take_classic, renderer};
    desc->meshlets = (ulna_feature){begin_meshlets, take_meshlets, renderer};
    return ulna_vk_outcome(gpu, error);
}

bool ulna_vk_is_mirrored(const ulna_renderer *renderer, const vk_object *object,
                         const vk_mesh *mesh) {
    return ulna_mesh_mirrored(mesh->source, vk_palette(renderer, object)) !=
           (matrix_determinant(&object->world) < 0);
}

static void place(vk_object *object, uint64_t frame) {
    const ulna_matrix world =
        object->instance.world ? *object->instance.world : ULNA_MATRIX_IDENTITY;
    if (object->placed != frame) {
        const bool continues =
            object->placed + 1 == frame && object->offer.previous_palette != object->offer.palette;
        object->previous_world = continues ? object->world : world;
    }
    object->world = world;
    object->placed = frame;
}

static bool has_own_materials(const vk_object *object) {
    return object->instance.pose && object->instance.model->animates_materials;
}

bool ulna_vk_objects_write(ulna_renderer *renderer) {
    vk_flight *flight = renderer->flight;
    uint64_t material_count = 0;
    for (ulna_gpu_model *model = renderer->models; model; model = model->next) {
        model->first_material = (uint32_t)material_count;
        material_count += model->material_count;
    }
    uint32_t next_material = (uint32_t)material_count;
    for (uint32_t i = 0; i < renderer->object_count; i++) {
        const vk_object *object = &renderer->objects[i];
        if (vk_is_drawn(renderer, object) && has_own_materials(object)) {
            material_count += object->instance.model->material_count;
        }
    }
    vk_material_data *materials = ulna_vk_stream_reserve(
        renderer->gpu, &flight->streams[STREAM_MATERIALS], material_count * sizeof *materials,
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    vk_object_data *data = ulna_vk_stream_reserve(renderer->gpu, &flight->streams[STREAM_OBJECTS],
                                                  renderer->object_count * sizeof *data,
                                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    if (!materials || !data) {
        return false;
    }
    for (const ulna_gpu_model *model = renderer->models; model; model = model->next) {
        ulna_vk_materials_write(model, NULL, materials + model->first_material);
    }
    for (uint32_t i = 0; i < renderer->object_count; i++) {
        vk_object *object = &renderer->objects[i];
        if (!vk_is_drawn(renderer, object)) {
            continue;
        }
        const ulna_gpu_model *model = object->instance.model;
        place(object, renderer->frame);
        data[i] = (vk_object_data){.world = object->world,
                                   .previous_world = object->previous_world,
                                   .palette = object->offer.palette,
                                   .previous_palette = object->offer.previous_palette,
                                   .weights = object->offer.weights,
                                   .previous_weights = object->offer.previous_weights,
                                   .first_material = model->first_material};
        if (has_own_materials(object)) {
            data[i].first_material = next_material;
            ulna_vk_materials_write(model, object->instance.pose, materials + next_material);
            next_material += model->material_count;
        }
        if (object->hidden) {
            ulna_vk_read_hidden(model->asset, object->instance.pose, object->hidden);
        }
        flight->report.objects++;
    }
    return true;
}

static void copy_uploads(const ulna_renderer *renderer, bool previous) {
    VkDeviceSize first = VK_WHOLE_SIZE, end = 0;
    for (uint32_t i = 0; i < renderer->object_count; i++) {
        const ulna_offer *offer = &renderer->objects[i].offer;
        const VkDeviceSize at = previous ? offer->previous_palette : offer->palette;
        if (vk_is_drawn(renderer, &renderer->objects[i]) && !(previous && at == offer->palette)) {
            first = at < first ? at : first;
            end = at + offer->stride > end ? at + offer->stride : end;
        }
    }
    if (first < end) {
        ulna_vk_stream_copy(renderer->gpu, renderer->flight->commands.buffer, &renderer->ring,
                            first * sizeof(ulna_matrix), (end - first) * sizeof(ulna_matrix));
    }
}

void ulna_vk_ring_copy(ulna_renderer *renderer) {
    copy_uploads(renderer, false);
    if (renderer->copied_frame + 1 != renderer->frame) {
        copy_uploads(renderer, true);
    }
    renderer->copied_frame = renderer->frame;
}
