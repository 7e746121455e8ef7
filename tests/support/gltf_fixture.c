#include "support/gltf_fixture.h"

#include <stdio.h>

static void append_object(char *list, size_t size, const char *fields) {
    const size_t used = strlen(list);
    const int added = snprintf(list + used, size - used, "%s{%s}", used ? "," : "", fields);
    assert_true(used + (size_t)added < size);
}

void fixture_view(gltf_fixture *fixture, const void *data, size_t size, const char *fields) {
    char text[512];
    snprintf(text, sizeof text, "'buffer':0,'byteOffset':%zu,'byteLength':%zu%s%s", fixture->size,
             size, *fields ? "," : "", fields);
    append_object(fixture->views, sizeof fixture->views, text);
    assert_true(fixture->size + size <= sizeof fixture->buffer);
    memcpy(fixture->buffer + fixture->size, data, size);
    fixture->size += (size + 3) / 4 * 4;
    fixture->view_count++;
}

void fixture_accessor(gltf_fixture *fixture, const char *fields) {
    append_object(fixture->accessors, sizeof fixture->accessors, fields);
}

void fixture_array(gltf_fixture *fixture, const char *type, int component, const void *data,
                   size_t size) {
    const size_t rows = type[0] == 'S' ? 1 : (size_t)(type[3] - '0');
    const size_t bytes = (size_t)1 << (abs(component) - GLTF_BYTE) / 2;
    char text[256];
    snprintf(text, sizeof text, "'bufferView':%u,'type':'%s','componentType':%d,'count':%zu%s",
             fixture->view_count, type, abs(component),
             size / (bytes > 4 ? 4 : bytes) / (type[0] == 'M' ? rows * rows : rows),
             component < 0 ? ",'normalized':true" : "");
    fixture_view(fixture, data, size, "");
    fixture_accessor(fixture, text);
}

ulna_bytes fixture_glb(const gltf_fixture *fixture, const char *fields) {
    char json[16384];
    size_t length = (size_t)snprintf(json, sizeof json,
                                     "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],"
                                     "'bufferViews':[%s],'accessors':[%s],%s}   ",
                                     fixture->size, fixture->views, fixture->accessors, fields);
    assert_true(length < sizeof json);
    length -= length % 4;
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    const size_t size = 28 + length + fixture->size;
    const uint32_t head[] = {GLB_MAGIC, 2, (uint32_t)size, (uint32_t)length, GLB_CHUNK_JSON};
    const uint32_t binary_head[] = {(uint32_t)fixture->size, GLB_CHUNK_BIN};
    char *file = malloc(size);
    memcpy(file, head, 20);
    memcpy(file + 20, json, length);
    memcpy(file + 20 + length, binary_head, 8);
    memcpy(file + 28 + length, fixture->buffer, fixture->size);
    return (ulna_bytes){file, size};
}

static ulna_result parse(const gltf_fixture *fixture, const char *fields, ulna_model **model,
                         ulna_error *error) {
    const ulna_bytes file = fixture_glb(fixture, fields);
    const ulna_result result = ulna_model_parse(file.data, file.size, "t.glb", NULL, model, error);
    free(file.data);
    return result;
}

ulna_model *fixture_read_at(const gltf_fixture *fixture, const char *fields, const char *file,
                            int line) {
    ulna_model *model = NULL;
    ulna_error error;
    check_ok(parse(fixture, fields, &model, &error), &error, file, line);
    return model;
}

void check_gltf_refused(const gltf_fixture *fixture, const char *fields, ulna_result code,
                        const char *words, const char *file, int line) {
    ulna_model *model = NULL;
    ulna_error error = {0};
    const ulna_result result = parse(fixture, fields, &model, &error);
    check_mentions(error.message, words, file, line);
    check_near(result, code, 0, file, line);
    assert_null(model);
}

void check_mentions(const char *text, const char *words, const char *file, int line) {
    if (!strstr(text, words)) {
        print_error("\"%s\" does not mention \"%s\"\n", text, words);
        _fail(file, line);
    }
}

void check_floats(const void *got, const double *want, size_t size, const char *file, int line) {
    for (size_t i = 0; i < size / sizeof *want; i++) {
        check_near(((const float *)got)[i], want[i], 1e-5, file, line);
    }
}
