/* The layout that a description of a graph needs. */
#ifndef ULNA_GRAPH_MEASURE_H
#define ULNA_GRAPH_MEASURE_H

#include "runtime/graph/format.h"

/* Fills a header, with an empty pool. After this, every array of the description may be read. */
ulna_result ulna_graph_measure(const ulna_graph_desc *desc, ulna_graph *header, ulna_error *error);

static inline const char *ulna_state_name(const ulna_state *state) {
    return state->name ? state->name : state->clip;
}

#endif
