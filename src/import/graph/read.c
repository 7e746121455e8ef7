/* From JSON to a graph's description. The graph's own rules are checked when it is created. */
#include "import/base/json.h"
#include "import/graph/values.h"
#include "ulna/graph_file.h"

#include <stdlib.h>
#include <string.h>

static ulna_result require(const ulna_key_context *context, json_t *object, const char *key) {
    return json_object_get(object, key)
               ? ULNA_OK
               : ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT, "it needs \"%s\"", key);
}

static ulna_result read_blend(const ulna_key_context *context, json_t *value, void *field) {
    const char **names = field;
    if (json_array_size(value) != 2) {
        return json_is_string(value)
                   ? ulna_key_read_name(context, value, names)
                   : ulna_key_refuse(context, "a parameter's name, or a list of two", value);
    }
    const ulna_result result = ulna_key_read_name(context, json_array_get(value, 0), &names[0]);
    return result ? result : ulna_key_read_name(context, json_array_get(value, 1), &names[1]);
}

static ulna_result read_point(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {
        ULNA_KEY("clip", ulna_key_read_name, ulna_blend_point, clip),
        ULNA_KEY("at", ulna_read_place, ulna_blend_point, at),
        ULNA_KEY("mirror", ulna_key_read_switch, ulna_blend_point, mirror),
        ULNA_COMMENT_KEY,
        {0}};
    const ulna_result result = ulna_keys_read(context, keys, value, field);
    return result ? result
                  : require(context, value, json_object_get(value, "clip") ? "at" : "clip");
}

static ulna_result read_points(const ulna_key_context *context, json_t *value, void *field) {
    ulna_state *state = field;
    state->points =
        ulna_key_read_list(context, value, read_point, sizeof *state->points, &state->point_count);
    return state->points ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_speed(const ulna_key_context *context, json_t *value, void *field) {
    ulna_state *state = field;
    return ulna_read_factor(context, value, &state->speed, &state->speed_parameter);
}

/* A description cannot tell a missing second number from 0, so this is checked here. */
static ulna_result check_places(const ulna_key_context *context, const ulna_state *state,
                                json_t *points) {
    for (uint32_t i = 0; i < state->point_count && state->blend[0]; i++) {
        if (json_is_array(json_object_get(json_array_get(points, i), "at")) !=
            (state->blend[1] != NULL)) {
            return ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT,
                             "point %u needs one number for each parameter of \"blend\"", i + 1);
        }
    }
    return ULNA_OK;
}

static ulna_key_reader read_inner_states;

static ulna_result read_state(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {ULNA_KEY("name", ulna_key_read_name, ulna_state, name),
                                    ULNA_KEY("clip", ulna_key_read_name, ulna_state, clip),
                                    ULNA_KEY("blend", read_blend, ulna_state, blend),
                                    ULNA_KEY("input", ulna_read_input, ulna_state, input),
                                    ULNA_KEY("mode", ulna_read_mode, ulna_state, mode),
                                    ULNA_KEY("mirror", ulna_key_read_switch, ulna_state, mirror),
                                    {.name = "points", .read = read_points},
                                    {.name = "states", .read = read_inner_states},
                                    {.name = "speed", .read = read_speed},
                                    ULNA_COMMENT_KEY,
                                    {0}};
    const ulna_result result = ulna_keys_read(context, keys, value, field);
    return result ? result : check_places(context, field, json_object_get(value, "points"));
}

static ulna_result read_inner_states(const ulna_key_context *context, json_t *value, void *field) {
    ulna_state *state = field;
    state->states =
        ulna_key_read_list(context, value, read_state, sizeof *state, &state->state_count);
    return state->states ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_when(const ulna_key_context *context, json_t *value, void *field) {
    ulna_transition *way = field;
    json_t *list = json_is_array(value) ? json_incref(value) : json_pack("[O]", value);
    if (!list) {
        return ULNA_FAIL(context->error, ULNA_ERROR_MEMORY, "out of memory");
    }
    way->conditions = ulna_key_read_list(context, list, ulna_read_condition,
                                         sizeof *way->conditions, &way->condition_count);
    json_decref(list);
    return way->conditions ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_transition(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {
        ULNA_KEY("from", ulna_key_read_name, ulna_transition, from),
        ULNA_KEY("to", ulna_key_read_name, ulna_transition, to),
        ULNA_KEY("exit", ulna_read_exit, ulna_transition, exit_time),
        ULNA_KEY("fade", ulna_read_seconds, ulna_transition, fade),
        ULNA_KEY("inertial", ulna_key_read_switch, ulna_transition, inertial),
        ULNA_KEY("sync", ulna_key_read_switch, ulna_transition, sync),
        {.name = "when", .read = read_when},
        ULNA_COMMENT_KEY,
        {0}};
    const ulna_result result = ulna_keys_read(context, keys, value, field);
    return result ? result : require(context, value, "to");
}

static ulna_result read_states(const ulna_key_context *context, json_t *value, void *field) {
    ulna_graph_layer *layer = field;
    layer->states =
        ulna_key_read_list(context, value, read_state, sizeof *layer->states, &layer->state_count);
    return layer->states ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_transitions(const ulna_key_context *context, json_t *value, void *field) {
    ulna_graph_layer *layer = field;
    layer->transitions = ulna_key_read_list(context, value, read_transition,
                                            sizeof *layer->transitions, &layer->transition_count);
    return layer->transitions ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_mask(const ulna_key_context *context, json_t *value, void *field) {
    ulna_graph_layer *layer = field;
    layer->mask = ulna_read_named(context, value, ulna_read_mask_entry, sizeof *layer->mask,
                                  &layer->mask_count);
    return layer->mask ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_weight(const ulna_key_context *context, json_t *value, void *field) {
    ulna_graph_layer *layer = field;
    return ulna_read_factor(context, value, &layer->weight, &layer->weight_parameter);
}

static ulna_result read_layer(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {
        ULNA_KEY("name", ulna_key_read_name, ulna_graph_layer, name),
        ULNA_KEY("additive", ulna_key_read_switch, ulna_graph_layer, additive),
        ULNA_KEY("reference", ulna_key_read_name, ulna_graph_layer, reference),
        {.name = "states", .read = read_states},
        {.name = "transitions", .read = read_transitions},
        {.name = "mask", .read = read_mask},
        {.name = "weight", .read = read_weight},
        ULNA_COMMENT_KEY,
        {0}};
    return ulna_keys_read(context, keys, value, field);
}

static ulna_result read_layers(const ulna_key_context *context, json_t *value, void *field) {
    ulna_graph_desc *desc = field;
    desc->layers =
        ulna_key_read_list(context, value, read_layer, sizeof *desc->layers, &desc->layer_count);
    return desc->layers ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_parameters(const ulna_key_context *context, json_t *value, void *field) {
    ulna_graph_desc *desc = field;
    desc->parameters = ulna_read_named(context, value, ulna_read_parameter,
                                       sizeof *desc->parameters, &desc->parameter_count);
    return desc->parameters ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result compile(const ulna_key_context *context, json_t *root, ulna_bytes *graph) {
    static const ulna_key keys[] = {
        ULNA_KEY("root_joint", ulna_key_read_name, ulna_graph_desc, root_joint),
        {.name = "parameters", .read = read_parameters},
        {.name = "layers", .read = read_layers},
        ULNA_COMMENT_KEY,
        {0}};
    ulna_graph_desc desc = {0};
    ulna_result result = ulna_keys_read(context, keys, root, &desc);
    if (result) {
        return result;
    }
    const size_t size = ulna_graph_size(&desc);
    void *memory = size ? malloc(size) : NULL;
    if (size && !memory) {
        return ULNA_FAIL(context->error, ULNA_ERROR_MEMORY, "out of memory");
    }
    const ulna_graph *made;
    result = ulna_graph_create(&desc, memory, size, &made, context->error);
    if (result) {
        free(memory);
        return result;
    }
    *graph = (ulna_bytes){memory, size};
    return ULNA_OK;
}

ulna_result ulna_graph_parse(const char *text, size_t size, ulna_bytes *graph, ulna_error *error) {
    *graph = (ulna_bytes){0};
    ulna_arena arena = {0};
    ulna_error unread = {0};
    const ulna_key_context context = {&arena, "", error ? error : &unread};
    json_t *root;
    ulna_result result = ulna_json_parse(text, size, &root, context.error);
    result = result ? result : compile(&context, root, graph);
    json_decref(root);
    ulna_arena_release(&arena);
    return result;
}

ulna_result ulna_graph_read(const char *path, ulna_bytes *graph, ulna_error *error) {
    *graph = (ulna_bytes){0};
    ulna_bytes text;
    ulna_result result = ulna_file_read(path, &text, error);
    if (result) {
        return result;
    }
    result = ulna_graph_parse(text.data, text.size, graph, error);
    if (result) {
        ulna_error_prefix(error, "%s", path);
    }
    free(text.data);
    return result;
}
