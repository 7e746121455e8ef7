/* What keys and the mouse do. Letters go by what they type, so any keyboard layout works. */
#include "viewer.h"

#include <math.h>

#define FRAME (ULNA_SECOND / 30)
#define RADIANS_A_PIXEL 0.008
#define HALVINGS_A_NOTCH 0.2
#define PARAMETER_A_PIXEL 0.01
#define PARAMETER_A_PRESS 0.1

const char *const view_control_hints[] = {
    "Drag: orbit   Right drag: pan   Wheel: zoom   F: frame again",
    "Up, Down: clip   Space: pause   Left, Right, Home, End: step   -, +: speed",
    "Tab: parameter   Left, Right or drag: change it   Enter: switch or fire",
    "S: skeleton   W: weights   [, ]: joint   C: clusters   P: path   R: reload   Q: quit", NULL};

static viewer *woken(GLFWwindow *window) {
    viewer *view = glfw.GetWindowUserPointer(window);
    view->wants_picture = true;
    /* Keys that come within one frame each act on what the one before chose. */
    view_switch(view);
    return view;
}

static uint32_t cycle(uint32_t index, uint32_t count, int direction) {
    return count ? (index + (direction < 0 ? count - 1 : 1)) % count : 0;
}

static ulna_time duration_of(const viewer *view) {
    const ulna_clip *clip = view_clip(view);
    return clip ? ulna_clip_duration(clip) : 0;
}

static void scrub(viewer *view, ulna_time time) {
    if (view_clip(view)) {
        view->time = time < 0 ? 0 : time < duration_of(view) ? time : duration_of(view);
        view->paused = true;
    }
}

/* Goes to the next thirtieth of a second, wherever it stands between two. */
static void step_frame(viewer *view, int direction) {
    const ulna_time frame = direction < 0 ? (view->time - 1) / FRAME : view->time / FRAME + 1;
    scrub(view, frame * FRAME);
}

/* A number goes up by `amount`. A switch flips and a trigger fires when that is 0. */
static void change_parameter(const viewer *view, double amount) {
    if (!view_parameter_count(view)) {
        return;
    }
    const ulna_character *character = view_graph_character(view);
    const ulna_parameter_type type = ulna_graph_parameter(view->graph, view->parameter).type;
    const float old =
        ulna_animator_parameter(character->animator, character->logic, view->parameter);
    if (type == ULNA_PARAMETER_NUMBER && amount != 0) {
        /* Rounded, so that steps there and back end on 0 exactly. */
        ulna_animator_set_parameter(character->animator, character->logic, view->parameter,
                                    (float)(round((old + amount) * 1e4) / 1e4));
    } else if (type != ULNA_PARAMETER_NUMBER) {
        ulna_animator_set_parameter(character->animator, character->logic, view->parameter,
                                    (float)(amount == 0 ? old == 0 : amount > 0));
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    if (action == GLFW_RELEASE) {
        return;
    }
    viewer *view = woken(window);
    const bool shift = modifiers & GLFW_MOD_SHIFT;
    const int direction = key == GLFW_KEY_UP || key == GLFW_KEY_LEFT ? -1 : 1;
    switch (key) {
    case GLFW_KEY_UP:
    case GLFW_KEY_DOWN:
        view->wanted_act = cycle(view->wanted_act, view_act_count(view), direction);
        view->wants_stage = true;
        break;
    case GLFW_KEY_LEFT:
    case GLFW_KEY_RIGHT:
        step_frame(view, direction);
        change_parameter(view, direction * PARAMETER_A_PRESS * (shift ? 10 : 1));
        break;
    case GLFW_KEY_HOME:
    case GLFW_KEY_END:
        scrub(view, key == GLFW_KEY_END ? duration_of(view) : 0);
        break;
    case GLFW_KEY_TAB:
        view->parameter = cycle(view->parameter, view_parameter_count(view), shift ? -1 : 1);
        break;
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER:
        change_parameter(view, 0);
        break;
    case GLFW_KEY_ESCAPE:
        glfw.SetWindowShouldClose(window, true);
        break;
    default:
        break;
    }
}

static void set_tint(viewer *view, ulna_tint tint) {
    view->wants_stage |=
        (view->studio.look.tint == ULNA_TINT_CLUSTERS) != (tint == ULNA_TINT_CLUSTERS);
    view->studio.look.tint = tint;
}

/* Joints without a slot in the palette carry no weight, and are passed over. */
static void choose_joint(viewer *view, int direction) {
    const ulna_skin skin = ulna_asset_skin(view->studio.input.asset);
    uint32_t chosen = view->studio.look.tint_joint, least = UINT32_MAX;
    const uint32_t skipped = view->studio.look.tint == ULNA_TINT_JOINT;
    for (uint32_t slot = 0; slot < skin.slot_count; slot++) {
        const uint32_t joint = skin.joints[slot];
        const uint32_t away = (direction < 0 ? view->studio.look.tint_joint - joint
                                             : joint - view->studio.look.tint_joint) -
                              skipped;
        if (away < least) {
            least = away;
            chosen = joint;
        }
    }
    view->studio.look.tint_joint = chosen;
    set_tint(view, ULNA_TINT_JOINT);
}

static void on_letter(GLFWwindow *window, unsigned letter) {
    viewer *view = woken(window);
    switch (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) {
    case ' ':
        view->paused = !view->paused;
        break;
    case '-':
        view->speed = fmax(view->speed / 2, 1.0 / 16);
        break;
    case '+':
    case '=':
        view->speed = fmin(view->speed * 2, 8);
        break;
    case '[':
    case ']':
        choose_joint(view, letter == '[' ? -1 : 1);
        break;
    case 'c':
        set_tint(view, view->studio.look.tint == ULNA_TINT_CLUSTERS ? ULNA_TINT_NONE
                                                                    : ULNA_TINT_CLUSTERS);
        break;
    case 'f':
        view->orbit = (view_orbit){0};
        view->wants_stage = true;
        break;
    case 'h':
    case '?':
        view->help = !view->help;
        break;
    case 'p':
        view->draw_path = (ulna_render_path)cycle(view->draw_path, ULNA_PATH_CPU + 1, 1);
        view->wants_stage = true;
        break;
    case 'q':
        glfw.SetWindowShouldClose(window, true);
        break;
    case 'r':
        view->wants_reload = true;
        break;
    case 's':
        view->studio.look.skeleton = !view->studio.look.skeleton;
        break;
    case 'w':
        set_tint(view,
                 view->studio.look.tint == ULNA_TINT_WEIGHTS ? ULNA_TINT_NONE : ULNA_TINT_WEIGHTS);
        break;
    default:
        break;
    }
}

/* The pointer may count in larger units than pixels. */
static double pixels_in_a_unit(const viewer *view) {
    int units, pixels;
    glfw.GetWindowSize(view->window, NULL, &units);
    glfw.GetFramebufferSize(view->window, NULL, &pixels);
    return pixels / fmax(units, 1);
}

static double picture_height(const viewer *view) {
    return ulna_renderer_describe(view->studio.stage_desc.renderer).height;
}

static void on_move(GLFWwindow *window, double x, double y) {
    viewer *view = glfw.GetWindowUserPointer(window);
    int width;
    glfw.GetWindowSize(window, &width, NULL);
    const double right = x - view->pointer[0], down = y - view->pointer[1];
    view->pointer[0] = x;
    view->pointer[1] = y;
    view->wants_picture |= view->drag != DRAG_NONE;
    if (view->drag == DRAG_ORBIT) {
        view->orbit.around -= right * RADIANS_A_PIXEL;
        view->orbit.above += down * RADIANS_A_PIXEL;
    } else if (view->drag == DRAG_PAN) {
        view->orbit.pan[0] += right * pixels_in_a_unit(view) / picture_height(view);
        view->orbit.pan[1] += down * pixels_in_a_unit(view) / picture_height(view);
    } else if (view->drag == DRAG_TIME && width > 1) {
        scrub(view, llround(x / (width - 1) * (double)duration_of(view)));
    } else if (view->drag == DRAG_PARAMETER && right != 0) {
        change_parameter(view, right * PARAMETER_A_PIXEL);
    }
}

/* NULL over the picture. */
static const view_row *row_under_pointer(const viewer *view) {
    const view_panel *panel = &view->panel;
    const double y = view->pointer[1] * pixels_in_a_unit(view) - picture_height(view);
    const double row = floor(y / panel->row_height);
    return row >= 0 && row < panel->row_count ? &panel->rows[(size_t)row] : NULL;
}

static view_drag press_row(viewer *view, const view_row *row) {
    if (row->kind == VIEW_ROW_TIMELINE) {
        return DRAG_TIME;
    }
    if (row->kind != VIEW_ROW_PARAMETER || row->parameter >= view_parameter_count(view)) {
        return DRAG_NONE;
    }
    view->parameter = row->parameter;
    change_parameter(view, 0);
    const ulna_parameter_type type = ulna_graph_parameter(view->graph, row->parameter).type;
    return type == ULNA_PARAMETER_NUMBER ? DRAG_PARAMETER : DRAG_NONE;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    viewer *view = woken(window);
    const view_row *row = row_under_pointer(view);
    if (action == GLFW_RELEASE) {
        view->drag = DRAG_NONE;
    } else if (button != GLFW_MOUSE_BUTTON_LEFT || modifiers & GLFW_MOD_SHIFT) {
        view->drag = DRAG_PAN;
    } else {
        view->drag = row ? press_row(view, row) : DRAG_ORBIT;
        on_move(window, view->pointer[0], view->pointer[1]);
    }
}

static void on_wheel(GLFWwindow *window, double sideways, double forwards) {
    (void)sideways;
    woken(window)->orbit.nearer += forwards * HALVINGS_A_NOTCH;
}

static void on_damage(GLFWwindow *window) {
    woken(window);
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width, (void)height;
    woken(window);
}

void view_listen(viewer *view) {
    GLFWwindow *window = view->window;
    glfw.SetWindowUserPointer(window, view);
    glfw.GetCursorPos(window, &view->pointer[0], &view->pointer[1]);
    glfw.SetKeyCallback(window, on_key);
    glfw.SetCharCallback(window, on_letter);
    glfw.SetCursorPosCallback(window, on_move);
    glfw.SetMouseButtonCallback(window, on_button);
    glfw.SetScrollCallback(window, on_wheel);
    glfw.SetWindowRefreshCallback(window, on_damage);
    glfw.SetFramebufferSizeCallback(window, on_resize);
}
