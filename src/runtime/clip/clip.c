#include "runtime/clip/evaluate.h"
#include "runtime/clip/span.h"
#include "runtime/clip/stored.h"

static const char *clip_string(const ulna_clip *clip, uint32_t string) {
    return ulna_strings_get(clip, ulna_clip_strings(clip), string);
}

const char *ulna_clip_name(const ulna_clip *clip) {
    return clip_string(clip, 1);
}

ulna_time ulna_clip_duration(const ulna_clip *clip) {
    return clip->duration;
}

size_t ulna_clip_stored_size(const ulna_clip *clip) {
    return clip->size;
}

float ulna_clip_max_error(const ulna_clip *clip) {
    return clip->max_error;
}

uint32_t ulna_clip_event_count(const ulna_clip *clip) {
    return ulna_clip_tables(clip)->events.count;
}

ulna_event ulna_clip_event(const ulna_clip *clip, uint32_t index) {
    const ulna_stored_event *event = ULNA_CLIP_TABLE(ulna_stored_event, clip, events) + index;
    return (ulna_event){event->time, clip_string(clip, event->name),
                        event->payload_size ? ulna_const_at(clip, event->payload) : NULL,
                        event->payload_size};
}

uint32_t ulna_clip_marker_count(const ulna_clip *clip) {
    return ulna_clip_tables(clip)->markers.count;
}

ulna_marker ulna_clip_marker(const ulna_clip *clip, uint32_t index) {
    const ulna_stored_event *marker = ULNA_CLIP_TABLE(ulna_stored_event, clip, markers) + index;
    return (ulna_marker){marker->time, clip_string(clip, marker->name)};
}

const ulna_packed_joints *ulna_clip_packed_joints(const ulna_clip *clip) {
    return clip->packed_joints ? ulna_const_at(clip, clip->packed_joints) : NULL;
}

const ulna_skeleton *ulna_clip_skeleton(const ulna_clip *clip) {
    const void *linked = (const char *)clip + (ptrdiff_t)clip->skeleton * ULNA_BLOB_ALIGNMENT;
    return clip->skeleton ? linked : NULL;
}

uint32_t ulna_clip_target_count(const ulna_clip *clip) {
    return ulna_clip_tables(clip)->targets.count;
}

static const char *joint_name(const ulna_clip *clip, uint64_t joint) {
    const ulna_skeleton *skeleton = ulna_clip_skeleton(clip);
    return skeleton && joint < ulna_skeleton_joint_count(skeleton)
               ? ulna_skeleton_joint(skeleton, (uint32_t)joint).name
               : "";
}

ulna_target ulna_clip_target(const ulna_clip *clip, uint32_t index) {
    const ulna_stored_target *target = ULNA_CLIP_TABLE(ulna_stored_target, clip, targets) + index;
    const bool borrows = target->name == 0 && ulna_schema_targets_joints(target->schema);
    return (ulna_target){target->schema, target->object,
                         borrows ? joint_name(clip, target->object)
                                 : clip_string(clip, target->name)};
}

uint32_t ulna_clip_keyed_count(const ulna_clip *clip) {
    return ulna_clip_tables(clip)->channels.count;
}

const ulna_channel *ulna_clip_keyed_channels(const ulna_clip *clip) {
    return ULNA_CLIP_TABLE(ulna_channel, clip, channels);
}

const ulna_stream *ulna_clip_stream(const ulna_clip *clip, uint32_t sampler) {
    const ulna_stored_sampler *stored = ulna_clip_stored_sampler(clip, sampler);
    return stored->is_stream ? ulna_const_at(clip, stored->values) : NULL;
}

ulna_sampler ulna_clip_sampler(const ulna_clip *clip, uint32_t sampler) {
    const ulna_stored_sampler *stored = ulna_clip_stored_sampler(clip, sampler);
    ulna_sampler described = {.type = stored->type,
                              .array_size = stored->array_size,
                              .interpolation = stored->interpolation};
    if (stored->is_stream) {
        described.key_count = ulna_stream_frames(ulna_clip_stream(clip, sampler)).count;
        return described;
    }
    described.key_count = ulna_clip_timeline(clip, stored->timeline)->count;
    described.values = ulna_const_at(clip, stored->values);
    described.values_size = (size_t)(ulna_stored_key_size(stored) * described.key_count);
    return described;
}

ulna_time ulna_clip_key_time(const ulna_clip *clip, uint32_t sampler, uint32_t key) {
    const ulna_stored_sampler *stored = ulna_clip_stored_sampler(clip, sampler);
    if (stored->is_stream) {
        const ulna_frames frames = ulna_stream_frames(ulna_clip_stream(clip, sampler));
        return ulna_frames_time(&frames, key);
    }
    return ulna_timeline_time(clip, ulna_clip_timeline(clip, stored->timeline), key);
}

ulna_channel_info ulna_clip_keyed_info(const ulna_clip *clip, uint32_t channel) {
    const ulna_channel *keyed = &ulna_clip_keyed_channels(clip)[channel];
    const ulna_sampler sampler = ulna_clip_sampler(clip, keyed->sampler);
    return (ulna_channel_info){.target = ulna_clip_target(clip, keyed->target),
                               .property = keyed->property,
                               .first = keyed->first,
                               .type = sampler.type,
                               .array_size = sampler.array_size,
                               .interpolation = sampler.interpolation,
                               .storage = sampler.values ? ULNA_STORED_AS_KEYS : ULNA_STORED_PACKED,
                               .key_count = sampler.key_count};
}

ulna_channel_info ulna_clip_track_info(const ulna_clip *clip, const ulna_packed_track *track) {
    const uint32_t frames = ulna_packed_joints_frames(ulna_clip_packed_joints(clip)).count;
    return (ulna_channel_info){
        .target = {ULNA_SCHEMA_NODE, track->joint, joint_name(clip, track->joint)},
        .property = track->property,
        .type = track->property == ULNA_NODE_ROTATION ? ULNA_FLOAT4 : ULNA_FLOAT3,
        .array_size = 1,
        .interpolation = ULNA_LINEAR,
        .storage = track->storage,
        .key_count = track->storage == ULNA_STORED_CONSTANT ? 1 : frames};
}

uint32_t ulna_clip_channel_count(const ulna_clip *clip) {
    const ulna_packed_joints *joints = ulna_clip_packed_joints(clip);
    return ulna_clip_keyed_count(clip) + (joints ? ulna_packed_joints_track_count(joints) : 0);
}

void ulna_clip_channels(const ulna_clip *clip, ulna_channel_info *channels) {
    for (uint32_t i = 0; i < ulna_clip_keyed_count(clip); i++) {
        *channels++ = ulna_clip_keyed_info(clip, i);
    }
    const ulna_packed_joints *joints = ulna_clip_packed_joints(clip);
    for (ulna_packed_track track = {0}; joints && ulna_packed_joints_next(joints, &track);) {
        *channels++ = ulna_clip_track_info(clip, &track);
    }
}

void ulna_clip_evaluate(const ulna_clip *clip, uint32_t channel, ulna_time time, bool quaternion,
                        void *value) {
    const uint32_t index = ulna_clip_keyed_channels(clip)[channel].sampler;
    const ulna_stored_sampler *stored = ulna_clip_stored_sampler(clip, index);
    if (stored->is_stream) {
        ulna_stream_sample(ulna_clip_stream(clip, index), time, value);
        return;
    }
    const ulna_timeline *timeline = ulna_clip_timeline(clip, stored->timeline);
    const ulna_span span = timeline->step ? ulna_span_even(timeline, time)
                                          : ulna_span_listed(ulna_const_at(clip, timeline->times),
                                                             timeline->count, time);
    const ulna_sampler sampler = ulna_clip_sampler(clip, index);
    ulna_span_evaluate(&sampler, span, quaternion, value);
}
