#include "play_script.h"
#include "print.h"
#include "progress.h"
#include "studio.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_RATE = 25, DEFAULT_QUALITY = 85, MOST_DEFAULT_SECONDS = 10, MIXED_SECONDS = 2 };

static const cli_option options[] = {
    {"output", "OUT", "A .png for one picture, or a .webp for a film", 'o', true},
    {.name = "time", .value = "T", .help = "Seconds: the picture's time, or the film's start"},
    {.name = "pass", .value = "PASS", .help = "color (default), or shadow for the shadow map"},
    CLI_STUDIO_OPTIONS,
    {.name = "set", .value = "CHANGE", .help = "[SECONDS:]NAME[=VALUE], as in 'ulna play'"},
    {.name = "duration", .value = "SECONDS", .help = "Of a film (default: its clip's, up to 10)"},
    {.name = "fps", .value = "F", .help = "Of a film (default: 25)"},
    {.name = "quality",
     .value = "Q",
     .help = "Of a film: 1 to 100, which is lossless (default: 85)"},
    {.name = "json", .help = "Print the report as JSON"},
    {0},
};

typedef struct rendering {
    cli_studio studio;
    ulna_shot shot;
    bool film;
    double duration, rate;
    play_script script;
    cli_progress progress;
    uint32_t pictures_begun;
} rendering;

static void steer(void *user, const ulna_stage *stage) {
    play_script *script = &((rendering *)user)->script;
    const ulna_stage_info info = ulna_stage_describe(stage);
    const uint32_t next = script->next;
    for (uint32_t i = 0; script->count && i < info.character_count; i++) {
        script->next = next;
        play_script_run(script, ulna_time_to_seconds(info.time), info.characters[i].animator,
                        info.characters[i].logic);
    }
}

static void adjust(void *user, ulna_view *view) {
    rendering *render = user;
    cli_look_apply(&render->studio.look, view);
    if (render->film) {
        cli_progress_show(&render->progress,
                          (double)render->pictures_begun++ / render->shot.frame_count);
    }
}

static int read_options(const cli_arguments *arguments, rendering *render) {
    const char *output = cli_value(arguments, "output");
    render->film = cli_has_extension(output, ".webp");
    if (!render->film && !cli_has_extension(output, ".png")) {
        return cli_usage(arguments, "the output '%s' must end in .png or .webp", output);
    }
    if (!render->film && (cli_has(arguments, "duration") || cli_has(arguments, "fps") ||
                          cli_has(arguments, "quality"))) {
        return cli_usage(arguments, "--duration, --fps and --quality are for a film; name a .webp");
    }
    uint32_t pass;
    double time = 0, quality = DEFAULT_QUALITY;
    if (cli_choose(arguments, "pass", (const char *[]){"color", "shadow", NULL}, &pass) ||
        cli_ranged_number(arguments, "time", -INFINITY, INFINITY, false, &time) ||
        cli_ranged_number(arguments, "duration", 0.001, 86400, false, &render->duration) ||
        cli_ranged_number(arguments, "fps", 0.01, 500, false, &render->rate) ||
        cli_ranged_number(arguments, "quality", 1, 100, true, &quality)) {
        return EXIT_USAGE;
    }
    const int status = cli_studio_read_options(arguments, &render->studio);
    render->shot = (ulna_shot){.time = ulna_time_from_seconds(fmax(time, 0)),
                               .quality = (uint32_t)quality,
                               .shadow_map = pass,
                               .skeleton = render->studio.look.skeleton,
                               .steer = steer,
                               .adjust = adjust,
                               .user = render};
    ulna_renderer_desc *target = &render->studio.renderer_desc;
    if (render->shot.shadow_map) {
        target->samples = 1;
        target->shadow_width = target->width ? target->width : target->shadow_width;
        target->shadow_height = target->height ? target->height : target->shadow_height;
    }
    return status;
}

/* Frames divide the duration evenly, so that a looping clip makes a seamless film. */
static void plan_film(rendering *render) {
    ulna_stage_desc *desc = &render->studio.stage_desc;
    desc->loop = true;
    desc->every_clip = !desc->clip && !desc->graph;
    const bool plays_first =
        desc->every_clip && desc->character_count == 1 && ulna_asset_clip_count(desc->asset);
    const ulna_clip *clip = plays_first ? ulna_asset_clip(desc->asset, 0) : desc->clip;
    const double natural = clip ? ulna_time_to_seconds(ulna_clip_duration(clip)) : MIXED_SECONDS;
    const double seconds =
        render->duration ? render->duration : fmin(fmax(natural, 0.01), MOST_DEFAULT_SECONDS);
    desc->period = clip ? 0 : ulna_time_from_seconds(seconds);
    render->shot.frame_count = (uint32_t)fmax(round(seconds * render->rate), 1);
    render->shot.frame_time = ulna_time_from_seconds(seconds / render->shot.frame_count);
}

static int check_output(const cli_arguments *arguments, const cli_input *input) {
    const char *output = cli_value(arguments, "output");
    const ulna_model *model = input->import.model;
    ulna_error error;
    return ulna_file_check_not_input(output, &input->path, 1, &error) ||
                   (model &&
                    ulna_file_check_not_input(output, model->files, model->file_count, &error))
               ? cli_fail("%s", error.message)
               : EXIT_SUCCESS;
}

static int print_report(const cli_arguments *arguments, const rendering *render,
                        const ulna_draw_report *drawn, size_t size) {
    const cli_studio *studio = &render->studio;
    const ulna_frame_counters counters = ulna_stage_describe(studio->stage).counters;
    const ulna_renderer_desc target = ulna_renderer_describe(studio->stage_desc.renderer);
    const uint32_t width = render->shot.shadow_map ? target.shadow_width : target.width;
    const uint32_t height = render->shot.shadow_map ? target.shadow_height : target.height;
    const uint32_t pictures = render->film ? render->shot.frame_count : 1;
    const char *device = ulna_gpu_describe(studio->gpu).name;
    if (cli_has(arguments, "json")) {
        return cli_print_json(
            json_pack("{si si sI sI si sI si si si si sI ss sf}", "skinned", counters.skinned,
                      "virtualized", counters.virtualized, "clusters", (json_int_t)drawn->clusters,
                      "clusters_drawn", (json_int_t)drawn->clusters_drawn, "unjoined",
                      counters.unjoined, "triangles", (json_int_t)drawn->triangles, "draws",
                      drawn->draws, "width", width, "height", height, "pictures", pictures, "bytes",
                      (json_int_t)size, "device", device, "gpu_seconds", drawn->seconds));
    }
    printf("%s: %s, %ux%u, %s of %s and %.0f triangles, on %s\n", cli_value(arguments, "output"),
           cli_bytes(size).text, width, height, cli_count(pictures, "picture", "pictures").text,
           cli_count(counters.skinned, "character", "characters").text, (double)drawn->triangles,
           device);
    return EXIT_SUCCESS;
}

static int shoot(const cli_arguments *arguments, rendering *render) {
    const cli_studio *studio = &render->studio;
    ulna_bytes file = {0};
    ulna_draw_report drawn = {0};
    ulna_error error;
    int status = EXIT_SUCCESS;
    render->progress = cli_progress_start("Drawing");
    const ulna_result result = ulna_stage_shoot(studio->stage, &render->shot, &file, &error);
    cli_progress_finish(&render->progress);
    if (result || ulna_renderer_report(studio->stage_desc.renderer, &drawn, &error)) {
        status = cli_fail("%s: %s", studio->input.path, error.message);
    } else if (ulna_file_write(cli_value(arguments, "output"), file.data, file.size, &error)) {
        status = cli_fail("%s", error.message);
    }
    free(file.data);
    return status ? status : print_report(arguments, render, &drawn, file.size);
}

static int run(const cli_arguments *arguments) {
    rendering render = {.rate = DEFAULT_RATE};
    cli_studio *studio = &render.studio;
    int status = read_options(arguments, &render);
    status = status ? status : cli_studio_open_input(arguments, studio);
    status = status ? status : check_output(arguments, &studio->input);
    status =
        status ? status : play_script_read(arguments, studio->stage_desc.graph, &render.script);
    if (!status && render.film) {
        plan_film(&render);
    }
    status = status ? status : cli_studio_start_renderer(studio);
    status = status ? status : cli_studio_set_stage(studio);
    status = status ? status : shoot(arguments, &render);
    free(render.script.changes);
    return cli_studio_close(studio, status);
}

const cli_command cli_render = {
    .name = "render",
    .synopsis = "ASSET [--clip NAME] [--time T] [OPTION...] -o OUT.png|OUT.webp",
    .summary = "Draw a picture or a film",
    .details = "ASSET may also be a model file. Without a clip, a picture shows the default pose\n"
               "and a film the first clip. It needs Vulkan 1.3, but no GPU and no display.\n\n"
               "  ulna render hero.fbx --clip Walk --time 0.4 --skeleton -o hero.png\n"
               "  ulna render hero.ulna --crowd 100 -o crowd.webp\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
