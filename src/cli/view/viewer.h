/* All that `ulna view` knows, and the parts that work on it. Failures are printed. */
#ifndef ULNA_CLI_VIEW_VIEWER_H
#define ULNA_CLI_VIEW_VIEWER_H

#include "glfw.h"
#include "orbit.h"
#include "panel.h"
#include "swapchain.h"
#include "vulkan/studio.h"
#include "watch.h"

typedef enum view_drag { DRAG_NONE, DRAG_ORBIT, DRAG_PAN, DRAG_TIME, DRAG_PARAMETER } view_drag;

typedef struct viewer {
    const cli_arguments *arguments;
    cli_studio studio;
    const ulna_graph *graph; /* That of --graph, or else the asset's, or NULL. */
    view_watch watch;
    uint32_t reloads;
    int status; /* A failure here ends the viewer. */
    char warning[VIEW_ROW_TEXT];

    GLFWwindow *window;
    view_swapchain *swapchain;
    view_panel panel;

    /* A clip's index. Then come the rest pose (in a crowd, all clips), and the graph if any. */
    uint32_t act;
    ulna_time time;
    double speed;
    bool paused;
    uint32_t parameter;
    ulna_render_path draw_path;
    bool help;
    view_orbit orbit;
    view_drag drag;
    double pointer[2];

    /* Left by input for the next frame. */
    uint32_t wanted_act;
    bool wants_stage, wants_reload, wants_picture;
} viewer;

/* subject.c */

/* Reads the files, watches them, and chooses the first act. */
int view_open(viewer *view);

uint32_t view_rest_act(const viewer *view);
uint32_t view_act_count(const viewer *view);

/* What is playing. Each is NULL, or 0, if that is something else. */
const ulna_clip *view_clip(const viewer *view);
ulna_character *view_graph_character(const viewer *view);
uint32_t view_parameter_count(const viewer *view);

/* Makes a stage for `wanted_act`. */
int view_restage(viewer *view);

/* These do what input wants. They carry on where they can, with a warning in the panel. */
void view_switch(viewer *view);
void view_reload(viewer *view);

/* controls.c */

/* One line of text each, ending with NULL. */
extern const char *const view_control_hints[];

void view_listen(viewer *view);

/* readout.c */

/* Sets the rows of the panel. */
void view_write_rows(viewer *view);
void view_write_title(const viewer *view, char *title, size_t size);

/* window.c */

/* Opens a window after view_open, and draws until that is closed. */
int view_show(viewer *view);

#endif
