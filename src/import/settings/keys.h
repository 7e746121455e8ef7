/* The keys of a settings file. Flags become JSON and take the same way, so each has one parser. */
#ifndef ULNA_SETTINGS_KEYS_H
#define ULNA_SETTINGS_KEYS_H

#include "import/model/model.h"
#include "ulna/settings.h"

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

extern const ulna_key ulna_settings_keys[];

/* Reads an object into a struct. A key that the table lacks is an error. */
ulna_result ulna_keys_read(const ulna_key_context *context, const ulna_key *keys, json_t *object,
                           void *fields);

/* Fails with what a key takes, and what it was given. */
ulna_result ulna_key_refuse(const ulna_key_context *context, const char *wanted, json_t *value);

ulna_key_reader ulna_key_read_switch, ulna_key_read_name;

/* For keys that are only checked here, and read elsewhere or not at all. */
ulna_key_reader ulna_key_pass_over;

/* Returns the items, or NULL after a failure. */
void *ulna_key_read_list(const ulna_key_context *context, json_t *list, ulna_key_reader *read,
                         size_t size, uint32_t *count);

/* The rules that span keys. */
ulna_result ulna_settings_check(const ulna_settings *settings, ulna_error *error);

#endif
