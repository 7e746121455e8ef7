#include "baking.h"

static const cli_option options[] = {
    {"output", "OUT", "The .skn to write, or the .msh of a static model", 'o', true},
    {.name = "fps", .value = "N", .help = "Frames baked each second, 1 to 30 (default: 15)"},
    {.name = "fit", .help = "Take the highest rate that fits, up to --fps or 30"},
    {.name = "keep", .value = "NAME", .help = "Keep these joints as bones, for attachments (+, *)"},
    {.name = "short-names", .help = "Drop rigs' prefixes, so that Rig|Run becomes Run"},
    CLI_CLIP_EDIT_OPTIONS,
    CLI_BAKING_OPTIONS,
    {0},
};

static int run(const cli_arguments *arguments) {
    return cli_bake(arguments, false);
}

const cli_command cli_ps1_import = {
    .name = "ps1 import",
    .synopsis = "MODEL [CLIP_FILE...] -o OUT.skn [OPTION...]",
    .summary = "Bake a model into a hard-skinned .skn, or a static .msh",
    .details = "(+) may be repeated; (*) also takes a pattern such as 'Hand*'.\n"
               "Each vertex follows the joint with the most weight. The report lists how far\n"
               "that and the frame rate moved the mesh, by bone.\n\n"
               "  ulna ps1 import hero.fbx walk.fbx --single-material --fit -o hero.skn\n"
               "  ulna ps1 import crate.obj -o crate.msh\n",
    .options = options,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .run = run,
};
