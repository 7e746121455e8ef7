#include "runtime/animator/mixer.h"
#include "runtime/base/suggest.h"

#include <assert.h>

static const char *state_name(const void *states, uint32_t index) {
    return ((const ulna_bound_state *)states)[index].name;
}

ulna_result ulna_player_play(const ulna_animator *animator, ulna_logic *logic, const char *name,
                             const ulna_play *how, ulna_error *error) {
    ulna_play filled = how ? *how : (ulna_play){0};
    filled.speed = filled.speed == 0 ? 1 : filled.speed;
    if (filled.layer >= animator->layer_count) {
        return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "there is no layer %u; there are %u, from 0",
                         filled.layer, animator->layer_count);
    }
    if ((unsigned)filled.mode > ULNA_PING_PONG) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "%u is no play mode", (unsigned)filled.mode);
    }
    /* In a graph, a layer's first state is the layer itself. */
    const uint32_t skipped = animator->view.states != NULL;
    const ulna_run run = animator->layers[filled.layer].stored.states;
    const ulna_name_list list = {skipped ? "state" : "clip", state_name,
                                 animator->states + run.first + skipped, run.count - skipped};
    const uint32_t found = ulna_name_find(list, name, error);
    if (found == ULNA_NONE) {
        return ULNA_ERROR_NOT_FOUND;
    }
    ulna_mixer *mixer = &logic->mixers[filled.layer];
    mixer->paused = false;
    ulna_mixer_start(animator, ulna_parameters(animator, logic), mixer, run.first + skipped + found,
                     &filled);
    return ULNA_OK;
}

static ulna_mixer *mixer_of(const ulna_animator *animator, ulna_logic *logic, uint32_t layer) {
    assert(layer < animator->layer_count);
    (void)animator;
    return &logic->mixers[layer];
}

void ulna_player_pause(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                       bool paused) {
    mixer_of(animator, logic, layer)->paused = paused;
}

void ulna_player_seek(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                      ulna_time time) {
    ulna_mixer *mixer = mixer_of(animator, logic, layer);
    ulna_voice *voice = mixer->voices;
    ulna_cycle cycle;
    ulna_cycle_create(&animator->states[voice->state], voice, &cycle);
    time = time < 0 ? 0 : time < cycle.duration ? time : cycle.duration;
    const bool returning = voice->flags & ULNA_VOICE_RETURNING && time > 0;
    ulna_cycle_seek(&cycle, returning ? cycle.period - time : time, voice);
    voice->flags = (uint8_t)((voice->flags | ULNA_VOICE_FRESH) & ~ULNA_VOICE_FINISHED);
    voice->remainder = 0;
    mixer->cuts++;
}

void ulna_player_set_speed(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                           double speed) {
    mixer_of(animator, logic, layer)->voices[0].speed = ulna_limit_speed(speed);
}

void ulna_player_reverse(const ulna_animator *animator, ulna_logic *logic, uint32_t layer) {
    mixer_of(animator, logic, layer)->voices[0].speed *= -1;
}

ulna_playing ulna_player_status(const ulna_animator *animator, const ulna_logic *logic,
                                uint32_t layer) {
    assert(layer < animator->layer_count);
    const ulna_mixer *mixer = &logic->mixers[layer];
    const ulna_voice *voice = mixer->voices;
    const ulna_bound_state *state = &animator->states[voice->state];
    ulna_cycle cycle;
    ulna_cycle_create(state, voice, &cycle);
    return (ulna_playing){.name = state->name,
                          .time = ulna_cycle_time(&cycle, voice),
                          .duration = cycle.duration,
                          .speed = voice->speed,
                          .weight = voice->weight,
                          .paused = mixer->paused,
                          .finished = voice->flags & ULNA_VOICE_FINISHED};
}
