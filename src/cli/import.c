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
    {.name = "strip", .help = "Drop nodes that move no vertex, light or camera"},
    {.name = "keep", .value = "NAME", .help = "Spare these nodes from --strip (+, *)"},
    {.name = "scale", .value = "FACTOR", .help = "Multiply every length"},
    {.name = "up",
     .value = "AXIS",
     .help = "The model's axis to turn to +Y: x, -x, y, -y, z or -z"},
    {.name = "forward", .value = "AXIS", .help = "The model's axis to turn to +Z"},
    {.name = "no-unit-scale", .help = "Take the file's numbers as metres, whatever its unit"},
    {.name = "clip", .value = "NAME", .help = "Keep only these clips (+, *)"},
    {.name = "rename", .value = "OLD=NEW", .help = "Rename a clip (+)"},
    {.name = "cut",
     .value = "NAME=RANGE",
     .help = "Make a clip of the frames FIRST:LAST, or of\nTAKE@FIRST:LAST if there are several "
             "takes (+)"},
    {.name = "frame-rate", .value = "FPS", .help = "What frames mean (default: the take's rate)"},
    {.name = "allow-folder", .value = "DIR", .help = "Let the model refer to files there (+)"},
    {.name = "threads", .value = "N", .help = "Default: one for each processor"},
    {.name = "settings",
     .value = "FILE",
     .help = "Default: MODEL" ULNA_SETTINGS_SUFFIX ", if it exists"},
    {.name = "no-settings", .help = "Ignore that file"},
    {.name = "depfile", .value = "FILE", .help = "List the inputs there, for Make or Ninja"},
    {.name = "json", .help = "Print the report as JSON"},
    {0},
};

/* The flags that are the command's own. All others are settings. */
static const char *const own_flags[] = {"output", "settings", "no-settings", "depfile",
                                        "json",   "isa",      NULL};

static int gather_settings(const cli_arguments *arguments, ulna_settings *settings) {
    const char *file = cli_value(arguments, "settings");
    const bool without_file = cli_has(arguments, "no-settings");
    if (file && without_file) {
        return cli_usage(arguments, "give --settings or --no-settings, not both");
    }
    ulna_error error;
    ulna_result result = without_file ? ULNA_OK : ulna_settings_load(settings, file, &error);
    if (!result) {
        result = ulna_settings_add_clip_files(settings, arguments->operands + 1,
                                              arguments->operand_count - 1, &error);
    }
    return result ? cli_fail("%s", error.message)
                  : cli_apply_flags(arguments, own_flags, false, settings);
}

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
    ulna_settings *settings = ulna_settings_create(arguments->operands[0]);
    if (!settings) {
        return cli_fail("out of memory");
    }
    cli_input input = {0};
    int status = gather_settings(arguments, settings);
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
