#include "reference.h"

#include "ulna/isa.h"
#include "ulna/suggest.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One line for each command, which NAME.c defines as cli_NAME. */
#define COMMANDS(COMMAND)                                                                          \
    COMMAND(demo)                                                                                  \
    COMMAND(import)                                                                                \
    COMMAND(info)                                                                                  \
    COMMAND(pose)                                                                                  \
    COMMAND(play)                                                                                  \
    COMMAND(retarget)                                                                              \
    COMMAND(render)                                                                                \
    COMMAND(view)                                                                                  \
    COMMAND(ps1)                                                                                   \
    COMMAND(export)

#define DECLARE(name) extern const cli_command cli_##name;
#define ADDRESS(name) &cli_##name,

COMMANDS(DECLARE)

static const cli_command *const commands[] = {COMMANDS(ADDRESS) NULL};

static const cli_option options[] = {
    {.name = "version", .help = "Print the version, and the instruction set in use"},
    {.name = "manual", .help = "Print this manual page"},
    {.name = "completion", .help = "Print a script that makes bash complete commands and options"},
    {0},
};

static const cli_command program = {
    .name = "",
    .summary = "Skeletal animation, from FBX, glTF or BVH to the screen",
    .options = options,
    .members = commands,
};

static void print_overview(const cli_command *group, FILE *stream) {
    const char *gap = *group->name ? " " : "";
    fprintf(stream, "usage: ulna %s%sCOMMAND [ARGUMENT...]\n\n%s.\n\n", group->name, gap,
            group->summary);
    for (const cli_command *const *command = group->members; *command; command++) {
        fprintf(stream, "  %-10s%s\n", cli_own_word(*command), (*command)->summary);
    }
    fprintf(stream,
            "\n'ulna %s%sCOMMAND --help' describes one command; 'ulna --version' prints the "
            "version.\nExit status: " CLI_EXIT_STATUSES "\n",
            group->name, gap);
}

/* NULL after saying that there is none. */
static const cli_command *find_member(const cli_command *group, const char *word) {
    ulna_suggestion suggestion = {.typed = word};
    for (const cli_command *const *command = group->members; *command; command++) {
        if (strcmp(cli_own_word(*command), word) == 0) {
            return *command;
        }
        ulna_suggest(&suggestion, cli_own_word(*command));
    }
    const char *gap = *group->name ? " " : "";
    if (word[0] == '-') {
        cli_fail("%s: options come after the command. 'ulna %s%s--help' lists the commands.", word,
                 group->name, gap);
    } else {
        cli_fail("there is no command '%s'; did you mean '%s'? 'ulna %s%s--help' lists them all.",
                 word, suggestion.nearest, group->name, gap);
    }
    return NULL;
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static bool answer_option(const char *word) {
    if (strcmp(word, "--version") == 0) {
        printf("ulna %s (%s)\n", ULNA_VERSION, ulna_isa_name(ulna_isa_current()));
    } else if (strcmp(word, "--manual") == 0) {
        cli_print_manual(&program);
    } else if (strcmp(word, "--completion") == 0) {
        cli_print_completion(&program);
    } else {
        return false;
    }
    return true;
}

static int run(int argc, char **argv) {
    if (argc > 1 && answer_option(argv[1])) {
        return EXIT_SUCCESS;
    }
    const cli_command *command = &program;
    bool help = false;
    for (; command->members && argc > 1; argc--, argv++) {
        if (asks_for_help(argv[1])) {
            help = true;
            continue;
        }
        command = find_member(command, argv[1]);
        if (!command) {
            return EXIT_USAGE;
        }
    }
    if (command->members) {
        print_overview(command, help ? stdout : stderr);
        return help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    if (!command->run) {
        return cli_fail("%s", command->details);
    }
    return help ? cli_run(command, 2, (char *[]){argv[0], (char[]){"--help"}, NULL})
                : cli_run(command, argc, argv);
}

int main(int argc, char **argv) {
    /* A limit on file size then fails the write, which cleans up after itself. */
    signal(SIGXFSZ, SIG_IGN);
    const int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return cli_fail("cannot write to standard output: %s", strerror(errno));
    }
    return status;
}
