#include "import/fbx/tree.h"

#include "import/base/limits.h"

#include <libdeflate.h>
#include <stdarg.h>
#include <stdio.h>

enum { LARGEST_BLOCK = 16 << 20 };

bool ulna_fbx_parse(fbx_tree *tree) {
    tree->binary = ulna_fbx_is_binary(tree->source->data, tree->source->size);
    tree->root = fbx_new_record(tree, 0, 0);
    return tree->root && (tree->binary ? ulna_fbx_parse_binary(tree) : ulna_fbx_parse_ascii(tree));
}

void ulna_fbx_tree_release(fbx_tree *tree) {
    libdeflate_free_decompressor(tree->inflater);
}

bool ulna_fbx_set_version(fbx_tree *tree, int64_t version) {
    if (version < FBX_OLDEST_VERSION) {
        ulna_error_set(tree->source->error, ULNA_ERROR_VERSION,
                       "FBX version %lld is older than %d, the oldest that ulna reads; export it "
                       "again as FBX 2011 or later",
                       (long long)version, FBX_OLDEST_VERSION);
        return false;
    }
    tree->version = version < UINT32_MAX ? (uint32_t)version : UINT32_MAX;
    return true;
}

static size_t line_at(const ulna_source *source, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        const bool before_feed = i + 1 < source->size && source->data[i + 1] == '\n';
        line += source->data[i] == '\n' || (source->data[i] == '\r' && !before_feed);
    }
    return line;
}

void ulna_fbx_report(const fbx_tree *tree, size_t offset, ulna_result code, const char *format,
                     ...) {
    char cause[sizeof tree->source->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ulna_error_set(tree->source->error, code, "%s %zu: %s", tree->binary ? "byte" : "line",
                   tree->binary ? offset : line_at(tree->source, offset), cause);
}

/* Most files' records fit one block, which is much faster than allocating them one by one. */
bool ulna_fbx_make_room(fbx_tree *tree, size_t size) {
    const size_t likely = tree->source->size * 3;
    const size_t block = likely < LARGEST_BLOCK ? likely : LARGEST_BLOCK;
    tree->room = size > block ? size : block;
    tree->free = ulna_arena_reserve(tree->source->scratch, tree->room, 1, tree->source->error);
    return tree->free != NULL;
}

bool ulna_fbx_check_depth(const fbx_tree *tree, size_t offset, int depth) {
    return depth < ULNA_MAX_NESTING ||
           FBX_PAST_LIMIT(tree, offset, "records are nested deeper than the limit of %d",
                          ULNA_MAX_NESTING);
}

bool ulna_fbx_contains(fbx_text text, const char *part) {
    const size_t size = strlen(part);
    for (size_t i = 0; i + size <= text.size; i++) {
        if (memcmp(text.chars + i, part, size) == 0) {
            return true;
        }
    }
    return false;
}

size_t ulna_fbx_count_children(const fbx_record *record) {
    size_t count = 0;
    for (const fbx_record *child = fbx_children(record); child; child = child->next) {
        count++;
    }
    return count;
}

static bool has_number(const fbx_record *record, uint32_t index) {
    return record && index < record->value_count && record->values[index].type < FBX_STRING;
}

static fbx_numbers list_of(const fbx_record *record) {
    return (fbx_numbers){(const unsigned char *)record->values, record->value_count, 'v'};
}

double ulna_fbx_real(const fbx_record *record, uint32_t index, double fallback) {
    if (!has_number(record, index)) {
        return fallback;
    }
    const fbx_numbers list = list_of(record);
    return fbx_real_at(&list, index);
}

int64_t ulna_fbx_integer(const fbx_record *record, uint32_t index, int64_t fallback) {
    if (!has_number(record, index)) {
        return fallback;
    }
    const fbx_numbers list = list_of(record);
    return fbx_integer_at(&list, index);
}

static fbx_text stream_of(const fbx_tree *tree, const fbx_value *array) {
    return (fbx_text){(const char *)array->bytes, fbx_load(tree->big_endian, array->bytes - 4, 4)};
}

static bool repeats_last_times(const fbx_tree *tree, const fbx_value *array) {
    const fbx_value *last = tree->last_times;
    return last && last->size == array->size &&
           fbx_same(stream_of(tree, last), stream_of(tree, array));
}

static bool inflate_array(fbx_tree *tree, const fbx_record *record, unsigned char *bytes,
                          size_t size) {
    if (!tree->inflater) {
        tree->inflater = libdeflate_alloc_decompressor();
    }
    if (!tree->inflater) {
        ulna_error_set(tree->source->error, ULNA_ERROR_MEMORY, "out of memory");
        return false;
    }
    const fbx_text stream = stream_of(tree, &record->values[0]);
    if (libdeflate_zlib_decompress(tree->inflater, stream.chars, stream.size, bytes, size, NULL) !=
        LIBDEFLATE_SUCCESS) {
        return FBX_FAIL(tree, record->offset,
                        "the compressed array %.*s is damaged, or does not hold its %u numbers",
                        (int)record->name.size, record->name.chars, record->values[0].size);
    }
    return true;
}

static bool read_array(fbx_tree *tree, const fbx_record *record, fbx_numbers *numbers) {
    const fbx_value *array = &record->values[0];
    *numbers = (fbx_numbers){array->bytes, array->size, array->element};
    if (array->size == 0 || (!array->deflated && !tree->big_endian)) {
        return true;
    }
    const bool deflated_times = array->deflated && array->element == 'l';
    if (deflated_times && repeats_last_times(tree, array)) {
        numbers->bytes = tree->last_times_inflated;
        return true;
    }
    const size_t width = fbx_element_size(array->element);
    unsigned char *bytes =
        ulna_arena_reserve(tree->source->scratch, array->size, width, tree->source->error);
    if (!bytes) {
        ulna_fbx_report(tree, record->offset, ulna_failure(tree->source->error),
                        "the array %.*s claims %u numbers, more than there is memory for",
                        (int)record->name.size, record->name.chars, array->size);
        return false;
    }
    if (array->deflated && !inflate_array(tree, record, bytes, array->size * width)) {
        return false;
    }
    const unsigned char *stored = array->deflated ? bytes : array->bytes;
    for (size_t i = 0; tree->big_endian && i < array->size; i++) {
        const uint64_t number = fbx_load(tree->big_endian, stored + i * width, width);
        memcpy(bytes + i * width, &number, width);
    }
    if (deflated_times) {
        tree->last_times = array;
        tree->last_times_inflated = bytes;
    }
    numbers->bytes = bytes;
    return true;
}

bool ulna_fbx_numbers(fbx_tree *tree, const fbx_record *record, fbx_numbers *numbers) {
    *numbers = (fbx_numbers){0};
    if (!record || record->value_count == 0) {
        return true;
    }
    if (record->values[0].type == FBX_ARRAY) {
        return read_array(tree, record, numbers);
    }
    for (uint32_t i = 0; i < record->value_count; i++) {
        if (!has_number(record, i)) {
            return FBX_FAIL(tree, record->offset, "value %u of %.*s is not a number", i,
                            (int)record->name.size, record->name.chars);
        }
    }
    *numbers = list_of(record);
    return true;
}
