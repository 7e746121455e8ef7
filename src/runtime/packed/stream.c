#include "runtime/packed/stream.h"

ulna_result ulna_stream_validate(const ulna_stream *stream, size_t size, ulna_error *error) {
    const ulna_lanes *lanes = &stream->lanes;
    const ulna_result result = ulna_lanes_validate(lanes, size, sizeof(uint32_t), error);
    if (result != ULNA_OK) {
        return result;
    }
    const uint32_t count = ulna_stream_count(stream);
    bool valid =
        ULNA_HOLDS(lanes->size, lanes->tail, (uint64_t)1 + count + lanes->lane_count, uint32_t) &&
        ulna_all_finite(ulna_stream_constants(stream), count);
    for (uint32_t lane = 0; valid && lane < lanes->lane_count; lane++) {
        valid = ulna_stream_places(stream)[lane] < count;
    }
    return valid ? ULNA_OK : ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its packed values are damaged");
}

uint32_t ulna_stream_value_count(const ulna_stream *stream) {
    return ulna_stream_count(stream);
}

ulna_frames ulna_stream_frames(const ulna_stream *stream) {
    return ulna_lanes_frames(&stream->lanes);
}

void ulna_stream_sample(const ulna_stream *stream, ulna_time time, float *values) {
    memcpy(values, ulna_stream_constants(stream), ulna_stream_count(stream) * sizeof(float));
    if (stream->lanes.lane_count > 0) {
        ULNA_KERNEL_CHOOSE(ulna_stream_decode)(stream, time, values);
    }
}
