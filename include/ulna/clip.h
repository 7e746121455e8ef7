/**
 * Clips: targets, samplers, and the channels that join them.
 *
 * A clip is immutable and refers to no scene. It comes from an asset, or from a description.
 * To play one, bind it: to a skeleton (ulna/binding.h) or to your own data (ulna/property.h).
 */
#ifndef ULNA_CLIP_H
#define ULNA_CLIP_H

#include "ulna/base.h"

#define ULNA_MAX_DURATION (ULNA_SECOND * 60 * 60 * 24 * 7) /**< A week. */

typedef struct ulna_clip ulna_clip;

/** A Boolean is one byte; every other component has 32 bits. Matrices are row-major. */
typedef enum ulna_value_type {
    ULNA_BOOL = 1,
    ULNA_INT,
    ULNA_INT2,
    ULNA_INT3,
    ULNA_INT4,
    ULNA_UINT,
    ULNA_UINT2,
    ULNA_UINT3,
    ULNA_UINT4,
    ULNA_FLOAT,
    ULNA_FLOAT2,
    ULNA_FLOAT3,
    ULNA_FLOAT4,
    ULNA_FLOAT2X2,
    ULNA_FLOAT3X3,
    ULNA_FLOAT4X4
} ulna_value_type;

/** Components in one value, bytes in one value, and a name such as "float3". */
ULNA_API uint32_t ulna_value_components(ulna_value_type type);
ULNA_API uint32_t ulna_value_size(ulna_value_type type);
ULNA_API const char *ulna_value_name(ulna_value_type type);

typedef enum ulna_interpolation { ULNA_STEP, ULNA_LINEAR, ULNA_CUBIC } ulna_interpolation;

/** An object under a schema. One object under two schemas is two targets. */
typedef struct ulna_target {
    uint64_t schema;  /**< Not zero. See ulna/schema.h. */
    uint64_t object;  /**< Any but all ones. For the node and morph schemas, a joint's index. */
    const char *name; /**< Finds the object where it has another number. May be NULL. */
} ulna_target;

typedef struct ulna_sampler {
    ulna_value_type type;
    uint32_t array_size; /**< Whole values in a key: one position is 1, ten weights are 10. */
    ulna_interpolation interpolation;
    uint32_t key_count;
    const ulna_time *times; /**< Strictly rising, within the clip. */
    /** Key after key. A cubic key is three arrays: in-tangents, values, out-tangents (per s). */
    const void *values;
    size_t values_size; /**< In bytes. */
} ulna_sampler;

/** Writes a sampler to elements [first, first + array size) of a target's property. */
typedef struct ulna_channel {
    uint32_t target;
    uint32_t property; /**< Not zero; it has a meaning within the target's schema. */
    uint32_t first;
    uint32_t sampler; /**< Channels may share one, which is then evaluated once. */
} ulna_channel;

typedef struct ulna_event {
    ulna_time time;
    const char *name;
    const void *payload; /**< Any bytes, or NULL. From a model file it is JSON text. */
    uint32_t payload_size;
} ulna_event;

/** A named phase of a cycle, such as the left foot landing. Blended cycles keep step by them. */
typedef struct ulna_marker {
    ulna_time time;
    const char *name;
} ulna_marker;

/** Each pointer is NULL exactly when its count is 0. Events and markers come in any order. */
typedef struct ulna_clip_desc {
    const char *name; /**< May be NULL. */
    ulna_time duration;
    const ulna_target *targets;
    const ulna_sampler *samplers;
    const ulna_channel *channels;
    const ulna_event *events;
    const ulna_marker *markers;
    uint32_t target_count;
    uint32_t sampler_count;
    uint32_t channel_count;
    uint32_t event_count;
    uint32_t marker_count;
} ulna_clip_desc;

/** Bytes that ulna_clip_create needs. Safe on any description. */
ULNA_API size_t ulna_clip_size(const ulna_clip_desc *desc);

/**
 * Checks a description and copies all of it into `memory`, in O(n log n).
 *
 * Each rule has its own result code. Whether a property exists is left to binding.
 */
ULNA_API ulna_result ulna_clip_create(const ulna_clip_desc *desc, void *memory, size_t size,
                                      const ulna_clip **clip, ulna_error *error);

ULNA_API const char *ulna_clip_name(const ulna_clip *clip);
ULNA_API ulna_time ulna_clip_duration(const ulna_clip *clip);

/** Bytes that the clip takes in its asset. */
ULNA_API size_t ulna_clip_stored_size(const ulna_clip *clip);

/** The largest model-space error that import measured at the source's keys, in metres. */
ULNA_API float ulna_clip_max_error(const ulna_clip *clip);

/** Events and markers are in order of time; those at one time keep the description's order. */
ULNA_API uint32_t ulna_clip_event_count(const ulna_clip *clip);
ULNA_API ulna_event ulna_clip_event(const ulna_clip *clip, uint32_t index);
ULNA_API uint32_t ulna_clip_marker_count(const ulna_clip *clip);
ULNA_API ulna_marker ulna_clip_marker(const ulna_clip *clip, uint32_t index);

typedef enum ulna_storage {
    ULNA_STORED_AS_KEYS,
    ULNA_STORED_PACKED,
    ULNA_STORED_CONSTANT
} ulna_storage;

/** A channel with its target and sampler looked up, for tools. */
typedef struct ulna_channel_info {
    ulna_target target;
    uint32_t property;
    uint32_t first;
    ulna_value_type type;
    uint32_t array_size;
    ulna_interpolation interpolation;
    ulna_storage storage;
    uint32_t key_count; /**< For a packed channel, its frames. */
} ulna_channel_info;

ULNA_API uint32_t ulna_clip_channel_count(const ulna_clip *clip);

/** Fills `channels`, which has room for ulna_clip_channel_count of them. */
ULNA_API void ulna_clip_channels(const ulna_clip *clip, ulna_channel_info *channels);

#endif
