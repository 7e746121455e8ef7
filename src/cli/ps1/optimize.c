#include "baking.h"

static const cli_option options[] = {
    {"output", "OUT.msh", "The static mesh to write", 'o', true},
    {.name = "triangles",
     .value = "N",
     .help = "The most to keep, 1 to 4096 (default: the fewest\n"
             "that stay within 1% of the mesh's extent, and fit)"},
    CLI_BAKING_OPTIONS,
    {0},
};

static int run(const cli_arguments *arguments) {
    return cli_bake(arguments, true);
}

const cli_command cli_ps1_optimize = {
    .name = "ps1 optimize",
    .synopsis = "MESH -o OUT.msh [OPTION...]",
    .summary = "Reduce the triangles of a static mesh",
    .details = "(+) may be repeated. MESH is a .msh, or a model, which may be past the limits.\n"
               "One with a skin or clips is refused.\n\n"
               "  ulna ps1 optimize statue.obj --triangles 500 -o statue.msh\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
