#include "print.h"
#include "subject.h"

#include "ulna/ps1_scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const cli_option options[] = {
    {.name = "json", .help = "Print the rows as JSON"},
    {0},
};

static const char *const states[] = {[ULNA_PS1_BUDGET_OK] = "ok",
                                     [ULNA_PS1_BUDGET_WARNING] = "warning",
                                     [ULNA_PS1_BUDGET_OVER] = "over"};

static double percent(const ulna_ps1_budget_row *row) {
    return 100 * (double)row->used / row->limit;
}

static int print_json(const ulna_ps1_budget *budget) {
    json_t *rows = json_array();
    for (const ulna_ps1_budget_row *row = budget->rows; row < budget->rows + budget->row_count;
         row++) {
        rows = cli_append(rows, json_pack("{ss sI sI ss}", "name", row->name, "used",
                                          (json_int_t)row->used, "limit", (json_int_t)row->limit,
                                          "state", states[row->state]));
    }
    return cli_print_json(json_pack("{so}", "rows", rows));
}

static int print_table(const ulna_ps1_budget *budget) {
    printf("%-16s%10s%10s\n", "", "used", "limit");
    for (uint32_t i = 0; i < budget->row_count; i++) {
        const ulna_ps1_budget_row *row = &budget->rows[i];
        printf("%-16s%10" PRIu64 "%10" PRIu32 "%7.1f%%  %s\n", row->name, row->used, row->limit,
               percent(row), states[row->state]);
    }
    return EXIT_SUCCESS;
}

static int report(const cli_arguments *arguments, const ulna_ps1_budget *budget) {
    const char *path = arguments->operands[0];
    int status = cli_has(arguments, "json") ? print_json(budget) : print_table(budget);
    fflush(stdout);
    for (uint32_t i = 0; i < budget->row_count; i++) {
        const ulna_ps1_budget_row *row = &budget->rows[i];
        ulna_error error;
        if (ulna_ps1_budget_check(&(ulna_ps1_budget){{*row}, 1}, &error)) {
            status = cli_fail("%s: %s", path, error.message);
        } else if (row->state == ULNA_PS1_BUDGET_WARNING) {
            cli_warn("%s: %" PRIu64 " %s, which is %.0f%% of the limit of %" PRIu32, path,
                     row->used, row->unit, percent(row), row->limit);
        }
    }
    return status;
}

static int run(const cli_arguments *arguments) {
    ulna_ps1_stage *stage;
    int status = cli_open_stage(arguments, &stage);
    if (!status) {
        ulna_ps1_budget budget;
        ulna_error error;
        status = ulna_ps1_stage_budget(stage, &budget, &error) ? cli_fail("%s", error.message)
                                                               : report(arguments, &budget);
    }
    ulna_ps1_stage_destroy(stage);
    return status;
}

const cli_command cli_ps1_budget = {
    .name = "ps1 budget",
    .synopsis = "SCENE.json [--json]",
    .summary = "Check a scene, and show what it uses of the console's limits",
    .details = "A row warns from 70% of its limit. Above 100% the rows are still printed, and the\n"
               "exit status is 1. docs/ps1-scenes.md describes the scene file.\n",
    .options = options,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
