#include "print.h"
#include "subject.h"

#include "ulna/ps1_pack.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_option options[] = {
    {"output", "OUT",
     "OUT.exe for a PS-EXE; OUT.cue or OUT.bin for both\nfiles of a disc; any other OUT for all "
     "three",
     'o', true},
    CLI_PS1_MODEL_OPTIONS,
    {.name = "json", .help = "Print the report as JSON"},
    {0},
};

enum { EXE, BIN, CUE, FILE_KINDS };

static const char extensions[FILE_KINDS][5] = {".exe", ".bin", ".cue"};

/* The files from `first` to before `end` are wanted. */
typedef struct package {
    char *paths[FILE_KINDS];
    ulna_bytes files[FILE_KINDS];
    int first, end;
    uint32_t recorded;
} package;

static package name_files(const char *output) {
    package pack = {.first = EXE, .end = FILE_KINDS};
    size_t stem = strlen(output);
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        if (cli_has_extension(output, extensions[kind])) {
            stem -= strlen(extensions[kind]);
            pack.first = kind == EXE ? EXE : BIN;
            pack.end = kind == EXE ? BIN : FILE_KINDS;
        }
    }
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        const bool as_typed = cli_has_extension(output, extensions[kind]);
        const size_t size = stem + sizeof extensions[kind];
        pack.paths[kind] = cli_allocate(size, 1);
        snprintf(pack.paths[kind], size, "%.*s%s", (int)stem, output,
                 as_typed ? output + stem : extensions[kind]);
    }
    return pack;
}

static ulna_result make_files(const ulna_ps1_stage *stage, package *pack, ulna_error *error) {
    ulna_bytes scene = {0}, *files = pack->files;
    ulna_result result = ulna_ps1_stage_pack(stage, &scene, &pack->recorded, error);
    result = result ? result : ulna_ps1_make_exe(scene.data, scene.size, &files[EXE], error);
    free(scene.data);
    if (result || pack->end == BIN) {
        return result;
    }
    const char *slash = strrchr(pack->paths[BIN], '/');
    result = ulna_ps1_make_cue(slash ? slash + 1 : pack->paths[BIN], &files[CUE], error);
    return result ? result
                  : ulna_ps1_make_disc(files[EXE].data, files[EXE].size, &files[BIN], error);
}

static int print_report(const cli_arguments *arguments, ulna_ps1_stage_info info,
                        const package *pack) {
    if (info.script_count) {
        cli_warn("the player has no Lua, so the scripts ran here for %s, and %s recorded as cues",
                 cli_count(info.frame_count, "frame", "frames").text,
                 cli_count(pack->recorded, "call was", "calls were").text);
    }
    if (!cli_has(arguments, "json")) {
        for (int kind = pack->first; kind < pack->end; kind++) {
            printf("%s: %s\n", pack->paths[kind], cli_bytes(pack->files[kind].size).text);
        }
        return EXIT_SUCCESS;
    }
    json_t *files = json_array();
    for (int kind = pack->first; kind < pack->end; kind++) {
        files = cli_append(files, json_pack("{ss sI}", "kind", extensions[kind] + 1, "bytes",
                                            (json_int_t)pack->files[kind].size));
    }
    return cli_print_json(json_pack("{so ss si}", "files", files, "video",
                                    info.pal ? "pal" : "ntsc", "recorded_calls", pack->recorded));
}

static int write_package(const cli_arguments *arguments, const ulna_ps1_stage *stage) {
    package pack = name_files(cli_value(arguments, "output"));
    ulna_error error;
    int status = make_files(stage, &pack, &error) ? cli_fail("%s", error.message) : EXIT_SUCCESS;
    ulna_output outputs[FILE_KINDS];
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        outputs[kind] =
            (ulna_output){pack.paths[kind], pack.files[kind].data, pack.files[kind].size};
    }
    status =
        status ? status
               : cli_write_outputs(stage, outputs + pack.first, (uint32_t)(pack.end - pack.first));
    status = status ? status : print_report(arguments, ulna_ps1_stage_describe(stage), &pack);
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        free(pack.paths[kind]);
        free(pack.files[kind].data);
    }
    return status;
}

static int run(const cli_arguments *arguments) {
    const char *output = cli_value(arguments, "output");
    if (!output[0] || output[strlen(output) - 1] == '/') {
        return cli_usage(arguments, "the output needs a file's name, such as '%sgame'", output);
    }
    ulna_ps1_stage *stage;
    int status = cli_open_stage(arguments, &stage);
    status = status ? status : write_package(arguments, stage);
    ulna_ps1_stage_destroy(stage);
    return status;
}

const cli_command cli_ps1_pack = {
    .name = "ps1 pack",
    .synopsis = "SCENE.json -o OUT[.exe|.cue]",
    .summary = "Make a PS-EXE and a bootable disc of a scene",
    .details = "A lone .skn or .msh may stand for the scene. A scene over budget is refused.\n"
               "The player has no Lua: scripts run here, and their calls are recorded.\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
