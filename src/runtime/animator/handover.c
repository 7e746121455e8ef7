/*
 * Two clips that have equally many events of one name are taken to mean the same ones, at slightly
 * different places. Between those places one clip is ahead of the other, and a handover waits.
 */
#include "runtime/animator/handover.h"

#include <string.h>

/* Names are compared two by two, so clips with more events hand over at once. */
enum { MOST_EVENTS = 32, MOST_MARKS = 2 * MOST_EVENTS };

/* A little under a half, since events half a cycle apart are common and must round one way. */
#define ROUNDING 0.499

typedef struct mark {
    const char *name;
    ulna_time ahead; /* In the heir's cycle, to where it fires next; or ULNA_NEVER. */
    uint32_t kind;   /* The first mark of that name. */
    int side;        /* -1 in the speaker, and 1 in its heir. */
} mark;

typedef struct tally {
    int surplus; /* How many more of a kind the heir has. */
    double lead; /* How many more of them it has passed. */
} tally;

/* A clip as it plays. */
typedef struct runner {
    const ulna_voice *voice;
    const ulna_bound_point *point;
    ulna_cycle cycle;
} runner;

typedef struct course {
    const runner *heir;
    bool backwards;
    uint32_t count;
    mark marks[MOST_MARKS]; /* The nearest is first. */
    tally tallies[MOST_MARKS];
} course;

static runner runner_of(const ulna_animator *animator, const ulna_voice *voice, uint32_t point) {
    const ulna_bound_state *state = &animator->states[voice->state];
    runner made = {.voice = voice, .point = state->points + point};
    ulna_cycle_create(state, voice, &made.cycle);
    return made;
}

static ulna_time distance_to(const course *way, const runner *from, ulna_time time) {
    const ulna_place place = ulna_voice_place(from->point, from->voice);
    const ulna_time lap = from->cycle.duration;
    const ulna_time gap = ulna_cycle_locate(&from->cycle, from->point, time) + place.lap * lap -
                          ulna_cycle_time(&from->cycle, from->voice);
    const bool passed = way->backwards ? time >= place.time : time <= place.time;
    if (passed && from->voice->mode != ULNA_LOOP) {
        return ULNA_NEVER;
    }
    /* Going backwards, a loop's start is also the end of the lap before. */
    const bool passed_twice = way->backwards && time - place.time == from->point->clip.duration;
    const ulna_time own = (way->backwards ? -gap : gap) + (passed + passed_twice) * lap;
    const ulna_time ahead = ulna_rescale(own > 1 ? own : 1, lap, way->heir->cycle.duration);
    return ahead > 1 ? ahead : 1;
}

static void add_mark(course *way, mark added) {
    added.kind = way->count;
    for (uint32_t i = 0; i < way->count && added.kind == way->count; i++) {
        added.kind = strcmp(way->marks[i].name, added.name) == 0 ? way->marks[i].kind : added.kind;
    }
    /* In a loop, an event that has just passed lies a lap further ahead than its twin. */
    tally *sum = &way->tallies[added.kind];
    sum->surplus += added.side;
    sum->lead += way->heir->voice->mode == ULNA_LOOP
                     ? added.side * (double)added.ahead / (double)way->heir->cycle.duration
                     : added.side * (added.ahead == ULNA_NEVER);
    uint32_t at = way->count++;
    for (; at > 0 && way->marks[at - 1].ahead > added.ahead; at--) {
        way->marks[at] = way->marks[at - 1];
    }
    way->marks[at] = added;
}

static void add_marks(course *way, const runner *from, int side) {
    for (uint32_t i = 0; i < from->point->clip.event_count; i++) {
        const ulna_event event = ulna_clip_event(from->point->clip.clip, i);
        add_mark(way, (mark){event.name, distance_to(way, from, event.time), .side = side});
    }
}

static bool is_level(const course *way) {
    for (const tally *sum = way->tallies; sum < way->tallies + way->count; sum++) {
        if (sum->surplus == 0 && floor(sum->lead + ROUNDING) != 0) {
            return false;
        }
    }
    return true;
}

/* 0 if the clips are level now, or never will be. */
static ulna_time distance_to_level(course *way) {
    if (is_level(way)) {
        return 0;
    }
    const mark *end = way->marks + way->count;
    for (const mark *next = way->marks; next < end && next->ahead != ULNA_NEVER; next++) {
        way->tallies[next->kind].lead += next->side;
        if ((next + 1 == end || next[1].ahead > next->ahead) && is_level(way)) {
            return next->ahead;
        }
    }
    return 0;
}

static bool can_be_matched(const runner *each) {
    const ulna_bound_clip *clip = &each->point->clip;
    return each->cycle.duration > 0 && clip->duration > 0 && clip->event_count > 0 &&
           clip->event_count <= MOST_EVENTS;
}

ulna_time ulna_hand_over(const ulna_animator *animator, const float *parameters,
                         ulna_mixer *mixer) {
    const ulna_voice *voice = mixer->voices, *speaking = voice + ulna_speaking_voice(mixer);
    const runner speaker = runner_of(animator, speaking, mixer->speaker);
    const runner heir = runner_of(animator, voice, voice->points[0]);
    if (!(voice->flags & ULNA_VOICE_FRESH) && can_be_matched(&speaker) && can_be_matched(&heir)) {
        const ulna_rate rate =
            ulna_rate_of(ulna_voice_speed(&animator->states[voice->state], voice, parameters));
        course way = {.heir = &heir,
                      .backwards = (rate < 0) != ((voice->flags & ULNA_VOICE_RETURNING) != 0)};
        add_marks(&way, &speaker, -1);
        add_marks(&way, &heir, 1);
        const ulna_time distance = distance_to_level(&way);
        if (distance > 0) {
            /* An old voice ends with its fade. */
            const ulna_time wait = ulna_time_to_go(rate, voice->remainder, distance);
            return speaking != voice && mixer->fade_left < wait ? mixer->fade_left : wait;
        }
    }
    ulna_mixer_reset_speaker(mixer);
    return ULNA_NEVER;
}
