/* The report on an import, whose input has a model. Both calls return the exit status. */
#ifndef ULNA_CLI_REPORT_H
#define ULNA_CLI_REPORT_H

#include "input.h"

/* `settings_file` may be NULL. */
int cli_print_report(const cli_input *input, const char *title, const char *settings_file);

int cli_print_json_report(const cli_input *input);

#endif
