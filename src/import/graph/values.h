/* The single values of a graph file. */
#ifndef ULNA_GRAPH_VALUES_H
#define ULNA_GRAPH_VALUES_H

#include "import/base/keys.h"
#include "ulna/graph.h"

ulna_key_reader ulna_read_place, ulna_read_input, ulna_read_mode, ulna_read_exit, ulna_read_seconds,
    ulna_read_condition;

/* A number other than 0, or a parameter's name. */
ulna_result ulna_read_factor(const ulna_key_context *context, json_t *value, float *number,
                             const char **parameter);

/* Reads an object's members in order, into structs that begin with their name. NULL on failure. */
void *ulna_read_named(const ulna_key_context *context, json_t *object, ulna_key_reader *read,
                      size_t size, uint32_t *count);

ulna_key_reader ulna_read_parameter, ulna_read_mask_entry;

#endif
