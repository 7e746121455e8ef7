#include "import/export/targets.h"

#include "import/export/properties.h"
#include "import/gltf/format.h"
#include "import/gltf/pointer.h"

#include <string.h>

static const char *builtin_pointer(ulna_document *document, const ulna_target *target,
                                   uint32_t property) {
    const char *table = ulna_gltf_schema_table(target->schema);
    const uint32_t index = (uint32_t)target->object;
    const char *path = ulna_export_property_place(
        document, ulna_document_item(document, table, index), target->schema, property);
    return path ? ulna_arena_format(&document->scratch, document->error, "%s/%u%s", table, index,
                                    path)
                : NULL;
}

/* Whether a pointer still leads somewhere. Below "extras" it is made to, with the rest value. */
static bool restore_place(ulna_document *document, const char *pointer,
                          const ulna_property *property, const void *rest) {
    const char *extras = strstr(pointer, "/extras/");
    const char *end = extras ? extras : strrchr(pointer, '/');
    const char *owner =
        ulna_arena_text(&document->scratch, pointer, (size_t)(end - pointer), document->error);
    json_t *object = owner ? ulna_json_find(document->root, owner) : NULL;
    if (!object || !extras) {
        return object && *owner;
    }
    return !ulna_json_find(object, extras) &&
           ulna_document_set(document, object, extras, ulna_json_value(property, rest));
}

static const char *named_pointer(ulna_document *document, const char *name) {
    const size_t length = strlen(GLTF_NAMED_VALUE_PREFIX);
    char *pointer = ULNA_SCRATCH(document, length + 2 * strlen(name) + 1, char);
    if (!pointer) {
        return NULL;
    }
    memcpy(pointer, GLTF_NAMED_VALUE_PREFIX, length + 1);
    char *end = pointer + length;
    for (; *name; name++) {
        if (*name == '~' || *name == '/') {
            *end++ = '~';
            *end++ = *name == '~' ? '0' : '1';
        } else {
            *end++ = *name;
        }
    }
    return pointer;
}

/* Values whose names are taken, as those of two nodes of one name are, get their number too. */
static const char *choose_pointer(ulna_document *document, uint32_t value,
                                  const ulna_property *property, const void *rest) {
    const char *name = document->model->values[value].name;
    if (name[0] == '/' && restore_place(document, name, property, rest)) {
        return name;
    }
    const char *pointer = named_pointer(document, name);
    while (pointer && !restore_place(document, pointer, property, rest)) {
        const bool is_taken = ulna_json_find(document->root, pointer);
        pointer = is_taken ? ulna_arena_format(&document->scratch, document->error, "%s.%u",
                                               pointer, value)
                           : NULL;
    }
    return pointer;
}

static const char *generic_pointer(ulna_document *document, uint32_t value,
                                   const ulna_property *property, const void *rest) {
    const char **chosen = &document->value_pointers[value];
    const char *pointer = *chosen ? NULL : choose_pointer(document, value, property, rest);
    if (pointer) {
        *chosen = ulna_arena_format(document->model->arena, document->error, "%s", pointer);
    }
    return *chosen;
}

json_t *ulna_export_target(ulna_document *document, const ulna_target *target,
                           const ulna_property *property, const void *rest) {
    if (target->schema == ULNA_SCHEMA_MORPH ||
        (target->schema == ULNA_SCHEMA_NODE && property->id != ULNA_NODE_VISIBLE)) {
        return json_pack("{s:I,s:s}", "node", (json_int_t)target->object, "path",
                         ulna_gltf_property_path(target->schema, property->id, false) + 1);
    }
    const char *pointer = target->schema == ULNA_SCHEMA_GENERIC
                              ? generic_pointer(document, (uint32_t)target->object, property, rest)
                              : builtin_pointer(document, target, property->id);
    if (!pointer) {
        return NULL;
    }
    json_t *object = json_pack("{s:s}", "path", "pointer");
    ulna_document_set(document, object, "/extensions/KHR_animation_pointer/pointer",
                      json_string(pointer));
    return object;
}
