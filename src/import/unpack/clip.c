#include "import/model/clip_builder.h"
#include "import/unpack/unpack.h"
#include "runtime/clip/stored.h"
#include "ulna/binding.h"

#include <string.h>

typedef struct clip_reader {
    const ulna_clip *clip;
    const ulna_skeleton *skeleton;
    const uint32_t *field_values;
    ulna_clip_builder builder;
    ulna_arena *arena;
    ulna_time frame_time;
    ulna_error *error;
} clip_reader;

typedef struct key_arrays {
    ulna_time *times;
    void *values;
} key_arrays;

/* Gives a sampler room for its keys. */
static bool allocate_keys(clip_reader *reader, ulna_sampler *sampler, key_arrays *keys) {
    const size_t key_size = ulna_sampler_key_size(sampler);
    keys->times = ULNA_NEW(reader->arena, sampler->key_count, ulna_time, reader->error);
    keys->values = ulna_arena_allocate(reader->arena, sampler->key_count, key_size, reader->error);
    sampler->times = keys->times;
    sampler->values = keys->values;
    sampler->values_size = key_size * sampler->key_count;
    return keys->times && keys->values;
}

static bool read_sampler(clip_reader *reader, uint32_t index, ulna_sampler *sampler) {
    const ulna_stream *stream = ulna_clip_stream(reader->clip, index);
    *sampler = ulna_clip_sampler(reader->clip, index);
    const void *stored = sampler->values;
    key_arrays keys;
    if (!allocate_keys(reader, sampler, &keys)) {
        return false;
    }
    for (uint32_t key = 0; key < sampler->key_count; key++) {
        keys.times[key] = ulna_clip_key_time(reader->clip, index, key);
        if (stream) {
            ulna_stream_sample(stream, keys.times[key],
                               (float *)keys.values + (size_t)key * sampler->array_size);
        }
    }
    if (stream) {
        reader->frame_time = ulna_stream_frames(stream).frame_time;
    } else {
        memcpy(keys.values, stored, sampler->values_size);
    }
    return true;
}

/* The model has only the generic values that have fields, so they are numbered anew. */
static ulna_channel_address address_of(const clip_reader *reader, const ulna_channel *channel) {
    const ulna_target target = ulna_clip_target(reader->clip, channel->target);
    ulna_channel_address address = {target.schema, target.object, channel->property,
                                    channel->first};
    if (target.schema == ULNA_SCHEMA_GENERIC) {
        const uint32_t field =
            ulna_destination_find_field(ulna_skeleton_properties(reader->skeleton), target.schema,
                                        target.object, channel->property);
        address.object = field == ULNA_NONE ? ULNA_NONE : reader->field_values[field];
    }
    return address;
}

static bool read_keyed_channels(clip_reader *reader) {
    const ulna_channel *channels = ulna_clip_keyed_channels(reader->clip);
    const uint32_t count = ulna_clip_keyed_count(reader->clip);
    uint32_t sampler_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        sampler_count =
            channels[i].sampler < sampler_count ? sampler_count : channels[i].sampler + 1;
    }
    /* Each sampler's number in the builder, counting from 1. */
    uint32_t *numbers = ULNA_NEW(reader->builder.scratch, sampler_count, uint32_t, reader->error);
    bool ok = numbers;
    for (uint32_t i = 0; ok && i < count; i++) {
        const ulna_channel_address address = address_of(reader, &channels[i]);
        uint32_t *number = &numbers[channels[i].sampler];
        ulna_sampler sampler;
        if (*number) {
            ok = ulna_clip_builder_share(&reader->builder, address, *number - 1) == ULNA_OK;
        } else {
            ok = read_sampler(reader, channels[i].sampler, &sampler) &&
                 ulna_clip_builder_add(&reader->builder, address, &sampler) == ULNA_OK;
            *number = reader->builder.sampler_count;
        }
    }
    return ok;
}

/* A packed track whose keys are still to be filled in. */
typedef struct moving_track {
    uint32_t joint, property;
    void *values;
} moving_track;

typedef struct joint_keys {
    const ulna_packed_joints *joints;
    ulna_frames frames;
    ulna_time *times; /* Shared by all tracks. */
    moving_track *moving;
    uint32_t moving_count;
} joint_keys;

static bool add_packed_track(clip_reader *reader, joint_keys *keys,
                             const ulna_packed_track *track) {
    const bool moves = track->storage == ULNA_STORED_PACKED;
    ulna_sampler sampler = {.type =
                                track->property == ULNA_NODE_ROTATION ? ULNA_FLOAT4 : ULNA_FLOAT3,
                            .array_size = 1,
                            .interpolation = ULNA_LINEAR,
                            .key_count = moves ? keys->frames.count : 1,
                            .times = keys->times};
    void *values = ulna_arena_reserve(reader->arena, sampler.key_count,
                                      ulna_value_size(sampler.type), reader->error);
    if (!values) {
        return false;
    }
    if (moves) {
        keys->moving[keys->moving_count++] = (moving_track){track->joint, track->property, values};
        reader->frame_time = keys->frames.frame_time;
    } else {
        ulna_packed_track_sample(keys->joints, reader->skeleton, track, 0, values);
    }
    sampler.values = values;
    const ulna_channel_address address = {ULNA_SCHEMA_NODE, track->joint, track->property, 0};
    return ulna_clip_builder_add(&reader->builder, address, &sampler) == ULNA_OK;
}

/* Whole poses, since finding one track's bits in a frame means passing all that lie before them. */
static bool fill_moving_tracks(clip_reader *reader, const joint_keys *keys) {
    ulna_arena *scratch = reader->builder.scratch;
    const size_t size = ulna_binding_size(reader->clip, reader->skeleton);
    void *memory = ULNA_NEW(scratch, size, char, reader->error);
    void *pose_memory = ULNA_NEW(scratch, ulna_pose_size(reader->skeleton), char, reader->error);
    const ulna_binding *binding;
    if (!memory || !pose_memory ||
        ulna_binding_create(reader->clip, reader->skeleton, memory, size, &binding, NULL,
                            reader->error)) {
        return false;
    }
    ulna_pose *pose = ulna_pose_create(reader->skeleton, pose_memory);
    for (uint32_t frame = 0; frame < keys->frames.count; frame++) {
        keys->times[frame] = ulna_frames_time(&keys->frames, frame);
        ulna_binding_sample(binding, keys->times[frame], pose);
        for (uint32_t i = 0; i < keys->moving_count; i++) {
            const moving_track *track = &keys->moving[i];
            const ulna_transform local = ulna_pose_joint(pose, track->joint);
            if (track->property == ULNA_NODE_ROTATION) {
                ((ulna_quat *)track->values)[frame] = local.rotation;
            } else {
                ((ulna_vec3 *)track->values)[frame] =
                    track->property == ULNA_NODE_SCALE ? local.scale : local.translation;
            }
        }
    }
    return true;
}

static bool read_packed_joints(clip_reader *reader) {
    joint_keys keys = {.joints = ulna_clip_packed_joints(reader->clip)};
    if (!keys.joints) {
        return true;
    }
    keys.frames = ulna_packed_joints_frames(keys.joints);
    keys.times = ULNA_NEW(reader->arena, keys.frames.count + (size_t)1, ulna_time, reader->error);
    keys.moving = ULNA_NEW(reader->builder.scratch, ulna_packed_joints_track_count(keys.joints),
                           moving_track, reader->error);
    bool ok = keys.times && keys.moving;
    for (ulna_packed_track track = {0}; ok && ulna_packed_joints_next(keys.joints, &track);) {
        ok = add_packed_track(reader, &keys, &track);
    }
    return ok && (keys.moving_count == 0 || fill_moving_tracks(reader, &keys));
}

static bool read_moments(clip_reader *reader) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < ulna_clip_event_count(reader->clip); i++) {
        ulna_event event = ulna_clip_event(reader->clip, i);
        if (event.payload) {
            event.payload =
                ulna_arena_copy(reader->arena, event.payload, event.payload_size, 1, reader->error);
            ok = event.payload;
        }
        ok = ok && ulna_unpack_text(reader->arena, &event.name, reader->error) &&
             ulna_clip_builder_add_event(&reader->builder, event) == ULNA_OK;
    }
    for (uint32_t i = 0; ok && i < ulna_clip_marker_count(reader->clip); i++) {
        ulna_marker marker = ulna_clip_marker(reader->clip, i);
        ok = ulna_unpack_text(reader->arena, &marker.name, reader->error) &&
             ulna_clip_builder_add_marker(&reader->builder, marker) == ULNA_OK;
    }
    return ok;
}

bool ulna_unpack_clip(const ulna_asset *asset, uint32_t index, const uint32_t *field_values,
                      ulna_model *model, ulna_error *error) {
    ulna_arena scratch = {0};
    clip_reader reader = {.clip = ulna_asset_clip(asset, index),
                          .skeleton = ulna_asset_skeleton(asset),
                          .field_values = field_values,
                          .builder = {.model = model, .scratch = &scratch, .error = error},
                          .arena = model->arena,
                          .error = error};
    const char *name = ulna_clip_name(reader.clip);
    const bool ok = read_keyed_channels(&reader) && read_packed_joints(&reader) &&
                    read_moments(&reader) && ulna_unpack_text(model->arena, &name, error) &&
                    ulna_clip_builder_finish(&reader.builder, name, ulna_clip_duration(reader.clip),
                                             &model->clips[index]) == ULNA_OK;
    model->clips[index].frame_time = reader.frame_time;
    ulna_arena_release(&scratch);
    return ok;
}
