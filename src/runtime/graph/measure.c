#include "runtime/graph/measure.h"

typedef struct measurer {
    ulna_graph *header;
    uint64_t text;
    ulna_result result;
    ulna_error *error;
} measurer;

/* Adds an array to its table. False, now and from then on, if it must not be read. */
static bool admit(measurer *measure, ulna_table *table, const void *items, uint32_t count) {
    if (measure->result) {
        return false;
    }
    table->count = count > UINT32_MAX - table->count ? UINT32_MAX : table->count + count;
    measure->result = ulna_graph_check_counts(measure->header, measure->error);
    if (count && !items) {
        measure->result =
            ULNA_FAIL(measure->error, ULNA_ERROR_ARGUMENT, "an array of %u items is NULL", count);
    }
    return measure->result == ULNA_OK;
}

static void measure_states(measurer *measure, const ulna_state *states, uint32_t count,
                           uint32_t depth) {
    if (count == 0 || !admit(measure, &measure->header->states, states, count)) {
        return;
    }
    if (depth > ULNA_MAX_MACHINE_DEPTH) {
        measure->result = ULNA_FAIL(measure->error, ULNA_ERROR_LIMIT,
                                    "machines are nested deeper than %d", ULNA_MAX_MACHINE_DEPTH);
        return;
    }
    ulna_table *points = &measure->header->points;
    for (const ulna_state *state = states; state < states + count; state++) {
        if (!admit(measure, points, state->clip, state->clip != NULL) ||
            !admit(measure, points, state->points, state->point_count)) {
            return;
        }
        measure->text += ulna_strings_cost(ulna_state_name(state)) + ulna_strings_cost(state->clip);
        for (uint32_t i = 0; i < state->point_count; i++) {
            measure->text += ulna_strings_cost(state->points[i].clip);
        }
        measure_states(measure, state->states, state->state_count, depth + 1);
    }
}

static void measure_layer(measurer *measure, const ulna_graph_layer *layer) {
    ulna_graph *header = measure->header;
    if (!admit(measure, &header->states, layer, 1) ||
        !admit(measure, &header->masks, layer->mask, layer->mask_count) ||
        !admit(measure, &header->transitions, layer->transitions, layer->transition_count)) {
        return;
    }
    measure->text += ulna_strings_cost(layer->name) + ulna_strings_cost(layer->reference);
    for (uint32_t i = 0; i < layer->mask_count; i++) {
        measure->text += ulna_strings_cost(layer->mask[i].joint);
    }
    for (uint32_t i = 0; i < layer->transition_count; i++) {
        const ulna_transition *transition = &layer->transitions[i];
        admit(measure, &header->conditions, transition->conditions, transition->condition_count);
    }
    measure_states(measure, layer->states, layer->state_count, 1);
}

static uint64_t lay_out(ulna_graph *header, uint64_t text) {
    uint64_t size = sizeof *header;
    header->parameters.offset =
        ULNA_RESERVE(&size, header->parameters.count, ulna_stored_parameter);
    header->layers.offset = ULNA_RESERVE(&size, header->layers.count, ulna_stored_layer);
    header->states.offset = ULNA_RESERVE(&size, header->states.count, ulna_stored_state);
    header->points.offset = ULNA_RESERVE(&size, header->points.count, ulna_stored_point);
    header->transitions.offset = ulna_blob_reserve(
        &size, header->transitions.count, sizeof(ulna_stored_transition), ULNA_BLOB_ALIGNMENT);
    header->conditions.offset =
        ULNA_RESERVE(&size, header->conditions.count, ulna_stored_condition);
    header->masks.offset = ULNA_RESERVE(&size, header->masks.count, ulna_stored_mask);
    header->strings = (ulna_strings){ULNA_RESERVE(&size, text, char), 1};
    return ulna_round_up(size, ULNA_ALIGNMENT);
}

ulna_result ulna_graph_measure(const ulna_graph_desc *desc, ulna_graph *header, ulna_error *error) {
    *header = (ulna_graph){.version = ULNA_GRAPH_VERSION};
    measurer measure = {header, 1 + ulna_strings_cost(desc->root_joint), ULNA_OK, error};
    if (!admit(&measure, &header->parameters, desc->parameters, desc->parameter_count) ||
        !admit(&measure, &header->layers, desc->layers, desc->layer_count)) {
        return measure.result;
    }
    for (uint32_t i = 0; i < desc->parameter_count; i++) {
        measure.text += ulna_strings_cost(desc->parameters[i].name);
    }
    for (uint32_t i = 0; i < desc->layer_count; i++) {
        measure_layer(&measure, &desc->layers[i]);
    }
    const uint64_t size = lay_out(header, measure.text);
    header->size = (uint32_t)size;
    if (size > UINT32_MAX) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "the graph would be past the limit of 4 GiB");
    }
    return measure.result;
}

size_t ulna_graph_size(const ulna_graph_desc *desc) {
    ulna_graph header;
    return ulna_graph_measure(desc, &header, NULL) ? 0 : header.size;
}
