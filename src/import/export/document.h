/* The glTF document being written. A failure sticks, and makes later calls harmless. */
#ifndef ULNA_EXPORT_DOCUMENT_H
#define ULNA_EXPORT_DOCUMENT_H

#include "import/base/buffer.h"
#include "import/model/model.h"

#include <jansson.h>

typedef struct ulna_document {
    ulna_model *model; /* Checked, with valid text. Its tables keep their numbers. */
    json_t *root;
    json_t *extensions_used, *extensions_required; /* Sets: only the keys count. */
    json_t *accessors_by_content;
    const char **value_pointers; /* For each generic value, once a channel has chosen it. */
    ulna_buffer binary;
    bool needs_common_root; /* Some skin's joints lie under different roots. */
    ulna_arena scratch;     /* For one mesh or channel at a time. */
    ulna_error *error;      /* Never NULL. Its code is ULNA_OK until something fails. */
} ulna_document;

static inline bool ulna_document_ok(const ulna_document *document) {
    return document->error->code == ULNA_OK && document->binary.failure == ULNA_OK;
}

#define ULNA_SCRATCH(document, count, type)                                                        \
    ULNA_NEW(&(document)->scratch, count, type, (document)->error)

#define ULNA_DOCUMENT_WARN(document, ...)                                                          \
    ((void)ulna_model_warn((document)->model, (document)->error, __VA_ARGS__))

/* What a JSON pointer names below `base`, or NULL. */
json_t *ulna_json_find(json_t *base, const char *pointer);

/* The same, adding the objects that are missing on the way and declaring their extensions. */
json_t *ulna_document_reach(ulna_document *document, json_t *base, const char *pointer);

/* Puts `value`, which it takes over, at a pointer that it reaches. Returns the value. */
json_t *ulna_document_set(ulna_document *document, json_t *base, const char *pointer,
                          json_t *value);

/* Appends to the array there, which it makes if need be. Returns the value's index. */
uint32_t ulna_document_push(ulna_document *document, json_t *base, const char *pointer,
                            json_t *value);

/* Appends an object, with a name unless that is empty, to one of the root's tables. */
json_t *ulna_document_add(ulna_document *document, const char *table, const char *name);

/* An item of one of the root's tables. */
json_t *ulna_document_item(ulna_document *document, const char *table, uint32_t index);

void ulna_document_use_extension(ulna_document *document, const char *name, bool required);

json_t *ulna_json_floats(const float *values, size_t count);

/* A property's value as glTF writes it: one number or Boolean, or an array of them. */
json_t *ulna_json_value(const ulna_property *property, const void *value);

/* One component of an array of values, in glTF's order: matrices go by columns. */
float ulna_gltf_component(ulna_value_type type, const void *values, size_t index);

/* Wraps the document as a .glb file, or reports its failure. Frees all that it holds. */
ulna_result ulna_document_finish(ulna_document *document, ulna_bytes *glb);

#endif
