/* The two packed blobs that a clip may hold: streams of floats, and the tracks of its joints. */
#ifndef ULNA_PACKED_H
#define ULNA_PACKED_H

#include "ulna/skeleton.h"

/* Frame k lies at k * frame_time, except the last, which lies at `end`. */
typedef struct ulna_frames {
    ulna_time frame_time;
    ulna_time end;
    uint32_t count;
} ulna_frames;

static inline ulna_time ulna_frames_time(const ulna_frames *frames, uint32_t frame) {
    return frame + 1 < frames->count ? frame * frames->frame_time : frames->end;
}

/* Floats over frames, such as a sampler's morph weights. Linear between frames. */
typedef struct ulna_stream ulna_stream;

/* `size` is the room that the blob may take. */
ulna_result ulna_stream_validate(const ulna_stream *stream, size_t size, ulna_error *error);
uint32_t ulna_stream_value_count(const ulna_stream *stream);
ulna_frames ulna_stream_frames(const ulna_stream *stream);

/* Writes exactly ulna_stream_value_count floats. */
void ulna_stream_sample(const ulna_stream *stream, ulna_time time, float *values);

/* Translations, rotations and scales, each packed or constant, for the joints of a skeleton. */
typedef struct ulna_packed_joints ulna_packed_joints;

typedef struct ulna_packed_track {
    uint32_t joint;
    uint32_t property; /* ULNA_NODE_TRANSLATION, _ROTATION or _SCALE; 0 before the first track. */
    ulna_storage storage;
    uint32_t kinds;        /* Its joint's byte of kinds. */
    uint32_t record, next; /* Where its record begins and ends. */
} ulna_packed_track;

ulna_result ulna_packed_joints_validate(const ulna_packed_joints *joints, size_t size,
                                        const ulna_skeleton *skeleton, ulna_error *error);
ulna_frames ulna_packed_joints_frames(const ulna_packed_joints *joints);
uint32_t ulna_packed_joints_track_count(const ulna_packed_joints *joints);

/* Steps to the next track, from all zeros. False after the last. */
bool ulna_packed_joints_next(const ulna_packed_joints *joints, ulna_packed_track *track);

/* Writes one track's three or four floats. `skeleton` is the one that it was packed for. */
void ulna_packed_track_sample(const ulna_packed_joints *joints, const ulna_skeleton *skeleton,
                              const ulna_packed_track *track, ulna_time time, float *value);

#endif
