#include "runtime/animator/events.h"

/* Counts stop here, which only a clip of a few flicks can reach. */
#define COUNTLESS (UINT64_C(1) << 62)

/* The events that are not at the very end. A ping-pong passes those at its ends once a turn. */
static uint32_t before_end(const ulna_bound_clip *clip) {
    return ulna_events_before(clip, clip->duration);
}

/* The number of the first event past a place, or with `at_too`, of the first at or past it. */
static int64_t number_at(const ulna_passage *passage, ulna_place place, bool at_too) {
    const ulna_bound_clip *clip = &passage->point->clip;
    if (!place.returning) {
        return ulna_events_before(clip, place.time + !at_too);
    }
    const int64_t number = (int64_t)clip->event_count + before_end(clip) -
                           ulna_events_before(clip, place.time + at_too);
    return number < clip->event_count ? clip->event_count : number;
}

/* Going backwards, a loop's start is also the end of the lap before. */
static int64_t number_reached_backwards(const ulna_passage *passage, const ulna_voice *voice,
                                        ulna_place place) {
    const ulna_bound_clip *clip = &passage->point->clip;
    const bool at_seam = voice->mode == ULNA_LOOP && place.time == 0;
    return number_at(passage, place, true) - (at_seam ? clip->event_count - before_end(clip) : 0);
}

void ulna_passage_open(ulna_passage *passage, const ulna_voice *before, const ulna_voice *after,
                       int64_t laps) {
    const ulna_bound_clip *clip = &passage->point->clip;
    const bool fresh = before->flags & ULNA_VOICE_FRESH, backwards = passage->rate < 0;
    const ulna_place from = ulna_voice_place(passage->point, before);
    const ulna_place to = ulna_voice_place(passage->point, after);
    passage->lap_size = clip->event_count;
    if (clip->duration == 0) {
        passage->next = backwards ? passage->lap_size - 1 : 0;
        passage->left = fresh ? clip->event_count : 0;
        return;
    }
    if (before->mode == ULNA_PING_PONG) {
        passage->lap_size += before_end(clip) - ulna_events_before(clip, 1);
    }
    int64_t first, last;
    if (backwards) {
        first = fresh ? number_at(passage, from, false)
                      : number_reached_backwards(passage, before, from);
        last = number_reached_backwards(passage, after, to);
    } else {
        first = number_at(passage, from, fresh);
        last = number_at(passage, to, false);
    }
    passage->next = from.lap * passage->lap_size + first - backwards;
    laps += to.lap - from.lap;
    if (fabs((double)laps) * (double)passage->lap_size >= (double)COUNTLESS) {
        passage->left = COUNTLESS;
        return;
    }
    const int64_t count = (laps * passage->lap_size + last - first) * (backwards ? -1 : 1);
    passage->left = count > 0 ? (uint64_t)count : 0;
}

/* The index in the clip of the next event, and its position counted from the passage's lap. */
static uint32_t next_event(const ulna_passage *passage, ulna_time *position) {
    const ulna_bound_clip *clip = &passage->point->clip;
    const int64_t lap = ulna_floor_divide(passage->next, passage->lap_size);
    const int64_t number = passage->next - lap * passage->lap_size;
    const bool returning = number >= clip->event_count;
    const uint32_t index =
        (uint32_t)(returning ? before_end(clip) - 1 - (number - clip->event_count) : number);
    const ulna_cycle *cycle = &passage->cycle;
    const ulna_time there = ulna_cycle_locate(cycle, passage->point, clip->events[index].time);
    *position = lap * cycle->period + (returning ? cycle->period - there : there);
    return index;
}

static void time_next_event(ulna_passage *passage, ulna_time piece) {
    ulna_time position;
    next_event(passage, &position);
    const ulna_time distance = (position - passage->from) * (passage->rate < 0 ? -1 : 1);
    const ulna_time delay = ulna_time_to_go(passage->rate, passage->remainder, distance);
    passage->delay = passage->point->clip.duration == 0 ? 0 : delay < piece ? delay : piece;
}

static ulna_passage *earliest(ulna_passage *passages, uint32_t count) {
    ulna_passage *found = NULL;
    for (ulna_passage *passage = passages; passage < passages + count; passage++) {
        found = passage->left && (!found || passage->delay < found->delay) ? passage : found;
    }
    return found;
}

void ulna_passages_list(ulna_passage *passages, uint32_t count, ulna_time elapsed, ulna_time piece,
                        ulna_step *step) {
    const uint32_t capacity = step->events ? step->capacity : 0;
    for (uint32_t i = 0; i < count && step->event_count < capacity; i++) {
        time_next_event(&passages[i], piece);
    }
    while (step->event_count < capacity) {
        ulna_passage *passage = earliest(passages, count);
        if (!passage) {
            return;
        }
        ulna_time position;
        const ulna_clip *clip = passage->point->clip.clip;
        step->events[step->event_count++] =
            (ulna_fired_event){ulna_clip_event(clip, next_event(passage, &position)), clip,
                               elapsed + passage->delay, passage->layer};
        passage->next += passage->rate < 0 ? -1 : 1;
        if (--passage->left > 0) {
            time_next_event(passage, piece);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t sum = step->unlisted + passages[i].left;
        step->unlisted = sum < COUNTLESS ? sum : COUNTLESS;
    }
}
