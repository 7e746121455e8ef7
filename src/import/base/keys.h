/* Reading JSON objects into structs, by tables of their keys. */
#ifndef ULNA_KEYS_H
#define ULNA_KEYS_H

#include "import/base/arena.h"

#include <jansson.h>

typedef struct ulna_key_context {
    ulna_arena *arena;
    const char *folder; /* What paths are relative to: "", or ending in a slash. */
    ulna_error *error;
} ulna_key_context;

/* Checks a value and stores it. The caller puts the key before a message. */
typedef ulna_result ulna_key_reader(const ulna_key_context *context, json_t *value, void *field);

/* A table of these ends with an empty one. */
typedef struct ulna_key {
    const char *name;
    ulna_key_reader *read;
    size_t offset; /* Of the field that `read` is given. */
    const char *flag;
    bool is_list; /* The flag may be repeated. */
} ulna_key;

#define ULNA_KEY_FIELDS(name_, reader, type, field)                                                \
    .name = (name_), .read = (reader), .offset = offsetof(type, field)

#define ULNA_KEY(name, reader, type, field)                                                        \
    { ULNA_KEY_FIELDS(name, reader, type, field) }

/* Lets an object have a "comment". */
#define ULNA_COMMENT_KEY                                                                           \
    { .name = "comment", .read = ulna_key_pass_over }

/* Reads an object into a struct. A key that the table lacks is an error. */
ulna_result ulna_keys_read(const ulna_key_context *context, const ulna_key *keys, json_t *object,
                           void *fields);

/* Fails with what a key takes, and what it was given. */
ulna_result ulna_key_refuse(const ulna_key_context *context, const char *wanted, json_t *value);

ulna_key_reader ulna_key_read_switch, ulna_key_read_name, ulna_key_read_path;

/* For keys that are only checked here, and read elsewhere or not at all. */
ulna_key_reader ulna_key_pass_over;

/* Returns the items, or NULL after a failure. */
void *ulna_key_read_list(const ulna_key_context *context, json_t *list, ulna_key_reader *read,
                         size_t size, uint32_t *count);

#endif
