#include "runtime/animator/travel.h"

#include "runtime/base/trig.h"

enum { MOST_PIECES = 256 };

double ulna_wrap_yaw(double yaw) {
    const double circles = yaw / (2 * ULNA_PI);
    return fabs(yaw) <= ULNA_PI ? yaw : (circles - floor(circles + 0.5)) * (2 * ULNA_PI);
}

ulna_heading ulna_heading_of_any(double yaw) {
    const float wrapped = (float)ulna_wrap_yaw(yaw);
    return ulna_heading_tidy(ulna_cos(wrapped), ulna_sin(wrapped));
}

static ulna_travel undo(ulna_travel travel) {
    return ulna_travel_join((ulna_travel){.yaw = -travel.yaw},
                            (ulna_travel){-travel.x, -travel.y, -travel.z, 0});
}

/* By squaring, so any count takes little time. */
static ulna_travel repeat(ulna_travel travel, int64_t count) {
    ulna_travel total = {0}, power = count < 0 ? undo(travel) : travel;
    for (int64_t left = count < 0 ? -count : count; left > 0; left /= 2) {
        total = left % 2 ? ulna_travel_join(total, power) : total;
        power = left > 1 ? ulna_travel_join(power, power) : power;
    }
    return total;
}

static ulna_travel across_laps(const ulna_bound_clip *clip, ulna_time from, ulna_time to,
                               int64_t laps) {
    if (laps == 0) {
        return ulna_clip_travel(clip, from, to);
    }
    const ulna_time seam = laps > 0 ? clip->duration : 0;
    const ulna_travel whole =
        repeat(ulna_clip_travel(clip, 0, clip->duration), laps > 0 ? laps - 1 : laps + 1);
    return ulna_travel_join(ulna_travel_join(ulna_clip_travel(clip, from, seam), whole),
                            ulna_clip_travel(clip, clip->duration - seam, to));
}

/* Exact for one clip or for clips that go straight; otherwise for a short way. */
static ulna_travel in_one_piece(const ulna_animator *animator, const ulna_voice *before,
                                const ulna_voice *after, int64_t laps) {
    const ulna_bound_state *state = &animator->states[before->state];
    ulna_travel_blend blend = {0};
    for (uint32_t i = 0; i < ulna_source_count(before); i++) {
        const ulna_bound_point *point = &state->points[before->points[i]];
        if (point->clip.path) {
            const ulna_place from = ulna_voice_place(point, before);
            const ulna_place to = ulna_voice_place(point, after);
            const ulna_travel travel =
                across_laps(&point->clip, from.time, to.time, laps + to.lap - from.lap);
            const bool mirrored = ulna_is_mirrored(before, point);
            ulna_travel_add(&blend, mirrored ? ulna_travel_reflect(animator, travel) : travel,
                            ulna_source_weight(before, i));
        }
    }
    return ulna_travel_blended(&blend);
}

/* Between positions from 0 to the duration. */
static ulna_travel in_pieces(const ulna_animator *animator, const ulna_cycle *cycle,
                             ulna_voice voice, ulna_time from, ulna_time to) {
    const ulna_time wanted = (to > from ? to - from : from - to) / (ULNA_TRAVEL_PIECE / 2) + 1;
    const ulna_time pieces = wanted < MOST_PIECES ? wanted : MOST_PIECES;
    ulna_travel total = {0};
    ulna_cycle_seek(cycle, from, &voice);
    for (ulna_time i = 1; i <= pieces; i++) {
        const ulna_voice before = voice;
        ulna_cycle_seek(cycle, from + (to - from) * i / pieces, &voice);
        total = ulna_travel_join(total, in_one_piece(animator, &before, &voice, 0));
    }
    return total;
}

static bool blends_turns(const ulna_bound_state *state, const ulna_voice *voice) {
    bool turns = false;
    for (uint32_t i = 0; i < ulna_source_count(voice); i++) {
        turns = turns || state->points[voice->points[i]].clip.turns;
    }
    return turns && ulna_source_count(voice) > 1;
}

ulna_travel ulna_voice_travel(const ulna_animator *animator, const ulna_cycle *cycle,
                              const ulna_voice *before, const ulna_voice *after, int64_t laps) {
    /* A ping-pong comes back to where it was. */
    laps = before->mode == ULNA_LOOP ? laps : 0;
    const ulna_time from = ulna_cycle_time(cycle, before), to = ulna_cycle_time(cycle, after);
    const ulna_time distance = laps * cycle->duration + to - from;
    if (!blends_turns(&animator->states[before->state], before) ||
        (distance >= -ULNA_TRAVEL_PIECE && distance <= ULNA_TRAVEL_PIECE)) {
        return in_one_piece(animator, before, after, laps);
    }
    if (laps == 0) {
        return in_pieces(animator, cycle, *before, from, to);
    }
    const ulna_time seam = laps > 0 ? cycle->duration : 0;
    const int64_t whole = laps > 0 ? laps - 1 : laps + 1;
    ulna_travel total = in_pieces(animator, cycle, *before, from, seam);
    if (whole != 0) {
        const ulna_travel lap = in_pieces(animator, cycle, *before, 0, cycle->duration);
        total = ulna_travel_join(total, repeat(lap, whole));
    }
    return ulna_travel_join(total, in_pieces(animator, cycle, *before, cycle->duration - seam, to));
}
