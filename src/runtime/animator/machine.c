#include "runtime/animator/machine.h"

#include "runtime/animator/mixer.h"

enum { LONGEST_CHAIN = 8 };

static bool is_trigger(const ulna_animator *animator, uint32_t parameter) {
    return animator->view.parameters[parameter].type == ULNA_PARAMETER_TRIGGER;
}

static uint32_t tested(const ulna_animator *animator, const ulna_stored_transition *way,
                       uint32_t index) {
    return animator->view.conditions[way->conditions.first + index].parameter;
}

static bool uses_trigger(const ulna_animator *animator, const ulna_stored_transition *way) {
    for (uint32_t i = 0; i < way->conditions.count; i++) {
        if (is_trigger(animator, tested(animator, way, i))) {
            return true;
        }
    }
    return false;
}

/* A way from any state would otherwise restart its target for as long as its conditions hold. */
static bool would_restart(const ulna_animator *animator, const ulna_stored_transition *way,
                          uint32_t state) {
    while (state != ULNA_NONE && state != way->to) {
        state = animator->states[state].stored.parent;
    }
    return state == way->to && !uses_trigger(animator, way);
}

static ulna_time wait_for_exit(const ulna_bound_state *state, const ulna_voice *voice,
                               const float *parameters, float exit_time) {
    ulna_cycle cycle;
    ulna_cycle_create(state, voice, &cycle);
    if (cycle.period == 0) {
        /* A still pose lasts one flick, in which its events fire. */
        return voice->flags & ULNA_VOICE_FRESH ? 1 : 0;
    }
    const ulna_rate rate = ulna_rate_of(ulna_voice_speed(state, voice, parameters));
    const ulna_time position = ulna_cycle_position(&cycle, voice);
    /* To six places, so that the float nearest to 0.3 means 0.3. */
    const double share = floor(exit_time * 1e6 + 0.5) / 1e6;
    ulna_time distance = (ulna_time)(share * (double)cycle.period + 0.5) -
                         (rate < 0 ? cycle.duration - position : position);
    if (voice->mode != ULNA_ONCE) {
        distance -= ulna_floor_divide(distance - 1, cycle.period) * cycle.period;
    }
    return ulna_time_to_go(rate, voice->remainder, distance);
}

ulna_exit ulna_machine_next(const ulna_animator *animator, const ulna_logic *logic,
                            uint32_t layer) {
    const float *parameters = ulna_parameters(animator, logic);
    const ulna_voice *voice = logic->mixers[layer].voices;
    const ulna_bound_state *current = &animator->states[voice->state];
    ulna_exit best = {NULL, ULNA_NEVER};
    /* From the least priority to the most, so that the last of equals wins. */
    for (const ulna_bound_state *state = current; state; state = state->outer) {
        const ulna_run run = state->stored.transitions;
        for (uint32_t i = run.count; i-- > 0;) {
            const ulna_stored_transition *way = &animator->view.transitions[run.first + i];
            if (ulna_conditions_hold(animator, way, parameters, layer) &&
                (state == current || !would_restart(animator, way, voice->state))) {
                const ulna_time wait =
                    way->exit_time > 0 ? wait_for_exit(current, voice, parameters, way->exit_time)
                                       : 0;
                best = wait <= best.wait ? (ulna_exit){way, wait} : best;
            }
        }
    }
    return best;
}

void ulna_machine_take(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                       const ulna_stored_transition *way) {
    float *parameters = ulna_edit_parameters(animator, logic);
    for (uint32_t i = 0; i < way->conditions.count; i++) {
        if (is_trigger(animator, tested(animator, way, i))) {
            parameters[tested(animator, way, i)] = -1 - (float)layer;
        }
    }
    const ulna_play how = {
        .speed = 1, .fade = way->fade, .inertial = way->inertial, .sync = way->sync};
    ulna_mixer_start(animator, parameters, &logic->mixers[layer], way->to, &how);
}

/*
 * How long a transition that is due waits after those just taken. A ring stops short of a second
 * round: for a flick if it has an exit time, and otherwise for the piece. A trigger breaks a ring.
 */
static ulna_time wait_in_chain(const ulna_animator *animator, const ulna_exit *taken,
                               uint32_t count, const ulna_stored_transition *way) {
    bool timed = false;
    for (uint32_t i = count; i-- > 0 && !uses_trigger(animator, taken[i].way);) {
        timed = timed || taken[i].way->exit_time > 0;
        if (taken[i].way == way) {
            return timed ? 1 : ULNA_NEVER;
        }
    }
    return count == LONGEST_CHAIN;
}

ulna_exit ulna_machine_settle(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                              bool *entered) {
    ulna_exit taken[LONGEST_CHAIN];
    for (uint32_t count = 0;; count++) {
        ulna_exit exit = ulna_machine_next(animator, logic, layer);
        exit.wait = exit.wait ? exit.wait : wait_in_chain(animator, taken, count, exit.way);
        if (exit.wait != 0) {
            return exit;
        }
        taken[count] = exit;
        ulna_machine_take(animator, logic, layer, exit.way);
        *entered = true;
    }
}

void ulna_triggers_clear(const ulna_animator *animator, ulna_logic *logic) {
    float *parameters = ulna_edit_parameters(animator, logic);
    for (uint32_t i = 0; i < animator->parameter_count; i++) {
        if (parameters[i] < 0 && is_trigger(animator, i)) {
            parameters[i] = 0;
        }
    }
}
