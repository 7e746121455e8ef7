/* Opening what a command is given, and finding clips in it. Failures are printed. */
#ifndef ULNA_CLI_INPUT_H
#define ULNA_CLI_INPUT_H

#include "command.h"

#include "ulna/binding.h"

#define CLI_CLIP_OPTIONS                                                                           \
    {.name = "clip", .value = "NAME", .help = "The clip of that name"}, {                          \
        .name = "clip-index", .value = "N", .help = "The clip at that place, from 0"               \
    }

/* The options that every command which imports has. */
/* clang-format off */
#define CLI_SPACE_OPTIONS \
    {.name = "scale", .value = "FACTOR", .help = "Multiply every length"}, \
    {.name = "up", \
     .value = "AXIS", \
     .help = "The model's axis to turn to +Y: x, -x, y, -y, z or -z"}, \
    {.name = "forward", .value = "AXIS", .help = "The model's axis to turn to +Z"}, \
    {.name = "no-unit-scale", .help = "Take the file's numbers as metres, whatever its unit"}

#define CLI_CLIP_EDIT_OPTIONS \
    {.name = "clip", .value = "NAME", .help = "Keep only these clips (+, *)"}, \
    {.name = "rename", .value = "OLD=NEW", .help = "Rename a clip (+)"}, \
    {.name = "cut", \
     .value = "NAME=RANGE", \
     .help = "Make a clip of the frames FIRST:LAST, or of\nTAKE@FIRST:LAST if there are several " \
             "takes (+)"}, \
    {.name = "frame-rate", .value = "FPS", .help = "What frames mean (default: the take's rate)"}

#define CLI_FILE_OPTIONS \
    {.name = "allow-folder", .value = "DIR", .help = "Let the model refer to files there (+)"}, \
    {.name = "settings", \
     .value = "FILE", \
     .help = "Default: MODEL" ULNA_SETTINGS_SUFFIX ", if it exists"}, \
    {.name = "no-settings", .help = "Ignore that file"}, \
    {.name = "depfile", .value = "FILE", .help = "List the inputs there, for Make or Ninja"}, \
    {.name = "json", .help = "Print the report as JSON"}
/* clang-format on */

/* All zeros may be closed. */
typedef struct cli_input {
    const char *path;
    const ulna_asset *asset;
    ulna_import import; /* Has a model only if the file was one. */
} cli_input;

/* Opens an asset, or imports a model in memory with the settings that lie beside it. */
int cli_open(const char *path, cli_input *input);

/* The same, but a model also gets its meshlets. */
int cli_open_to_draw(const char *path, cli_input *input);

/* The settings that the operands and CLI_FILE_OPTIONS name. Destroy them, even after a failure. */
int cli_load_settings(const cli_arguments *arguments, ulna_settings **settings);

/* Puts over the settings the flags that `names`, which ends with NULL, lists; or all the others. */
int cli_apply_flags(const cli_arguments *arguments, const char *const *names, bool listed,
                    ulna_settings *settings);

/* Runs an import, with a progress bar, and prints its warnings. */
int cli_open_import(const ulna_settings *settings, cli_input *input);

void cli_close(cli_input *input);

void cli_print_warnings(const ulna_model *model);

/* The clip that CLI_CLIP_OPTIONS choose, or NULL if neither was given. */
int cli_choose_clip(const cli_arguments *arguments, const cli_input *input, const ulna_clip **clip);

/* Binds a clip in `*memory`, which the caller frees, and warns of what found no place. */
int cli_bind(const ulna_clip *clip, const cli_input *rig, void **memory,
             const ulna_binding **binding);

#endif
