/* Where the meshlet path joins the renderer. It draws the `clustered` parts of objects it took. */
#ifndef ULNA_VULKAN_MESHLET_PATH_H
#define ULNA_VULKAN_MESHLET_PATH_H

#include "vulkan/renderer.h"

/* Once the rest of a model is loaded: sets its `meshlets`, and `clustered` on its parts. */
bool ulna_vk_meshlets_load(ulna_renderer *renderer, ulna_gpu_model *model);
void ulna_vk_meshlets_unload(ulna_renderer *renderer, ulna_gpu_model *model);

/* Frees the renderer's `meshlets`. The GPU is idle. */
void ulna_vk_meshlets_destroy(ulna_renderer *renderer);

/*
 * Records culling and the cluster raster, outside any pass. Set 0 is written and its buffers are
 * copied; `depth` is an attachment of undefined content. Returns whether it filled `depth`.
 */
bool ulna_vk_meshlets_prepare(ulna_renderer *renderer, const ulna_view *view);

/* These record within the shadow pass, and at the start of the colour pass. */
void ulna_vk_meshlets_draw_shadows(ulna_renderer *renderer, const ulna_view *view);
void ulna_vk_meshlets_resolve(ulna_renderer *renderer, const ulna_view *view);

/* Adds what the GPU counted, once the last draw is done. */
void ulna_vk_meshlets_report(const ulna_renderer *renderer, ulna_draw_report *report);

/* ulna_renderer_read_vertices for an object that it took. False leaves the mesh to the classic. */
bool ulna_vk_meshlets_capture(ulna_renderer *renderer, VkCommandBuffer commands, uint32_t object,
                              const vk_mesh *mesh);

#endif
