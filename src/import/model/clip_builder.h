/* Gathers channels, events and markers into a model's clip, and works out its table of targets. */
#ifndef ULNA_CLIP_BUILDER_H
#define ULNA_CLIP_BUILDER_H

#include "import/model/model.h"

/* Where a channel writes. */
typedef struct ulna_channel_address {
    uint64_t schema;
    uint64_t object;
    uint32_t property;
    uint32_t first;
} ulna_channel_address;

/*
 * Set the first three fields and leave the others zero. The builder copies no keys, names or
 * payloads, so they must live as long as the model. Its calls fail only without memory.
 */
typedef struct ulna_clip_builder {
    ulna_model *model;
    ulna_arena *scratch;
    ulna_error *error;

    struct ulna_pending_channel *channels;
    ulna_sampler *samplers;
    ulna_event *events;
    ulna_marker *markers;
    uint32_t channel_count, sampler_count, event_count, marker_count;
} ulna_clip_builder;

/* Adds a channel with a sampler of its own. A `values_size` of 0 is worked out. */
ulna_result ulna_clip_builder_add(ulna_clip_builder *builder, ulna_channel_address address,
                                  const ulna_sampler *sampler);

/* Adds a channel that shares a sampler. Samplers are numbered from 0 as they are added. */
ulna_result ulna_clip_builder_share(ulna_clip_builder *builder, ulna_channel_address address,
                                    uint32_t sampler);

ulna_result ulna_clip_builder_add_event(ulna_clip_builder *builder, ulna_event event);
ulna_result ulna_clip_builder_add_marker(ulna_clip_builder *builder, ulna_marker marker);

/*
 * Fills `clip->desc` from the model's arena, with channels in the order they were added. The clip
 * lasts `duration`, or to its last key if that is later.
 */
ulna_result ulna_clip_builder_finish(const ulna_clip_builder *builder, const char *name,
                                     ulna_time duration, ulna_model_clip *clip);

/* Bytes in one key: three arrays if it is cubic, else one. */
size_t ulna_sampler_key_size(const ulna_sampler *sampler);

#endif
