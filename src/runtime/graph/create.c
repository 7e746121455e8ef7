/* From a description to the blob. Names are resolved here, and validation checks the values. */
#include "runtime/base/suggest.h"
#include "runtime/graph/measure.h"

typedef struct writer {
    ulna_graph *graph;
    ulna_stored_state *states;
    ulna_stored_point *points;
    ulna_stored_transition *transitions;
    ulna_stored_condition *conditions;
    ulna_stored_mask *masks;
    uint32_t state_count, point_count, transition_count, condition_count, mask_count;
    uint32_t layer_start; /* The current layer's first state. */
    ulna_error *error;
} writer;

static uint32_t add_string(const writer *write, const char *text) {
    return ulna_strings_add(write->graph, &write->graph->strings, text);
}

/* A NULL name is no parameter. */
static ulna_result find_parameter(const writer *write, const char *name, uint32_t *index) {
    *index = name ? ulna_graph_find_parameter(write->graph, name, write->error) : ULNA_NONE;
    return name && *index == ULNA_NONE ? ULNA_ERROR_NOT_FOUND : ULNA_OK;
}

static const char *name_in_layer(const void *context, uint32_t index) {
    const writer *write = context;
    return ulna_graph_string(write->graph, write->states[write->layer_start + 1 + index].name);
}

static uint32_t find_state(const writer *write, const char *name, ulna_error *error) {
    const uint32_t first = write->layer_start + 1;
    const ulna_name_list list = {"state", name_in_layer, write, write->state_count - first};
    const uint32_t index = ulna_name_find(list, name, error);
    return index == ULNA_NONE ? index : first + index;
}

static const char *clip_of_point(const void *context, uint32_t index) {
    const writer *write = context;
    return ulna_graph_string(write->graph, write->points[index].clip);
}

static void write_point(writer *write, const ulna_blend_point *point, bool mirror) {
    ulna_stored_point *stored = &write->points[write->point_count++];
    *stored = (ulna_stored_point){.clip = add_string(write, point->clip),
                                  .at = {point->at[0], point->at[1]},
                                  .mirror = point->mirror != mirror};
    const ulna_name_list list = {"clip", clip_of_point, write, write->point_count};
    stored->original = ulna_name_find(list, point->clip, NULL);
}

static ulna_state_kind kind_of(const ulna_state *state) {
    if (state->point_count || state->blend[0] || state->blend[1]) {
        return state->blend[1] ? ULNA_STATE_PLANE : ULNA_STATE_LINE;
    }
    if (state->clip) {
        return ULNA_STATE_CLIP;
    }
    if (state->state_count) {
        return ULNA_STATE_MACHINE;
    }
    return state->input ? ULNA_STATE_INPUT : ULNA_STATE_EMPTY;
}

static ulna_result check_state(const writer *write, const ulna_state *state) {
    const char *name = ulna_state_name(state);
    const bool blends = state->point_count || state->blend[0] || state->blend[1];
    if (blends + (state->clip != NULL) + (state->input > 0) + (state->state_count > 0) > 1) {
        return ULNA_FAIL(write->error, ULNA_ERROR_ARGUMENT,
                         "it may have only one of: a clip, a blend space, an input, states");
    }
    if (!blends && !state->clip &&
        (state->mode || state->speed != 0 || state->speed_parameter || state->mirror)) {
        return ULNA_FAIL(write->error, ULNA_ERROR_ARGUMENT,
                         "only a clip or a blend space has a mode, a speed or a mirror");
    }
    if (!name || !*name) {
        return ULNA_FAIL(write->error, ULNA_ERROR_ARGUMENT, "it needs a name");
    }
    return find_state(write, name, NULL) == ULNA_NONE
               ? ULNA_OK
               : ULNA_FAIL(write->error, ULNA_ERROR_ARGUMENT,
                           "the layer has another state of that name");
}

static ulna_result write_state(writer *write, const ulna_state *state, uint32_t parent) {
    ulna_result result = check_state(write, state);
    ulna_stored_state *stored = &write->states[write->state_count++];
    *stored = (ulna_stored_state){.name = add_string(write, ulna_state_name(state)),
                                  .parent = parent,
                                  .kind = kind_of(state),
                                  .mode = state->mode,
                                  .points = {write->point_count, state->point_count},
                                  .speed = state->speed == 0 ? 1 : state->speed,
                                  .input = state->input ? state->input - 1 : 0};
    if (state->clip) {
        write_point(write, &(ulna_blend_point){.clip = state->clip}, state->mirror);
        stored->points.count++;
    }
    for (uint32_t i = 0; i < state->point_count; i++) {
        write_point(write, &state->points[i], state->mirror);
    }
    result = result ? result : find_parameter(write, state->blend[0], &stored->blend[0]);
    result = result ? result : find_parameter(write, state->blend[1], &stored->blend[1]);
    return result ? result
                  : find_parameter(write, state->speed_parameter, &stored->speed_parameter);
}

static ulna_result write_states(writer *write, const ulna_state *states, uint32_t count) {
    const uint32_t parent = write->state_count - 1;
    for (uint32_t i = 0; i < count; i++) {
        ulna_result result = write_state(write, &states[i], parent);
        result = result ? result : write_states(write, states[i].states, states[i].state_count);
        if (result) {
            ulna_graph_place(write->error, "state", ulna_state_name(&states[i]), i);
            return result;
        }
    }
    return ULNA_OK;
}

static uint32_t source_of(const writer *write, const ulna_transition *transition) {
    return transition->from ? find_state(write, transition->from, write->error)
                            : write->layer_start;
}

/* Counts the transitions that leave each state, and gives each state its empty run. */
static ulna_result make_room_for_transitions(writer *write, const ulna_graph_layer *layer) {
    for (uint32_t i = 0; i < layer->transition_count; i++) {
        const uint32_t from = source_of(write, &layer->transitions[i]);
        if (from == ULNA_NONE) {
            ulna_graph_place(write->error, "transition", NULL, i);
            return ULNA_ERROR_NOT_FOUND;
        }
        write->states[from].transitions.count++;
    }
    for (uint32_t i = write->layer_start; i < write->state_count; i++) {
        const uint32_t count = write->states[i].transitions.count;
        write->states[i].transitions = (ulna_run){write->transition_count, 0};
        write->transition_count += count;
    }
    return ULNA_OK;
}

static ulna_result write_transition(writer *write, const ulna_transition *transition) {
    const uint32_t to = find_state(write, transition->to, write->error);
    if (to == ULNA_NONE) {
        return ULNA_ERROR_NOT_FOUND;
    }
    ulna_run *run = &write->states[source_of(write, transition)].transitions;
    write->transitions[run->first + run->count++] = (ulna_stored_transition){
        .fade = transition->fade,
        .conditions = {write->condition_count, transition->condition_count},
        .to = to,
        .exit_time = transition->exit_time,
        .inertial = transition->inertial,
        .sync = transition->sync};
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        const ulna_condition *condition = &transition->conditions[i];
        const uint32_t parameter =
            ulna_graph_find_parameter(write->graph, condition->parameter, write->error);
        if (parameter == ULNA_NONE) {
            return ULNA_ERROR_NOT_FOUND;
        }
        write->conditions[write->condition_count++] =
            (ulna_stored_condition){parameter, condition->comparison, condition->value};
    }
    return ULNA_OK;
}

static ulna_result write_layer(writer *write, const ulna_graph_layer *layer,
                               ulna_stored_layer *stored) {
    write->layer_start = write->state_count;
    write->states[write->state_count++] =
        (ulna_stored_state){.name = add_string(write, layer->name),
                            .parent = ULNA_NONE,
                            .kind = ULNA_STATE_MACHINE,
                            .points = {write->point_count, 0},
                            .blend = {ULNA_NONE, ULNA_NONE},
                            .speed = 1,
                            .speed_parameter = ULNA_NONE};
    ulna_result result = write_states(write, layer->states, layer->state_count);
    *stored =
        (ulna_stored_layer){.states = {write->layer_start, write->state_count - write->layer_start},
                            .mask = {write->mask_count, layer->mask_count},
                            .weight = layer->weight == 0 ? 1 : layer->weight,
                            .reference = add_string(write, layer->reference),
                            .additive = layer->additive};
    for (uint32_t i = 0; i < layer->mask_count; i++) {
        write->masks[write->mask_count++] =
            (ulna_stored_mask){add_string(write, layer->mask[i].joint), layer->mask[i].weight};
    }
    result =
        result ? result : find_parameter(write, layer->weight_parameter, &stored->weight_parameter);
    result = result ? result : make_room_for_transitions(write, layer);
    for (uint32_t i = 0; i < layer->transition_count && !result; i++) {
        result = write_transition(write, &layer->transitions[i]);
        if (result) {
            ulna_graph_place(write->error, "transition", NULL, i);
        }
    }
    return result;
}

static ulna_result write_parameters(const writer *write, const ulna_graph_desc *desc) {
    ulna_stored_parameter *stored = ulna_at(write->graph, write->graph->parameters.offset);
    for (uint32_t i = 0; i < desc->parameter_count; i++) {
        const ulna_parameter *parameter = &desc->parameters[i];
        stored[i] = (ulna_stored_parameter){add_string(write, parameter->name), parameter->type,
                                            parameter->value};
        if (!stored[i].name || ulna_graph_find_parameter(write->graph, parameter->name, NULL) < i) {
            return ULNA_FAIL(write->error, ULNA_ERROR_ARGUMENT,
                             "parameter %u needs a name of its own", i + 1);
        }
    }
    return ULNA_OK;
}

ulna_result ulna_graph_create(const ulna_graph_desc *desc, void *memory, size_t size,
                              const ulna_graph **graph, ulna_error *error) {
    *graph = NULL;
    ulna_graph header;
    ulna_result result = ulna_graph_measure(desc, &header, error);
    result = result ? result : ulna_check_memory("graph", memory, size, header.size, error);
    if (result) {
        return result;
    }
    writer write = {.graph = memset(memory, 0, header.size),
                    .states = ulna_at(memory, header.states.offset),
                    .points = ulna_at(memory, header.points.offset),
                    .transitions = ulna_at(memory, header.transitions.offset),
                    .conditions = ulna_at(memory, header.conditions.offset),
                    .masks = ulna_at(memory, header.masks.offset),
                    .error = error};
    *write.graph = header;
    write.graph->root_joint = add_string(&write, desc->root_joint);
    result = write_parameters(&write, desc);
    ulna_stored_layer *layers = ulna_at(memory, header.layers.offset);
    for (uint32_t i = 0; i < desc->layer_count && !result; i++) {
        result = write_layer(&write, &desc->layers[i], &layers[i]);
        if (result) {
            ulna_graph_place(error, "layer", desc->layers[i].name, i);
        }
    }
    return result ? result : ulna_graph_open(memory, size, graph, error);
}
