/* Making a frame, and turning its ring. */
#include "runtime/frame/frame.h"

#include "runtime/base/blob.h"

enum {
    DEFAULT_FRAMES_IN_FLIGHT = 2,
    MAX_FRAMES_IN_FLIGHT = 64,
    DEFAULT_SCRATCH_SIZE = 512 * 1024,
    /* Whole matrices, and a multiple of the 256 bytes that a GPU may ask of an offset. */
    BUFFER_GRAIN = 16 * sizeof(ulna_matrix)
};

static uint64_t buffer_count(uint32_t frames_in_flight) {
    return (uint64_t)(frames_in_flight ? frames_in_flight : DEFAULT_FRAMES_IN_FLIGHT) + 1;
}

/* Saturates where no memory could be that large. */
static size_t array_size(uint64_t start, uint64_t count, uint64_t element_size) {
    ulna_blob_reserve(&start, count, element_size, 1);
    return start < SIZE_MAX ? (size_t)start : SIZE_MAX;
}

static size_t round_size(size_t size, size_t multiple) {
    return size < SIZE_MAX - multiple ? (size_t)ulna_round_up(size, multiple) : SIZE_MAX;
}

size_t ulna_frame_ring_size(size_t upload_size, uint32_t frames_in_flight) {
    return array_size(0, buffer_count(frames_in_flight),
                      round_size(upload_size ? upload_size : 1, BUFFER_GRAIN));
}

static size_t scratch_size(const ulna_frame_desc *desc) {
    return round_size(desc->scratch_size ? desc->scratch_size : DEFAULT_SCRATCH_SIZE,
                      ULNA_BEST_ALIGNMENT);
}

size_t ulna_frame_size(const ulna_frame_desc *desc) {
    return array_size(sizeof(ulna_frame) + ULNA_BEST_ALIGNMENT,
                      (uint64_t)desc->scheduler.worker_count + 1, scratch_size(desc));
}

static ulna_result check_desc(const ulna_frame_desc *desc, ulna_error *error) {
    if (desc->frames_in_flight > MAX_FRAMES_IN_FLIGHT) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%u frames in flight are more than %d",
                         desc->frames_in_flight, MAX_FRAMES_IN_FLIGHT);
    }
    if (!desc->scheduler.submit != !desc->scheduler.worker_count) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "a scheduler needs both a submit function and a worker count");
    }
    return ulna_check_memory("palette ring", desc->ring, desc->ring_size,
                             ulna_frame_ring_size(0, desc->frames_in_flight), error);
}

ulna_result ulna_frame_create(const ulna_frame_desc *desc, void *memory, size_t size,
                              ulna_frame **frame, ulna_error *error) {
    *frame = NULL;
    ulna_result result = check_desc(desc, error);
    result =
        result ? result : ulna_check_memory("frame", memory, size, ulna_frame_size(desc), error);
    if (result) {
        return result;
    }
    /* An offset in floats must fit in 32 bits. */
    const uint64_t most = (uint64_t)UINT32_MAX * sizeof(float);
    const uint64_t ring_size = desc->ring_size;
    const uint64_t buffers = buffer_count(desc->frames_in_flight);
    const uint64_t grains = (ring_size < most ? ring_size : most) / buffers / BUFFER_GRAIN;

    ulna_frame *made = memory;
    char *end = (char *)(made + 1);
    *made = (ulna_frame){.desc = *desc,
                         .scratch = end + (0 - (uintptr_t)end) % ULNA_BEST_ALIGNMENT,
                         .buffer_size = (uint32_t)(grains * BUFFER_GRAIN / sizeof(ulna_matrix))};
    made->desc.frames_in_flight = (uint32_t)(buffers - 1);
    made->desc.scratch_size = scratch_size(desc);
    *frame = made;
    return ULNA_OK;
}

static void begin_feature(const ulna_feature *feature) {
    if (feature->begin) {
        feature->begin(feature->user);
    }
}

void ulna_frame_begin(ulna_frame *frame) {
    const uint32_t buffer = (uint32_t)(frame->number % buffer_count(frame->desc.frames_in_flight));
    frame->number++;
    frame->previous = frame->written;
    frame->written.first = frame->written.end = buffer * frame->buffer_size;
    frame->counters = (ulna_frame_counters){0};
    frame->dropped_matrices = 0;
    begin_feature(&frame->desc.meshlets);
    begin_feature(&frame->desc.classic);
}

ulna_result ulna_frame_end(const ulna_frame *frame, ulna_frame_counters *counters,
                           ulna_error *error) {
    ulna_frame_counters counted = frame->counters;
    counted.offset = frame->written.first * sizeof(ulna_matrix);
    counted.size = (frame->written.end - frame->written.first) * sizeof(ulna_matrix);
    counted.needed_size = counted.size + frame->dropped_matrices * sizeof(ulna_matrix);
    if (counters) {
        *counters = counted;
    }
    if (frame->number == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "no frame was begun: call ulna_frame_begin");
    }
    if (counted.refused) {
        return ULNA_FAIL(error, frame->refusal.code, "%s", frame->refusal.message);
    }
    if (counted.dropped) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the palette buffer is full, and %u objects were not skinned: it holds "
                         "%llu bytes, and this frame needs %llu",
                         counted.dropped,
                         (unsigned long long)frame->buffer_size * sizeof(ulna_matrix),
                         (unsigned long long)counted.needed_size);
    }
    return ULNA_OK;
}
