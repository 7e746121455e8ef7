#include "pose_printer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_POSES 1e7

static const cli_option options[] = {
    CLI_CLIP_OPTIONS,
    {.name = "time", .value = "T", .help = "Seconds, clamped to the clip; may be repeated"},
    {.name = "fps", .value = "F", .help = "Every 1/F seconds, through the whole clip"},
    {.name = "mesh", .help = "Print the morphed and skinned vertices too"},
    {.name = "clips-from", .value = "ASSET", .help = "Take the clip from another asset"},
    {.name = "mesh-from", .value = "ASSET", .help = "Print the vertices of another asset's meshes"},
    {.name = "json", .help = "One line of JSON for each time, with whole matrices"},
    {0},
};

typedef struct schedule {
    double *times;
    uint32_t count;
    double rate; /* Or 0. */
} schedule;

typedef struct player {
    cli_input rig, clips, meshes;
    const ulna_binding *binding; /* NULL for the default pose. */
    void *binding_memory;
    ulna_pose *pose;
    double duration;
    pose_printer printer;
} player;

static int read_schedule(const cli_arguments *arguments, schedule *when) {
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        const ulna_flag *flag = &arguments->flags[i];
        const bool is_rate = strcmp(flag->name, "fps") == 0;
        if (!is_rate && strcmp(flag->name, "time") != 0) {
            continue;
        }
        if (!cli_number(arguments, flag, is_rate ? &when->rate : &when->times[when->count++])) {
            return EXIT_USAGE;
        }
        if (is_rate && when->rate <= 0) {
            return cli_usage(arguments, "--fps must be above zero, not %s", flag->value);
        }
    }
    if (when->count == 0 && when->rate == 0) {
        when->times[when->count++] = 0;
    }
    return EXIT_SUCCESS;
}

static int open_clip(const cli_arguments *arguments, player *play) {
    const char *path = cli_value(arguments, "clips-from");
    const ulna_clip *clip = NULL;
    int status = path ? cli_open(path, &play->clips) : EXIT_SUCCESS;
    status = status ? status : cli_choose_clip(arguments, path ? &play->clips : &play->rig, &clip);
    if (status) {
        return status;
    }
    if (!clip) {
        return path ? cli_usage(arguments, "--clips-from needs --clip or --clip-index") : status;
    }
    play->duration = ulna_time_to_seconds(ulna_clip_duration(clip));
    return cli_bind(clip, &play->rig, &play->binding_memory, &play->binding);
}

static int open_printer(const cli_arguments *arguments, player *play) {
    const char *path = cli_value(arguments, "mesh-from");
    const cli_input *meshes = path ? &play->meshes : cli_has(arguments, "mesh") ? &play->rig : NULL;
    const int status = path ? cli_open(path, &play->meshes) : EXIT_SUCCESS;
    return status
               ? status
               : pose_printer_open(&play->printer, &play->rig, meshes, cli_has(arguments, "json"));
}

static void print_at(const player *play, double seconds) {
    seconds = fmin(fmax(seconds, 0), play->duration);
    if (play->binding) {
        ulna_binding_sample(play->binding, ulna_time_from_seconds(seconds), play->pose);
    }
    pose_printer_print(&play->printer, seconds, play->pose);
}

static int print_poses(player *play, const schedule *when) {
    const double frames = when->rate > 0 ? floor(play->duration * when->rate + 0.001) + 1 : 0;
    if (frames > MAX_POSES) {
        return cli_fail("--fps %g asks for %.3g poses, and the limit is %.0f", when->rate, frames,
                        MAX_POSES);
    }
    const ulna_skeleton *skeleton = ulna_asset_skeleton(play->rig.asset);
    play->pose = ulna_pose_create(skeleton, cli_allocate(1, ulna_pose_size(skeleton)));
    for (uint32_t i = 0; i < when->count; i++) {
        print_at(play, when->times[i]);
    }
    for (uint32_t frame = 0; frame < frames && !ferror(stdout); frame++) {
        print_at(play, frame / when->rate);
    }
    return EXIT_SUCCESS;
}

static int run(const cli_arguments *arguments) {
    schedule when = {.times = cli_allocate(arguments->flag_count + 1, sizeof(double))};
    player play = {0};
    int status = read_schedule(arguments, &when);
    status = status ? status : cli_open(arguments->operands[0], &play.rig);
    status = status ? status : open_clip(arguments, &play);
    status = status ? status : open_printer(arguments, &play);
    status = status ? status : print_poses(&play, &when);
    pose_printer_close(&play.printer);
    free(play.pose);
    free(play.binding_memory);
    cli_close(&play.meshes);
    cli_close(&play.clips);
    cli_close(&play.rig);
    free(when.times);
    return status;
}

const cli_command cli_pose = {
    .name = "pose",
    .synopsis = "ASSET [--clip NAME | --clip-index N] [--time T]... [--fps F] [OPTION...]",
    .summary = "Print joints, properties and vertices at chosen times",
    .details =
        "Positions are in model space, in metres. Without a clip it prints the default pose.\n"
        "Each ASSET may also be a model file.\n\n"
        "  ulna pose hero.ulna --clip Walk --fps 30 --json\n"
        "  ulna pose rig.ulna --clips-from moves.ulna --clip Run --mesh-from armour.ulna\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
