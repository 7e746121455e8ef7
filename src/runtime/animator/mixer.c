#include "runtime/animator/mixer.h"

#include "runtime/animator/space.h"
#include "runtime/animator/sync.h"

static ulna_time matching_position(const ulna_animator *animator, const ulna_voice *old,
                                   const ulna_voice *voice, const ulna_cycle *cycle) {
    const ulna_bound_point *from = &animator->states[old->state].points[old->points[0]];
    const ulna_bound_point *to = &animator->states[voice->state].points[voice->points[0]];
    const ulna_time time = ulna_matching_time(
        (ulna_gait){from->clip.clip, ulna_is_mirrored(old, from)}, ulna_point_time(from, old),
        (ulna_gait){to->clip.clip, ulna_is_mirrored(voice, to)});
    const ulna_time position = ulna_cycle_locate(cycle, to, time);
    return position < 0 ? position + cycle->duration : position;
}

static ulna_voice make_voice(const ulna_animator *animator, const float *parameters, uint32_t index,
                             const ulna_play *how, ulna_voice *old) {
    const ulna_bound_state *state = &animator->states[index];
    const bool chooses_mode = state->stored.kind == ULNA_STATE_CLIP && how->mode != ULNA_LOOP;
    ulna_voice voice = {.speed = ulna_limit_speed(how->speed),
                        .state = (uint16_t)index,
                        .mode = (uint8_t)(chooses_mode ? how->mode : state->stored.mode),
                        .flags = ULNA_VOICE_FRESH | (how->mirror ? ULNA_VOICE_MIRRORED : 0)};
    ulna_voice_weigh(state, parameters, &voice);
    ulna_cycle cycle;
    ulna_cycle_create(state, &voice, &cycle);
    ulna_time position = ulna_voice_speed(state, &voice, parameters) < 0 ? cycle.duration : 0;
    if (how->sync && old && cycle.duration > 0 && old->length > 0) {
        position = matching_position(animator, old, &voice, &cycle);
        /* What lies at this very phase, the old state has just fired. */
        voice.flags &= (uint8_t)(old->flags | ~ULNA_VOICE_FRESH);
        old->flags |= ULNA_VOICE_FOLLOWS;
    }
    ulna_cycle_seek(&cycle, position, &voice);
    return voice;
}

static void drop_voice(ulna_mixer *mixer, uint32_t index) {
    ulna_voice *voices = mixer->voices;
    if (voices[index].flags & ULNA_VOICE_SPEAKS) {
        ulna_mixer_reset_speaker(mixer);
    }
    const uint32_t count = --mixer->voice_count;
    if (index < count && !(voices[index].flags & ULNA_VOICE_FOLLOWS)) {
        voices[index + 1].flags &= (uint8_t)~ULNA_VOICE_FOLLOWS;
    }
    memmove(&voices[index], &voices[index + 1], (count - index) * sizeof *voices);
    voices[count] = (ulna_voice){0};
}

void ulna_mixer_prune(ulna_mixer *mixer) {
    for (uint32_t i = mixer->voice_count; i-- > 1;) {
        if (!(mixer->voices[i].weight > 0)) {
            drop_voice(mixer, i);
        }
    }
    if (mixer->voice_count == 1) {
        mixer->voices[0].weight = 1;
        mixer->fade_left = 0;
        mixer->inertial = false;
    }
}

void ulna_mixer_start(const ulna_animator *animator, const float *parameters, ulna_mixer *mixer,
                      uint32_t state, const ulna_play *how) {
    while (animator->states[state].stored.kind == ULNA_STATE_MACHINE) {
        state++;
    }
    ulna_voice *voices = mixer->voices;
    if (ulna_speaking_voice(mixer)) {
        ulna_mixer_reset_speaker(mixer);
    }
    const ulna_voice voice =
        make_voice(animator, parameters, state, how, mixer->voice_count ? voices : NULL);
    /* With every voice in use, the old one may have to make room at any time. */
    const bool old_speaks = voices[0].flags & ULNA_VOICE_FOLLOWS && voices[0].weight > 0 &&
                            voices[0].mode == ULNA_LOOP && voice.mode == ULNA_LOOP &&
                            mixer->voice_count + 1 < ULNA_MAX_VOICES;
    if (mixer->voice_count > 0 && !(voices[0].weight > 0)) {
        drop_voice(mixer, 0);
    }
    memmove(&voices[1], &voices[0], mixer->voice_count++ * sizeof *voices);
    voices[0] = voice;
    if (old_speaks) {
        voices[1].flags |= ULNA_VOICE_SPEAKS;
    } else {
        ulna_mixer_reset_speaker(mixer);
    }
    mixer->starts++;
    /* An inertial fade shows what no voices add up to, so only another can take over from it. */
    mixer->inertial |= how->inertial;
    mixer->fade_left = how->fade < ULNA_MAX_DURATION ? how->fade : ULNA_MAX_DURATION;
    if (how->fade <= 0) {
        mixer->cuts++;
        for (uint32_t i = 1; i < mixer->voice_count; i++) {
            voices[i].weight = 0;
        }
    }
    ulna_mixer_prune(mixer);
}

/* Hands the lightest old voice's weight to the other old ones. Returns the time that it took. */
static ulna_time make_room(ulna_mixer *mixer, ulna_time time) {
    ulna_voice *voices = mixer->voices, *lightest = &voices[1];
    float total = 0;
    for (ulna_voice *voice = voices + 1; voice < voices + ULNA_MAX_VOICES; voice++) {
        lightest = voice->weight <= lightest->weight ? voice : lightest;
        total += voice->weight;
    }
    /* At the pace of the fade itself, which then still ends on time. */
    const double left = (double)mixer->fade_left, weight = lightest->weight;
    const ulna_time needed = (ulna_time)(weight * left);
    const float kept =
        time < needed ? (float)((weight * left - (double)time) / (left - (double)time)) : 0;
    const float growth = (1 - kept) / (total - lightest->weight);
    for (ulna_voice *voice = voices + 1; voice < voices + ULNA_MAX_VOICES; voice++) {
        voice->weight = voice == lightest ? kept : voice->weight * growth;
    }
    return time < needed ? time : needed;
}

void ulna_mixer_fade(ulna_mixer *mixer, ulna_time time) {
    if (mixer->voice_count == ULNA_MAX_VOICES) {
        const ulna_time taken = make_room(mixer, time);
        mixer->fade_left -= taken;
        time -= taken;
    }
    if (time == 0) {
        return;
    }
    const float kept = (float)((double)(mixer->fade_left - time) / (double)mixer->fade_left);
    float old = 0;
    for (uint32_t i = 1; i < mixer->voice_count; i++) {
        const float weight = mixer->voices[i].weight * kept;
        /* Endless interruptions would otherwise shrink a weight to a denormal. */
        mixer->voices[i].weight = weight > 1e-20F ? weight : 0;
        old += weight;
    }
    mixer->voices[0].weight = old < 1 ? 1 - old : 0;
    mixer->fade_left -= time;
}

static double period_of(const ulna_animator *animator, const ulna_voice *voice) {
    ulna_cycle cycle;
    ulna_cycle_create(&animator->states[voice->state], voice, &cycle);
    return (double)cycle.period;
}

void ulna_mixer_rates(const ulna_animator *animator, const float *parameters,
                      const ulna_mixer *mixer, ulna_rate *rates) {
    double speed = 0;
    for (uint32_t i = 0; i < mixer->voice_count; i++) {
        const ulna_voice *voice = &mixer->voices[i];
        const double lead =
            i > 0 && voice->flags & ULNA_VOICE_FOLLOWS ? period_of(animator, voice - 1) : 0;
        speed = lead > 0 ? speed * period_of(animator, voice) / lead
                         : ulna_voice_speed(&animator->states[voice->state], voice, parameters);
        rates[i] = ulna_rate_of(speed);
    }
}
