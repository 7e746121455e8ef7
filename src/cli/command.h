/* What a command declares, and what it is given. main.c lists the commands. */
#ifndef ULNA_CLI_COMMAND_H
#define ULNA_CLI_COMMAND_H

#include "ulna/settings.h"

enum { EXIT_BAD_INPUT = 1, EXIT_USAGE = 2 };

#define CLI_EXIT_STATUSES "0 done, 1 bad input or over a limit, 2 wrong usage."

#define CLI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct cli_option {
    const char *name;
    const char *value; /* What help calls its value. NULL for a switch. */
    const char *help;  /* May have several lines. */
    char letter;
    bool required;
} cli_option;

typedef struct cli_arguments {
    const struct cli_command *command;
    ulna_flag *flags; /* In the order given, under their full names. */
    const char **operands;
    uint32_t flag_count;
    uint32_t operand_count;
} cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *synopsis; /* What follows the name. */
    const char *summary;
    const char *details;       /* The end of its help. */
    const cli_option *options; /* Ends with an empty one. Every command has --help and --isa. */
    uint32_t min_operands, max_operands;
    /* NULL in a command that was left out of the build; `details` then says how to get it. */
    int (*run)(const cli_arguments *arguments);
    /* A group has these, ending with NULL, in place of options. Their names begin with its own. */
    const struct cli_command *const *members;
} cli_command;

extern const cli_option cli_common_options[];

/* What is typed for a member, after its group's name. */
const char *cli_own_word(const cli_command *command);

/* Parses what follows the command's name, which is `argv[0]`, and runs it. */
int cli_run(const cli_command *command, int argc, char **argv);

bool cli_has(const cli_arguments *arguments, const char *name);

/* The last value given for an option, or NULL. */
const char *cli_value(const cli_arguments *arguments, const char *name);

/* The value of a flag as a finite number. False after saying that it is none. */
bool cli_number(const cli_arguments *arguments, const ulna_flag *flag, double *number);

/* An option's value, from `low` to `high`. Leaves `*number` alone if the option is not given. */
int cli_ranged_number(const cli_arguments *arguments, const char *name, double low, double high,
                      bool whole, double *number);

/* Whether a path ends with an extension such as ".png", in any letter case. */
bool cli_has_extension(const char *path, const char *extension);

/* These print to stderr, and return the exit status. */
int cli_usage(const cli_arguments *arguments, const char *format, ...) CLI_PRINTF(2);
int cli_fail(const char *format, ...) CLI_PRINTF(1);

void cli_warn(const char *format, ...) CLI_PRINTF(1);

/* Zeroed memory to free. Without any, the program ends. */
void *cli_allocate(size_t count, size_t size);

#endif
