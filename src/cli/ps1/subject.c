#include "subject.h"

#include <stdlib.h>

int cli_open_stage(const cli_arguments *arguments, ulna_ps1_stage **stage) {
    const char *path = arguments->operands[0], *clip = cli_value(arguments, "clip");
    const bool lone = cli_has_extension(path, ".skn") || cli_has_extension(path, ".msh");
    const bool pal = cli_has(arguments, "pal");
    *stage = NULL;
    if (!lone && (clip || pal)) {
        return cli_usage(arguments, "--%s is for a lone .skn or .msh; in a scene, set \"%s\"",
                         clip ? "clip" : "pal", clip ? "default_clip" : "video");
    }
    ulna_error error;
    if (lone ? ulna_ps1_stage_from_model(path, clip, pal, stage, &error)
             : ulna_ps1_stage_read(path, stage, &error)) {
        return cli_fail("%s", error.message);
    }
    const ulna_ps1_stage_info info = ulna_ps1_stage_describe(*stage);
    for (uint32_t i = 0; i < info.warning_count; i++) {
        cli_warn("%s: %s", path, info.warnings[i]);
    }
    return EXIT_SUCCESS;
}

int cli_write_outputs(const ulna_ps1_stage *stage, const ulna_output *outputs, uint32_t count) {
    const ulna_ps1_stage_info info = ulna_ps1_stage_describe(stage);
    ulna_error error;
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < count && !result; i++) {
        result = ulna_file_check_not_input(outputs[i].path, info.files, info.file_count, &error);
    }
    result = result ? result : ulna_files_write(outputs, count, &error);
    return result ? cli_fail("%s", error.message) : EXIT_SUCCESS;
}
