/* Small FBX files for tests: written as text, and read both so and converted to binary. */
#ifndef ULNA_TESTS_FBX_FIXTURE_H
#define ULNA_TESTS_FBX_FIXTURE_H

#include "runtime/base/error.h"
#include "support/check.h"
#include "ulna/import.h"

#define TICKS_PER_SECOND 46186158000.0

/* A property of version 7000, such as P("Lcl Scaling", "2,2,2"). */
#define P(name, values) "P: \"" name "\", \"\", \"\", \"A\"," values "\n"

/* Key flags. Data is two slopes, two biases, or tension, continuity and bias. */
enum {
    KEY_HOLD = 0x2,
    KEY_HOLD_NEXT = 0x102,
    KEY_LINEAR = 0x4,
    KEY_AUTO = 0x108,
    KEY_TCB = 0x208,
    KEY_USER = 0x408
};

typedef struct test_key {
    double seconds, value;
    uint32_t flags;
    float data[3];
    uint32_t weights; /* In place of the third datum, if not 0. */
} test_key;

#define KEY(seconds, value, flags)                                                                 \
    { seconds, value, flags, {0}, 0 }
#define KEYS(...) (const test_key[]){__VA_ARGS__}, COUNT_OF(((const test_key[]){__VA_ARGS__}))

/* Starts a file in metres, at 24 frames a second unless `settings` say otherwise. */
void file_begin(const char *settings);
void file_add_section(const char *section);

/* These return the new object's id. A destination of 0 is the root, and one of -1 is none. */
int file_add(const char *kind, const char *name, const char *subtype, int destination,
             const char *format, ...) ULNA_PRINTF(5);
int file_add_node(const char *name, int parent, const char *properties);
int file_add_stack(const char *name, double start, double stop);
int file_add_layer(int stack, const char *properties);
int file_add_curve_node(int layer, int object, const char *property, const char *constants);
void file_add_curve(int curve_node, const char *component, const char *fields, const test_key *keys,
                    uint32_t count);
void file_link(int source, int destination, const char *property);

/* A curve node with one curve, on its first component. */
void file_animate(int layer, int object, const char *property, const test_key *keys,
                  uint32_t count);

const char *file_text(void);

/* Encodes a text file. With `deflate`, its arrays are compressed. */
ulna_bytes to_binary(const char *text, uint32_t version, bool big_endian, bool deflate);

/* The model lasts until the next is read. `path` locates images, and may be NULL. */
const ulna_model *read_bytes(const void *data, size_t size, const char *path,
                             const ulna_read_options *options);

/* Also checks that binary files of the same content give the same asset. */
const ulna_model *read_text(const char *source, uint32_t binary_version);
const ulna_model *read_file(void);

void assert_same_model(const void *data, size_t size, const char *source);
void assert_refused(const void *data, size_t size, ulna_result code, const char *words);

uint32_t node_named(const ulna_model *model, const char *name);

/* Fails the test if the clip has no such channel. */
const ulna_sampler *sampler_of(const ulna_model *model, uint32_t clip, uint64_t schema,
                               uint32_t object, uint32_t property, uint32_t first);

/* Plays float keys, into up to four components. */
ulna_quat play_keys(const ulna_sampler *sampler, double seconds);

/* A `clip` of ULNA_NONE is the rest pose. */
ulna_matrix world_at(const ulna_model *model, uint32_t node, uint32_t clip, double seconds);
ulna_vec3 position_at(const ulna_model *model, const char *name, uint32_t clip, double seconds);

static inline ulna_vec3 rest_position(const ulna_model *model, const char *name) {
    return position_at(model, name, ULNA_NONE, 0);
}

#endif
