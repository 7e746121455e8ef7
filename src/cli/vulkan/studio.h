/* What `ulna render` and `ulna view` share: their options, and the steps from those to a stage. */
#ifndef ULNA_CLI_STUDIO_H
#define ULNA_CLI_STUDIO_H

#include "input.h"

#include "ulna/stage.h"

/* clang-format off */
#define CLI_STUDIO_OPTIONS \
    CLI_CLIP_OPTIONS, \
    {.name = "graph", .value = "FILE", .help = "Play a graph; 'own' is the asset's"}, \
    {.name = "crowd", .value = "N", .help = "Draw that many; without a clip, they share all out"}, \
    {.name = "path", .value = "PATH", .help = "classic (default), meshlet or cpu"}, \
    {.name = "lod", .value = "PIXELS", .help = "Error that meshlets may show (default: 0; crowds: 1)"}, \
    {.name = "no-cull", .help = "Draw the clusters that cannot be seen too"}, \
    {.name = "clusters", .help = "Colour the meshlet path's clusters"}, \
    {.name = "size", .value = "WxH", .help = "In pixels (default: 960x720)"}, \
    {.name = "samples", .value = "N", .help = "For each pixel: 1 or 4 (default, up to 2560x1440)"}, \
    {.name = "camera", .value = "NAME", .help = "One of the asset's, by name or number"}, \
    {.name = "lights", .value = "WHICH", .help = "both (default), studio or asset"}, \
    {.name = "travel", .help = "Frame all of a clip's travel, however far"}, \
    {.name = "no-ground", .help = "Leave out the floor"}, \
    {.name = "skeleton", .help = "Draw the bones over the meshes"}, \
    {.name = "weights", .help = "Colour the meshes by their joints"}, \
    {.name = "weights-of", .value = "JOINT", .help = "Colour them by one joint, from blue to red"}, \
    {.name = "device", .value = "NAME", .help = "Part of the name of the GPU to use"}, \
    {.name = "validate", .help = "Run under Vulkan's validation layer"}
/* clang-format on */

/* What is changed in a stage's view before it is drawn. */
typedef struct cli_look {
    bool skeleton, no_ground, without_culling;
    float lod_pixels;
    ulna_tint tint;
    uint32_t tint_joint;
} cli_look;

/* All zeros may be closed. The descriptions may be changed between the steps. */
typedef struct cli_studio {
    ulna_gpu_desc gpu_desc;
    ulna_renderer_desc renderer_desc;
    ulna_stage_desc stage_desc;
    cli_look look;
    cli_input input;
    ulna_bytes graph_file;
    ulna_gpu *gpu;
    ulna_stage *stage;
} cli_studio;

/* The place of an option's value in `choices`, which ends with NULL; or 0 if it is not given. */
int cli_choose(const cli_arguments *arguments, const char *name, const char *const *choices,
               uint32_t *choice);

/* The steps, in order. Each prints its failure. */
int cli_studio_read_options(const cli_arguments *arguments, cli_studio *studio);
int cli_studio_open_input(const cli_arguments *arguments, cli_studio *studio);
int cli_studio_start_renderer(cli_studio *studio);

/* Loads the asset if it has no model yet, and replaces the stage. */
int cli_studio_set_stage(cli_studio *studio);

void cli_look_apply(const cli_look *look, ulna_view *view);

/* Returns `status`, or a failure if the validation layer complained. */
int cli_studio_close(cli_studio *studio, int status);

#endif
