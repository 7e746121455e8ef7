#include "command.h"

#include "ulna/isa.h"
#include "ulna/suggest.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_OPTIONS = 64,
    FIRST_LONG_CODE = 256, /* getopt's code for an option without a letter, less its index. */
    HELP_COLUMN = 28,
};

const cli_option cli_common_options[] = {
    {.name = "isa", .value = "NAME", .help = "Force scalar, sse2, avx2, avx512 or neon"},
    {.name = "help", .letter = 'h', .help = "Show this help"},
    {0},
};

typedef struct option_table {
    const cli_option *options[MAX_OPTIONS];
    struct option getopt[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    int count;
} option_table;

__attribute__((format(printf, 2, 0))) static void say(const char *label, const char *format,
                                                      va_list values) {
    fprintf(stderr, "ulna: %s", label);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

int cli_usage(const cli_arguments *arguments, const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("", format, values);
    va_end(values);
    const cli_command *command = arguments->command;
    fprintf(stderr, "usage: ulna %s %s\nSee 'ulna %s --help'.\n", command->name, command->synopsis,
            command->name);
    return EXIT_USAGE;
}

int cli_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("", format, values);
    va_end(values);
    return EXIT_BAD_INPUT;
}

void cli_warn(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("warning: ", format, values);
    va_end(values);
}

void *cli_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory) {
        exit(cli_fail("out of memory"));
    }
    return memory;
}

const char *cli_own_word(const cli_command *command) {
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

static const ulna_flag *last_flag(const cli_arguments *arguments, const char *name) {
    for (uint32_t i = arguments->flag_count; i-- > 0;) {
        if (strcmp(arguments->flags[i].name, name) == 0) {
            return &arguments->flags[i];
        }
    }
    return NULL;
}

bool cli_has(const cli_arguments *arguments, const char *name) {
    return last_flag(arguments, name) != NULL;
}

const char *cli_value(const cli_arguments *arguments, const char *name) {
    const ulna_flag *flag = last_flag(arguments, name);
    return flag ? flag->value : NULL;
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool cli_number(const cli_arguments *arguments, const ulna_flag *flag, double *number) {
    char *end;
    *number = strtod(flag->value, &end);
    if (end == flag->value || *end || !isfinite(*number)) {
        cli_usage(arguments, "--%s takes a number, not '%s'", flag->name, flag->value);
        return false;
    }
    return true;
}

static void add_options(option_table *table, const cli_option *options) {
    for (const cli_option *option = options; option->name && table->count < MAX_OPTIONS; option++) {
        const int code = option->letter ? option->letter : FIRST_LONG_CODE + table->count;
        table->options[table->count] = option;
        table->getopt[table->count++] =
            (struct option){option->name, option->value ? required_argument : no_argument, 0, code};
        if (option->letter) {
            char *end = strchr(table->letters, '\0');
            end[0] = option->letter;
            end[1] = option->value ? ':' : '\0';
        }
    }
}

static const cli_option *find_option(const option_table *table, int code) {
    for (int i = 0; i < table->count; i++) {
        if (table->getopt[i].val == code) {
            return table->options[i];
        }
    }
    return NULL;
}

static void print_option(const cli_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value ? option->value : "");
    for (const char *line = option->help; *line; column = 0) {
        const int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, line);
        line += length + (line[length] == '\n');
    }
}

static int print_help(const cli_command *command, const option_table *table) {
    printf("usage: ulna %s %s\n\n%s.\n\n", command->name, command->synopsis, command->summary);
    for (int i = 0; i < table->count; i++) {
        print_option(table->options[i]);
    }
    printf("\n%s", command->details);
    return EXIT_SUCCESS;
}

static int refuse_option(const cli_arguments *arguments, const option_table *table,
                         const char *word) {
    const cli_option *option = find_option(table, optopt);
    if (option) {
        return cli_usage(arguments, "--%s takes %s%s", option->name,
                         option->value ? "a value: " : "no value",
                         option->value ? option->value : "");
    }
    if (optopt) {
        return cli_usage(arguments, "there is no option -%c", optopt);
    }
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    ulna_suggestion suggestion = {.typed = typed};
    for (int i = 0; i < table->count; i++) {
        ulna_suggest(&suggestion, table->options[i]->name);
    }
    return cli_usage(arguments, "there is no option --%s; did you mean --%s?", typed,
                     suggestion.nearest);
}

static int parse(const option_table *table, int argc, char **argv, cli_arguments *arguments) {
    for (int code; (code = getopt_long(argc, argv, table->letters, table->getopt, NULL)) != -1;) {
        const cli_option *option = find_option(table, code);
        if (option) {
            arguments->flags[arguments->flag_count++] =
                (ulna_flag){option->name, option->value ? optarg : NULL};
        } else if (code == 1) {
            arguments->operands[arguments->operand_count++] = optarg;
        } else {
            return refuse_option(arguments, table, argv[optind - 1]);
        }
    }
    while (optind < argc) {
        arguments->operands[arguments->operand_count++] = argv[optind++];
    }
    return EXIT_SUCCESS;
}

static int check_complete(const cli_arguments *arguments) {
    const cli_command *command = arguments->command;
    if (arguments->operand_count < command->min_operands) {
        return cli_usage(arguments, "name the file to read");
    }
    if (arguments->operand_count > command->max_operands) {
        return cli_usage(arguments, "'%s' is one file too many",
                         arguments->operands[command->max_operands]);
    }
    for (const cli_option *option = command->options; option->name; option++) {
        if (option->required && !cli_has(arguments, option->name)) {
            return cli_usage(arguments, "--%s %s is needed", option->name, option->value);
        }
    }
    return EXIT_SUCCESS;
}

static int select_isa(const cli_arguments *arguments) {
    ulna_suggestion suggestion = {.typed = cli_value(arguments, "isa")};
    if (!suggestion.typed) {
        return EXIT_SUCCESS;
    }
    for (ulna_isa isa = 0; isa < ULNA_ISA_COUNT; isa++) {
        if (strcmp(ulna_isa_name(isa), suggestion.typed) == 0) {
            ulna_error error;
            return ulna_isa_select(isa, &error) ? cli_fail("%s", error.message) : EXIT_SUCCESS;
        }
        ulna_suggest(&suggestion, ulna_isa_name(isa));
    }
    return cli_usage(arguments, "there is no instruction set '%s'; did you mean %s?",
                     suggestion.typed, suggestion.nearest);
}

static int dispatch(const option_table *table, const cli_arguments *arguments) {
    if (cli_has(arguments, "help")) {
        return print_help(arguments->command, table);
    }
    int status = check_complete(arguments);
    status = status ? status : select_isa(arguments);
    return status ? status : arguments->command->run(arguments);
}

int cli_run(const cli_command *command, int argc, char **argv) {
    /* Operands come back in order, wherever they stand, and getopt leaves the messages to us. */
    option_table table = {.letters = "-:"};
    add_options(&table, command->options);
    add_options(&table, cli_common_options);

    size_t room = 0; /* One word may hold many letters. */
    for (int i = 0; i < argc; i++) {
        room += strlen(argv[i]) + 1;
    }
    cli_arguments arguments = {.command = command,
                               .flags = cli_allocate(room, sizeof(ulna_flag)),
                               .operands = cli_allocate((size_t)argc, sizeof(const char *))};
    int status = parse(&table, argc, argv, &arguments);
    status = status ? status : dispatch(&table, &arguments);
    free(arguments.flags);
    free(arguments.operands);
    return status;
}

int cli_ranged_number(const cli_arguments *arguments, const char *name, double low, double high,
                      bool whole, double *number) {
    const ulna_flag flag = {name, cli_value(arguments, name)};
    if (!flag.value) {
        return EXIT_SUCCESS;
    }
    if (!cli_number(arguments, &flag, number)) {
        return EXIT_USAGE;
    }
    if (*number < low || *number > high || (whole && *number != floor(*number))) {
        return cli_usage(arguments, "--%s takes a %snumber from %g to %g, not %s", name,
                         whole ? "whole " : "", low, high, flag.value);
    }
    return EXIT_SUCCESS;
}
