/* The text encoding. Line ends matter only to comments. */
#include "import/base/letters.h"
#include "import/base/number.h"
#include "import/fbx/buffer.h"
#include "import/fbx/tree.h"

#include <math.h>

typedef struct scanner {
    fbx_tree *tree;
    const char *start, *at, *end;
    fbx_buffer values; /* Of the record being read. */
} scanner;

static scanner scan(const unsigned char *data, size_t size) {
    const char *text = (const char *)data;
    return (scanner){.start = text, .at = text, .end = text + size};
}

static size_t offset(const scanner *in) {
    return (size_t)(in->at - in->start);
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool in_word(char c) {
    static const bool marks[256] = {
        [','] = true, [':'] = true, [';'] = true, ['"'] = true, ['{'] = true, ['}'] = true};
    return (unsigned char)c > ' ' && !marks[(unsigned char)c];
}

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && ulna_starts_with_word(at, prefix);
}

/* Skips space, comments and commas, and says whether anything is left. */
static bool skip_blanks(scanner *in) {
    while (in->at < in->end) {
        if (*in->at == ';') {
            while (in->at < in->end && *in->at != '\n' && *in->at != '\r') {
                in->at++;
            }
        } else if (is_space(*in->at) || *in->at == ',') {
            in->at++;
        } else {
            return true;
        }
    }
    return false;
}

static const char *word_end(const char *at, const char *end) {
    while (at < end && in_word(*at)) {
        at++;
    }
    return at;
}

static bool is_name(const scanner *in, const char *end) {
    return end > in->at && end < in->end && *end == ':';
}

/* The version in an opening comment such as "; FBX 7.5.0 project file", or 0. */
static int commented_version(scanner in) {
    while (in.at < in.end && is_space(*in.at)) {
        in.at++;
    }
    if (!starts_with(in.at, in.end, "; FBX ") || in.end - in.at < 11) {
        return 0;
    }
    const char *digits = in.at + 6;
    return is_digit(digits[0]) && is_digit(digits[2]) && is_digit(digits[4])
               ? (digits[0] - '0') * 1000 + (digits[2] - '0') * 100 + (digits[4] - '0') * 10
               : 0;
}

bool ulna_fbx_is_ascii(const unsigned char *data, size_t size) {
    scanner in = scan(data, size);
    return commented_version(in) ||
           (skip_blanks(&in) && starts_with(in.at, in.end, "FBXHeaderExtension:"));
}

static size_t unescape(const char *at, const char *end, char *text) {
    static const char *const escapes[] = {"\"&quot;", "\r&cr;", "\n&lf;"};
    size_t size = 0;
    while (at < end) {
        char c = *at;
        size_t length = 1;
        for (size_t i = 0; *at == '&' && i < sizeof escapes / sizeof *escapes; i++) {
            if (starts_with(at, end, escapes[i] + 1)) {
                c = escapes[i][0];
                length = strlen(escapes[i] + 1);
            }
        }
        text[size++] = c;
        at += length;
    }
    return size;
}

static bool take_string(scanner *in, fbx_value *value) {
    const char *text = in->at + 1;
    const char *end = memchr(text, '"', (size_t)(in->end - text));
    if (!end) {
        return FBX_FAIL(in->tree, offset(in), "a string is never closed; the file is cut short");
    }
    size_t size = (size_t)(end - text);
    if (memchr(text, '&', size)) {
        char *plain = ULNA_NEW(in->tree->source->scratch, size, char, in->tree->source->error);
        if (!plain) {
            return false;
        }
        size = unescape(text, end, plain);
        text = plain;
    }
    *value = (fbx_value){
        .bytes = (const unsigned char *)text, .size = (uint32_t)size, .type = FBX_STRING};
    in->at = end + 1;
    return true;
}

/* Ids and times need all 64 bits, so they must not pass through a double. */
static bool parse_integer(const char *at, const char *end, int64_t *integer) {
    const bool negative = *at == '-';
    at += negative;
    if (at == end || end - at > 19) {
        return false;
    }
    uint64_t magnitude = 0;
    for (; at < end && is_digit(*at); at++) {
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    }
    *integer = (int64_t)(negative ? 0 - magnitude : magnitude);
    return at == end && magnitude <= (uint64_t)INT64_MAX + negative;
}

/* C libraries print these as inf, -nan(ind), 1.#INF, -1.#IND, 1.#QNAN and so on. */
static bool parse_non_finite(const char *at, const char *end, double *real) {
    const bool negative = *at == '-';
    at += negative || *at == '+';
    const bool marked = at < end && is_digit(*at) && starts_with(at + 1, end, ".#");
    if (starts_with(marked ? at + 3 : at, end, "inf")) {
        *real = negative ? -INFINITY : INFINITY;
        return true;
    }
    *real = NAN;
    return marked || starts_with(at, end, "nan");
}

static bool take_word(scanner *in, const char *end, fbx_value *value) {
    const char first = *in->at;
    if (end == in->at) {
        return FBX_FAIL(in->tree, offset(in), "unexpected character 0x%02X", (unsigned char)first);
    }
    if (parse_integer(in->at, end, &value->integer)) {
        value->type = FBX_INTEGER;
    } else if (ulna_parse_number(in->at, end, &value->real) == end ||
               parse_non_finite(in->at, end, &value->real)) {
        value->type = FBX_REAL;
    } else if (is_digit(first) || first == '-' || first == '+' || first == '.') {
        return FBX_FAIL(in->tree, offset(in), "a number is malformed");
    } else {
        *value = (fbx_value){.integer = (unsigned char)first, .type = FBX_LETTER};
    }
    in->at = end;
    return true;
}

/* Reads into `values`, up to a brace, the next record's name or the end of the file. */
static bool take_values(scanner *in) {
    in->values.count = 0;
    while (skip_blanks(in) && *in->at != '{' && *in->at != '}') {
        const char *end = word_end(in->at, in->end);
        if (is_name(in, end)) {
            break;
        }
        fbx_value *value = FBX_PUSH(&in->values, fbx_value, in->tree->source->error);
        if (!value || !(*in->at == '"' ? take_string(in, value) : take_word(in, end, value))) {
            return false;
        }
    }
    return true;
}

static bool take_mark(scanner *in, const char *mark) {
    if (!skip_blanks(in) || *in->at != *mark || !starts_with(in->at, in->end, mark)) {
        return false;
    }
    in->at += strlen(mark);
    return true;
}

/* Turns the values into one array: of integers if all of them are, and else of doubles. */
static bool pack_array(scanner *in) {
    const fbx_numbers list = {in->values.items, (uint32_t)in->values.count, 'v'};
    bool reals = false;
    for (size_t i = 0; i < list.count; i++) {
        const uint8_t type = fbx_value_at(&list, i).type;
        if (type == FBX_STRING) {
            return FBX_FAIL(in->tree, offset(in), "an array holds a string");
        }
        reals |= type == FBX_REAL;
    }
    unsigned char *bytes =
        ulna_arena_allocate(in->tree->source->scratch, list.count, 8, in->tree->source->error);
    for (size_t i = 0; bytes && i < list.count; i++) {
        const fbx_value number =
            reals ? (fbx_value){.real = fbx_real_at(&list, i)} : fbx_value_at(&list, i);
        memcpy(bytes + 8 * i, &number.integer, 8);
    }
    in->values.count = 0;
    fbx_value *array = bytes ? FBX_PUSH(&in->values, fbx_value, in->tree->source->error) : NULL;
    if (array) {
        *array = (fbx_value){
            .bytes = bytes, .size = list.count, .type = FBX_ARRAY, .element = reals ? 'd' : 'l'};
    }
    return array != NULL;
}

/* Reads "N { a: ... }" after a star. N is only a hint, and is never trusted with memory. */
static bool take_array(scanner *in) {
    in->at = word_end(in->at, in->end);
    if (!take_mark(in, "{")) {
        return FBX_FAIL(in->tree, offset(in), "an array lacks its opening brace");
    }
    take_mark(in, "a:");
    if (!take_values(in)) {
        return false;
    }
    if (!take_mark(in, "}")) {
        return FBX_FAIL(in->tree, offset(in), "an array is never closed; the file is cut short");
    }
    return pack_array(in);
}

/* Reads a name and its values. */
static fbx_record *take_record(scanner *in) {
    const size_t start = offset(in);
    const char *end = word_end(in->at, in->end);
    if (!is_name(in, end)) {
        ulna_fbx_report(in->tree, start, ULNA_ERROR_FORMAT,
                        "expected a record's name and a colon; the file is cut short or damaged");
        return NULL;
    }
    const fbx_text name = {in->at, (size_t)(end - in->at)};
    in->at = end + 1;
    const bool read = take_mark(in, "*") ? take_array(in) : take_values(in);
    fbx_record *record = read ? fbx_new_record(in->tree, start, in->values.count) : NULL;
    if (record) {
        record->name = name;
        for (size_t i = 0; i < in->values.count; i++) {
            record->values[i] = ((const fbx_value *)in->values.items)[i];
        }
    }
    return record;
}

static bool take_list(scanner *in, int depth, fbx_record **tail) {
    while (skip_blanks(in)) {
        if (depth > 0 && take_mark(in, "}")) {
            return true;
        }
        fbx_record *record =
            ulna_fbx_check_depth(in->tree, offset(in), depth) ? take_record(in) : NULL;
        if (record && record->value_count == 0 && !skip_blanks(in)) {
            return FBX_FAIL(in->tree, offset(in),
                            "a record has only its name; the file is cut short");
        }
        if (!record || (take_mark(in, "{") && !take_list(in, depth + 1, &record->children))) {
            return false;
        }
        *tail = record;
        tail = &record->next;
    }
    return depth == 0 ||
           FBX_FAIL(in->tree, offset(in), "a brace is never closed; the file is cut short");
}

static bool ends_in_comment(const scanner *in) {
    const char *at = in->end;
    while (at > in->start && is_space(at[-1])) {
        at--;
    }
    while (at > in->start && at[-1] != '\n' && at[-1] != '\r') {
        at--;
    }
    return at < in->end && *at == ';';
}

bool ulna_fbx_parse_ascii(fbx_tree *tree) {
    scanner in = scan(tree->source->data, tree->source->size);
    in.tree = tree;
    tree->ends_in_comment = ends_in_comment(&in);
    const int commented = commented_version(in);
    if (commented && !ulna_fbx_set_version(tree, commented)) {
        return false;
    }
    const bool parsed = take_list(&in, 0, &tree->root->children);
    fbx_buffer_release(&in.values);
    const fbx_record *stated = fbx_child(fbx_child(tree->root, "FBXHeaderExtension"), "FBXVersion");
    return parsed &&
           ulna_fbx_set_version(tree, ulna_fbx_integer(stated, 0, commented ? commented : 7400));
}
