#include "reference.h"

#include "ulna/isa.h"

#include <stdio.h>
#include <string.h>

static void print_names(const cli_option *options) {
    for (const cli_option *option = options; option && option->name; option++) {
        printf(" --%s", option->name);
    }
}

/* A value such as "color|shadow" lists its own choices. */
static void print_choices(const cli_command *command) {
    for (const cli_option *option = command->options; option && option->name; option++) {
        const char *value = option->value;
        if (value && strchr(value, '|') &&
            !value[strspn(value, "abcdefghijklmnopqrstuvwxyz0123456789+-|")]) {
            printf("        [[ $previous == --%s ]] && words='", option->name);
            for (; *value; value++) {
                putchar(*value == '|' ? ' ' : *value);
            }
            puts("'");
        }
    }
}

/* A branch of a `case` on the words typed so far. Members come before their group's pattern. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the groups nest. */
static void print_branch(const cli_command *command) {
    for (const cli_command *const *member = command->members; member && *member; member++) {
        print_branch(*member);
    }
    printf("    'ulna %s%s'%s)\n        options='", command->name, *command->name ? " " : "",
           command->members ? "" : "*");
    print_names(command->options);
    if (command->members) {
        printf(" --help'\n        words='");
        for (const cli_command *const *member = command->members; *member; member++) {
            printf(" %s", cli_own_word(*member));
        }
    } else {
        print_names(cli_common_options);
    }
    puts("'");
    print_choices(command);
    puts("        ;;");
}

void cli_print_completion(const cli_command *program) {
    puts("# Completion of ulna for bash.\n"
         "_ulna() {\n"
         "    local current=$2 previous=$3 options='' words='' typed='ulna ' word\n"
         "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do typed+=\"$word \"; done\n"
         "    case $typed in");
    print_branch(program);
    printf("    esac\n    [[ $previous == --isa ]] && words='");
    for (ulna_isa isa = 0; isa < ULNA_ISA_COUNT; isa++) {
        printf(" %s", ulna_isa_name(isa));
    }
    puts("'\n"
         "    [[ $current == -* ]] && words=$options\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
         "}\n"
         "complete -o default -F _ulna ulna");
}
