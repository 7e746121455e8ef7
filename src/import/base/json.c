#include "import/base/json.h"

#include <string.h>

ulna_result ulna_json_parse(const char *text, size_t size, json_t **root, ulna_error *error) {
    *root = NULL;
    if (size >= 2 && (!text[0] || !text[1] || (unsigned char)text[0] >= 0xFE)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "this is not UTF-8 text; save it as UTF-8");
    }
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t fault;
    *root = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &fault);
    if (!*root) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "line %d, column %d: not valid JSON: %s",
                         fault.line, fault.column, fault.text);
    }
    return ULNA_OK;
}
