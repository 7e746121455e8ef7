#include "reference.h"

#include <stdio.h>

/* As roff that shows just these characters, even at the start of a line. */
static void print_text(const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) {
            fputs("\\&", stdout);
        }
        const char *escape = *at == '\\'   ? "\\e"
                             : *at == '-'  ? "\\-"
                             : *at == '\'' ? "\\(aq"
                                           : NULL;
        if (escape) {
            fputs(escape, stdout);
        } else {
            putchar(*at);
        }
    }
}

static void print_line(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_text(text);
    fputs(after, stdout);
}

static void print_options(const cli_option *options) {
    for (const cli_option *option = options; option->name; option++) {
        puts(".TP");
        if (option->letter) {
            printf("\\fB\\-%c\\fR, ", option->letter);
        }
        print_line("\\fB\\-\\-", option->name, "\\fR");
        if (option->value) {
            print_line(" \\fI", option->value, "\\fR");
        }
        print_line("\n", option->help, "\n");
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the groups nest. */
static void print_commands(const cli_command *group) {
    for (const cli_command *const *member = group->members; *member; member++) {
        const cli_command *command = *member;
        if (command->members) {
            print_commands(command);
        } else if (command->run) {
            print_line(".SS ulna ", command->name, "\n");
            print_line("\\fBulna ", command->name, "\\fR ");
            print_line("", command->synopsis, "\n");
            print_line(".PP\n", command->summary, ".\n");
            print_options(command->options);
            print_line(".PP\n.nf\n", command->details, ".fi\n");
        }
    }
}

void cli_print_manual(const cli_command *program) {
    puts(".TH ULNA 1 \"\" \"ulna " ULNA_VERSION "\"\n.nh\n.ad l");
    print_line(".SH NAME\nulna \\- ", program->summary, "\n");
    puts(".SH SYNOPSIS\n\\fBulna\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n.br\n"
         "\\fBulna\\fR \\fIOPTION\\fR\n.SH OPTIONS");
    print_options(program->options);
    puts(".PP\nEvery command also takes these:");
    print_options(cli_common_options);
    puts(".SH COMMANDS");
    print_commands(program);
    puts(".SH EXIT STATUS\n" CLI_EXIT_STATUSES);
}
