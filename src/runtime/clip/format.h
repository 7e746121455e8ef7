/*
 * The clip blob: header, strings, directory with its tables, keys, packed joints. A clip that has
 * nothing but packed joints has no directory, so that it costs 34 bytes and its name.
 */
#ifndef ULNA_CLIP_FORMAT_H
#define ULNA_CLIP_FORMAT_H

#include "runtime/base/blob.h"
#include "runtime/clip/value.h"
#include "ulna/schema.h"

struct ulna_clip {
    ulna_time duration;
    uint32_t size;
    float max_error;
    int32_t skeleton;       /* From the clip, in units of ULNA_BLOB_ALIGNMENT, or 0. */
    uint32_t packed_joints; /* They run to the end of the clip. 0 if there are none. */
    uint32_t directory;     /* Or 0. */
    uint32_t strings_size;  /* The pool follows the header. The clip's name is at offset 1. */
};

typedef struct ulna_table {
    uint32_t offset;
    uint32_t count;
} ulna_table;

typedef struct ulna_clip_directory {
    ulna_table targets;   /* ulna_stored_target */
    ulna_table timelines; /* ulna_timeline */
    ulna_table samplers;  /* ulna_stored_sampler */
    ulna_table channels;  /* ulna_channel */
    ulna_table events;    /* ulna_stored_event */
    ulna_table markers;   /* ulna_stored_event, without payloads */
} ulna_clip_directory;

typedef struct ulna_stored_target {
    uint64_t schema;
    uint64_t object;
    uint32_t name;
    uint32_t unused;
} ulna_stored_target;

/* Key times, shared by every sampler that has them. */
typedef struct ulna_timeline {
    ulna_time start;
    ulna_time step; /* Between evenly spaced keys; 0 if they are listed. */
    uint32_t count;
    uint32_t times; /* The list. Lists lie in the order of their timelines. */
} ulna_timeline;

typedef struct ulna_stored_sampler {
    uint8_t type;
    uint8_t interpolation;
    uint8_t is_stream;
    uint8_t unused;
    uint32_t array_size;
    union {
        uint32_t timeline;
        uint32_t stream_size;
    };
    uint32_t values; /* Keys as described, or a ulna_stream. They lie in the samplers' order. */
} ulna_stored_sampler;

typedef struct ulna_stored_event {
    ulna_time time;
    uint32_t name;
    uint32_t payload;
    uint32_t payload_size;
    uint32_t unused;
} ulna_stored_event;

static inline ulna_strings ulna_clip_strings(const ulna_clip *clip) {
    return (ulna_strings){sizeof *clip, clip->strings_size};
}

static inline const ulna_clip_directory *ulna_clip_tables(const ulna_clip *clip) {
    static const ulna_clip_directory empty = {0};
    return clip->directory ? ULNA_CONST_AT(ulna_clip_directory, clip, clip->directory) : &empty;
}

#define ULNA_CLIP_TABLE(type, clip, table)                                                         \
    ULNA_CONST_AT(type, clip, ulna_clip_tables(clip)->table.offset)

static inline const ulna_stored_sampler *ulna_clip_stored_sampler(const ulna_clip *clip,
                                                                  uint32_t index) {
    return ULNA_CLIP_TABLE(ulna_stored_sampler, clip, samplers) + index;
}

static inline const ulna_timeline *ulna_clip_timeline(const ulna_clip *clip, uint32_t index) {
    return ULNA_CLIP_TABLE(ulna_timeline, clip, timelines) + index;
}

static inline ulna_time ulna_timeline_time(const ulna_clip *clip, const ulna_timeline *timeline,
                                           uint32_t key) {
    return timeline->step ? timeline->start + key * timeline->step
                          : ULNA_CONST_AT(ulna_time, clip, timeline->times)[key];
}

/* Bytes from one key to the next. */
static inline uint64_t ulna_key_size(ulna_value_type type, uint32_t array_size,
                                     ulna_interpolation interpolation) {
    return (uint64_t)ulna_value_size(type) * array_size * (interpolation == ULNA_CUBIC ? 3 : 1);
}

static inline uint64_t ulna_stored_key_size(const ulna_stored_sampler *sampler) {
    return ulna_key_size(sampler->type, sampler->array_size, sampler->interpolation);
}

/* Whether a schema's objects are joints. */
static inline bool ulna_schema_targets_joints(uint64_t schema) {
    return schema == ULNA_SCHEMA_NODE || schema == ULNA_SCHEMA_MORPH;
}

#endif
