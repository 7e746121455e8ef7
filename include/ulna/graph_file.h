/** Graphs in JSON, as docs/graphs.md describes them. Part of the import library. */
#ifndef ULNA_GRAPH_FILE_H
#define ULNA_GRAPH_FILE_H

#include "ulna/graph.h"
#include "ulna/import.h"

/** Compiles a file. `graph->data` is the ulna_graph, which the caller frees. */
ULNA_API ulna_result ulna_graph_read(const char *path, ulna_bytes *graph, ulna_error *error);

/** The same for text in memory. */
ULNA_API ulna_result ulna_graph_parse(const char *text, size_t size, ulna_bytes *graph,
                                      ulna_error *error);

#endif
