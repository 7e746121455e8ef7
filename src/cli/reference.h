/* The manual page and the shell's completion, both printed from the commands' own tables. */
#ifndef ULNA_CLI_REFERENCE_H
#define ULNA_CLI_REFERENCE_H

#include "command.h"

void cli_print_manual(const cli_command *program);
void cli_print_completion(const cli_command *program);

#endif
