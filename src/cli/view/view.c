#include "viewer.h"

static const cli_option options[] = {
    CLI_STUDIO_OPTIONS,
    {.name = "time", .value = "T", .help = "Start paused, at that many seconds into the clip"},
    {0},
};

static int run(const cli_arguments *arguments) {
    viewer view = {.arguments = arguments, .speed = 1, .paused = cli_has(arguments, "time")};
    double time = 0;
    int status = cli_ranged_number(arguments, "time", 0, ulna_time_to_seconds(ULNA_MAX_DURATION),
                                   false, &time);
    view.time = ulna_time_from_seconds(time);
    status = status ? status : cli_studio_read_options(arguments, &view.studio);
    status = status ? status : view_open(&view);
    status = status ? status : view_load_glfw();
    status = status ? status : view_show(&view);
    view_watch_close(&view.watch);
    return cli_studio_close(&view.studio, status);
}

const cli_command cli_view = {
    .name = "view",
    .synopsis = "ASSET [--clip NAME | --graph FILE] [OPTION...]",
    .summary = "Play an asset in a window, and reload it when it changes",
    .details = "ASSET may also be a model file. In the window, H lists the keys.\n\n"
               "  ulna view hero.fbx\n"
               "  ulna view hero.ulna --graph hero.json --skeleton\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
