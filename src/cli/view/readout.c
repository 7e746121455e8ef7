/* The viewer's state in words: the rows of the panel, and the window's title. */
#include "viewer.h"

#include "ulna/player.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PARAMETERS_SHOWN = 6 };

static void append(char text[VIEW_ROW_TEXT], const char *format, ...) CLI_PRINTF(2);

static void append(char text[VIEW_ROW_TEXT], const char *format, ...) {
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, VIEW_ROW_TEXT - used, format, arguments);
    va_end(arguments);
}

static view_row *add_row(view_panel *panel, view_row_kind kind) {
    view_row *row = &panel->rows[panel->row_count++];
    *row = (view_row){.kind = kind};
    return row;
}

static void describe_graph(const ulna_character *character, char *text) {
    append(text, "graph:");
    for (uint32_t layer = 0; layer < ulna_animator_layer_count(character->animator); layer++) {
        append(text, "%s %s", layer ? " +" : "",
               ulna_player_status(character->animator, character->logic, layer).name);
    }
}

static void describe_act(const viewer *view, bool with_time, char *text) {
    const ulna_clip *clip = view_clip(view);
    const ulna_character *character = view_graph_character(view);
    if (clip) {
        append(text, "%s (%u of %u)", ulna_clip_name(clip), view->act + 1, view_rest_act(view));
        if (with_time) {
            append(text, "  %.2f of %.2f s", ulna_time_to_seconds(view->time),
                   ulna_time_to_seconds(ulna_clip_duration(clip)));
        }
    } else if (character) {
        describe_graph(character, text);
    } else if (view->studio.stage_desc.every_clip) {
        append(text, "every clip");
    } else {
        append(text, "rest pose");
        return;
    }
    if (view->speed != 1) {
        append(text, "  x%g", view->speed);
    }
    append(text, "%s", view->paused ? "  paused" : "");
}

static void describe_look(const viewer *view, char *text) {
    static const char *const paths[] = {"classic", "meshlet", "cpu"};
    const bool clusters = view->studio.look.tint == ULNA_TINT_CLUSTERS;
    append(text, "%s path", paths[clusters ? ULNA_PATH_MESHLET : view->draw_path]);
    append(text, "%s", view->studio.look.skeleton ? ", skeleton" : "");
    if (clusters) {
        const bool any = ulna_stage_describe(view->studio.stage).counters.virtualized;
        append(text, any ? ", clusters" : ", no clusters in this asset");
    } else if (view->studio.look.tint != ULNA_TINT_NONE) {
        append(text, ", weights");
    }
    if (view->studio.look.tint == ULNA_TINT_JOINT) {
        const ulna_skeleton *skeleton = ulna_asset_skeleton(view->studio.input.asset);
        append(text, " of %s", ulna_skeleton_joint(skeleton, view->studio.look.tint_joint).name);
    }
    if (view->reloads) {
        append(text, ", reload %u", view->reloads);
    }
}

/* Returns the share of its bar. A number has no range, so its bar is half full at 0. */
static double describe_parameter(const viewer *view, uint32_t index, char *text) {
    const ulna_character *character = view_graph_character(view);
    const ulna_parameter parameter = ulna_graph_parameter(view->graph, index);
    const double value = ulna_animator_parameter(character->animator, character->logic, index);
    if (parameter.type == ULNA_PARAMETER_NUMBER) {
        append(text, "%s = %g", parameter.name, value);
        return 0.5 + value / (2 * fabs(value) + 4);
    }
    static const char *const states[2][2] = {{"off", "on"}, {"ready", "fired"}};
    append(text, "%s: %s", parameter.name,
           states[parameter.type == ULNA_PARAMETER_TRIGGER][value != 0]);
    return value;
}

static void add_parameters(viewer *view) {
    const uint32_t first = view->parameter / PARAMETERS_SHOWN * PARAMETERS_SHOWN;
    for (uint32_t i = first; i < view_parameter_count(view) && i < first + PARAMETERS_SHOWN; i++) {
        view_row *row = add_row(&view->panel, VIEW_ROW_PARAMETER);
        row->parameter = i;
        row->chosen = i == view->parameter;
        row->share = describe_parameter(view, i, row->text);
    }
}

void view_write_rows(viewer *view) {
    view_panel *panel = &view->panel;
    panel->row_count = 0;
    if (*view->warning) {
        append(add_row(panel, VIEW_ROW_WARNING)->text, "%s", view->warning);
    }
    const ulna_clip *clip = view_clip(view);
    view_row *act = add_row(panel, clip ? VIEW_ROW_TIMELINE : VIEW_ROW_PLAIN);
    describe_act(view, true, act->text);
    if (clip && ulna_clip_duration(clip)) {
        act->share = (double)view->time / (double)ulna_clip_duration(clip);
    }
    add_parameters(view);
    char *look = add_row(panel, VIEW_ROW_HINT)->text;
    describe_look(view, look);
    append(look, "   H: help");
    for (const char *const *hint = view_control_hints; view->help && *hint; hint++) {
        append(add_row(panel, VIEW_ROW_HINT)->text, "%s", *hint);
    }
}

/* The time shows only while it stands, since a title that changes in every frame is costly. */
void view_write_title(const viewer *view, char *title, size_t size) {
    char act[VIEW_ROW_TEXT] = "", look[VIEW_ROW_TEXT] = "";
    describe_act(view, view->paused, act);
    if (view_parameter_count(view)) {
        append(act, " | ");
        describe_parameter(view, view->parameter, act);
    }
    describe_look(view, look);
    const char *slash = strrchr(view->studio.input.path, '/');
    snprintf(title, size, "%s | %s | %s | %s", slash ? slash + 1 : view->studio.input.path, act,
             look, *view->warning ? view->warning : "ulna");
}
