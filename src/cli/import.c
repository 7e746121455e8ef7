#include "input.h"
#include "report.h"

#include <stdlib.h>

static const cli_option options[] = {
    {"output", "OUT.ulna", "The asset to write", 'o', true},
    {.name = "error",
     .value = "LEN",
     .help = "How far a joint or its shell may stray, such as 0.1mm\n"
             "(default: 1/20,000 of the model's size)"},
    {.name = "shell",
     .value = "LEN",
     .help = "How far from each joint points are held to the error\n"
             "(default: its farthest vertex, or 1/20 of the size)"},
    {.name = "lossless", .help = "Keep every key exact"},
    {.name = "clips-only", .help = "Leave out the meshes"},
    {.name = "meshes-only", .help = "Leave out the clips"},
    {.name = "no-meshlets", .help = "Leave out the meshes' clusters and levels of detail"},
    {.name = "strip", .help = "Drop nodes that move no vertex, light or camera"},
    {.name = "keep", .value = "NAME", .help = "Spare these nodes from --strip (+, *)"},
    CLI_SPACE_OPTIONS,
    CLI_CLIP_EDIT_OPTIONS,
    {.name = "graph", .value = "FILE", .help = "Compile this animation graph into the asset"},
    {.name = "threads", .value = "N", .help = "Default: one for each processor"},
    CLI_FILE_OPTIONS,
    {0},
};

/* The flags that are the command's own. All others are settings. */
static const char *const own_flags[] = {"output", "settings", "no-settings", "depfile",
                                        "json",   "isa",      NULL};

static int save(const cli_arguments *arguments, const ulna_settings *settings,
                const cli_input *input) {
    const char *output = cli_value(arguments, "output");
    ulna_error error;
    if (ulna_import_save(&input->import, output, cli_value(arguments, "depfile"), &error)) {
        return cli_fail("%s", error.message);
    }
    return cli_has(arguments, "json") ? cli_print_json_report(input)
                                      : cli_print_report(input, output, settings->file);
}

static int run(const cli_arguments *arguments) {
    ulna_settings *settings = NULL;
    cli_input input = {0};
    int status = cli_load_settings(arguments, &settings);
    status = status ? status : cli_apply_flags(arguments, own_flags, false, settings);
    status = status ? status : cli_open_import(settings, &input);
    status = status ? status : save(arguments, settings, &input);
    cli_close(&input);
    ulna_settings_destroy(settings);
    return status;
}

const cli_command cli_import = {
    .name = "import",
    .synopsis = "MODEL [CLIP_FILE...] -o OUT.ulna [OPTION...]",
    .summary = "Compress a glTF, FBX, BVH or OBJ file into an asset",
    .details = "(+) may be repeated; (*) also takes a pattern such as 'Hand*'.\n"
               "Flags override the settings file. The clips of each CLIP_FILE are joined to the\n"
               "model's joints by name.\n\n"
               "  ulna import hero.fbx walk.fbx run.fbx -o hero.ulna\n"
               "  ulna import take.bvh --cut Walk=10:42 --cut Jump=80:131 -o moves.ulna\n",
    .options = options,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .run = run,
};
