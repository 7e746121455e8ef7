/* GLFW is opened by `ulna view` alone, so that the other commands start without it or X11. */
#ifndef ULNA_CLI_VIEW_GLFW_H
#define ULNA_CLI_VIEW_GLFW_H

#include "ulna/gpu.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* clang-format off */
#define VIEW_GLFW_FUNCTIONS(F) \
    F(CreateWindow) F(CreateWindowSurface) F(GetCursorPos) F(GetError) F(GetFramebufferSize) \
    F(GetPhysicalDevicePresentationSupport) F(GetRequiredInstanceExtensions) F(GetTime) \
    F(GetWindowAttrib) F(GetWindowContentScale) F(GetWindowSize) F(GetWindowUserPointer) F(Init) \
    F(PollEvents) F(SetCharCallback) F(SetCursorPosCallback) F(SetFramebufferSizeCallback) \
    F(SetKeyCallback) F(SetMouseButtonCallback) F(SetScrollCallback) F(SetWindowRefreshCallback) \
    F(SetWindowShouldClose) F(SetWindowSizeLimits) F(SetWindowTitle) F(SetWindowUserPointer) \
    F(Terminate) F(WaitEventsTimeout) F(WindowHint) F(WindowHintString) F(WindowShouldClose)
/* clang-format on */

typedef struct view_glfw {
#define DECLARE(name) __typeof__(glfw##name) *(name);
    VIEW_GLFW_FUNCTIONS(DECLARE)
#undef DECLARE
} view_glfw;

extern view_glfw glfw;

/* Fills `glfw`, or prints what to install. */
int view_load_glfw(void);

#endif
