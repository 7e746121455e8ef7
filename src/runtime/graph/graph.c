/* Finding things in a valid graph. */
#include "runtime/asset/container.h"
#include "runtime/base/suggest.h"
#include "runtime/graph/format.h"

#include <assert.h>

ulna_graph_view ulna_graph_tables(const ulna_graph *graph) {
    return (ulna_graph_view){ulna_const_at(graph, graph->parameters.offset),
                             ulna_const_at(graph, graph->layers.offset),
                             ulna_const_at(graph, graph->states.offset),
                             ulna_const_at(graph, graph->points.offset),
                             ulna_const_at(graph, graph->transitions.offset),
                             ulna_const_at(graph, graph->conditions.offset),
                             ulna_const_at(graph, graph->masks.offset)};
}

void ulna_graph_place(ulna_error *error, const char *kind, const char *name, uint32_t index) {
    if (name && *name) {
        ulna_error_prefix(error, "%s \"%.60s\"", kind, name);
    } else {
        ulna_error_prefix(error, "%s %u", kind, index + 1);
    }
}

size_t ulna_graph_stored_size(const ulna_graph *graph) {
    return graph->size;
}

const ulna_graph *ulna_asset_graph(const ulna_asset *asset) {
    const ulna_section section = ulna_asset_section(asset, ULNA_SECTION_GRAPH);
    return section.count ? section.bytes : NULL;
}

uint32_t ulna_graph_parameter_count(const ulna_graph *graph) {
    return graph->parameters.count;
}

ulna_parameter ulna_graph_parameter(const ulna_graph *graph, uint32_t index) {
    assert(index < graph->parameters.count);
    const ulna_stored_parameter *stored = &ulna_graph_tables(graph).parameters[index];
    return (ulna_parameter){ulna_graph_string(graph, stored->name),
                            (ulna_parameter_type)stored->type, stored->value};
}

static const char *parameter_name(const void *graph, uint32_t index) {
    return ulna_graph_parameter(graph, index).name;
}

uint32_t ulna_graph_find_parameter(const ulna_graph *graph, const char *name, ulna_error *error) {
    const ulna_name_list list = {"parameter", parameter_name, graph, graph->parameters.count};
    return ulna_name_find(list, name, error);
}
