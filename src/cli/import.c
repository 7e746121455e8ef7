#include "input.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
static bool is_setting(const char *name) {
    static const char *const own[] = {"output",  "settings", "no-settings",
                                      "depfile", "json",     "isa"};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        if (strcmp(name, own[i]) == 0) {
            return false;
        }
    }
    return true;
}

static int apply_flags(const cli_arguments *arguments, ulna_settings *settings) {
    ulna_flag *flags = cli_allocate(arguments->flag_count, sizeof *flags);
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        if (is_setting(arguments->flags[i].name)) {
            flags[count++] = arguments->flags[i];
        }
    }
    ulna_error error;
    const ulna_result result = ulna_settings_override(settings, flags, count, &error);
    free(flags);
    return result ? cli_usage(arguments, "%s", error.message) : EXIT_SUCCESS;
}

static int gather_settings(const cli_arguments *arguments, ulna_settings *settings) {
    const char *file = cli_value(arguments, "settings");
    const bool without_file = cli_has(arguments, "no-settings");
    if (file && without_file) {
        return cli_usage(arguments, "give --settings or --no-settings, not both");
    }
    ulna_error error;
    ulna_result result = without_file ? ULNA_OK : ulna_settings_load(settings, file, &error);
    for (uint32_t i = 1; i < arguments->operand_count && !result; i++) {
        result = ulna_settings_add_clip_file(settings, arguments->operands[i], &error);
    }
    return result ? cli_fail("%s", error.message) : apply_flags(arguments, settings);
}

/* The bytes of a clip's keys as they were read: values, and a 32-bit time for each key. */
static size_t source_size(const ulna_model_clip *clip) {
    size_t size = 0;
    for (uint32_t i = 0; i < clip->desc.sampler_count; i++) {
        const ulna_sampler *sampler = &clip->desc.samplers[i];
        size += sampler->values_size + sampler->key_count * sizeof(float);
    }
    return size;
}

typedef struct totals {
    uint32_t joints, meshes, vertices, triangles, clips;
    size_t source_bytes, clip_bytes;
    float max_error;
} totals;

static totals add_up(const cli_input *input) {
    totals sum = {.joints = ulna_skeleton_joint_count(ulna_asset_skeleton(input->asset)),
                  .meshes = ulna_asset_mesh_count(input->asset),
                  .clips = ulna_asset_clip_count(input->asset)};
    for (uint32_t i = 0; i < sum.meshes; i++) {
        const ulna_mesh_info mesh = ulna_mesh_describe(ulna_asset_mesh(input->asset, i));
        sum.vertices += mesh.vertex_count;
        sum.triangles += mesh.index_count / 3;
    }
    for (uint32_t i = 0; i < sum.clips; i++) {
        const ulna_clip *clip = ulna_asset_clip(input->asset, i);
        const float error = ulna_clip_max_error(clip);
        sum.source_bytes += source_size(&input->import.model->clips[i]);
        sum.clip_bytes += ulna_clip_stored_size(clip);
        sum.max_error = error > sum.max_error ? error : sum.max_error;
    }
    return sum;
}

static void print_clips(const cli_input *input, const totals *sum) {
    printf("\n  %10s  %9s  %9s  %11s  %s\n", "duration", "keys", "stored", "error", "clip");
    for (uint32_t i = 0; i < sum->clips; i++) {
        const ulna_clip *clip = ulna_asset_clip(input->asset, i);
        printf("  %8.3f s  %9s  %9s  %11s  %s\n", ulna_time_to_seconds(ulna_clip_duration(clip)),
               cli_bytes(source_size(&input->import.model->clips[i])).text,
               cli_bytes(ulna_clip_stored_size(clip)).text,
               cli_length(ulna_clip_max_error(clip)).text, ulna_clip_name(clip));
    }
    printf("\n  Clips went from %s to %s (%.1f:1). The largest error is %s, of %s allowed.\n",
           cli_bytes(sum->source_bytes).text, cli_bytes(sum->clip_bytes).text,
           (double)sum->source_bytes / (double)sum->clip_bytes, cli_length(sum->max_error).text,
           cli_length(input->import.report.error_bound).text);
}

static int print_report(const cli_input *input, const ulna_settings *settings, const char *output) {
    const totals sum = add_up(input);
    printf("%s: %s, %s across\n", output, cli_bytes(input->import.asset.size).text,
           cli_length(input->import.report.model_size).text);
    printf("  %s, %s (%s, %s), %s, %s\n", cli_count(sum.joints, "joint", "joints").text,
           cli_count(sum.meshes, "mesh", "meshes").text,
           cli_count(sum.vertices, "vertex", "vertices").text,
           cli_count(sum.triangles, "triangle", "triangles").text,
           cli_count(sum.clips, "clip", "clips").text,
           cli_count(input->import.model->warning_count, "warning", "warnings").text);
    if (settings->file) {
        printf("  Settings are from %s.\n", settings->file);
    }
    if (sum.clips) {
        print_clips(input, &sum);
    }
    return EXIT_SUCCESS;
}

static int print_json_report(const cli_input *input) {
    const totals sum = add_up(input);
    const ulna_model *model = input->import.model;
    json_t *clips = json_array();
    for (uint32_t i = 0; i < sum.clips; i++) {
        const ulna_clip *clip = ulna_asset_clip(input->asset, i);
        clips =
            cli_append(clips, json_pack("{ss sf sI sI sf}", "name", ulna_clip_name(clip),
                                        "duration", ulna_time_to_seconds(ulna_clip_duration(clip)),
                                        "source_bytes", (json_int_t)source_size(&model->clips[i]),
                                        "bytes", (json_int_t)ulna_clip_stored_size(clip),
                                        "max_error", (double)ulna_clip_max_error(clip)));
    }
    json_t *warnings = json_array();
    for (uint32_t i = 0; i < model->warning_count; i++) {
        warnings = cli_append(warnings, json_string(model->warnings[i]));
    }
    return cli_print_json(
        json_pack("{sI si si si si sf sf sf so so}", "bytes", (json_int_t)input->import.asset.size,
                  "joints", sum.joints, "meshes", sum.meshes, "vertices", sum.vertices, "triangles",
                  sum.triangles, "model_size", (double)input->import.report.model_size,
                  "error_bound", (double)input->import.report.error_bound, "max_error",
                  (double)sum.max_error, "clips", clips, "warnings", warnings));
}

static int save(const cli_arguments *arguments, const ulna_settings *settings,
                const cli_input *input) {
    const char *output = cli_value(arguments, "output");
    ulna_error error;
    if (ulna_import_save(&input->import, output, cli_value(arguments, "depfile"), &error)) {
        return cli_fail("%s", error.message);
    }
    return cli_has(arguments, "json") ? print_json_report(input)
                                      : print_report(input, settings, output);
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
    .summary = "Compress a glTF, FBX or BVH file into an asset",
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
