/* From the bytes of a .gltf or .glb file to its JSON and its binary chunk. */
#include "import/base/json.h"
#include "import/gltf/format.h"
#include "import/gltf/steps.h"

#include <string.h>

static uint32_t field_at(const unsigned char *data, size_t offset) {
    uint32_t value;
    memcpy(&value, data + offset, sizeof value);
    return value;
}

static bool is_glb(const unsigned char *data, size_t size) {
    return size >= sizeof(uint32_t) && field_at(data, 0) == GLB_MAGIC;
}

bool ulna_gltf_recognize(const unsigned char *data, size_t size) {
    size_t start = 0;
    while (start < size && data[start] && strchr(" \t\r\n", data[start])) {
        start++;
    }
    return is_glb(data, size) || (start < size && data[start] == '{');
}

static bool refuse_version(gltf_document *doc, const char *version) {
    return ulna_gltf_fail(doc, ULNA_ERROR_VERSION,
                          "this is glTF %.20s, and ulna reads glTF 2.0; export it again as 2.0",
                          version);
}

static bool split_glb(gltf_document *doc, gltf_span *json) {
    const unsigned char *data = doc->source->data;
    const size_t size = doc->source->size;
    if (size < GLB_HEADER_SIZE) {
        return ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "the file is truncated at byte %zu", size);
    }
    if (field_at(data, 4) != GLB_VERSION) {
        return refuse_version(doc, field_at(data, 4) == 1 ? "1.0" : "of an unknown version");
    }
    const size_t end = field_at(data, 8);
    if (end > size) {
        return ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                              "the file is truncated: it has %zu bytes, and its header says %zu",
                              size, end);
    }
    for (size_t at = GLB_HEADER_SIZE; at + GLB_CHUNK_HEADER_SIZE <= end;) {
        const gltf_span chunk = {data + at + GLB_CHUNK_HEADER_SIZE, field_at(data, at)};
        if (chunk.size > end - at - GLB_CHUNK_HEADER_SIZE) {
            return ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                                  "the chunk at byte %zu runs past the end of the file", at);
        }
        if (field_at(data, at + 4) == GLB_CHUNK_JSON && !json->data) {
            *json = chunk;
        } else if (field_at(data, at + 4) == GLB_CHUNK_BIN && !doc->binary_chunk.data) {
            doc->binary_chunk = chunk;
        }
        at += GLB_CHUNK_HEADER_SIZE + chunk.size;
    }
    return json->data || ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "the file has no JSON chunk");
}

static bool load_json(gltf_document *doc, gltf_span text, size_t flags, json_error_t *fault) {
    return ulna_gltf_take(doc, ulna_json_load((const char *)text.data, text.size, flags, &doc->root,
                                              fault, doc->source->error));
}

/* A file that ends in a brace is whole, unless more were to come. */
static bool is_truncated(gltf_span text, const json_error_t *fault) {
    return json_error_code(fault) == json_error_premature_end_of_input ||
           ((size_t)fault->position >= text.size && text.size && text.data[text.size - 1] != '}');
}

static bool parse_json(gltf_document *doc, gltf_span text) {
    /* Some exporters pad with zeros where the format asks for spaces. */
    while (text.size > 0 && text.data[text.size - 1] == 0) {
        text.size--;
    }
    json_error_t fault;
    if (!load_json(doc, text, JSON_ALLOW_NUL, &fault)) {
        return false;
    }
    if (!doc->root && json_error_code(&fault) == json_error_numeric_overflow) {
        /* The largest float, written without an exponent, is too much for an integer. */
        load_json(doc, text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    }
    return doc->root ||
           ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "the JSON is %s at line %d, column %d: %s",
                          is_truncated(text, &fault) ? "truncated" : "damaged", fault.line,
                          fault.column, fault.text);
}

static void check_version(gltf_document *doc) {
    const json_t *stated = ulna_gltf_find(doc->root, "/asset/version");
    const char *version = json_string_value(stated);
    const char *least = ulna_gltf_text(doc, doc->root, "/asset/minVersion");
    if (!version && json_number_value(stated) != 2) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                       "this is JSON, but not glTF 2.0: it has no \"asset\" with a \"version\"");
    } else if (version && strcmp(version, "2") != 0 && strncmp(version, "2.", 2) != 0) {
        refuse_version(doc, version);
    } else if (least && strcmp(least, "2.0") != 0) {
        refuse_version(doc, least);
    }
}

void ulna_gltf_parse(gltf_document *doc) {
    const gltf_span file = {doc->source->data, doc->source->size};
    const bool binary = is_glb(file.data, file.size);
    gltf_span json = binary ? (gltf_span){0} : file;
    if ((!binary || split_glb(doc, &json)) && parse_json(doc, json)) {
        check_version(doc);
    }
}
