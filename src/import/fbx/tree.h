/* The tree of records that both encodings of FBX hold. It points into the file's bytes. */
#ifndef ULNA_FBX_TREE_H
#define ULNA_FBX_TREE_H

#include "import/read/source.h"

#include <string.h>

enum { FBX_OLDEST_VERSION = 6100, FBX_FIRST_VERSION_WITH_IDS = 7000 };

/* Not terminated, and it may hold zeros. */
typedef struct fbx_text {
    const char *chars;
    size_t size;
} fbx_text;

typedef enum fbx_value_type {
    FBX_INTEGER,
    FBX_REAL,
    FBX_LETTER, /* Its code is in `integer`. */
    FBX_STRING,
    FBX_ARRAY
} fbx_value_type;

typedef struct fbx_value {
    union {
        int64_t integer;
        double real;
        const unsigned char *bytes;
    };
    uint32_t size; /* Bytes in a string, elements in an array. */
    uint8_t type;
    char element;  /* Of an array, as binary files name it: b, i, l, f or d. */
    bool deflated; /* Then the stream's length lies in the four bytes before it. */
} fbx_value;

typedef struct fbx_record {
    fbx_text name;
    struct fbx_record *children;
    struct fbx_record *next;
    uint32_t value_count;
    uint32_t offset; /* In the file. It names the record in messages and in keys. */
    fbx_value values[];
} fbx_record;

typedef struct fbx_tree {
    const ulna_source *source;
    fbx_record *root;
    uint32_t version;
    bool binary;
    bool big_endian;
    bool ends_in_comment;
    char *free; /* What is left of the block that records are cut from. */
    size_t room;
    /* Made on first use; ulna_fbx_tree_release frees it. */
    struct libdeflate_decompressor *inflater;
    /* The curves of one property often have the same times, which then are inflated once. */
    const fbx_value *last_times;
    const unsigned char *last_times_inflated;
} fbx_tree;

/* A record's numbers, whether it holds one array or, as before version 7000, a list. */
typedef struct fbx_numbers {
    const unsigned char *bytes;
    uint32_t count;
    char element; /* As in fbx_value, or 'v' for a list of fbx_value. */
} fbx_numbers;

/* Throughout the reader, a function that returns false or NULL has filled the source's error. */

bool ulna_fbx_is_binary(const unsigned char *data, size_t size);
bool ulna_fbx_is_ascii(const unsigned char *data, size_t size);

/* Parses the source of an otherwise zeroed tree, by one of the next two. */
bool ulna_fbx_parse(fbx_tree *tree);
bool ulna_fbx_parse_binary(fbx_tree *tree);
bool ulna_fbx_parse_ascii(fbx_tree *tree);
void ulna_fbx_tree_release(fbx_tree *tree);

/* Refuses versions from before FBX_OLDEST_VERSION. */
bool ulna_fbx_set_version(fbx_tree *tree, int64_t version);

/* Fills the error, naming the offset's byte or line. */
void ulna_fbx_report(const fbx_tree *tree, size_t offset, ulna_result code, const char *format, ...)
    ULNA_PRINTF(4);

#define FBX_FAIL(tree, offset, ...)                                                                \
    (ulna_fbx_report(tree, offset, ULNA_ERROR_FORMAT, __VA_ARGS__), false)
#define FBX_PAST_LIMIT(tree, offset, ...)                                                          \
    (ulna_fbx_report(tree, offset, ULNA_ERROR_LIMIT, __VA_ARGS__), false)

/* Refuses a list of records that lies too deep. Depth 0 is the top. */
bool ulna_fbx_check_depth(const fbx_tree *tree, size_t offset, int depth);

/* Starts another block for records, of at least this size. */
bool ulna_fbx_make_room(fbx_tree *tree, size_t size);

/* A record with room for its values, which are not cleared. */
static inline fbx_record *fbx_new_record(fbx_tree *tree, size_t offset, size_t value_count) {
    const size_t size = sizeof(fbx_record) + value_count * sizeof(fbx_value);
    if (size > tree->room && !ulna_fbx_make_room(tree, size)) {
        return NULL;
    }
    fbx_record *record = (fbx_record *)(void *)tree->free;
    tree->free += size;
    tree->room -= size;
    *record = (fbx_record){.value_count = (uint32_t)value_count, .offset = (uint32_t)offset};
    return record;
}

/* An unsigned number of up to 8 bytes, in either byte order. */
static inline uint64_t fbx_load(bool big_endian, const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    if (!big_endian) {
        memcpy(&number, bytes, size);
        return number;
    }
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | bytes[i];
    }
    return number;
}

static inline size_t fbx_element_size(char element) {
    return element == 'l' || element == 'd' ? 8 : element == 'i' || element == 'f' ? 4 : 1;
}

static inline fbx_text fbx_text_of(const char *string) {
    return (fbx_text){string, strlen(string)};
}

static inline bool fbx_same(fbx_text a, fbx_text b) {
    return a.size == b.size &&
           (a.size == 0 || (*a.chars == *b.chars && memcmp(a.chars, b.chars, a.size) == 0));
}

static inline bool fbx_is(fbx_text text, const char *string) {
    return fbx_same(text, fbx_text_of(string));
}

bool ulna_fbx_contains(fbx_text text, const char *part);

/* In the calls below a record may be NULL, and then has no children and no values. */

static inline const fbx_record *fbx_children(const fbx_record *record) {
    return record ? record->children : NULL;
}

size_t ulna_fbx_count_children(const fbx_record *record);

/* The first of that name among a record and those after it, or NULL. */
static inline const fbx_record *fbx_find(const fbx_record *record, fbx_text name) {
    while (record && !fbx_same(record->name, name)) {
        record = record->next;
    }
    return record;
}

static inline const fbx_record *fbx_child(const fbx_record *record, const char *name) {
    return fbx_find(fbx_children(record), fbx_text_of(name));
}

static inline const fbx_record *fbx_next_alike(const fbx_record *record) {
    return fbx_find(record->next, record->name);
}

/* Where a value is missing or of another kind, these give "" or the fallback. */
static inline fbx_text fbx_string(const fbx_record *record, uint32_t index) {
    if (!record || index >= record->value_count || record->values[index].type != FBX_STRING) {
        return (fbx_text){"", 0};
    }
    return (fbx_text){(const char *)record->values[index].bytes, record->values[index].size};
}

double ulna_fbx_real(const fbx_record *record, uint32_t index, double fallback);
int64_t ulna_fbx_integer(const fbx_record *record, uint32_t index, int64_t fallback);

/* A record's numbers. They last as long as the tree. */
bool ulna_fbx_numbers(fbx_tree *tree, const fbx_record *record, fbx_numbers *numbers);

static inline bool fbx_read_numbers(fbx_tree *tree, const fbx_record *parent, const char *name,
                                    fbx_numbers *numbers) {
    return ulna_fbx_numbers(tree, fbx_child(parent, name), numbers);
}

/* Drops the fraction. What lies outside the range gives 0. */
static inline int64_t fbx_truncate(double real) {
    return real > -9e18 && real < 9e18 ? (int64_t)real : 0;
}

static inline fbx_value fbx_value_at(const fbx_numbers *numbers, size_t index) {
    union {
        int32_t i;
        float f;
    } word;
    fbx_value value = {.type = FBX_INTEGER};
    switch (numbers->element) {
    case 'i':
        memcpy(&word, numbers->bytes + 4 * index, 4);
        value.integer = word.i;
        return value;
    case 'f':
        memcpy(&word, numbers->bytes + 4 * index, 4);
        return (fbx_value){.real = word.f, .type = FBX_REAL};
    case 'l':
        memcpy(&value.integer, numbers->bytes + 8 * index, 8);
        return value;
    case 'd':
        memcpy(&value.real, numbers->bytes + 8 * index, 8);
        value.type = FBX_REAL;
        return value;
    case 'v':
        return ((const fbx_value *)(const void *)numbers->bytes)[index];
    default:
        value.integer = numbers->bytes[index];
        return value;
    }
}

static inline double fbx_real_at(const fbx_numbers *numbers, size_t index) {
    const fbx_value value = fbx_value_at(numbers, index);
    return value.type == FBX_REAL ? value.real : (double)value.integer;
}

static inline int64_t fbx_integer_at(const fbx_numbers *numbers, size_t index) {
    const fbx_value value = fbx_value_at(numbers, index);
    return value.type == FBX_REAL ? fbx_truncate(value.real) : value.integer;
}

static inline ulna_vec3 fbx_vec3_at(const fbx_numbers *numbers, size_t index) {
    return (ulna_vec3){(float)fbx_real_at(numbers, 3 * index),
                       (float)fbx_real_at(numbers, 3 * index + 1),
                       (float)fbx_real_at(numbers, 3 * index + 2)};
}

#endif
