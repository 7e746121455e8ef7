/* A document's bytes: URIs, buffers and buffer views. A failure yields a span without data. */
#ifndef ULNA_GLTF_BUFFERS_H
#define ULNA_GLTF_BUFFERS_H

#include "import/gltf/document.h"

bool ulna_gltf_is_data_uri(const char *uri);

/* Leaves the document's result alone, since a missing image is no failure. */
ulna_result ulna_gltf_load_uri(const gltf_document *doc, const char *uri, ulna_arena *arena,
                               gltf_span *bytes);

/* The range that an object's "buffer", "byteOffset" and "byteLength" name. */
gltf_span ulna_gltf_buffer_range(gltf_document *doc, const json_t *object);

/* The view that an object's "bufferView" names, decompressed. `stride` may be NULL; 0 is none. */
gltf_span ulna_gltf_view(gltf_document *doc, const json_t *object, uint32_t *stride);

/* meshopt.c: a view's bytes, or no data if it is not compressed. */
gltf_span ulna_gltf_decompress_view(gltf_document *doc, const json_t *view);

#endif
