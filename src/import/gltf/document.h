/*
 * A glTF document being read, and typed access to its JSON.
 *
 * The first failure sticks: after it, every call here does nothing and yields its fallback. So a
 * function reads all of its fields, and asks ulna_gltf_ok once before it uses them.
 */
#ifndef ULNA_GLTF_DOCUMENT_H
#define ULNA_GLTF_DOCUMENT_H

#include "import/read/source.h"

#include <jansson.h>

typedef struct gltf_span {
    const unsigned char *data;
    size_t size;
} gltf_span;

typedef struct gltf_document {
    const ulna_source *source;
    ulna_model *model;
    ulna_result result;
    json_t *root;
    gltf_span binary_chunk;

    /* Buffers, views and accessors are opened on first use. */
    gltf_span *buffers, *views;
    struct gltf_accessor *accessors;

    const uint32_t *node_places; /* The model's index for each node of the document. */
    ulna_arena temporary;        /* Released after each mesh and each animation. */
    uint64_t unpacked_size;
} gltf_document;

static inline bool ulna_gltf_ok(const gltf_document *doc) {
    return doc->result == ULNA_OK;
}

/* Always false, so that a caller can return it. */
bool ulna_gltf_fail(gltf_document *doc, ulna_result code, const char *format, ...) ULNA_PRINTF(3);
void ulna_gltf_warn(gltf_document *doc, const char *format, ...) ULNA_PRINTF(2);

/* Takes the result of a call that was given the source's error. These return ulna_gltf_ok. */
bool ulna_gltf_take(gltf_document *doc, ulna_result result);

/* Ends work on an object, begun without a failure: one since then is said to lie there. */
bool ulna_gltf_leave(gltf_document *doc, const char *kind, uint32_t index, const json_t *object);

/*
 * Counts bytes that are about to be unpacked. Accessors can claim any count and be used any
 * number of times, so the total is held in proportion to the input.
 */
bool ulna_gltf_spend(gltf_document *doc, uint64_t size);

/* Zeroed memory, counted as above, or NULL. */
void *ulna_gltf_allocate(gltf_document *doc, ulna_arena *arena, uint64_t count, size_t size);

#define GLTF_NEW(doc, arena, count, type)                                                          \
    ((type *)ulna_gltf_allocate(doc, arena, count, sizeof(type)))

/* A set, or a map from text to an index. The caller frees it with json_decref. */
json_t *ulna_gltf_map_create(gltf_document *doc);
uint32_t ulna_gltf_map_get(const json_t *map, const char *key); /* Or ULNA_NONE. */
void ulna_gltf_map_put(gltf_document *doc, json_t *map, const char *key, uint32_t index);

/*
 * The value at a JSON pointer such as "/sparse/count", or NULL. A path without its first slash is
 * one key. Null counts as absent. Each call below takes such a path, and fails on another type.
 */
json_t *ulna_gltf_find(const json_t *object, const char *path);

/* Undoes a pointer's escapes in one key. `key` has room for `length` + 1 characters. */
void ulna_gltf_unescape(const char *escaped, size_t length, char *key);

json_t *ulna_gltf_object(gltf_document *doc, const json_t *object, const char *path);
json_t *ulna_gltf_list(gltf_document *doc, const json_t *object, const char *path, uint32_t *count);
const char *ulna_gltf_text(gltf_document *doc, const json_t *object, const char *path);
bool ulna_gltf_flag(gltf_document *doc, const json_t *object, const char *path, bool fallback);

/* With a fallback of GLTF_REQUIRED, absence is a failure and yields 0. */
#define GLTF_REQUIRED (UINT32_MAX - 1)
uint32_t ulna_gltf_integer(gltf_document *doc, const json_t *object, const char *path,
                           uint32_t fallback);

/* A position among `names`, a list that ends with NULL. */
uint32_t ulna_gltf_choice(gltf_document *doc, const json_t *object, const char *path,
                          const char *const *names, uint32_t fallback);

/* A number, or a list of `count`. Where absent, `values` stay as they are. */
void ulna_gltf_floats(gltf_document *doc, const json_t *object, const char *path, float *values,
                      uint32_t count);

/* Any number as a float. One that is too large becomes the largest. */
float ulna_gltf_float(const json_t *number);

/* An index into one of the document's tables. Absence gives ULNA_NONE, if it is allowed. */
uint32_t ulna_gltf_reference(gltf_document *doc, const json_t *object, const char *path,
                             const char *table, bool required);

/* The same for a value in hand, such as an entry of a list. `what` names it in messages. */
uint32_t ulna_gltf_index(gltf_document *doc, const json_t *value, const char *what,
                         const char *table);

/* Entry `index` of a list, which must be an object. */
json_t *ulna_gltf_entry(gltf_document *doc, const json_t *list, uint32_t index);

/* A copy in the model of a string. Anything else gives "". */
const char *ulna_gltf_copy_name(gltf_document *doc, const json_t *name);

typedef void gltf_entry_reader(gltf_document *doc, const json_t *json, void *item);

/* Reads each entry of one of the document's tables into a new array of the model's. */
void *ulna_gltf_read_table(gltf_document *doc, const char *table, const char *kind,
                           size_t item_size, gltf_entry_reader *read, uint32_t *count);

#endif
