/* Showing the renderer's picture in a window, with a strip of pixels below it. */
#ifndef ULNA_CLI_VIEW_SWAPCHAIN_H
#define ULNA_CLI_VIEW_SWAPCHAIN_H

#include "ulna/renderer.h"

typedef struct view_swapchain view_swapchain;

/* Takes over the surface. Failures here are printed, and give the exit status. */
view_swapchain *view_swapchain_create(const ulna_gpu *gpu, VkSurfaceKHR surface);
void view_swapchain_destroy(view_swapchain *chain);

/* Makes the images anew if the window changed. `size` is the window's, and becomes theirs. */
int view_swapchain_fit(view_swapchain *chain, VkExtent2D *size);

/* The two are as wide as the images, and together as high. `*shown` is false if those were stale.
 */
int view_swapchain_show(view_swapchain *chain, VkImage picture, const ulna_picture *strip,
                        bool *shown);

#endif
