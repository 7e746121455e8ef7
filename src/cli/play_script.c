#include "play_script.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct play_change {
    double seconds;
    uint32_t order;
    uint32_t parameter;
    float value;
};

static bool parse_value(const char *text, float *value) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        *value = *text == 't' ? 1.0F : 0.0F;
        return true;
    }
    char *end;
    const double number = strtod(text, &end);
    *value = fabs(number) <= FLT_MAX ? (float)number : 0;
    return end != text && !*end && fabs(number) <= FLT_MAX;
}

static int read_change(const cli_arguments *arguments, const ulna_graph *graph, const char *text,
                       struct play_change *change) {
    char *end;
    const double seconds = strtod(text, &end);
    const bool timed = end != text && *end == ':';
    const char *name = timed ? end + 1 : text, *equals = strchr(name, '=');
    change->seconds = timed ? seconds : 0;
    change->value = 1;
    if (!(change->seconds >= 0) || (equals && !parse_value(equals + 1, &change->value))) {
        return cli_usage(arguments, "--set takes [SECONDS:]NAME[=VALUE], not '%s'", text);
    }
    if (!graph) {
        return cli_usage(arguments, "--set needs a graph, not a clip");
    }
    const size_t length = equals ? (size_t)(equals - name) : strlen(name);
    char *alone = memcpy(cli_allocate(length + 1, 1), name, length);
    ulna_error error;
    change->parameter = ulna_graph_find_parameter(graph, alone, &error);
    free(alone);
    return change->parameter == ULNA_NONE ? cli_fail("--set %s: %s", text, error.message)
                                          : EXIT_SUCCESS;
}

static int by_time(const void *first, const void *second) {
    const struct play_change *a = first, *b = second;
    if (a->seconds != b->seconds) {
        return a->seconds < b->seconds ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

int play_script_read(const cli_arguments *arguments, const ulna_graph *graph, play_script *script) {
    script->changes = cli_allocate(arguments->flag_count + 1, sizeof *script->changes);
    int status = EXIT_SUCCESS;
    for (uint32_t i = 0; i < arguments->flag_count && !status; i++) {
        if (strcmp(arguments->flags[i].name, "set") == 0) {
            struct play_change *change = &script->changes[script->count++];
            change->order = i;
            status = read_change(arguments, graph, arguments->flags[i].value, change);
        }
    }
    qsort(script->changes, script->count, sizeof *script->changes, by_time);
    return status;
}

void play_script_run(play_script *script, double seconds, const ulna_animator *animator,
                     ulna_logic *logic) {
    /* Three steps of 0.1 s have reached 0.3 s, whatever rounding says. */
    const double now = seconds * (1 + 1e-9);
    for (; script->next < script->count && script->changes[script->next].seconds <= now;
         script->next++) {
        const struct play_change *change = &script->changes[script->next];
        ulna_animator_set_parameter(animator, logic, change->parameter, change->value);
    }
}
