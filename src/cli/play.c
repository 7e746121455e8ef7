#include "input.h"
#include "play_script.h"
#include "play_stage.h"

#include "ulna/graph_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_STEPS 1e7

static const cli_option options[] = {
    CLI_CLIP_OPTIONS,
    {.name = "once", .help = "Play the clip once instead of looping it"},
    {.name = "ping-pong", .help = "Play the clip there and back"},
    {.name = "speed", .value = "S", .help = "Of the clip; a negative one starts at its end"},
    {.name = "mirror", .help = "Swap the clip's left and right"},
    {.name = "graph", .value = "FILE", .help = "Play a graph (default: the asset's own)"},
    {.name = "set",
     .value = "CHANGE",
     .help = "[SECONDS:]NAME[=VALUE] sets a parameter of the graph\nfrom then on; may be repeated"},
    {.name = "root-motion", .help = "Take the travel out of the pose, and gather it in \"root\""},
    {.name = "root-height", .help = "The same, with the rise as well: for stairs and ladders"},
    {.name = "root-joint", .value = "NAME", .help = "Default: the topmost joint that travels"},
    {.name = "dt", .value = "SECONDS", .help = "The length of a step", .required = true},
    {.name = "steps", .value = "N", .help = "How many to take", .required = true},
    {.name = "json", .help = "One line of JSON for each step"},
    {.name = "joints", .help = "Add every joint's matrix to the JSON"},
    {0},
};

typedef struct playback {
    double dt, steps, speed;
    cli_input input;
    const ulna_clip *clip;
    const ulna_graph *graph;
    ulna_bytes graph_file;
    void *animator_memory;
    play_script script;
    play_stage stage;
} playback;

/* Leaves `number` as it is if the flag was not given. */
static bool read_number(const cli_arguments *arguments, const char *name, double *number) {
    const ulna_flag flag = {name, cli_value(arguments, name)};
    return !flag.value || cli_number(arguments, &flag, number);
}

static int read_numbers(const cli_arguments *arguments, playback *play) {
    if (!read_number(arguments, "dt", &play->dt) ||
        !read_number(arguments, "steps", &play->steps) ||
        !read_number(arguments, "speed", &play->speed)) {
        return EXIT_USAGE;
    }
    if (play->dt < 0) {
        return cli_usage(arguments, "--dt must not be negative; to play backwards, use --speed -1");
    }
    if (play->steps < 0 || play->steps != floor(play->steps)) {
        return cli_usage(arguments, "--steps takes a whole number from 0, not %g", play->steps);
    }
    if (play->steps > MAX_STEPS || play->dt > ulna_time_to_seconds(ULNA_MAX_STEP) ||
        fabs(play->speed) > ULNA_MAX_SPEED) {
        return cli_fail("the limits are %.0f steps of 30 days each, and a speed of %d", MAX_STEPS,
                        ULNA_MAX_SPEED);
    }
    return EXIT_SUCCESS;
}

static int check_choices(const cli_arguments *arguments) {
    static const char *const for_clips[] = {"once", "ping-pong", "speed", "mirror"};
    const bool has_clip = cli_has(arguments, "clip") || cli_has(arguments, "clip-index");
    if (has_clip && cli_has(arguments, "graph")) {
        return cli_usage(arguments, "give a clip or --graph, not both");
    }
    if (cli_has(arguments, "once") && cli_has(arguments, "ping-pong")) {
        return cli_usage(arguments, "give --once or --ping-pong, not both");
    }
    for (size_t i = 0; i < sizeof for_clips / sizeof *for_clips && !has_clip; i++) {
        if (cli_has(arguments, for_clips[i])) {
            return cli_usage(arguments, "--%s needs --clip", for_clips[i]);
        }
    }
    return EXIT_SUCCESS;
}

static int open_graph(const cli_arguments *arguments, playback *play) {
    const char *path = cli_value(arguments, "graph");
    ulna_error error;
    if (path && ulna_graph_read(path, &play->graph_file, &error)) {
        return cli_fail("%s", error.message);
    }
    play->graph = path ? play->graph_file.data : ulna_asset_graph(play->input.asset);
    return play->graph ? EXIT_SUCCESS
                       : cli_usage(arguments, "%s has no graph of its own; give --clip or --graph",
                                   play->input.path);
}

static uint32_t root_parts(const cli_arguments *arguments) {
    if (cli_has(arguments, "root-height")) {
        return ULNA_ROOT_MOTION | ULNA_ROOT_HEIGHT;
    }
    return cli_has(arguments, "root-motion") ? ULNA_ROOT_MOTION : 0;
}

static int open_stage(const cli_arguments *arguments, playback *play) {
    const ulna_asset *asset = play->input.asset;
    const ulna_animator_desc desc = {.asset = play->clip ? NULL : asset,
                                     .skeleton = ulna_asset_skeleton(asset),
                                     .clips = &play->clip,
                                     .clip_count = play->clip != NULL,
                                     .graph = play->graph,
                                     .root_motion = root_parts(arguments),
                                     .root_joint = cli_value(arguments, "root-joint")};
    const size_t size = ulna_animator_size(&desc);
    play->animator_memory = cli_allocate(1, size + 1);
    play_stage *stage = &play->stage;
    ulna_error error;
    if (ulna_animator_create(&desc, play->animator_memory, size, &stage->animator, &error)) {
        const char *graph = cli_value(arguments, "graph");
        return cli_fail("%s: %s", graph ? graph : play->input.path, error.message);
    }
    stage->skin = ulna_asset_skin(asset);
    stage->json = cli_has(arguments, "json");
    stage->joints = cli_has(arguments, "joints");
    play_stage_open(stage);
    return EXIT_SUCCESS;
}

static void start_clip(const cli_arguments *arguments, const playback *play) {
    const ulna_play how = {.mode = cli_has(arguments, "once")        ? ULNA_ONCE
                                   : cli_has(arguments, "ping-pong") ? ULNA_PING_PONG
                                                                     : ULNA_LOOP,
                           .speed = play->speed,
                           .mirror = cli_has(arguments, "mirror")};
    const play_stage *stage = &play->stage;
    ulna_player_play(stage->animator, stage->logic, ulna_clip_name(play->clip), &how, NULL);
    ulna_player_set_speed(stage->animator, stage->logic, 0, play->speed);
}

/* What a step loses to rounding goes into the next, so that 13 steps of 1/13 s make a second. */
static ulna_time step_length(double dt, uint32_t index) {
    const double flicks = dt * (double)ULNA_SECOND, whole = floor(flicks), part = flicks - whole;
    return (ulna_time)whole + llround(part * (index + 1)) - llround(part * index);
}

static void take_steps(const cli_arguments *arguments, playback *play) {
    if (play->clip) {
        start_clip(arguments, play);
    }
    for (uint32_t i = 0; i < play->steps && !ferror(stdout); i++) {
        play_script_run(&play->script, i * play->dt, play->stage.animator, play->stage.logic);
        play_stage_step(&play->stage, step_length(play->dt, i), (i + 1) * play->dt);
    }
}

static int run(const cli_arguments *arguments) {
    playback play = {.speed = 1};
    int status = check_choices(arguments);
    status = status ? status : read_numbers(arguments, &play);
    status = status ? status : cli_open(arguments->operands[0], &play.input);
    status = status ? status : cli_choose_clip(arguments, &play.input, &play.clip);
    status = status || play.clip ? status : open_graph(arguments, &play);
    status = status ? status : play_script_read(arguments, play.graph, &play.script);
    status = status ? status : open_stage(arguments, &play);
    if (!status) {
        take_steps(arguments, &play);
    }
    play_stage_close(&play.stage);
    free(play.script.changes);
    free(play.animator_memory);
    free(play.graph_file.data);
    cli_close(&play.input);
    return status;
}

const cli_command cli_play = {
    .name = "play",
    .synopsis = "ASSET [--clip NAME | --graph FILE] --dt SECONDS --steps N [OPTION...]",
    .summary = "Step an animator, and print its time, events and root motion",
    .details = "ASSET may also be a model file.\n\n"
               "  ulna play hero.ulna --clip walk --root-motion --dt 0.1 --steps 20\n"
               "  ulna play hero.ulna --graph hero.json --set speed=1.5 --set 1:jump --dt 0.1 "
               "--steps 30\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
