/* Moving one voice on. */
#ifndef ULNA_VOICE_H
#define ULNA_VOICE_H

#include "runtime/animator/calm.h"
#include "runtime/animator/events.h"
#include "runtime/animator/travel.h"
#include "runtime/simd/kernel.h"

static inline bool ulna_event_between(const ulna_bound_clip *clip, ulna_time a, ulna_time b) {
    const uint32_t next = ulna_events_before(clip, a < b ? a : b);
    return next < clip->event_count && clip->events[next].time <= (a < b ? b : a);
}

/*
 * The common step, which stays within a segment and meets no event or seam. Otherwise false, with
 * the voice as it was. `travel` may be NULL.
 */
WIDE_INLINE bool ulna_voice_glide(const ulna_animator *animator, const ulna_bound_state *state,
                                  ulna_voice *voice, ulna_rate rate, ulna_time time,
                                  ulna_travel *travel) {
    if (voice->flags & (ULNA_VOICE_FRESH | ULNA_VOICE_RETURNING | ULNA_VOICE_FINISHED)) {
        return false;
    }
    if (voice->length == 0) {
        return true;
    }
    uint32_t remainder = voice->remainder;
    const ulna_time distance = ulna_distance(rate, time, &remainder);
    const ulna_time length = ulna_blended_length(state, voice, voice->segment);
    const ulna_time offset = ulna_rescale(voice->offset, voice->length, length) + distance;
    if (offset <= 0 || offset >= length || distance == 0 || distance > ULNA_TRAVEL_PIECE ||
        distance < -ULNA_TRAVEL_PIECE) {
        return false;
    }
    ulna_travel_blend blend = {0};
    const bool clear = ulna_cells_are_clear(state, voice, distance);
    const uint32_t count = travel ? ulna_source_count(voice) : !clear;
    WIDE_UNROLL
    for (uint32_t i = 0; i < ULNA_MAX_SOURCES && i < count; i++) {
        const ulna_bound_point *point = &state->points[voice->points[i]];
        ulna_time from = ulna_unwrapped_time(point, voice->segment, voice->offset, voice->length);
        ulna_time to = ulna_unwrapped_time(point, voice->segment, offset, length);
        if (from >= point->wrap || to >= point->wrap) {
            from -= point->wrap;
            to -= point->wrap;
        }
        if (from < 0 || to < 0 ||
            (i == 0 && !clear && ulna_event_between(&point->clip, from, to))) {
            return false;
        }
        if (travel && point->clip.path) {
            const ulna_travel own = ulna_clip_travel(&point->clip, from, to);
            ulna_travel_add(
                &blend, ulna_is_mirrored(voice, point) ? ulna_travel_reflect(animator, own) : own,
                ulna_source_weight(voice, i));
        }
    }
    if (travel) {
        *travel = ulna_travel_blended(&blend);
    }
    voice->offset = offset;
    voice->length = length;
    voice->remainder = remainder;
    return true;
}

typedef struct ulna_stride {
    uint64_t loops;
    bool finished;
} ulna_stride;

/*
 * Any step. Fills `passage`, whose `left` counts the events of the point `speaker`, and `travel`
 * unless that is NULL.
 */
ulna_stride ulna_voice_stride(const ulna_animator *animator, ulna_voice *voice, uint32_t speaker,
                              ulna_rate rate, ulna_time time, ulna_passage *passage,
                              ulna_travel *travel);

#endif
