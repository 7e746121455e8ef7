#include "runtime/clip/format.h"
#include "runtime/clip/stored.h"

#include <inttypes.h>

static ulna_result damaged(ulna_error *error, const char *part, uint32_t index) {
    return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s %" PRIu32 " of the clip is damaged", part,
                     index);
}

static bool header_valid(const ulna_clip *clip, size_t room) {
    return (uintptr_t)clip % ULNA_BLOB_ALIGNMENT == 0 && room >= sizeof *clip &&
           clip->size <= room && clip->size % ULNA_BLOB_ALIGNMENT == 0 && clip->duration >= 0 &&
           clip->duration <= ULNA_MAX_DURATION && ulna_all_finite(&clip->max_error, 1) &&
           clip->strings_size >= 2 &&
           ulna_strings_valid(clip, clip->size, ulna_clip_strings(clip)) &&
           ulna_blob_holds(clip->size, clip->packed_joints, 0, 0, ULNA_BLOB_ALIGNMENT) &&
           ULNA_HOLDS(clip->size, clip->directory, clip->directory != 0, ulna_clip_directory);
}

static bool tables_valid(const ulna_clip *clip) {
    const ulna_clip_directory *tables = ulna_clip_tables(clip);
#define HOLDS(table, type) ULNA_HOLDS(clip->size, tables->table.offset, tables->table.count, type)
    return HOLDS(targets, ulna_stored_target) && HOLDS(timelines, ulna_timeline) &&
           HOLDS(samplers, ulna_stored_sampler) && HOLDS(channels, ulna_channel) &&
           HOLDS(events, ulna_stored_event) && HOLDS(markers, ulna_stored_event);
#undef HOLDS
}

/* Takes the next array of keys. None may start before `end`, so no byte is checked twice. */
static bool claim(const ulna_clip *clip, uint64_t *end, uint32_t offset, uint32_t count,
                  uint64_t element_size, uint32_t alignment) {
    if (offset < *end || !ulna_blob_holds(clip->size, offset, count, element_size, alignment)) {
        return false;
    }
    *end = offset + count * element_size;
    return true;
}

static bool timeline_valid(const ulna_clip *clip, const ulna_timeline *timeline, uint64_t *end) {
    if (timeline->count == 0 || timeline->start < 0 || timeline->start > clip->duration) {
        return false;
    }
    if (timeline->step != 0) {
        return timeline->step > 0 &&
               timeline->count - 1 <= (clip->duration - timeline->start) / timeline->step;
    }
    if (timeline->count == 1 ||
        !claim(clip, end, timeline->times, timeline->count, sizeof(ulna_time), sizeof(ulna_time))) {
        return false;
    }
    const ulna_time *times = ulna_const_at(clip, timeline->times);
    bool rising = true;
    for (uint32_t key = 1; key < timeline->count; key++) {
        rising &= times[key] > times[key - 1];
    }
    return rising && times[0] == timeline->start && times[timeline->count - 1] <= clip->duration;
}

static bool stream_valid(const ulna_clip *clip, const ulna_stored_sampler *sampler, uint64_t *end) {
    if (sampler->type != ULNA_FLOAT ||
        !claim(clip, end, sampler->values, sampler->stream_size, 1, ULNA_BLOB_ALIGNMENT)) {
        return false;
    }
    const ulna_stream *stream = ulna_const_at(clip, sampler->values);
    return ulna_stream_validate(stream, sampler->stream_size, NULL) == ULNA_OK &&
           ulna_stream_value_count(stream) == sampler->array_size;
}

static bool sampler_valid(const ulna_clip *clip, const ulna_stored_sampler *sampler,
                          uint64_t *end) {
    const uint32_t smoothest = ulna_value_is_float(sampler->type) ? ULNA_CUBIC : ULNA_STEP;
    if (!ulna_value_known(sampler->type) || sampler->interpolation > smoothest ||
        sampler->array_size == 0) {
        return false;
    }
    if (sampler->is_stream) {
        return stream_valid(clip, sampler, end);
    }
    return sampler->timeline < ulna_clip_tables(clip)->timelines.count &&
           claim(clip, end, sampler->values, ulna_clip_timeline(clip, sampler->timeline)->count,
                 ulna_stored_key_size(sampler), ulna_value_alignment(sampler->type)) &&
           ulna_values_legal(sampler->type, ulna_const_at(clip, sampler->values),
                             (size_t)(*end - sampler->values));
}

static ulna_result validate_samplers(const ulna_clip *clip, ulna_error *error) {
    const ulna_clip_directory *tables = ulna_clip_tables(clip);
    uint64_t end = sizeof *clip;
    for (uint32_t i = 0; i < tables->timelines.count; i++) {
        if (!timeline_valid(clip, ulna_clip_timeline(clip, i), &end)) {
            return damaged(error, "timeline", i);
        }
    }
    for (uint32_t i = 0; i < tables->samplers.count; i++) {
        if (!sampler_valid(clip, ulna_clip_stored_sampler(clip, i), &end)) {
            return damaged(error, "sampler", i);
        }
    }
    return ULNA_OK;
}

/* Channels that overlap are left to binding, which has the scratch to sort them. */
static ulna_result validate_channels(const ulna_clip *clip, ulna_error *error) {
    const ulna_clip_directory *tables = ulna_clip_tables(clip);
    const ulna_stored_target *targets = ULNA_CLIP_TABLE(ulna_stored_target, clip, targets);
    for (uint32_t i = 0; i < tables->targets.count; i++) {
        if (targets[i].name >= clip->strings_size) {
            return damaged(error, "target", i);
        }
    }
    const ulna_channel *channels = ulna_clip_keyed_channels(clip);
    for (uint32_t i = 0; i < tables->channels.count; i++) {
        const ulna_channel *channel = &channels[i];
        if (channel->target >= tables->targets.count ||
            channel->sampler >= tables->samplers.count || channel->property == 0 ||
            ulna_clip_stored_sampler(clip, channel->sampler)->array_size >
                UINT32_MAX - channel->first) {
            return damaged(error, "channel", i);
        }
    }
    return ULNA_OK;
}

static ulna_result validate_events(const ulna_clip *clip, ulna_table table, const char *kind,
                                   ulna_error *error) {
    const ulna_stored_event *events = ulna_const_at(clip, table.offset);
    for (uint32_t i = 0; i < table.count; i++) {
        const ulna_stored_event *event = &events[i];
        if (event->time < (i > 0 ? event[-1].time : 0) || event->time > clip->duration ||
            event->name >= clip->strings_size ||
            !ulna_blob_holds(clip->size, event->payload, event->payload_size, 1,
                             ULNA_BLOB_ALIGNMENT)) {
            return damaged(error, kind, i);
        }
    }
    return ULNA_OK;
}

static ulna_result validate_joints(const ulna_clip *clip, const ulna_skeleton *skeleton,
                                   ulna_error *error) {
    if (!clip->skeleton && !clip->packed_joints) {
        return ULNA_OK;
    }
    const int64_t distance = (intptr_t)((uintptr_t)skeleton - (uintptr_t)clip);
    if (!skeleton || distance != (int64_t)clip->skeleton * ULNA_BLOB_ALIGNMENT) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the clip is not linked to its skeleton");
    }
    if (!clip->packed_joints) {
        return ULNA_OK;
    }
    return ulna_packed_joints_validate(ulna_clip_packed_joints(clip),
                                       clip->size - clip->packed_joints, skeleton, error);
}

ulna_result ulna_clip_validate(const ulna_clip *clip, size_t room, const ulna_skeleton *skeleton,
                               ulna_error *error) {
    if (!header_valid(clip, room) || !tables_valid(clip)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the clip's header is damaged");
    }
    const ulna_clip_directory *tables = ulna_clip_tables(clip);
    ulna_result result = validate_samplers(clip, error);
    result = result ? result : validate_channels(clip, error);
    result = result ? result : validate_events(clip, tables->events, "event", error);
    result = result ? result : validate_events(clip, tables->markers, "marker", error);
    return result ? result : validate_joints(clip, skeleton, error);
}
