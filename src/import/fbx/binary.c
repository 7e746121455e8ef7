/* The binary encoding. Arrays are checked here, but stay compressed until they are needed. */
#include "import/base/limits.h"
#include "import/fbx/tree.h"

enum {
    BYTE_ORDER_OFFSET = 22,
    HEADER_SIZE = 27,
    FIRST_WIDE_VERSION = 7500,
    BEST_DEFLATE_RATIO = 1032,
    FIRST_FOOTER_BYTE = 0xFA,
    SMALLEST_VALUE = 2
};

/* Reading values is inlined as a whole, so that its copy of the cursor stays in registers. */
#define STEP static inline __attribute__((always_inline))

typedef struct cursor {
    fbx_tree *tree;
    const unsigned char *data;
    size_t at;
    bool big_endian;
} cursor;

bool ulna_fbx_is_binary(const unsigned char *data, size_t size) {
    static const char magic[] = "Kaydara FBX Binary";
    return size >= sizeof magic - 1 && memcmp(data, magic, sizeof magic - 1) == 0;
}

STEP uint64_t take(cursor *in, size_t size) {
    in->at += size;
    return fbx_load(in->big_endian, in->data + in->at - size, size);
}

/* The bytes after a type letter that are always there, or 0 for an unknown letter. */
static size_t fixed_size(unsigned char letter) {
    static const unsigned char sizes[256] = {
        ['B'] = 1,  ['C'] = 1,  ['Z'] = 1,  ['Y'] = 2, ['I'] = 4,  ['F'] = 4,
        ['L'] = 8,  ['D'] = 8,  ['S'] = 4,  ['R'] = 4, ['b'] = 12, ['c'] = 12,
        ['i'] = 12, ['l'] = 12, ['f'] = 12, ['d'] = 12};
    return sizes[letter];
}

STEP bool take_bytes(cursor *in, size_t end, size_t size, fbx_value *value) {
    if (size > end - in->at) {
        return FBX_FAIL(in->tree, in->at, "a value of %zu bytes runs past the end of its record",
                        size);
    }
    value->bytes = in->data + in->at;
    in->at += size;
    return true;
}

STEP bool take_array(cursor *in, size_t end, char element, fbx_value *value) {
    const size_t start = in->at;
    const uint32_t count = (uint32_t)take(in, 4);
    const uint32_t encoding = (uint32_t)take(in, 4);
    const uint64_t stored = take(in, 4);
    const uint64_t size = (uint64_t)count * fbx_element_size(element);
    if (encoding > 1) {
        return FBX_FAIL(in->tree, start, "an array has the unknown encoding %u", encoding);
    }
    if (encoding ? size > stored * BEST_DEFLATE_RATIO : size != stored) {
        return FBX_FAIL(in->tree, start, "an array claims %u numbers in %u bytes", count,
                        (uint32_t)stored);
    }
    if (size > ULNA_MAX_FILE_SIZE) {
        return FBX_PAST_LIMIT(in->tree, start, "an array of %u numbers is past the limit of %d GiB",
                              count, (int)(ULNA_MAX_FILE_SIZE >> 30));
    }
    *value =
        (fbx_value){.size = count, .type = FBX_ARRAY, .element = element, .deflated = encoding};
    return take_bytes(in, end, stored, value);
}

STEP bool take_value(cursor *in, size_t end, fbx_value *value) {
    const unsigned char letter = in->at < end ? in->data[in->at] : 'C';
    if (fixed_size(letter) == 0) {
        return FBX_FAIL(in->tree, in->at, "a value has the unknown type 0x%02X", letter);
    }
    if (fixed_size(letter) >= end - in->at) {
        return FBX_FAIL(in->tree, in->at, "a value runs past the end of its record");
    }
    in->at++;
    *value = (fbx_value){.type = FBX_INTEGER};
    switch (letter) {
    case 'B':
    case 'C':
    case 'Z':
        value->integer = (int64_t)take(in, 1);
        value->type = letter == 'C' ? FBX_LETTER : FBX_INTEGER;
        return true;
    case 'Y':
        value->integer = (int16_t)take(in, 2);
        return true;
    case 'I':
        value->integer = (int32_t)take(in, 4);
        return true;
    case 'L':
    case 'D':
        value->integer = (int64_t)take(in, 8);
        value->type = letter == 'D' ? FBX_REAL : FBX_INTEGER;
        return true;
    case 'F': {
        const uint32_t bits = (uint32_t)take(in, 4);
        *value = fbx_value_at(&(fbx_numbers){(const unsigned char *)&bits, 1, 'f'}, 0);
        return true;
    }
    case 'S':
    case 'R':
        value->type = FBX_STRING;
        value->size = (uint32_t)take(in, 4);
        return take_bytes(in, end, value->size, value);
    default:
        return take_array(in, end, (char)letter, value);
    }
}

STEP bool take_values(cursor in, size_t size, fbx_record *record) {
    const size_t end = in.at + size;
    for (size_t i = 0, count = record->value_count; i < count; i++) {
        if (!take_value(&in, end, &record->values[i])) {
            return false;
        }
    }
    return true;
}

static bool overrun(const cursor *in, size_t offset, int depth) {
    return depth == 0 ? FBX_FAIL(in->tree, offset,
                                 "a record runs past the end of the file at byte %zu; the file is "
                                 "cut short or damaged",
                                 in->tree->source->size)
                      : FBX_FAIL(in->tree, offset, "a record runs past the end of its parent");
}

STEP uint64_t take_count(cursor *in, bool wide) {
    return wide ? take(in, 8) : take(in, 4);
}

/* A list ends at an empty header. Below the top it may also just reach `end`. */
static bool take_list(cursor *in, size_t end, int depth, fbx_record **tail) {
    const bool wide = in->tree->version >= FIRST_WIDE_VERSION;
    if (!ulna_fbx_check_depth(in->tree, in->at, depth)) {
        return false;
    }
    while (in->at < end || depth == 0) {
        const size_t start = in->at;
        if (end - start < (wide ? 25U : 13U)) {
            return overrun(in, start, depth);
        }
        uint64_t record_end = take_count(in, wide);
        const uint64_t value_count = take_count(in, wide);
        const uint64_t values_size = take_count(in, wide);
        const size_t name_size = take(in, 1);
        if ((record_end | value_count | values_size | name_size) == 0) {
            break;
        }
        /* Some writers leave out the end of a record that has no children. */
        if (record_end == 0 && values_size <= end) {
            record_end = in->at + name_size + values_size;
        }
        if (record_end > end) {
            return overrun(in, start, depth);
        }
        if (record_end < in->at + name_size || values_size > record_end - in->at - name_size) {
            return FBX_FAIL(in->tree, start, "a record ends before its name and values do");
        }
        if (value_count > values_size / SMALLEST_VALUE) {
            return FBX_FAIL(in->tree, start, "a record claims %llu values in %zu bytes",
                            (unsigned long long)value_count, (size_t)values_size);
        }
        fbx_record *record = fbx_new_record(in->tree, start, value_count);
        if (!record) {
            return false;
        }
        record->name = (fbx_text){(const char *)in->data + in->at, name_size};
        in->at += name_size;
        if (!take_values(*in, values_size, record)) {
            return false;
        }
        in->at += values_size;
        if (in->at < record_end && !take_list(in, record_end, depth + 1, &record->children)) {
            return false;
        }
        *tail = record;
        tail = &record->next;
    }
    in->at = depth == 0 ? in->at : end;
    return true;
}

/* Not every writer adds the usual footer, but one that begins must also end. */
static bool check_footer(const cursor *in) {
    static const char last_bytes[] =
        "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
    const size_t size = in->tree->source->size;
    const fbx_text footer = {(const char *)in->data + in->at, size - in->at};
    return footer.size == 0 || in->data[in->at] != FIRST_FOOTER_BYTE ||
           ulna_fbx_contains(footer, last_bytes) ||
           FBX_FAIL(in->tree, size, "the file is cut short within its footer");
}

bool ulna_fbx_parse_binary(fbx_tree *tree) {
    if (tree->source->size < HEADER_SIZE) {
        return FBX_FAIL(tree, tree->source->size, "the file is cut short within its header");
    }
    cursor in = {tree, tree->source->data, BYTE_ORDER_OFFSET, false};
    tree->big_endian = in.big_endian = take(&in, 1) != 0;
    return ulna_fbx_set_version(tree, (int64_t)take(&in, 4)) &&
           take_list(&in, tree->source->size, 0, &tree->root->children) && check_footer(&in);
}
