/* The parameter changes of `ulna play --set`. */
#ifndef ULNA_CLI_PLAY_SCRIPT_H
#define ULNA_CLI_PLAY_SCRIPT_H

#include "command.h"

#include "ulna/animator.h"

/* All zeros is empty. The caller frees `changes`. */
typedef struct play_script {
    struct play_change *changes;
    uint32_t count, next;
} play_script;

int play_script_read(const cli_arguments *arguments, const ulna_graph *graph, play_script *script);

/* Makes the changes that are due by `seconds`, and have not been made yet. */
void play_script_run(play_script *script, double seconds, const ulna_animator *animator,
                     ulna_logic *logic);

#endif
