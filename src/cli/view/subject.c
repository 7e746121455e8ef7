/* What is on show: reading its files, staging one of its acts, and doing so again. */
#include "viewer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The files that are named are watched first, so that no change during the import is missed. */
static int read_files(viewer *view, const cli_arguments *arguments, cli_studio *studio) {
    const char *graph = cli_value(arguments, "graph");
    view_watch_add(&view->watch, arguments->operands[0], "");
    view_watch_add(&view->watch, arguments->operands[0], ULNA_SETTINGS_SUFFIX);
    if (graph) {
        view_watch_add(&view->watch, graph, "");
    }
    studio->stage_desc.path = ULNA_PATH_MESHLET; /* So that a key can show them later. */
    const int status = cli_studio_open_input(arguments, studio);
    const ulna_model *model = studio->input.import.model;
    for (uint32_t i = 0; model && i < model->file_count; i++) {
        view_watch_add(&view->watch, model->files[i], "");
    }
    return status;
}

static const ulna_graph *graph_of(const cli_studio *studio) {
    return studio->stage_desc.graph ? studio->stage_desc.graph
                                    : ulna_asset_graph(studio->input.asset);
}

int view_open(viewer *view) {
    view->draw_path = view->studio.stage_desc.path;
    const int status = read_files(view, view->arguments, &view->studio);
    if (status) {
        return status;
    }
    const ulna_stage_desc *desc = &view->studio.stage_desc;
    view->graph = graph_of(&view->studio);
    if (desc->graph || desc->every_clip) {
        view->wanted_act = view_rest_act(view) + !desc->every_clip;
    }
    while (desc->clip && ulna_asset_clip(desc->asset, view->wanted_act) != desc->clip) {
        view->wanted_act++;
    }
    return EXIT_SUCCESS;
}

uint32_t view_rest_act(const viewer *view) {
    return ulna_asset_clip_count(view->studio.input.asset);
}

uint32_t view_act_count(const viewer *view) {
    return view_rest_act(view) + 1 + (view->graph != NULL);
}

const ulna_clip *view_clip(const viewer *view) {
    return view->act < view_rest_act(view) ? ulna_asset_clip(view->studio.input.asset, view->act)
                                           : NULL;
}

ulna_character *view_graph_character(const viewer *view) {
    ulna_character *character =
        view->studio.stage ? ulna_stage_describe(view->studio.stage).characters : NULL;
    return character && character->animator ? character : NULL;
}

uint32_t view_parameter_count(const viewer *view) {
    return view_graph_character(view) ? ulna_graph_parameter_count(view->graph) : 0;
}

/* The same graph goes on from where it was. Another takes the parameters whose names it shares. */
static void carry_over(const viewer *view, const ulna_character *old, const ulna_graph *old_graph) {
    const ulna_character *now = view_graph_character(view);
    if (!old || !now) {
        return;
    }
    if (old_graph == view->graph) {
        memcpy(now->logic, old->logic, ulna_logic_size(now->animator));
        return;
    }
    for (uint32_t i = 0; i < ulna_graph_parameter_count(old_graph); i++) {
        const ulna_parameter was = ulna_graph_parameter(old_graph, i);
        const uint32_t index = ulna_graph_find_parameter(view->graph, was.name, NULL);
        const float value = ulna_animator_parameter(old->animator, old->logic, i);
        if (index != ULNA_NONE && value != was.value) {
            ulna_animator_set_parameter(now->animator, now->logic, index, value);
        }
    }
}

static int stage_after(viewer *view, const ulna_graph *old_graph) {
    const ulna_character *old = view_graph_character(view);
    ulna_stage *old_stage = view->studio.stage;
    view->studio.stage = NULL;
    view->act = view->wanted_act;
    view->wants_stage = false;
    ulna_stage_desc *desc = &view->studio.stage_desc;
    desc->path = view->studio.look.tint == ULNA_TINT_CLUSTERS ? ULNA_PATH_MESHLET : view->draw_path;
    desc->clip = view_clip(view);
    desc->graph = view->act > view_rest_act(view) ? view->graph : NULL;
    desc->every_clip = desc->character_count > 1 && view->act == view_rest_act(view);
    const int status = cli_studio_set_stage(&view->studio);
    carry_over(view, old, old_graph);
    ulna_stage_destroy(old_stage);
    if (status) {
        return status;
    }
    const ulna_time end = desc->clip ? ulna_clip_duration(desc->clip) : 0;
    view->time = view->time < end ? view->time : end;
    view->parameter = view->parameter < view_parameter_count(view) ? view->parameter : 0;
    return EXIT_SUCCESS;
}

int view_restage(viewer *view) {
    return stage_after(view, view->graph);
}

/* The act stays chosen, so that it comes back once its file is mended. */
static int stand_in(viewer *view) {
    const uint32_t act = view->wanted_act;
    snprintf(view->warning, sizeof view->warning, "That cannot be played; the terminal says why");
    view->wanted_act = view_rest_act(view);
    /* The camera too may have gone from the file. */
    const char *camera = view->studio.stage_desc.camera;
    view->studio.stage_desc.camera = NULL;
    const int status = view_restage(view);
    view->studio.stage_desc.camera = camera;
    view->act = view->wanted_act = act;
    return status;
}

void view_switch(viewer *view) {
    if (!view->wants_stage || view->status) {
        return;
    }
    if (view->wanted_act != view->act) {
        view->time = 0;
        view->warning[0] = '\0';
    }
    view->status = view_restage(view) ? stand_in(view) : EXIT_SUCCESS;
}

/* Of two clips with one name, the one at the same place is meant. */
static uint32_t same_act(const viewer *view, const cli_studio *next) {
    const ulna_asset *asset = next->input.asset;
    const uint32_t rest = ulna_asset_clip_count(asset);
    const ulna_clip *clip = view_clip(view);
    if (!clip) {
        return rest + (view->act > view_rest_act(view) && graph_of(next));
    }
    uint32_t found = 0;
    for (uint32_t i = rest; i-- > 0;) {
        if (strcmp(ulna_clip_name(ulna_asset_clip(asset, i)), ulna_clip_name(clip)) == 0) {
            found = i;
            if (i == view->act) {
                break;
            }
        }
    }
    return found;
}

static void close_files(cli_studio *studio) {
    ulna_renderer_unload(studio->stage_desc.renderer, studio->stage_desc.model);
    free(studio->graph_file.data);
    cli_close(&studio->input);
}

/* Of the options that name a part of the files, only --graph still counts. */
static int read_again(viewer *view, cli_studio *next) {
    ulna_flag graph = {"graph", cli_value(view->arguments, "graph")};
    cli_arguments arguments = *view->arguments;
    arguments.flags = &graph;
    arguments.flag_count = graph.value != NULL;
    ulna_stage_desc *desc = &next->stage_desc;
    next->input = (cli_input){0};
    next->graph_file = (ulna_bytes){0};
    desc->graph = NULL;
    desc->model = NULL;
    const int status = read_files(view, &arguments, next);
    ulna_error error;
    if (!status && ulna_renderer_load(desc->renderer, desc->asset, &desc->model, &error)) {
        return cli_fail("%s: %s", next->input.path, error.message);
    }
    return status;
}

static uint32_t same_joint(const cli_studio *old, const cli_studio *next) {
    const ulna_joint joint =
        ulna_skeleton_joint(ulna_asset_skeleton(old->input.asset), old->look.tint_joint);
    const uint32_t found =
        ulna_skeleton_find_joint(ulna_asset_skeleton(next->input.asset), joint.name);
    return found == ULNA_NONE ? 0 : found;
}

void view_reload(viewer *view) {
    if (!view->wants_reload || view->status) {
        return;
    }
    view->wants_reload = false;
    cli_studio old = view->studio, next = old;
    if (read_again(view, &next)) {
        close_files(&next);
        snprintf(view->warning, sizeof view->warning, "Not reloaded; the terminal says why");
        return;
    }
    const ulna_graph *old_graph = view->graph;
    next.look.tint_joint = same_joint(&old, &next);
    view->wanted_act = same_act(view, &next);
    view->graph = graph_of(&next);
    view->studio = next;
    view->reloads++;
    view->warning[0] = '\0';
    view->status = stage_after(view, old_graph) ? stand_in(view) : EXIT_SUCCESS;
    close_files(&old);
}
