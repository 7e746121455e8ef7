#include "input.h"
#include "print.h"
#include "progress.h"

#include "ulna/retarget_import.h"

#include <stdio.h>
#include <stdlib.h>

static const cli_option options[] = {
    {"to", "TARGET", "The character that gets the clips", 0, true},
    {"output", "OUT.ulna", "The asset to write", 'o', true},
    {.name = "map", .value = "FILE", .help = "JSON that says which joint is which bone"},
    {.name = "keep-directions", .help = "Do not turn the motion to the way the target faces"},
    {.name = "no-grounding", .help = "Do not raise or lower the body to meet the ground"},
    {.name = "clip", .value = "NAME", .help = "Keep only these clips (+, *)"},
    {.name = "rename", .value = "OLD=NEW", .help = "Rename a clip (+)"},
    {.name = "cut", .value = "NAME=RANGE", .help = "Make a clip of the frames FIRST:LAST (+)"},
    {.name = "up", .value = "AXIS", .help = "The source's axis to turn to +Y"},
    {.name = "forward", .value = "AXIS", .help = "The source's axis to turn to +Z"},
    {.name = "error", .value = "LEN", .help = "How far compression may move a joint or its shell"},
    {.name = "shell", .value = "LEN", .help = "How far from each joint that shell lies"},
    {.name = "lossless", .help = "Keep every key exact"},
    {.name = "clips-only", .help = "Leave out the meshes"},
    {.name = "allow-folder", .value = "DIR", .help = "Let both models refer to files there (+)"},
    {.name = "threads", .value = "N", .help = "Default: one for each processor"},
    {.name = "no-settings", .help = "Ignore the settings files beside the models"},
    {.name = "depfile", .value = "FILE", .help = "List the inputs there, for Make or Ninja"},
    {.name = "json", .help = "Print the report as JSON"},
    {0},
};

static const char *const source_flags[] = {"clip",    "rename",       "cut", "up",
                                           "forward", "allow-folder", NULL};
static const char *const target_flags[] = {"error",   "shell",        "lossless", "clips-only",
                                           "threads", "allow-folder", NULL};

static int gather_settings(const cli_arguments *arguments, const char *const *names,
                           ulna_settings *settings) {
    ulna_error error;
    if (!cli_has(arguments, "no-settings") && ulna_settings_read(settings, NULL, &error)) {
        return cli_fail("%s", error.message);
    }
    return cli_apply_flags(arguments, names, true, settings);
}

static const char *or_dash(const char *name) {
    return name ? name : "-";
}

static int print_report(const char *output, const ulna_import *import,
                        const ulna_retarget_report *report) {
    printf("%s: %s, %s, with travel scaled by %.4g\n\n  %-17s%-28s%s\n", output,
           cli_bytes(import->asset.size).text,
           cli_count(import->model->clip_count, "clip", "clips").text, (double)report->scale,
           "bone", "source", "target");
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        if (report->source_joints[bone] || report->target_joints[bone]) {
            printf("  %-17s%-27s %s\n", ulna_bone_name(bone), or_dash(report->source_joints[bone]),
                   or_dash(report->target_joints[bone]));
        }
    }
    return EXIT_SUCCESS;
}

/* In the form of a map file, so that it can be saved and edited. */
static json_t *describe_bones(const char *const *joints) {
    json_t *bones = json_object();
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        if (json_object_set_new(bones, ulna_bone_name(bone), json_pack("s?", joints[bone]))) {
            json_decref(bones);
            return NULL;
        }
    }
    return bones;
}

static int print_json_report(const ulna_import *import, const ulna_retarget_report *report) {
    json_t *clips = json_array();
    for (uint32_t i = 0; i < import->model->clip_count; i++) {
        clips = cli_append(clips, json_string(import->model->clips[i].desc.name));
    }
    return cli_print_json(json_pack(
        "{sI sf so s{so so} so}", "bytes", (json_int_t)import->asset.size, "scale",
        (double)report->scale, "clips", clips, "map", "source",
        describe_bones(report->source_joints), "target", describe_bones(report->target_joints),
        "warnings", cli_texts(import->model->warnings, import->model->warning_count)));
}

static int retarget(const cli_arguments *arguments, const ulna_settings *source,
                    ulna_settings *target) {
    const ulna_retarget_options choices = {cli_value(arguments, "map"),
                                           cli_has(arguments, "keep-directions"),
                                           cli_has(arguments, "no-grounding")};
    const char *output = cli_value(arguments, "output");
    cli_progress progress = cli_progress_start("Compressing");
    target->build.progress = cli_progress_show;
    target->build.user = &progress;
    ulna_import import;
    ulna_retarget_report report;
    ulna_error error;
    const ulna_result result =
        ulna_retarget_import_run(source, target, &choices, &import, &report, &error);
    cli_progress_finish(&progress);
    int status;
    if (result || ulna_import_save(&import, output, cli_value(arguments, "depfile"), &error)) {
        status = cli_fail("%s", error.message);
    } else {
        cli_print_warnings(import.model);
        status = cli_has(arguments, "json") ? print_json_report(&import, &report)
                                            : print_report(output, &import, &report);
    }
    ulna_import_release(&import);
    return status;
}

static int run(const cli_arguments *arguments) {
    ulna_settings *source = ulna_settings_create(arguments->operands[0]);
    ulna_settings *target = ulna_settings_create(cli_value(arguments, "to"));
    int status = EXIT_BAD_INPUT;
    if (source && target) {
        status = gather_settings(arguments, source_flags, source);
        status = status ? status : gather_settings(arguments, target_flags, target);
        status = status ? status : retarget(arguments, source, target);
    } else {
        cli_fail("out of memory");
    }
    ulna_settings_destroy(source);
    ulna_settings_destroy(target);
    return status;
}

const cli_command cli_retarget = {
    .name = "retarget",
    .synopsis = "SOURCE --to TARGET -o OUT.ulna [OPTION...]",
    .summary = "Give one humanoid the clips of another",
    .details = "(+) may be repeated; (*) also takes a pattern such as 'Walk*'.\n"
               "OUT holds the target's skeleton and meshes with the source's clips. Each may be a\n"
               "model file or an asset. The report lists the bones that were found; a map such as\n"
               "{\"target\": {\"left_hand\": \"claw.L\"}} corrects them.\n\n"
               "  ulna retarget walk.bvh --to hero.glb -o hero_walk.ulna\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
