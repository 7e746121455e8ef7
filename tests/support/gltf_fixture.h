/* Small .glb files made in memory. JSON is written with ' in place of ". */
#ifndef ULNA_TESTS_GLTF_FIXTURE_H
#define ULNA_TESTS_GLTF_FIXTURE_H

#include "import/gltf/format.h"
#include "support/check.h"
#include "ulna/import.h"

/* All zeros is an empty one. Views and accessors are numbered from 0 as they are added. */
typedef struct gltf_fixture {
    char views[4096], accessors[4096];
    unsigned char buffer[8192];
    size_t size;
    uint32_t view_count;
} gltf_fixture;

/* An array's address and size, as two arguments. */
#define ITEMS(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})

/* `fields` are added to the view, and may be "". */
void fixture_view(gltf_fixture *fixture, const void *data, size_t size, const char *fields);
void fixture_accessor(gltf_fixture *fixture, const char *fields);

/* A view and an accessor over all of it. Integers are normalised if `component` is negative. */
void fixture_array(gltf_fixture *fixture, const char *type, int component, const void *data,
                   size_t size);

#define FIXTURE_FLOATS(fixture, type, ...)                                                         \
    fixture_array(fixture, type, GLTF_FLOAT, ITEMS(float, __VA_ARGS__))

/* The file, with `fields` in its root object. The caller frees it. */
ulna_bytes fixture_glb(const gltf_fixture *fixture, const char *fields);

/* The model, which the caller destroys. A refusal fails the test. */
#define fixture_read(fixture, fields) fixture_read_at(fixture, fields, __FILE__, __LINE__)
ulna_model *fixture_read_at(const gltf_fixture *fixture, const char *fields, const char *file,
                            int line);

#define assert_gltf_refused(fixture, fields, code, words)                                          \
    check_gltf_refused(fixture, fields, code, words, __FILE__, __LINE__)
void check_gltf_refused(const gltf_fixture *fixture, const char *fields, ulna_result code,
                        const char *words, const char *file, int line);

#define assert_mentions(text, words) check_mentions(text, words, __FILE__, __LINE__)
void check_mentions(const char *text, const char *words, const char *file, int line);

#define assert_floats(got, ...) check_floats(got, ITEMS(double, __VA_ARGS__), __FILE__, __LINE__)
void check_floats(const void *got, const double *want, size_t size, const char *file, int line);

#endif
