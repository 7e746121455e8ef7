#include "import/edit/editor.h"

#include "import/base/limits.h"
#include "runtime/base/algebra.h"

#include <string.h>

#define DEFAULT_FRAME_TIME (ULNA_SECOND / 60)

/* A map this near to doing nothing comes of rounding, and must leave exact keys exact. */
#define ROUNDING 1e-6F

static void set_column(ulna_key_map *map, int column, ulna_quat q) {
    map->matrix[0][column] = q.x;
    map->matrix[1][column] = q.y;
    map->matrix[2][column] = q.z;
    map->matrix[3][column] = q.w;
}

ulna_key_map ulna_key_map_scaling(float factor) {
    return (ulna_key_map){.matrix = {{factor}, {0, factor}, {0, 0, factor}, {0, 0, 0, factor}}};
}

ulna_key_map ulna_key_map_reframing(const ulna_reframing *reframing, uint32_t property) {
    static const ulna_quat units[4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    const ulna_transform *before = &reframing->before;
    const ulna_frame *after = &reframing->after;
    ulna_key_map map = ulna_key_map_scaling(1);
    for (int i = 0; i < 4 && property == ULNA_NODE_ROTATION; i++) {
        set_column(&map, i, quat_mul(quat_mul(before->rotation, units[i]), after->rotation));
    }
    for (int i = 0; i < 3; i++) {
        const ulna_vec3 unit = {units[i].x, units[i].y, units[i].z};
        if (property == ULNA_NODE_TRANSLATION) {
            const ulna_vec3 v = vec3_scale(quat_rotate(before->rotation, unit), before->scale.x);
            set_column(&map, i, (ulna_quat){v.x, v.y, v.z, 0});
            memcpy(map.offset, &before->translation, sizeof before->translation);
        } else if (property == ULNA_NODE_SCALE) {
            /* Exact for an even scale, and for turns that only swap axes; else shear is lost. */
            const ulna_vec3 v = quat_rotate(quat_conjugate(after->rotation), unit);
            const ulna_quat shares = {v.x * v.x, v.y * v.y, v.z * v.z, 0};
            set_column(&map, i, quat_scale(shares, before->scale.x * after->scale));
        }
    }
    return map;
}

static bool does_nothing(const ulna_key_map *map) {
    bool nothing = true;
    for (int row = 0; row < 4; row++) {
        nothing &= fabsf(map->offset[row]) <= ROUNDING * ROUNDING;
        for (int column = 0; column < 4; column++) {
            nothing &= fabsf(map->matrix[row][column] - (float)(row == column)) <= ROUNDING;
        }
    }
    return nothing;
}

static void apply(const ulna_key_map *map, uint32_t components, bool is_tangent, const float *from,
                  float *to) {
    for (uint32_t row = 0; row < components; row++) {
        float sum = 0;
        for (uint32_t column = 0; column < components; column++) {
            sum += map->matrix[row][column] * from[column];
        }
        to[row] = is_tangent ? sum : sum + map->offset[row];
    }
}

static void reframe_part(const ulna_reframing *reframing, uint32_t property, void *value,
                         size_t size) {
    const ulna_key_map map = ulna_key_map_reframing(reframing, property);
    float from[4] = {0};
    float to[4];
    if (!does_nothing(&map)) {
        memcpy(from, value, size);
        apply(&map, 4, false, from, to);
        memcpy(value, to, size);
    }
}

ulna_transform ulna_reframe(const ulna_reframing *reframing, const ulna_transform *local) {
    ulna_transform out = *local;
    reframe_part(reframing, ULNA_NODE_TRANSLATION, &out.translation, sizeof out.translation);
    reframe_part(reframing, ULNA_NODE_ROTATION, &out.rotation, sizeof out.rotation);
    reframe_part(reframing, ULNA_NODE_SCALE, &out.scale, sizeof out.scale);
    return out;
}

ulna_editor ulna_editor_begin(ulna_model *model, const ulna_model_clip *from, ulna_arena *scratch,
                              ulna_error *error) {
    uint32_t *shared = ULNA_NEW(scratch, from->desc.sampler_count, uint32_t, error);
    return (ulna_editor){.builder = {.model = model, .scratch = scratch, .error = error},
                         .from = *from,
                         .keys = model->arena,
                         .shared = shared,
                         .result = shared ? ULNA_OK : ulna_failure(error)};
}

ulna_channel_address ulna_channel_address_of(const ulna_clip_desc *clip, uint32_t channel) {
    const ulna_channel *found = &clip->channels[channel];
    const ulna_target *target = &clip->targets[found->target];
    return (ulna_channel_address){target->schema, target->object, found->property, found->first};
}

const ulna_sampler *ulna_channel_sampler(const ulna_clip_desc *clip, uint32_t channel) {
    return &clip->samplers[clip->channels[channel].sampler];
}

void *ulna_editor_allocate(ulna_editor *editor, size_t count, size_t size) {
    if (editor->result) {
        return NULL;
    }
    void *memory = ulna_arena_allocate(editor->keys, count, size, editor->builder.error);
    editor->result = memory ? ULNA_OK : ulna_failure(editor->builder.error);
    return memory;
}

/* Two keys a week apart must not ask for millions of poses. */
static int64_t most_frames(const ulna_clip_desc *clip) {
    int64_t most = ULNA_FREE_SAMPLED_FRAMES;
    for (uint32_t i = 0; i < clip->sampler_count; i++) {
        most += (int64_t)clip->samplers[i].key_count * ULNA_SAMPLED_FRAMES_FOR_A_KEY;
    }
    return most < ULNA_MAX_KEYS ? most : ULNA_MAX_KEYS;
}

const ulna_time *ulna_editor_frame_times(ulna_editor *editor, uint32_t *count) {
    const ulna_time duration = editor->from.desc.duration;
    const ulna_time step = editor->from.frame_time ? editor->from.frame_time : DEFAULT_FRAME_TIME;
    const int64_t frames = (duration + step - 1) / step + 1, most = most_frames(&editor->from.desc);
    if (frames > most && !editor->result) {
        editor->result =
            ULNA_FAIL(editor->builder.error, ULNA_ERROR_LIMIT,
                      "a clip of %g s would be sampled at %lld frames, past the limit "
                      "of %lld for its keys; cut it into shorter clips",
                      ulna_time_to_seconds(duration), (long long)frames, (long long)most);
    }
    *count = editor->result ? 0 : (uint32_t)frames;
    ulna_time *times = ulna_editor_allocate(editor, *count, sizeof *times);
    for (uint32_t i = 0; times && i < *count; i++) {
        times[i] = i + 1 < *count ? i * step : duration;
    }
    return times;
}

void ulna_editor_add(ulna_editor *editor, ulna_channel_address address, const ulna_sampler *keys) {
    if (!editor->result) {
        editor->result = ulna_clip_builder_add(&editor->builder, address, keys);
    }
}

void ulna_editor_pass(ulna_editor *editor, ulna_channel_address address, uint32_t channel) {
    if (editor->result) {
        return;
    }
    uint32_t *shared = &editor->shared[editor->from.desc.channels[channel].sampler];
    if (*shared) {
        editor->result = ulna_clip_builder_share(&editor->builder, address, *shared - 1);
    } else {
        ulna_editor_add(editor, address, ulna_channel_sampler(&editor->from.desc, channel));
        *shared = editor->builder.sampler_count;
    }
}

void ulna_editor_map(ulna_editor *editor, ulna_channel_address address, uint32_t channel,
                     const ulna_key_map *map) {
    if (does_nothing(map)) {
        ulna_editor_pass(editor, address, channel);
        return;
    }
    ulna_sampler keys = *ulna_channel_sampler(&editor->from.desc, channel);
    const uint32_t components = ulna_value_components(keys.type);
    const float *from = keys.values;
    float *to = ulna_editor_allocate(editor, 1, keys.values_size);
    for (size_t i = 0; to && i < keys.values_size / ulna_value_size(keys.type); i++) {
        const bool is_tangent = keys.interpolation == ULNA_CUBIC && i % 3 != 1;
        apply(map, components, is_tangent, from + i * components, to + i * components);
    }
    keys.values = to;
    ulna_editor_add(editor, address, &keys);
}

ulna_result ulna_editor_finish(ulna_editor *editor, ulna_model_clip *clip) {
    if (editor->result) {
        return editor->result;
    }
    const ulna_clip_desc *from = &editor->from.desc;
    *clip = editor->from;
    const ulna_result result =
        ulna_clip_builder_finish(&editor->builder, from->name, from->duration, clip);
    clip->desc.events = from->events;
    clip->desc.event_count = from->event_count;
    clip->desc.markers = from->markers;
    clip->desc.marker_count = from->marker_count;
    return result;
}
