#include "print.h"
#include "subject.h"

#include "ulna/ps1_preview.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_STEP = 3600 };

static const cli_option options[] = {
    {"output", "OUT", "A .png for one picture, or a .webp for a film", 'o', true},
    {.name = "time", .value = "SECONDS", .help = "The picture's time, or the film's start"},
    {.name = "duration", .value = "SECONDS", .help = "The film's length (default: the scene's)"},
    {.name = "step", .value = "N", .help = "Film every Nth frame of the console (default: 2)"},
    {.name = "zoom", .value = "N", .help = "Enlarge the 320x240 pixels 1 to 8 times"},
    CLI_PS1_MODEL_OPTIONS,
    {.name = "json", .help = "Print the report as JSON"},
    {0},
};

static int read_options(const cli_arguments *arguments, ulna_ps1_preview_options *preview) {
    const char *output = cli_value(arguments, "output");
    preview->film = cli_has_extension(output, ".webp");
    if (!preview->film && !cli_has_extension(output, ".png")) {
        return cli_usage(arguments, "the output '%s' must end in .png or .webp", output);
    }
    if (!preview->film && (cli_has(arguments, "duration") || cli_has(arguments, "step"))) {
        return cli_usage(arguments, "--duration and --step are for a film; name a .webp");
    }
    const double longest = ULNA_PS1_MAX_PREVIEW_SECONDS;
    double step = 0, zoom = 0;
    if (cli_ranged_number(arguments, "time", 0, longest, false, &preview->time) ||
        cli_ranged_number(arguments, "duration", 0.001, longest, false, &preview->duration) ||
        cli_ranged_number(arguments, "step", 1, MAX_STEP, true, &step) ||
        cli_ranged_number(arguments, "zoom", 1, ULNA_PS1_MAX_PREVIEW_ZOOM, true, &zoom)) {
        return EXIT_USAGE;
    }
    preview->step = (uint32_t)step;
    preview->zoom = (uint32_t)zoom;
    return EXIT_SUCCESS;
}

static int print_report(const cli_arguments *arguments, const ulna_ps1_preview_report *report,
                        size_t size) {
    if (!report->triangles) {
        cli_warn("%s: no triangle is in view; check the camera, and that an object is enabled",
                 arguments->operands[0]);
    }
    if (cli_has(arguments, "json")) {
        return cli_print_json(json_pack("{sI si si si si si}", "bytes", (json_int_t)size, "width",
                                        report->width, "height", report->height, "first_frame",
                                        report->first_frame, "pictures", report->picture_count,
                                        "triangles", report->triangles));
    }
    printf("%s: %s, %ux%u, %s from frame %u, %s drawn\n", cli_value(arguments, "output"),
           cli_bytes(size).text, report->width, report->height,
           cli_count(report->picture_count, "picture", "pictures").text, report->first_frame,
           cli_count(report->triangles, "triangle", "triangles").text);
    return EXIT_SUCCESS;
}

static int write_preview(const cli_arguments *arguments, const ulna_ps1_stage *stage,
                         const ulna_ps1_preview_options *preview) {
    ulna_bytes file;
    ulna_ps1_preview_report report;
    ulna_error error;
    if (ulna_ps1_preview(stage, preview, &file, &report, &error)) {
        return cli_fail("%s", error.message);
    }
    const ulna_output output = {cli_value(arguments, "output"), file.data, file.size};
    const int status = cli_write_outputs(stage, &output, 1);
    free(file.data);
    return status ? status : print_report(arguments, &report, file.size);
}

static int run(const cli_arguments *arguments) {
    ulna_ps1_preview_options preview = {0};
    ulna_ps1_stage *stage = NULL;
    int status = read_options(arguments, &preview);
    status = status ? status : cli_open_stage(arguments, &stage);
    status = status ? status : write_preview(arguments, stage, &preview);
    ulna_ps1_stage_destroy(stage);
    return status;
}

const cli_command cli_ps1_preview = {
    .name = "ps1 preview",
    .synopsis = "SCENE.json -o OUT.png|OUT.webp",
    .summary = "Draw a scene as the console will",
    .details = "A lone .skn or .msh may stand for the scene. Scripts run live.\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
