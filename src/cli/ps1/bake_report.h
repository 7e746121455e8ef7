/* What a bake made, on stdout. */
#ifndef ULNA_CLI_PS1_BAKE_REPORT_H
#define ULNA_CLI_PS1_BAKE_REPORT_H

#include "ulna/ps1_import.h"

int cli_print_bake_report(const char *output, const ulna_import *import,
                          const ulna_ps1_bake_report *report);
int cli_print_json_bake_report(const ulna_import *import, const ulna_ps1_bake_report *report);

#endif
