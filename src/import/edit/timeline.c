#include "import/edit/timeline.h"

#include "import/base/limits.h"
#include "import/base/order.h"

#include <string.h>

static bool changes_at(const ulna_sampler *keys, uint32_t key) {
    const size_t size = ulna_sampler_key_size(keys);
    const char *value = (const char *)keys->values + key * size;
    return key > 0 && memcmp(value - size, value, size) != 0;
}

static bool glides(const ulna_sampler *keys) {
    bool found = keys->interpolation == ULNA_CUBIC;
    for (uint32_t key = 1; keys->interpolation == ULNA_LINEAR && key < keys->key_count; key++) {
        found |= changes_at(keys, key);
    }
    return found;
}

/* Writes at most twice as many times as there are keys. `step` is 0 if there are no frames. */
static ulna_time *list_keys(const ulna_sampler *keys, ulna_time step, ulna_time *out) {
    const bool smooth = glides(keys);
    for (uint32_t key = 0; key < keys->key_count; key++) {
        const bool jumps = !smooth && changes_at(keys, key);
        if (jumps && step) {
            *out++ = keys->times[key] - 1;
        }
        if ((smooth || jumps) && (!step || keys->times[key] % step != 0)) {
            *out++ = keys->times[key];
        }
    }
    return out;
}

/* Sorts, drops repeats and what lies past the last time that is wanted, and returns the count. */
static size_t put_in_order(ulna_time *times, size_t count, ulna_time last) {
    ulna_sort_times(times, count);
    size_t kept = 1;
    for (size_t i = 1; i < count && times[i] <= last; i++) {
        times[kept] = times[i];
        kept += times[i] > times[kept - 1];
    }
    return kept;
}

ulna_timeline ulna_timeline_of(ulna_editor *editor, const uint32_t *channels, uint32_t count) {
    const ulna_clip_desc *clip = &editor->from.desc;
    bool smooth = false;
    size_t room = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ulna_sampler *keys = ulna_channel_sampler(clip, channels[i]);
        smooth = smooth || glides(keys);
        room += 2 * (size_t)keys->key_count;
    }
    static const ulna_time start = 0;
    uint32_t frame_count = 1;
    const ulna_time *frames = smooth ? ulna_editor_frame_times(editor, &frame_count) : &start;
    ulna_time *times = ulna_editor_allocate(editor, room + frame_count, sizeof *times);
    if (!times) {
        return (ulna_timeline){0};
    }
    memcpy(times, frames, frame_count * sizeof *times);
    const ulna_time step = frame_count > 1 ? frames[1] : 0;
    ulna_time *end = times + frame_count;
    for (uint32_t i = 0; i < count; i++) {
        end = list_keys(ulna_channel_sampler(clip, channels[i]), step, end);
    }
    const size_t kept = put_in_order(times, (size_t)(end - times), clip->duration);
    if (kept > ULNA_MAX_KEYS) {
        editor->result = ULNA_FAIL(editor->builder.error, ULNA_ERROR_LIMIT,
                                   "a joint would need more than the limit of %u keys; export the "
                                   "clip from the model's own rig",
                                   ULNA_MAX_KEYS);
        return (ulna_timeline){0};
    }
    return (ulna_timeline){times, (uint32_t)kept, step ? ULNA_LINEAR : ULNA_STEP};
}
