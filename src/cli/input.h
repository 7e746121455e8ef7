/* Opening what a command is given, and finding clips in it. Failures are printed. */
#ifndef ULNA_CLI_INPUT_H
#define ULNA_CLI_INPUT_H

#include "command.h"

#include "ulna/binding.h"

#define CLI_CLIP_OPTIONS                                                                           \
    {.name = "clip", .value = "NAME", .help = "The clip of that name"}, {                          \
        .name = "clip-index", .value = "N", .help = "The clip at that place, from 0"               \
    }

/* All zeros may be closed. */
typedef struct cli_input {
    const char *path;
    const ulna_asset *asset;
    ulna_import import; /* Has a model only if the file was one. */
} cli_input;

/* Opens an asset, or imports a model in memory with the settings that lie beside it. */
int cli_open(const char *path, cli_input *input);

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
