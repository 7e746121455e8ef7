#include "runtime/animator/clock.h"

static bool reaches(ulna_rate rate, uint32_t remainder, ulna_time time, ulna_time distance) {
    const ulna_time gone = ulna_distance(rate, time, &remainder);
    return (rate < 0 ? -gone : gone) >= distance;
}

ulna_time ulna_time_to_go(ulna_rate rate, uint32_t remainder, ulna_time distance) {
    if (distance <= 0) {
        return 0;
    }
    if (!reaches(rate, remainder, ULNA_MAX_STEP, distance)) {
        return ULNA_NEVER;
    }
    /* The estimate is off by rounding alone. */
    const double ahead = rate < 0 ? 1 - remainder * 0x1p-32 : remainder * 0x1p-32;
    ulna_time time = (ulna_time)(((double)distance - ahead) * 0x1p32 / fabs((double)rate));
    while (time > 0 && reaches(rate, remainder, time - 1, distance)) {
        time--;
    }
    while (!reaches(rate, remainder, time, distance)) {
        time++;
    }
    return time;
}

void ulna_cycle_create(const ulna_bound_state *state, const ulna_voice *voice, ulna_cycle *cycle) {
    const bool has_clips = state->segment_count > 0;
    cycle->segment_count = has_clips ? state->segment_count : 1;
    cycle->starts[0] = 0;
    for (uint32_t i = 0; i < cycle->segment_count; i++) {
        cycle->starts[i + 1] =
            cycle->starts[i] + (has_clips ? ulna_blended_length(state, voice, i) : 0);
    }
    cycle->duration = cycle->starts[cycle->segment_count];
    cycle->period = cycle->duration * (voice->mode == ULNA_PING_PONG ? 2 : 1);
}

ulna_time ulna_cycle_time(const ulna_cycle *cycle, const ulna_voice *voice) {
    const ulna_time *start = &cycle->starts[voice->segment];
    return start[0] + ulna_rescale(voice->offset, voice->length, start[1] - start[0]);
}

ulna_time ulna_cycle_position(const ulna_cycle *cycle, const ulna_voice *voice) {
    const ulna_time time = ulna_cycle_time(cycle, voice);
    return voice->flags & ULNA_VOICE_RETURNING ? cycle->period - time : time;
}

void ulna_cycle_seek(const ulna_cycle *cycle, ulna_time position, ulna_voice *voice) {
    voice->flags &= (uint8_t)~ULNA_VOICE_RETURNING;
    if (position > cycle->duration) {
        voice->flags |= ULNA_VOICE_RETURNING;
        position = cycle->period - position;
    }
    uint32_t segment = 0;
    while (segment + 1 < cycle->segment_count && position >= cycle->starts[segment + 1]) {
        segment++;
    }
    voice->segment = (uint8_t)segment;
    voice->offset = position - cycle->starts[segment];
    voice->length = cycle->starts[segment + 1] - cycle->starts[segment];
}

ulna_place ulna_voice_place(const ulna_bound_point *point, const ulna_voice *voice) {
    const ulna_time time = ulna_unwrapped_time(point, voice->segment, voice->offset, voice->length);
    const bool wrapped = time >= point->wrap;
    return (ulna_place){wrapped, wrapped ? time - point->wrap : time,
                        voice->flags & ULNA_VOICE_RETURNING};
}

ulna_time ulna_cycle_locate(const ulna_cycle *cycle, const ulna_bound_point *point,
                            ulna_time time) {
    const bool early = time < point->segments[0].start;
    time += early ? point->clip.duration : 0;
    uint32_t i = 0;
    while (i + 1 < cycle->segment_count && time >= point->segments[i + 1].start) {
        i++;
    }
    const ulna_segment *own = &point->segments[i];
    const ulna_time length = cycle->starts[i + 1] - cycle->starts[i];
    ulna_time offset = own->length ? ulna_rescale(time - own->start, own->length, length) : 0;
    offset += ulna_unwrapped_time(point, i, offset, length) < time;
    return cycle->starts[i] + offset - (early ? cycle->duration : 0);
}
