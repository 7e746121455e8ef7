/* Every rule of a graph, whether it was just described or comes from a file. */
#include "runtime/graph/format.h"

#include <math.h>

typedef struct checker {
    const ulna_graph *graph;
    ulna_graph_view view;
    uint32_t states, points, transitions, masks; /* Where the next run of each must begin. */
    ulna_run layer;                              /* The states of the current one. */
    ulna_error *error;
} checker;

#define REFUSE(check, ...) ULNA_FAIL((check)->error, ULNA_ERROR_ARGUMENT, __VA_ARGS__)

static ulna_result damaged(ulna_error *error) {
    return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the graph is damaged");
}

static bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

static bool is_number(float value) {
    return within(value, -ULNA_MAX_NUMBER, ULNA_MAX_NUMBER);
}

static bool is_string(const checker *check, uint32_t string) {
    return string < check->graph->strings.size;
}

static bool run_fits(ulna_run run, ulna_table table) {
    return run.first <= table.count && run.count <= table.count - run.first;
}

static bool run_follows(ulna_run run, ulna_table table, uint32_t *next) {
    const bool follows = run.first == *next && run_fits(run, table);
    *next += run.count;
    return follows;
}

ulna_result ulna_graph_check_counts(const ulna_graph *graph, ulna_error *error) {
    const struct {
        const char *name;
        uint32_t count, limit;
    } tables[] = {{"parameters", graph->parameters.count, ULNA_MAX_PARAMETERS},
                  {"layers", graph->layers.count, ULNA_MAX_LAYERS},
                  {"states", graph->states.count, ULNA_MAX_GRAPH_ITEMS},
                  {"clips in states", graph->points.count, ULNA_MAX_GRAPH_ITEMS},
                  {"transitions", graph->transitions.count, ULNA_MAX_GRAPH_ITEMS},
                  {"conditions", graph->conditions.count, ULNA_MAX_GRAPH_ITEMS},
                  {"mask entries", graph->masks.count, ULNA_MAX_GRAPH_ITEMS}};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (tables[i].count > tables[i].limit) {
            return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "the graph has more than the limit of %u %s",
                             tables[i].limit, tables[i].name);
        }
    }
    return ULNA_OK;
}

static bool tables_fit(const ulna_graph *graph) {
    const uint32_t size = graph->size;
    return ULNA_HOLDS(size, graph->parameters.offset, graph->parameters.count,
                      ulna_stored_parameter) &&
           ULNA_HOLDS(size, graph->layers.offset, graph->layers.count, ulna_stored_layer) &&
           ULNA_HOLDS(size, graph->states.offset, graph->states.count, ulna_stored_state) &&
           ULNA_HOLDS(size, graph->points.offset, graph->points.count, ulna_stored_point) &&
           ULNA_HOLDS(size, graph->transitions.offset, graph->transitions.count,
                      ulna_stored_transition) &&
           ULNA_HOLDS(size, graph->conditions.offset, graph->conditions.count,
                      ulna_stored_condition) &&
           ULNA_HOLDS(size, graph->masks.offset, graph->masks.count, ulna_stored_mask) &&
           ulna_strings_valid(graph, size, graph->strings) &&
           graph->root_joint < graph->strings.size;
}

static ulna_result check_parameters(const checker *check) {
    for (uint32_t i = 0; i < check->graph->parameters.count; i++) {
        const ulna_stored_parameter *parameter = &check->view.parameters[i];
        if (!is_string(check, parameter->name) || parameter->type > ULNA_PARAMETER_TRIGGER) {
            return damaged(check->error);
        }
        if (!is_number(parameter->value)) {
            return REFUSE(check, "parameter \"%.60s\": its value must be within 1e9 either way",
                          ulna_graph_string(check->graph, parameter->name));
        }
    }
    return ULNA_OK;
}

/* One that is read as a value, if there is one. */
static ulna_result check_use(const checker *check, uint32_t parameter) {
    if (parameter == ULNA_NONE) {
        return ULNA_OK;
    }
    if (parameter >= check->graph->parameters.count) {
        return damaged(check->error);
    }
    const ulna_parameter used = ulna_graph_parameter(check->graph, parameter);
    return used.type == ULNA_PARAMETER_TRIGGER
               ? REFUSE(check, "\"%.60s\" is a trigger, which has no value to use", used.name)
               : ULNA_OK;
}

static ulna_result check_transition(const checker *check,
                                    const ulna_stored_transition *transition) {
    if (transition->to <= check->layer.first ||
        transition->to - check->layer.first >= check->layer.count ||
        !run_fits(transition->conditions, check->graph->conditions)) {
        return damaged(check->error);
    }
    if (transition->fade < 0 || transition->fade > ULNA_MAX_DURATION) {
        return REFUSE(check, "its fade must last from 0 seconds to a week");
    }
    if (!within(transition->exit_time, 0, 1)) {
        return REFUSE(check, "its exit time is a share of the cycle, up to 1");
    }
    if (transition->exit_time == 0 && transition->conditions.count == 0) {
        return REFUSE(check, "it needs a condition or an exit time");
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < transition->conditions.count && !result; i++) {
        const ulna_stored_condition *test =
            &check->view.conditions[transition->conditions.first + i];
        if (test->parameter >= check->graph->parameters.count || test->comparison > ULNA_AT_MOST) {
            return damaged(check->error);
        }
        if (!is_number(test->value)) {
            return REFUSE(check, "a condition's value must be within 1e9 either way");
        }
        if (test->comparison != ULNA_IS_NOT || test->value != 0) {
            result = check_use(check, test->parameter);
        }
    }
    return result;
}

static bool on_one_line(const ulna_stored_point *points, uint32_t count) {
    const float *origin = points[0].at;
    const double x = (double)points[1].at[0] - origin[0], y = (double)points[1].at[1] - origin[1];
    for (uint32_t i = 2; i < count; i++) {
        const double a = x * ((double)points[i].at[1] - origin[1]);
        const double b = y * ((double)points[i].at[0] - origin[0]);
        if (fabs(a - b) > 1e-4 * (fabs(a) + fabs(b))) {
            return false;
        }
    }
    return true;
}

static ulna_result check_point(const checker *check, const ulna_stored_state *state,
                               uint32_t index) {
    const ulna_stored_point *all = check->view.points, *points = all + state->points.first;
    const ulna_stored_point *point = &points[index];
    if (!is_string(check, point->clip) || point->original > state->points.first + index ||
        all[point->original].original != point->original) {
        return damaged(check->error);
    }
    if (!is_number(point->at[0]) || !is_number(point->at[1])) {
        return REFUSE(check, "point %u must lie within 1e9 either way", index + 1);
    }
    for (uint32_t i = 0; i < index; i++) {
        if (state->kind == ULNA_STATE_LINE && points[i].at[0] >= point->at[0]) {
            return REFUSE(check, "point %u must lie above point %u", index + 1, i + 1);
        }
        if (points[i].at[0] == point->at[0] && points[i].at[1] == point->at[1]) {
            return REFUSE(check, "points %u and %u lie at one place", i + 1, index + 1);
        }
    }
    return ULNA_OK;
}

static ulna_result check_points(const checker *check, const ulna_stored_state *state) {
    const uint32_t count = state->points.count;
    if (state->kind != ULNA_STATE_LINE && state->kind != ULNA_STATE_PLANE) {
        if (count != (state->kind == ULNA_STATE_CLIP)) {
            return damaged(check->error);
        }
    } else if (count < 2 || count > ULNA_MAX_BLEND_POINTS) {
        return REFUSE(check, "a blend space has from 2 to %d points", ULNA_MAX_BLEND_POINTS);
    } else if (state->blend[0] == ULNA_NONE ||
               (state->kind == ULNA_STATE_PLANE && state->blend[1] == ULNA_NONE)) {
        return REFUSE(check, "it needs a parameter to blend by");
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < count && !result; i++) {
        result = check_point(check, state, i);
    }
    if (!result && state->kind == ULNA_STATE_PLANE &&
        on_one_line(check->view.points + state->points.first, count)) {
        return REFUSE(check, "its points lie on one line; blend by one parameter");
    }
    return result;
}

/* Earlier states are known to be right. */
static bool hangs_in_tree(const checker *check, uint32_t index) {
    const ulna_stored_state *states = check->view.states, *state = &states[index];
    const bool has_child =
        index + 1 - check->layer.first < check->layer.count && state[1].parent == index;
    if (has_child != (state->kind == ULNA_STATE_MACHINE)) {
        return false;
    }
    if (index == check->layer.first) {
        return has_child && state->parent == ULNA_NONE;
    }
    if (state->parent < check->layer.first || state->parent >= index) {
        return false;
    }
    uint32_t depth = 0;
    for (uint32_t above = state->parent; above != ULNA_NONE; above = states[above].parent) {
        depth++;
    }
    return depth <= ULNA_MAX_MACHINE_DEPTH && states[state->parent].kind == ULNA_STATE_MACHINE;
}

static ulna_result check_state(checker *check, uint32_t index) {
    const ulna_stored_state *state = &check->view.states[index];
    if (state->kind > ULNA_STATE_MACHINE || state->mode > ULNA_PING_PONG ||
        !hangs_in_tree(check, index) ||
        !run_follows(state->points, check->graph->points, &check->points) ||
        !run_follows(state->transitions, check->graph->transitions, &check->transitions)) {
        return damaged(check->error);
    }
    if (!within(state->speed, -ULNA_MAX_SPEED, ULNA_MAX_SPEED)) {
        return REFUSE(check, "its speed must be within %d either way", ULNA_MAX_SPEED);
    }
    if (state->input >= ULNA_MAX_INPUTS) {
        return REFUSE(check, "inputs are numbered from 1 to %d", ULNA_MAX_INPUTS);
    }
    ulna_result result = check_use(check, state->speed_parameter);
    result = result ? result : check_use(check, state->blend[0]);
    result = result ? result : check_use(check, state->blend[1]);
    result = result ? result : check_points(check, state);
    for (uint32_t i = 0; i < state->transitions.count && !result; i++) {
        const ulna_stored_transition *way = &check->view.transitions[state->transitions.first + i];
        result = check_transition(check, way);
        if (result == ULNA_ERROR_ARGUMENT) {
            const char *to = ulna_graph_string(check->graph, check->view.states[way->to].name);
            ulna_graph_place(check->error, "transition to", to, i);
        }
    }
    return result;
}

static ulna_result check_layer(checker *check, const ulna_stored_layer *layer) {
    check->layer = layer->states;
    if (!run_follows(layer->states, check->graph->states, &check->states) ||
        !run_follows(layer->mask, check->graph->masks, &check->masks) || !layer->states.count ||
        !is_string(check, layer->reference)) {
        return damaged(check->error);
    }
    if (layer->states.count < 2) {
        return REFUSE(check, "it needs a state");
    }
    if (!within(layer->weight, 0, 1)) {
        return REFUSE(check, "its weight must be from 0 to 1");
    }
    if (layer->reference && !layer->additive) {
        return REFUSE(check, "only an additive layer has a reference");
    }
    for (uint32_t i = 0; i < layer->mask.count; i++) {
        const ulna_stored_mask *entry = &check->view.masks[layer->mask.first + i];
        if (!is_string(check, entry->joint)) {
            return damaged(check->error);
        }
        if (!within(entry->weight, 0, 1)) {
            return REFUSE(check, "the weight of joint \"%.60s\" must be from 0 to 1",
                          ulna_graph_string(check->graph, entry->joint));
        }
    }
    ulna_result result = check_use(check, layer->weight_parameter);
    for (uint32_t i = 0; i < layer->states.count && !result; i++) {
        const uint32_t index = layer->states.first + i;
        result = check_state(check, index);
        if (result && i > 0) {
            const char *name = ulna_graph_string(check->graph, check->view.states[index].name);
            ulna_graph_place(check->error, "state", name, i);
        }
    }
    return result;
}

static ulna_result check_tables(const ulna_graph *graph, ulna_error *error) {
    checker check = {.graph = graph, .view = ulna_graph_tables(graph), .error = error};
    for (uint32_t i = 0; i < graph->states.count; i++) {
        if (!is_string(&check, check.view.states[i].name)) {
            return damaged(error);
        }
    }
    if (graph->layers.count == 0) {
        return REFUSE(&check, "a graph needs a layer");
    }
    ulna_result result = check_parameters(&check);
    for (uint32_t i = 0; i < graph->layers.count && !result; i++) {
        const ulna_stored_layer *layer = &check.view.layers[i];
        result = check_layer(&check, layer);
        if (result == ULNA_ERROR_ARGUMENT) {
            const uint32_t name = check.view.states[layer->states.first].name;
            ulna_graph_place(error, "layer", ulna_graph_string(graph, name), i);
        }
    }
    const bool all_used =
        check.states == graph->states.count && check.points == graph->points.count &&
        check.transitions == graph->transitions.count && check.masks == graph->masks.count;
    return result || all_used ? result : damaged(error);
}

ulna_result ulna_graph_open(const void *bytes, size_t size, const ulna_graph **graph,
                            ulna_error *error) {
    *graph = NULL;
    if ((uintptr_t)bytes % ULNA_BLOB_ALIGNMENT != 0) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "the graph is not aligned to %d bytes",
                         ULNA_BLOB_ALIGNMENT);
    }
    const ulna_graph *header = bytes;
    if (!header || size < sizeof *header || header->size > size || !tables_fit(header)) {
        return damaged(error);
    }
    if (header->version != ULNA_GRAPH_VERSION) {
        return ULNA_FAIL(error, ULNA_ERROR_VERSION,
                         "the graph has format version %u, not %d; compile it again",
                         header->version, ULNA_GRAPH_VERSION);
    }
    ulna_result result = ulna_graph_check_counts(header, error);
    result = result ? result : check_tables(header, error);
    *graph = result ? NULL : header;
    return result;
}
