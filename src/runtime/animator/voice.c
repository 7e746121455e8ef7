#include "runtime/animator/voice.h"

/* Moves a one-shot, or a still pose, and says whether it has only now reached its end. */
static bool move_once(const ulna_cycle *cycle, ulna_time from, ulna_time distance,
                      ulna_voice *voice) {
    const ulna_time end = distance < 0 ? 0 : cycle->duration, wanted = from + distance;
    const bool at_end = distance < 0 ? wanted <= end : wanted >= end;
    const bool was_there = voice->flags & ULNA_VOICE_FINISHED && from == end;
    ulna_cycle_seek(cycle, at_end ? end : wanted, voice);
    voice->flags &= (uint8_t)~ULNA_VOICE_FINISHED;
    if (at_end && voice->mode == ULNA_ONCE) {
        voice->flags |= ULNA_VOICE_FINISHED;
        voice->remainder = 0;
        return !was_there;
    }
    return false;
}

/* Backwards too, a loop counts on arrival at the seam. */
static uint64_t loops_passed(ulna_time from, ulna_time to, ulna_time period) {
    return (uint64_t)(to > from ? to / period - from / period
                                : ulna_floor_divide(from - 1, period) -
                                      ulna_floor_divide(to - 1, period));
}

ulna_stride ulna_voice_stride(const ulna_animator *animator, ulna_voice *voice, uint32_t speaker,
                              ulna_rate rate, ulna_time time, ulna_passage *passage,
                              ulna_travel *travel) {
    const ulna_bound_state *state = &animator->states[voice->state];
    const ulna_voice before = *voice;
    const ulna_time distance = ulna_distance(rate, time, &voice->remainder);
    ulna_stride stride = {0};
    passage->left = 0;
    if (distance == 0 && (voice->length > 0 || time == 0)) {
        return stride;
    }
    ulna_cycle *cycle = &passage->cycle;
    ulna_cycle_create(state, voice, cycle);
    const ulna_time from = ulna_cycle_position(cycle, voice), to = from + distance;
    int64_t laps = 0;
    if (voice->mode == ULNA_ONCE || cycle->period == 0) {
        stride.finished = move_once(cycle, from, distance, voice);
    } else if (to > 0 && to < cycle->period) {
        ulna_cycle_seek(cycle, to, voice);
    } else {
        laps = ulna_floor_divide(to, cycle->period);
        stride.loops = loops_passed(from, to, cycle->period);
        ulna_cycle_seek(cycle, to - laps * cycle->period, voice);
    }
    voice->flags &= (uint8_t)~ULNA_VOICE_FRESH;
    if (state->segment_count == 0) {
        return stride;
    }
    passage->point = &state->points[speaker];
    if (passage->point->clip.event_count > 0) {
        passage->from = from;
        passage->rate = rate;
        passage->remainder = before.remainder;
        ulna_passage_open(passage, &before, voice, laps);
    }
    if (travel) {
        *travel = ulna_voice_travel(animator, cycle, &before, voice, laps);
    }
    return stride;
}
