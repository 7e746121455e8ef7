/* What `ulna ps1 import` and `ulna ps1 optimize` share. */
#ifndef ULNA_CLI_PS1_BAKING_H
#define ULNA_CLI_PS1_BAKING_H

#include "input.h"

/* clang-format off */
#define CLI_BAKING_OPTIONS                                                                         \
    {.name = "single-material", .help = "Merge several materials' colours and textures"},          \
    {.name = "smooth", .help = "Join the vertices along hard edges"},                              \
    {.name = "texture-size", .value = "N", .help = "The most pixels a side, 8 to 256 (default)"},  \
    {.name = "texture-bits", .value = "4|8", .help = "Default: 4 for up to 16 colours, else 8"},   \
    CLI_SPACE_OPTIONS,                                                                             \
    CLI_FILE_OPTIONS
/* clang-format on */

/* Bakes the operands as the flags say, writes the output and prints the report. */
int cli_bake(const cli_arguments *arguments, bool optimize);

#endif
