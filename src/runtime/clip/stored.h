/* Validating a stored clip, and reading its parts. */
#ifndef ULNA_CLIP_STORED_H
#define ULNA_CLIP_STORED_H

#include "runtime/packed/packed.h"

/*
 * Checks, in linear time, a blob that may take `room` bytes. It then takes ulna_clip_stored_size.
 * `skeleton` is valid, and is the one that the clip must be linked to if it is linked at all.
 */
ulna_result ulna_clip_validate(const ulna_clip *clip, size_t room, const ulna_skeleton *skeleton,
                               ulna_error *error);

/* Either may be NULL. */
const ulna_packed_joints *ulna_clip_packed_joints(const ulna_clip *clip);
const ulna_skeleton *ulna_clip_skeleton(const ulna_clip *clip);

/*
 * The description's tables, with its indices. ulna_clip_channels lists these "keyed" channels
 * first, and then the tracks of the packed joints.
 */
uint32_t ulna_clip_target_count(const ulna_clip *clip);
ulna_target ulna_clip_target(const ulna_clip *clip, uint32_t index);
uint32_t ulna_clip_keyed_count(const ulna_clip *clip);
const ulna_channel *ulna_clip_keyed_channels(const ulna_clip *clip);
ulna_channel_info ulna_clip_keyed_info(const ulna_clip *clip, uint32_t channel);

/* A track of the clip's packed joints, as a channel. */
ulna_channel_info ulna_clip_track_info(const ulna_clip *clip, const ulna_packed_track *track);

/* A sampler's stream, or NULL if it has keys. */
const ulna_stream *ulna_clip_stream(const ulna_clip *clip, uint32_t sampler);

/* A sampler as it was described, except that `times` is NULL. A stream has no `values` either. */
ulna_sampler ulna_clip_sampler(const ulna_clip *clip, uint32_t sampler);

/* The time of a sampler's key, or of its stream's frame. */
ulna_time ulna_clip_key_time(const ulna_clip *clip, uint32_t sampler, uint32_t key);

#endif
