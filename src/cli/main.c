#include "command.h"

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
    COMMAND(retarget)                                                                              \
    COMMAND(export)

#define DECLARE(name) extern const cli_command cli_##name;
#define ADDRESS(name) &cli_##name,

COMMANDS(DECLARE)

static const cli_command *const commands[] = {COMMANDS(ADDRESS) NULL};

static void print_overview(FILE *stream) {
    fputs("usage: ulna COMMAND [ARGUMENT...]\n\n"
          "Skeletal animation, from FBX, glTF or BVH to the screen.\n\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n'ulna COMMAND --help' describes one command; 'ulna --version' prints the version.\n"
          "Exit status: 0 done, 1 bad input or over a limit, 2 wrong usage.\n",
          stream);
}

static int run_command(const char *name, int argc, char **argv) {
    ulna_suggestion suggestion = {.typed = name};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return cli_run(*command, argc, argv);
        }
        ulna_suggest(&suggestion, (*command)->name);
    }
    if (name[0] == '-') {
        cli_fail("%s: options come after the command. 'ulna --help' lists the commands.", name);
    } else {
        cli_fail("there is no command '%s'; did you mean '%s'? 'ulna --help' lists them all.", name,
                 suggestion.nearest);
    }
    return EXIT_USAGE;
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("ulna %s (%s)\n", ULNA_VERSION, ulna_isa_name(ulna_isa_current()));
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 &&
        strcmp(argv[1], "help") != 0) {
        return run_command(argv[1], argc - 1, argv + 1);
    }
    if (argc > 2) {
        return run_command(argv[2], 2, (char *[]){argv[2], (char[]){"--help"}, NULL});
    }
    print_overview(stdout);
    return EXIT_SUCCESS;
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
