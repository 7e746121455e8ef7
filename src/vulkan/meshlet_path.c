/* No model has meshlets on the GPU, so every object falls through to the classic feature. */
#include "vulkan/meshlet_path.h"

bool ulna_vk_meshlets_load(ulna_renderer *renderer, ulna_gpu_model *model) {
    (void)renderer, (void)model;
    return true;
}

void ulna_vk_meshlets_unload(ulna_renderer *renderer, ulna_gpu_model *model) {
    (void)renderer, (void)model;
}

void ulna_vk_meshlets_destroy(ulna_renderer *renderer) {
    (void)renderer;
}

bool ulna_vk_meshlets_prepare(ulna_renderer *renderer, const ulna_view *view) {
    (void)renderer, (void)view;
    return false;
}

void ulna_vk_meshlets_draw_shadows(ulna_renderer *renderer, const ulna_view *view) {
    (void)renderer, (void)view;
}

void ulna_vk_meshlets_resolve(ulna_renderer *renderer, const ulna_view *view) {
    (void)renderer, (void)view;
}

void ulna_vk_meshlets_report(const ulna_renderer *renderer, ulna_draw_report *report) {
    (void)renderer, (void)report;
}

bool ulna_vk_meshlets_capture(ulna_renderer *renderer, VkCommandBuffer commands, uint32_t object,
                              const vk_mesh *mesh) {
    (void)renderer, (void)commands, (void)object, (void)mesh;
    return false;
}
