/* Laying finished parts out as a .ulna file. */
#ifndef ULNA_WRITE_H
#define ULNA_WRITE_H

#include "import/meshlets/build.h"
#include "runtime/asset/records.h"
#include "ulna/graph.h"

/* An array of the structs that a section of records holds. */
typedef struct ulna_record_table {
    const void *items;
    uint32_t count;
} ulna_record_table;

typedef struct ulna_asset_parts {
    const ulna_skeleton *skeleton;
    ulna_bytes *clips;
    uint32_t clip_count;
    ulna_built_meshes meshes;
    ulna_built_meshlets meshlets;
    const ulna_graph *graph;                          /* May be NULL. */
    ulna_record_table records[ULNA_LAST_RECORDS + 1]; /* By section kind. */
} ulna_asset_parts;

ulna_result ulna_asset_write(const ulna_asset_parts *parts, ulna_bytes *asset, ulna_error *error);

#endif
