/* Cutting a span of time out of a clip. Keys inside it stay; a new key stands at each open end. */
#include "import/edit/editor.h"
#include "runtime/clip/span.h"
#include "ulna/edit.h"

#include <string.h>

/* The slope of a cubic, written as both tangents of a key that splits it. */
static void write_slopes(const ulna_sampler *sampler, ulna_span span, float *key) {
    const size_t count = (size_t)ulna_value_components(sampler->type) * sampler->array_size;
    const float *a = (const float *)sampler->values + (3 * (size_t)span.key + 1) * count;
    const float *b = a + 3 * count;
    const float *leaving = a + count;
    const float *arriving = b - count;
    const float done = span.fraction;
    const float left = 1 - done;
    for (size_t i = 0; i < count; i++) {
        key[i] = (b[i] - a[i]) * 6 * done * left / span.seconds +
                 leaving[i] * left * (1 - 3 * done) + arriving[i] * done * (3 * done - 2);
        key[2 * count + i] = key[i];
    }
}

static void write_key(const ulna_sampler *sampler, ulna_time time, bool is_rotation, char *key) {
    const ulna_span span = ulna_span_listed(sampler->times, sampler->key_count, time);
    const size_t size = ulna_sampler_key_size(sampler);
    if (span.fraction == 0 || sampler->interpolation == ULNA_STEP) {
        memcpy(key, (const char *)sampler->values + span.key * size, size);
    } else if (sampler->interpolation == ULNA_LINEAR) {
        ulna_span_evaluate(sampler, span, is_rotation, key);
    } else {
        /* A cubic rotation is normalised only after evaluation, so it splits as plain numbers. */
        ulna_span_evaluate(sampler, span, false, key + size / 3);
        write_slopes(sampler, span, (void *)key);
    }
}

static ulna_time clamp_time(ulna_time time, ulna_time low, ulna_time high) {
    return time < low ? low : time > high ? high : time;
}

static void cut_channel(ulna_editor *editor, uint32_t channel, ulna_time from, ulna_time to) {
    const ulna_channel_address address = ulna_channel_address_of(&editor->from.desc, channel);
    const ulna_sampler *whole = ulna_channel_sampler(&editor->from.desc, channel);
    const ulna_time start = clamp_time(whole->times[0], from, to);
    const ulna_time end = clamp_time(whole->times[whole->key_count - 1], from, to);
    const uint32_t inner = ulna_span_listed(whole->times, whole->key_count, start).key + 1;
    uint32_t count = start < end ? 2 : 1;
    for (uint32_t key = inner; start < end && whole->times[key] < end; key++) {
        count++;
    }

    const size_t size = ulna_sampler_key_size(whole);
    ulna_time *times = ulna_editor_allocate(editor, count, sizeof *times);
    char *values = ulna_editor_allocate(editor, count, size);
    if (!times || !values) {
        return;
    }
    const bool is_rotation =
        address.schema == ULNA_SCHEMA_NODE && address.property == ULNA_NODE_ROTATION;
    for (uint32_t i = 1; i + 1 < count; i++) {
        times[i] = whole->times[inner + i - 1] - from;
        memcpy(values + i * size, (const char *)whole->values + (inner + i - 1) * size, size);
    }
    times[0] = start - from;
    times[count - 1] = end - from;
    write_key(whole, start, is_rotation, values);
    write_key(whole, end, is_rotation, values + (count - 1) * size);
    ulna_editor_add(editor, address,
                    &(ulna_sampler){whole->type, whole->array_size, whole->interpolation, count,
                                    times, values, count * size});
}

static void cut_moments(ulna_editor *editor, ulna_time from, ulna_time to) {
    ulna_clip_desc *desc = &editor->from.desc;
    ulna_event *events = ulna_editor_allocate(editor, desc->event_count, sizeof *events);
    ulna_marker *markers = ulna_editor_allocate(editor, desc->marker_count, sizeof *markers);
    uint32_t event_count = 0;
    uint32_t marker_count = 0;
    for (uint32_t i = 0; events && i < desc->event_count; i++) {
        events[event_count] = desc->events[i];
        events[event_count].time -= from;
        event_count += desc->events[i].time >= from && desc->events[i].time <= to;
    }
    for (uint32_t i = 0; markers && i < desc->marker_count; i++) {
        markers[marker_count] = (ulna_marker){desc->markers[i].time - from, desc->markers[i].name};
        marker_count += desc->markers[i].time >= from && desc->markers[i].time <= to;
    }
    desc->events = event_count ? events : NULL;
    desc->event_count = event_count;
    desc->markers = marker_count ? markers : NULL;
    desc->marker_count = marker_count;
}

ulna_result ulna_model_cut_clip(ulna_model *model, const ulna_model_clip *clip, ulna_time from,
                                ulna_time to, ulna_model_clip *cut, ulna_error *error) {
    if (from < 0 || from > to || to > clip->desc.duration) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "%g s to %g s is no part of a clip of %g s",
                         ulna_time_to_seconds(from), ulna_time_to_seconds(to),
                         ulna_time_to_seconds(clip->desc.duration));
    }
    ulna_arena scratch = {0};
    ulna_editor editor = ulna_editor_begin(model, clip, &scratch, error);
    for (uint32_t i = 0; i < clip->desc.channel_count; i++) {
        cut_channel(&editor, i, from, to);
    }
    cut_moments(&editor, from, to);
    editor.from.desc.duration = to - from;
    editor.from.start += from;
    /* Frames count from a clip's start, so after a cut between two they no longer tell its keys. */
    editor.from.refined &= clip->frame_time > 0 && from % clip->frame_time == 0;
    const ulna_result result = ulna_editor_finish(&editor, cut);
    ulna_arena_release(&scratch);
    return result;
}
