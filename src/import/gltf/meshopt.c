/* Buffer views under EXT_meshopt_compression and KHR_meshopt_compression. */
#include "import/gltf/buffers.h"
#include "import/gltf/format.h"

#include <meshoptimizer.h>

typedef enum stream_mode { ATTRIBUTES, TRIANGLES, INDICES } stream_mode;
typedef enum stream_filter { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR } stream_filter;

enum { MAX_STRIDE = 256, ATTRIBUTES_VERSION_1 = 0xA1 };

typedef struct stream {
    stream_mode mode;
    stream_filter filter;
    uint32_t count, stride;
    gltf_span bytes;
} stream;

/* The library asserts these. */
static bool has_valid_shape(const stream *packed) {
    const uint32_t stride = packed->stride;
    if (packed->mode != ATTRIBUTES) {
        return (stride == 2 || stride == 4) && packed->filter == NO_FILTER &&
               (packed->mode == INDICES || packed->count % 3 == 0);
    }
    if (packed->filter == OCTAHEDRAL || packed->filter == QUATERNION) {
        return stride == 8 || (stride == 4 && packed->filter == OCTAHEDRAL);
    }
    return stride > 0 && stride % 4 == 0 && stride <= MAX_STRIDE;
}

static bool decode(const stream *packed, unsigned char *bytes) {
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    void (*const filters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp, NULL};
    if (packed->filter == COLOR ||
        decoders[packed->mode](bytes, packed->count, packed->stride, packed->bytes.data,
                               packed->bytes.size) != 0) {
        return false;
    }
    if (filters[packed->filter]) {
        filters[packed->filter](bytes, packed->count, packed->stride);
    }
    return true;
}

gltf_span ulna_gltf_decompress_view(gltf_document *doc, const json_t *view) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                          "EXPONENTIAL", "COLOR",      NULL};
    const json_t *json = ulna_gltf_object(doc, view, "/extensions/" GLTF_EXT_MESHOPT);
    json = json ? json : ulna_gltf_object(doc, view, "/extensions/" GLTF_KHR_MESHOPT);
    if (!json) {
        return (gltf_span){0};
    }
    stream packed;
    packed.mode = ulna_gltf_choice(doc, json, "mode", modes, GLTF_REQUIRED);
    packed.filter = ulna_gltf_choice(doc, json, "filter", filters, NO_FILTER);
    packed.count = ulna_gltf_integer(doc, json, "count", GLTF_REQUIRED);
    packed.stride = ulna_gltf_integer(doc, json, "byteStride", GLTF_REQUIRED);
    packed.bytes = ulna_gltf_buffer_range(doc, json);
    if (!has_valid_shape(&packed)) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                       "its meshopt count or stride does not suit its mode and filter");
    }
    unsigned char *bytes =
        ulna_gltf_allocate(doc, doc->source->scratch, packed.count, packed.stride);
    if (!bytes || decode(&packed, bytes)) {
        return (gltf_span){bytes, bytes ? (size_t)packed.count * packed.stride : 0};
    }
    if (packed.filter == COLOR || (packed.mode == ATTRIBUTES && packed.bytes.size > 0 &&
                                   packed.bytes.data[0] == ATTRIBUTES_VERSION_1)) {
        ulna_gltf_fail(doc, ULNA_ERROR_UNSUPPORTED,
                       "it uses %s of " GLTF_KHR_MESHOPT ", which this build cannot decode; "
                       "compress the model with " GLTF_EXT_MESHOPT " (gltfpack -cc), or not at all",
                       packed.filter == COLOR ? "the colour filter" : "attribute version 1");
    }
    ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "its meshopt-compressed data is damaged");
    return (gltf_span){0};
}
