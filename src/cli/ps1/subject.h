/* What `ps1 budget`, `preview` and `pack` are given: a scene file, or one .skn or .msh. */
#ifndef ULNA_CLI_PS1_SUBJECT_H
#define ULNA_CLI_PS1_SUBJECT_H

#include "command.h"

#include "ulna/ps1_scene.h"

#define CLI_PS1_MODEL_OPTIONS                                                                      \
    {.name = "clip", .value = "NAME", .help = "For a lone .skn: the clip (default: the first)"}, { \
        .name = "pal", .help = "For a lone model: PAL, not NTSC"                                   \
    }

/* Opens the operand and prints its warnings. The caller destroys `*stage`, even on failure. */
int cli_open_stage(const cli_arguments *arguments, ulna_ps1_stage **stage);

/* Writes all of the files or none, and never over an input of the stage. */
int cli_write_outputs(const ulna_ps1_stage *stage, const ulna_output *outputs, uint32_t count);

#endif
