#include "import/base/keys.h"

#include "import/base/json.h"
#include "runtime/base/suggest.h"

#include <string.h>

ulna_result ulna_key_refuse(const ulna_key_context *context, const char *wanted, json_t *value) {
    const char *text = json_is_string(value) ? json_string_value(value)
                                             : ulna_json_text(value, context->arena, NULL);
    const char *quote = json_is_string(value) ? "\"" : "";
    return ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT, "it takes %s, not %s%.60s%s", wanted,
                     quote, text ? text : "that", quote);
}

ulna_result ulna_key_read_switch(const ulna_key_context *context, json_t *value, void *field) {
    *(bool *)field = json_is_true(value);
    return json_is_boolean(value) ? ULNA_OK : ulna_key_refuse(context, "true or false", value);
}

static ulna_result read_after(const ulna_key_context *context, const char *before, json_t *value,
                              const char **text) {
    if (json_string_length(value) == 0) {
        return ulna_key_refuse(context, "a name", value);
    }
    *text =
        ulna_arena_format(context->arena, context->error, "%s%s", before, json_string_value(value));
    return *text ? ULNA_OK : ulna_failure(context->error);
}

ulna_result ulna_key_read_name(const ulna_key_context *context, json_t *value, void *field) {
    return read_after(context, "", value, field);
}

ulna_result ulna_key_read_path(const ulna_key_context *context, json_t *value, void *field) {
    const bool is_absolute = json_is_string(value) && json_string_value(value)[0] == '/';
    return read_after(context, is_absolute ? "" : context->folder, value, field);
}

void *ulna_key_read_list(const ulna_key_context *context, json_t *list, ulna_key_reader *read,
                         size_t size, uint32_t *count) {
    *count = 0;
    if (!json_is_array(list)) {
        ulna_key_refuse(context, "a list in square brackets", list);
        return NULL;
    }
    char *items = ulna_arena_allocate(context->arena, json_array_size(list), size, context->error);
    for (; items && *count < json_array_size(list); ++*count) {
        if (read(context, json_array_get(list, *count), items + *count * size)) {
            ulna_error_prefix(context->error, "entry %u", *count + 1);
            *count = 0;
            return NULL;
        }
    }
    return items;
}

ulna_result ulna_key_pass_over(const ulna_key_context *context, json_t *value, void *field) {
    (void)context, (void)value, (void)field;
    return ULNA_OK;
}

static ulna_result read_member(const ulna_key_context *context, const ulna_key *keys,
                               const char *name, json_t *value, void *fields) {
    ulna_suggestion suggestion = {.typed = name};
    const ulna_key *key = keys;
    while (key->name && strcmp(key->name, name) != 0) {
        key++;
    }
    if (!key->name) {
        for (key = keys; key->name; key++) {
            ulna_suggest(&suggestion, key->name);
        }
        return ulna_fail_unknown("setting", &suggestion, context->error);
    }
    const ulna_result result = key->read(context, value, (char *)fields + key->offset);
    if (result) {
        ulna_error_prefix(context->error, "\"%s\"", name);
    }
    return result;
}

ulna_result ulna_keys_read(const ulna_key_context *context, const ulna_key *keys, json_t *object,
                           void *fields) {
    if (!json_is_object(object)) {
        return ulna_key_refuse(context, "an object in braces", object);
    }
    ulna_result result = ULNA_OK;
    for (void *at = json_object_iter(object); at && !result;
         at = json_object_iter_next(object, at)) {
        result = read_member(context, keys, json_object_iter_key(at), json_object_iter_value(at),
                             fields);
    }
    return result;
}
