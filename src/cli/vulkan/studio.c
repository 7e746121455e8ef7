#include "studio.h"

#include "print.h"
#include "ulna/graph_file.h"
#include "ulna/meshlets.h"
#include "ulna/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CROWD_SHADOW_SIDE = 2048 };

int cli_choose(const cli_arguments *arguments, const char *name, const char *const *choices,
               uint32_t *choice) {
    const char *value = cli_value(arguments, name);
    char list[128] = "";
    for (*choice = 0; value && choices[*choice]; ++*choice) {
        if (strcmp(value, choices[*choice]) == 0) {
            return EXIT_SUCCESS;
        }
        const char *gap = !*choice ? "" : choices[*choice + 1] ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", gap, choices[*choice]);
    }
    return value ? cli_usage(arguments, "--%s takes %s, not '%s'", name, list, value)
                 : EXIT_SUCCESS;
}

static int read_size(const cli_arguments *arguments, ulna_renderer_desc *desc) {
    const char *text = cli_value(arguments, "size");
    if (!text) {
        return EXIT_SUCCESS;
    }
    char *end = NULL;
    const unsigned long width = isdigit((unsigned char)*text) ? strtoul(text, &end, 10) : 0;
    const bool has_height = width && (*end == 'x' || *end == 'X') && isdigit((unsigned char)end[1]);
    const unsigned long height = has_height ? strtoul(end + 1, &end, 10) : 0;
    if (!height || *end) {
        return cli_usage(arguments, "--size takes WIDTHxHEIGHT, such as 640x480, not '%s'", text);
    }
    if (width > ULNA_MAX_PICTURE_SIDE || height > ULNA_MAX_PICTURE_SIDE) {
        return cli_fail("--size %s: the limit is %d pixels a side", text, ULNA_MAX_PICTURE_SIDE);
    }
    desc->width = (uint32_t)width;
    desc->height = (uint32_t)height;
    return EXIT_SUCCESS;
}

static void warn(void *user, const char *message) {
    (void)user;
    cli_warn("%s", message);
}

/* These options choose the meshlet path, unless --path names one. */
static int read_meshlet_options(const cli_arguments *arguments, cli_studio *studio) {
    const bool clusters = cli_has(arguments, "clusters");
    double lod = studio->stage_desc.character_count > 1;
    studio->look.without_culling = cli_has(arguments, "no-cull");
    if ((clusters || studio->look.without_culling || cli_has(arguments, "lod")) &&
        !cli_has(arguments, "path")) {
        studio->stage_desc.path = ULNA_PATH_MESHLET;
    }
    const int status = cli_ranged_number(arguments, "lod", 0, ULNA_MAX_PICTURE_SIDE, false, &lod);
    studio->look.lod_pixels = (float)lod;
    studio->look.tint = clusters ? ULNA_TINT_CLUSTERS : studio->look.tint;
    return status;
}

int cli_studio_read_options(const cli_arguments *arguments, cli_studio *studio) {
    uint32_t path, lighting, samples;
    double crowd = 1;
    if (cli_choose(arguments, "path", (const char *[]){"classic", "meshlet", "cpu", NULL}, &path) ||
        cli_choose(arguments, "lights", (const char *[]){"both", "studio", "asset", NULL},
                   &lighting) ||
        cli_choose(arguments, "samples", (const char *[]){"1", "4", NULL}, &samples) ||
        cli_ranged_number(arguments, "crowd", 1, UINT32_MAX, true, &crowd)) {
        return EXIT_USAGE;
    }
    if (cli_has(arguments, "graph") &&
        (cli_has(arguments, "clip") || cli_has(arguments, "clip-index"))) {
        return cli_usage(arguments, "give a clip or --graph, not both");
    }
    if (cli_has(arguments, "travel") && (crowd > 1 || cli_has(arguments, "graph"))) {
        return cli_usage(arguments, "--travel is for one clip; crowds and graphs play on the spot");
    }
    studio->gpu_desc = (ulna_gpu_desc){.device = cli_value(arguments, "device"),
                                       .validate = cli_has(arguments, "validate"),
                                       .warn = warn};
    const uint32_t shadow_side = crowd > 1 ? CROWD_SHADOW_SIDE : 0;
    studio->renderer_desc =
        (ulna_renderer_desc){.samples = cli_has(arguments, "samples") ? 1 + 3 * samples : 0,
                             .shadow_width = shadow_side,
                             .shadow_height = shadow_side};
    studio->stage_desc = (ulna_stage_desc){.path = (ulna_render_path)path,
                                           .character_count = (uint32_t)crowd,
                                           .travel = cli_has(arguments, "travel"),
                                           .camera = cli_value(arguments, "camera"),
                                           .lighting = (ulna_lighting)lighting};
    studio->look = (cli_look){.skeleton = cli_has(arguments, "skeleton"),
                              .no_ground = cli_has(arguments, "no-ground"),
                              .tint = cli_has(arguments, "weights-of") ? ULNA_TINT_JOINT
                                      : cli_has(arguments, "weights")  ? ULNA_TINT_WEIGHTS
                                                                       : ULNA_TINT_NONE};
    return read_meshlet_options(arguments, studio) ? EXIT_USAGE
                                                   : read_size(arguments, &studio->renderer_desc);
}

static int open_graph(const char *path, cli_studio *studio) {
    const bool own = strcmp(path, "own") == 0;
    ulna_error error;
    if (!own && ulna_graph_read(path, &studio->graph_file, &error)) {
        return cli_fail("%s", error.message);
    }
    studio->stage_desc.graph =
        own ? ulna_asset_graph(studio->input.asset) : studio->graph_file.data;
    return studio->stage_desc.graph
               ? EXIT_SUCCESS
               : cli_fail("%s has no graph of its own; name a file", studio->input.path);
}

static int find_joint(const char *name, cli_studio *studio) {
    const ulna_skeleton *skeleton = ulna_asset_skeleton(studio->input.asset);
    studio->look.tint_joint = ulna_skeleton_find_joint(skeleton, name);
    if (studio->look.tint_joint != ULNA_NONE) {
        return EXIT_SUCCESS;
    }
    ulna_suggestion suggestion = {.typed = name, .nearest = NULL};
    for (uint32_t i = 0; i < ulna_skeleton_joint_count(skeleton); i++) {
        ulna_suggest(&suggestion, ulna_skeleton_joint(skeleton, i).name);
    }
    return cli_fail("%s has no joint '%s'; did you mean '%s'?", studio->input.path, name,
                    suggestion.nearest ? suggestion.nearest : "");
}

static void warn_of_classic_meshes(const cli_input *input) {
    const uint32_t count = ulna_asset_mesh_count(input->asset);
    uint32_t classic = 0;
    for (uint32_t i = 0; i < count; i++) {
        classic += !ulna_asset_meshlets(input->asset, i);
    }
    if (classic) {
        cli_warn("%s: the classic path draws what has no meshlets: %u of %s; 'ulna import' builds "
                 "them, or says why it cannot",
                 input->path, classic, cli_count(count, "mesh", "meshes").text);
    }
}

int cli_studio_open_input(const cli_arguments *arguments, cli_studio *studio) {
    const char *graph = cli_value(arguments, "graph"), *joint = cli_value(arguments, "weights-of");
    ulna_stage_desc *desc = &studio->stage_desc;
    int status = (desc->path == ULNA_PATH_MESHLET ? cli_open_to_draw : cli_open)(
        arguments->operands[0], &studio->input);
    status = status ? status : cli_choose_clip(arguments, &studio->input, &desc->clip);
    status = status || !graph ? status : open_graph(graph, studio);
    status = status || !joint ? status : find_joint(joint, studio);
    if (!status && desc->path == ULNA_PATH_MESHLET) {
        warn_of_classic_meshes(&studio->input);
    }
    desc->asset = studio->input.asset;
    desc->every_clip = desc->character_count > 1 && !desc->clip && !desc->graph;
    return status;
}

int cli_studio_start_renderer(cli_studio *studio) {
    ulna_error error;
    return ulna_gpu_create(&studio->gpu_desc, &studio->gpu, &error) ||
                   ulna_renderer_create(studio->gpu, &studio->renderer_desc,
                                        &studio->stage_desc.renderer, &error)
               ? cli_fail("%s", error.message)
               : EXIT_SUCCESS;
}

int cli_studio_set_stage(cli_studio *studio) {
    ulna_stage_desc *desc = &studio->stage_desc;
    ulna_error error;
    ulna_stage_destroy(studio->stage);
    studio->stage = NULL;
    return (!desc->model &&
            ulna_renderer_load(desc->renderer, desc->asset, &desc->model, &error)) ||
                   ulna_stage_create(desc, &studio->stage, &error)
               ? cli_fail("%s: %s", studio->input.path, error.message)
               : EXIT_SUCCESS;
}

void cli_look_apply(const cli_look *look, ulna_view *view) {
    view->tint = look->tint;
    view->tint_joint = look->tint_joint;
    view->lod_pixels = look->lod_pixels;
    view->without_culling = look->without_culling;
    view->ground.radius = look->no_ground ? 0 : view->ground.radius;
}

int cli_studio_close(cli_studio *studio, int status) {
    ulna_stage_destroy(studio->stage);
    ulna_renderer_destroy(studio->stage_desc.renderer);
    const uint32_t complaints = ulna_gpu_destroy(studio->gpu);
    free(studio->graph_file.data);
    cli_close(&studio->input);
    return complaints ? cli_fail("the validation layer complained %u times", complaints) : status;
}
