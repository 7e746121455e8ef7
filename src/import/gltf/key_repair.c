/* Exporters write keys before time 0, and two keys at one time for a jump. Clips hold neither. */
#include "import/gltf/animation.h"
#include "runtime/clip/evaluate.h"

#include <string.h>

static bool needs_repair(const ulna_sampler *keys) {
    bool needed = keys->times[0] < 0;
    for (uint32_t i = 1; i < keys->key_count; i++) {
        needed |= keys->times[i] == keys->times[i - 1];
    }
    return needed;
}

/* Gives a cubic key at `u` of the way to the next the curve's slope there, and keeps its value. */
static void cut_tangents(float *key, size_t width, double u, double seconds) {
    const float *next = key + 3 * width;
    for (size_t i = 0; i < width; i++) {
        const double rise = ((double)next[width + i] - key[width + i]) / seconds;
        const double slope = 6 * u * (1 - u) * rise + (1 - u) * (1 - 3 * u) * key[2 * width + i] +
                             u * (3 * u - 2) * next[i];
        key[i] = key[2 * width + i] = (float)slope;
    }
}

/* Moves a key along its curve from before time 0 to time 0. `times` are its own and the next. */
static void cut_at_zero(gltf_document *doc, const ulna_sampler *keys, const ulna_time *times,
                        void *key, bool is_rotation) {
    const size_t width = (size_t)ulna_value_components(keys->type) * keys->array_size;
    const bool cubic = keys->interpolation == ULNA_CUBIC;
    float *value = GLTF_NEW(doc, &doc->temporary, width, float);
    if (!value) {
        return;
    }
    const ulna_time shifted[] = {0, times[1] - times[0]};
    ulna_sampler span = *keys;
    span.key_count = 2;
    span.times = shifted;
    span.values = key;
    span.values_size = 2 * ulna_sampler_key_size(keys);
    ulna_sampler_evaluate(&span, -times[0], is_rotation && !cubic, value);
    if (cubic) {
        cut_tangents(key, width, (double)-times[0] / (double)shifted[1],
                     ulna_time_to_seconds(shifted[1]));
    }
    memcpy((float *)key + (cubic ? width : 0), value, width * sizeof *value);
}

void ulna_gltf_repair_keys(gltf_document *doc, ulna_sampler *keys, void *values, bool is_rotation) {
    const uint32_t count = keys->key_count;
    ulna_time *times =
        needs_repair(keys) ? GLTF_NEW(doc, doc->model->arena, count, ulna_time) : NULL;
    if (!times) {
        return;
    }
    const ulna_time *old = keys->times;
    const size_t size = ulna_sampler_key_size(keys);
    const bool stepped = keys->interpolation == ULNA_STEP;
    char *bytes = values;
    uint32_t first = 0, kept = 0;
    while (first + 1 < count && old[first + 1] <= 0) {
        first++;
    }
    if (old[first] < 0 && first + 1 < count && !stepped) {
        cut_at_zero(doc, keys, old + first, bytes + first * size, is_rotation);
    }
    for (uint32_t last = first; first < count; first = ++last) {
        const ulna_time time = old[first] < 0 ? 0 : old[first];
        while (last + 1 < count && old[last + 1] == old[first]) {
            last++;
        }
        /* The curve arrives at the first key of a time and leaves from the last, a flick later. */
        if (!stepped && memcmp(bytes + first * size, bytes + last * size, size) != 0 &&
            (kept == 0 || times[kept - 1] < time - 1)) {
            memmove(bytes + kept * size, bytes + first * size, size);
            times[kept++] = time - 1;
        }
        memmove(bytes + kept * size, bytes + last * size, size);
        times[kept++] = time;
    }
    keys->times = times;
    keys->key_count = kept;
}
