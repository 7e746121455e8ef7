#include "input.h"
#include "print.h"
#include "report.h"

#include "character.h"
#include "timing.h"
#include "ulna/isa.h"

#include <stdio.h>
#include <stdlib.h>

enum { CROWD = 1000 };

static int open_character(cli_input *input) {
    *input = (cli_input){.path = "the built-in character"};
    ulna_import *import = &input->import;
    const ulna_build_options options = {.without_meshlets = true};
    ulna_error error;
    if (ulna_model_parse(ulna_character_glb, ulna_character_glb_size, ULNA_CHARACTER_NAME, NULL,
                         &import->model, &error) ||
        ulna_model_build(import->model, &options, &import->asset, &import->report, &error) ||
        ulna_asset_open(import->asset.data, import->asset.size, &input->asset, &error)) {
        return cli_fail("%s", error.message);
    }
    return EXIT_SUCCESS;
}

static void print_cost(const char *step, demo_cost cost) {
    printf("  %-4s %9.3f ms %9.3f ms", step, cost.fastest * 1e3, cost.mean * 1e3);
}

static void print_timing(const demo_timing *timing) {
    printf("\nA crowd of %d, ", CROWD);
    if (timing->clips[0]) {
        printf("each blending '%s' with '%s'", timing->clips[0], timing->clips[1]);
    } else {
        printf("at rest");
    }
    printf(", for %s on one thread (%s):\n\n",
           cli_count(timing->frame_count, "frame", "frames").text,
           ulna_isa_name(ulna_isa_current()));
    printf("  %17s %12s\n", "fastest frame", "mean");
    print_cost("play", timing->playing);
    printf("   %.0f ns a character, from clips to palette\n",
           timing->playing.fastest * 1e9 / CROWD);
    if (timing->vertex_count) {
        print_cost("skin", timing->skinning);
        printf("   %.2f ns a vertex, with its normal\n",
               timing->skinning.fastest * 1e9 / CROWD / timing->vertex_count);
        print_cost("both", timing->both);
        printf("   %.0f%% of a frame at 60 Hz\n", timing->both.fastest * 60 * 100);
    }
}

static int play(const cli_input *input) {
    if (input->import.model) {
        cli_print_report(input, input->path, NULL);
        fflush(stdout);
    }
    demo_timing timing;
    ulna_error error;
    if (demo_time_crowd(input->asset, CROWD, &timing, &error)) {
        return cli_fail("%s: %s", input->path, error.message);
    }
    print_timing(&timing);
    return EXIT_SUCCESS;
}

static int run(const cli_arguments *arguments) {
    cli_input input;
    int status = arguments->operand_count ? cli_open(arguments->operands[0], &input)
                                          : open_character(&input);
    status = status ? status : play(&input);
    cli_close(&input);
    return status;
}

const cli_command cli_demo = {
    .name = "demo",
    .synopsis = "[MODEL]",
    .summary = "Import a model, then play and skin a crowd of it",
    .details = "Without MODEL, it uses the built-in character. Nothing is written.\n",
    .options = (const cli_option[]){{0}},
    .max_operands = 1,
    .run = run,
};
