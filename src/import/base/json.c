#include "import/base/json.h"

#include "import/base/headroom.h"

#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

/* jansson 2.14 runs off the end of a long string if its buffer, which doubles, cannot grow. */
enum { ROOM_FOR_A_CHARACTER = 3 };

ulna_result ulna_json_load(const char *text, size_t size, size_t flags, json_t **root,
                           json_error_t *fault, ulna_error *error) {
    *root = NULL;
    if (!ulna_has_headroom(size, ROOM_FOR_A_CHARACTER, error)) {
        return ULNA_ERROR_MEMORY;
    }
    errno = 0;
    *root = json_loadb(text, size, flags, fault);
    if (!*root && errno == ENOMEM) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory, reading JSON");
    }
    return ULNA_OK;
}

ulna_result ulna_json_parse(const char *text, size_t size, json_t **root, ulna_error *error) {
    *root = NULL;
    if (size >= 2 && (!text[0] || !text[1] || (unsigned char)text[0] >= 0xFE)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "this is not UTF-8 text; save it as UTF-8");
    }
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t fault;
    const ulna_result result =
        ulna_json_load(text + mark, size - mark, JSON_REJECT_DUPLICATES, root, &fault, error);
    if (!result && !*root) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "line %d, column %d: not valid JSON: %s",
                         fault.line, fault.column, fault.text);
    }
    return result;
}

const char *ulna_json_text(const json_t *value, ulna_arena *arena, ulna_error *error) {
    /* Seventeen digits give back any double, but spoil those that a person typed. */
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
    json_t *again = NULL;
    if (!text ||
        ulna_json_load(text, strlen(text), JSON_DECODE_ANY | JSON_ALLOW_NUL, &again, NULL, NULL)) {
        free(text);
        text = NULL;
    } else if (!json_equal(value, again)) {
        free(text);
        text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    }
    json_decref(again);
    if (!text) {
        ulna_error_set(error, ULNA_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    const char *copy = ulna_arena_text(arena, text, strlen(text), error);
    free(text);
    return copy;
}
