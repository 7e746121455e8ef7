/* The window, and the loop that draws into it. */
#include "viewer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WATCH_SECONDS 0.15
#define LONGEST_STEP 0.25 /* A stall, such as an import, does not count as playing. */

enum { LEAST_SIDE = 64, TITLE_SIZE = 4 * VIEW_ROW_TEXT };

static const char *glfw_message(void) {
    const char *message = NULL;
    glfw.GetError(&message);
    return message ? message : "no cause given";
}

/* Without Vulkan, GLFW names no extensions, and starting the renderer says what to install. */
static int start_renderer(cli_studio *studio) {
    static const char *const swapchain[] = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
    ulna_gpu_desc *desc = &studio->gpu_desc;
    if (glfw.Init()) {
        desc->instance_extensions =
            glfw.GetRequiredInstanceExtensions(&desc->instance_extension_count);
    }
    if (desc->instance_extensions) {
        desc->device_extensions = swapchain;
        desc->device_extension_count = 1;
        desc->suits = glfw.GetPhysicalDevicePresentationSupport;
    }
    const int status = cli_studio_start_renderer(studio);
    if (!status && !desc->instance_extensions) {
        return cli_fail("cannot open a window (%s); 'ulna render' draws into a file without one",
                        glfw_message());
    }
    return status;
}

static int open_window(viewer *view) {
    const ulna_renderer_desc size = ulna_renderer_describe(view->studio.stage_desc.renderer);
    glfw.WindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfw.WindowHintString(GLFW_X11_CLASS_NAME, "ulna");
    glfw.WindowHintString(GLFW_X11_INSTANCE_NAME, "ulna");
    view->window = glfw.CreateWindow((int)size.width, (int)size.height, "ulna", NULL, NULL);
    VkSurfaceKHR surface;
    if (!view->window || glfw.CreateWindowSurface(ulna_gpu_describe(view->studio.gpu).instance,
                                                  view->window, NULL, &surface)) {
        return cli_fail("cannot open a window: %s", glfw_message());
    }
    glfw.SetWindowSizeLimits(view->window, LEAST_SIDE, LEAST_SIDE, ULNA_MAX_PICTURE_SIDE,
                             ULNA_MAX_PICTURE_SIDE);
    view->swapchain = view_swapchain_create(view->studio.gpu, surface);
    return EXIT_SUCCESS;
}

static bool is_playing(const viewer *view) {
    const ulna_clip *clip = view_clip(view);
    return !view->paused && view->drag != DRAG_TIME &&
           (clip ? ulna_clip_duration(clip) > 0
                 : view_graph_character(view) || view->studio.stage_desc.every_clip);
}

static ulna_result advance(viewer *view, double seconds, ulna_error *error) {
    ulna_time step = is_playing(view) ? ulna_time_from_seconds(seconds * view->speed) : 0;
    const ulna_clip *clip = view_clip(view);
    if (clip && step && view->time + step > ulna_clip_duration(clip)) {
        view->time = (view->time + step) % ulna_clip_duration(clip);
        step = 0;
    }
    if (clip && ulna_stage_describe(view->studio.stage).time != view->time) {
        ulna_stage_seek(view->studio.stage, view->time);
    }
    view->time += clip ? step : 0;
    return ulna_stage_advance(view->studio.stage, step, error);
}

static ulna_result render(viewer *view, uint32_t width, uint32_t height, ulna_error *error) {
    cli_studio *studio = &view->studio;
    ulna_renderer *renderer = studio->stage_desc.renderer;
    ulna_result result = ULNA_OK;
    if (width != studio->renderer_desc.width || height != studio->renderer_desc.height) {
        studio->renderer_desc.width = width;
        studio->renderer_desc.height = height;
        result = ulna_renderer_resize(renderer, &studio->renderer_desc, error);
    }
    ulna_view look;
    result = result ? result : ulna_stage_view(studio->stage, studio->look.skeleton, &look, error);
    if (result) {
        return result;
    }
    cli_look_apply(&studio->look, &look);
    if (!studio->stage_desc.camera) {
        view_orbit_apply(&view->orbit, ulna_stage_describe(studio->stage).center, &look.camera);
    }
    return ulna_renderer_draw(renderer, &look, error);
}

static int draw(viewer *view, VkExtent2D size, double seconds) {
    const int status = view_swapchain_fit(view->swapchain, &size);
    if (status || !size.width) {
        return status;
    }
    ulna_error error;
    if (advance(view, seconds, &error)) {
        return cli_fail("%s: %s", view->studio.input.path, error.message);
    }
    float zoom;
    glfw.GetWindowContentScale(view->window, &zoom, NULL);
    view_write_rows(view);
    view_panel_paint(&view->panel, size.width, size.height / 2, zoom);
    const ulna_picture *strip = &view->panel.picture;
    if (render(view, size.width, size.height - strip->height, &error)) {
        return cli_fail("%s: %s", view->studio.input.path, error.message);
    }
    bool shown;
    const int showing = view_swapchain_show(
        view->swapchain, ulna_renderer_image(view->studio.stage_desc.renderer), strip, &shown);
    view->wants_picture = !shown;
    return showing;
}

static void retitle(const viewer *view, char shown[TITLE_SIZE]) {
    char title[TITLE_SIZE] = "";
    view_write_title(view, title, sizeof title);
    if (strcmp(title, shown) != 0) {
        glfw.SetWindowTitle(view->window, memcpy(shown, title, sizeof title));
    }
}

/* While nothing moves, nothing is drawn, and the loop wakes only to look at the files. */
static int run_loop(viewer *view) {
    char title[TITLE_SIZE] = "";
    double drawn_at = glfw.GetTime(), watched_at = drawn_at;
    while (!view->status && !glfw.WindowShouldClose(view->window)) {
        if (glfw.GetTime() - watched_at >= WATCH_SECONDS) {
            watched_at = glfw.GetTime();
            view->wants_reload |= view_watch_poll(&view->watch);
        }
        view->wants_picture |= view->wants_reload;
        view_switch(view);
        view_reload(view);
        if (view->status) {
            break;
        }

        int width, height;
        glfw.GetFramebufferSize(view->window, &width, &height);
        const bool visible =
            width > 0 && height > 0 && !glfw.GetWindowAttrib(view->window, GLFW_ICONIFIED);
        const double now = glfw.GetTime();
        if (visible && (view->wants_picture || is_playing(view))) {
            view->status = draw(view, (VkExtent2D){(uint32_t)width, (uint32_t)height},
                                fmin(now - drawn_at, LONGEST_STEP));
            retitle(view, title);
            drawn_at = now;
            glfw.PollEvents();
        } else {
            glfw.WaitEventsTimeout(WATCH_SECONDS);
            drawn_at = glfw.GetTime();
        }
    }
    return view->status;
}

int view_show(viewer *view) {
    int status = start_renderer(&view->studio);
    status = status ? status : view_restage(view);
    status = status ? status : open_window(view);
    if (!status) {
        view_listen(view);
        view->wants_picture = true;
        status = run_loop(view);
    }
    view_swapchain_destroy(view->swapchain);
    free(view->panel.picture.pixels);
    /* A driver leaves hooks in the display's connection, which must close while it is loaded. */
    glfw.Terminate();
    return status;
}
