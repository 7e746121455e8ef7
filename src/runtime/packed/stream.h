/* The stream blob: lanes whose tail says which value each one is. */
#ifndef ULNA_STREAM_H
#define ULNA_STREAM_H

#include "runtime/packed/lanes.h"

/* A lane within this many steps of zero is zero, so that a morph that is off costs nothing. */
#define ULNA_STREAM_DEAD_ZONE 0.625F

struct ulna_stream {
    ulna_lanes lanes;
};

/* The tail is the count of values, a float for each value, and a value's index for each lane. */

static inline uint32_t ulna_stream_count(const ulna_stream *stream) {
    return *ULNA_CONST_AT(uint32_t, stream, stream->lanes.tail);
}

/* What the values without a lane always are. */
static inline const float *ulna_stream_constants(const ulna_stream *stream) {
    return ULNA_CONST_AT(float, stream, stream->lanes.tail) + 1;
}

static inline const uint32_t *ulna_stream_places(const ulna_stream *stream) {
    return ULNA_CONST_AT(uint32_t, stream, stream->lanes.tail) + 1 + ulna_stream_count(stream);
}

ULNA_KERNEL_DECLARE(ulna_stream_decode, const ulna_stream *stream, ulna_time time, float *values);

#endif
