/* Writes the records of a text FBX file in the binary encoding. */
#include "import/fbx/tree.h"
#include "support/fbx_fixture.h"

#include <libdeflate.h>

typedef struct writer {
    unsigned char *bytes;
    size_t size, capacity;
    size_t offset_size;
    bool big_endian, deflate;
} writer;

static void put_bytes(writer *out, const void *bytes, size_t size) {
    assert_true(size <= out->capacity - out->size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void patch(const writer *out, size_t at, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++) {
        out->bytes[at + (out->big_endian ? size - 1 - i : i)] = (unsigned char)(number >> 8 * i);
    }
}

static void put(writer *out, uint64_t number, size_t size) {
    put_bytes(out, &number, size);
    patch(out, out->size - size, number, size);
}

/* Class::name becomes name, 0, 1, Class. */
static void put_string(writer *out, const char *text, size_t size) {
    put(out, 'S', 1);
    put(out, size, 4);
    size_t cut = 0;
    while (cut + 2 <= size && memcmp(text + cut, "::", 2) != 0) {
        cut++;
    }
    if (cut + 2 > size) {
        put_bytes(out, text, size);
        return;
    }
    put_bytes(out, text + cut + 2, size - cut - 2);
    put_bytes(out, "\0\1", 2);
    put_bytes(out, text, cut);
}

static void put_array(writer *out, const fbx_value *array, bool holds_bits) {
    const fbx_numbers numbers = {array->bytes, array->size, array->element};
    bool narrow = array->element == 'l';
    for (size_t i = 0; narrow && i < array->size; i++) {
        narrow = llabs(fbx_integer_at(&numbers, i)) <= (holds_bits ? UINT32_MAX : INT32_MAX);
    }
    put(out, narrow ? (holds_bits ? 'f' : 'i') : (uint64_t)array->element, 1);
    put(out, array->size, 4);
    put(out, out->deflate, 4);
    put(out, 0, 4);
    const size_t start = out->size;
    for (size_t i = 0; i < array->size; i++) {
        put(out, (uint64_t)fbx_value_at(&numbers, i).integer, narrow ? 4 : 8);
    }
    if (out->deflate) {
        struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
        const size_t size =
            libdeflate_zlib_compress(compressor, out->bytes + start, out->size - start,
                                     out->bytes + out->size, out->capacity - out->size);
        libdeflate_free_compressor(compressor);
        memmove(out->bytes + start, out->bytes + out->size, size);
        out->size = start + size;
    }
    patch(out, start - 4, out->size - start, 4);
}

static void put_value(writer *out, const fbx_record *record, const fbx_value *value) {
    if (value->type == FBX_STRING) {
        put_string(out, (const char *)value->bytes, value->size);
    } else if (value->type == FBX_ARRAY) {
        put_array(out, value, fbx_is(record->name, "KeyAttrDataFloat"));
    } else if (value->type == FBX_INTEGER) {
        const size_t size = llabs(value->integer) < 100         ? 2
                            : llabs(value->integer) < INT32_MAX ? 4
                                                                : 8;
        put(out, size == 2 ? 'Y' : size == 4 ? 'I' : 'L', 1);
        put(out, (uint64_t)value->integer, size);
    } else {
        put(out, value->type == FBX_REAL ? 'D' : 'C', 1);
        put(out, (uint64_t)value->integer, value->type == FBX_REAL ? 8 : 1);
    }
}

static void put_header(writer *out, size_t value_count, size_t name_size) {
    put(out, 0, out->offset_size);
    put(out, value_count, out->offset_size);
    put(out, 0, out->offset_size);
    put(out, name_size, 1);
}

static void put_list(writer *out, const fbx_record *record) {
    for (; record; record = record->next) {
        const size_t start = out->size;
        put_header(out, record->value_count, record->name.size);
        put_bytes(out, record->name.chars, record->name.size);
        const size_t values = out->size;
        for (uint32_t i = 0; i < record->value_count; i++) {
            put_value(out, record, &record->values[i]);
        }
        patch(out, start + 2 * out->offset_size, out->size - values, out->offset_size);
        if (record->children) {
            put_list(out, record->children);
        }
        patch(out, start, out->size, out->offset_size);
    }
    put_header(out, 0, 0);
}

ulna_bytes to_binary(const char *text, uint32_t version, bool big_endian, bool deflate) {
    ulna_arena scratch = {0};
    ulna_error error = {0};
    const ulna_source source = {.data = (const unsigned char *)text,
                                .size = strlen(text),
                                .scratch = &scratch,
                                .error = &error};
    fbx_tree tree = {.source = &source};
    assert_ok(ulna_fbx_parse(&tree) ? ULNA_OK : error.code, &error);
    const size_t capacity = 16 * source.size + 1024;
    writer out = {test_memory(capacity), 0, capacity, version >= 7500 ? 8 : 4, big_endian, deflate};
    put_bytes(&out, "Kaydara FBX Binary  \0\x1A", 22);
    put(&out, big_endian, 1);
    put(&out, version, 4);
    put_list(&out, fbx_children(tree.root));
    ulna_arena_release(&scratch);
    return (ulna_bytes){out.bytes, out.size};
}
