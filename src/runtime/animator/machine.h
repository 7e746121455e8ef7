/* State machines: which transition is due, and when. */
#ifndef ULNA_MACHINE_H
#define ULNA_MACHINE_H

#include "runtime/animator/calm.h"

/*
 * A trigger is 1 when set. A layer that uses it leaves -1 minus its number there, so that at the
 * same instant other layers still see it set; ulna_triggers_clear then makes it 0.
 */
static inline bool ulna_condition_holds(const ulna_animator *animator,
                                        const ulna_stored_condition *test, const float *parameters,
                                        uint32_t layer) {
    const float value = parameters[test->parameter];
    if (test->comparison == ULNA_IS_NOT) {
        return value != test->value &&
               (value != -1 - (float)layer ||
                animator->view.parameters[test->parameter].type != ULNA_PARAMETER_TRIGGER);
    }
    enum { LESS = 1, SAME = 2, MORE = 4 };
    static const uint8_t accepted[] = {[ULNA_IS] = SAME,
                                       [ULNA_ABOVE] = MORE,
                                       [ULNA_AT_LEAST] = MORE | SAME,
                                       [ULNA_BELOW] = LESS,
                                       [ULNA_AT_MOST] = LESS | SAME};
    return accepted[test->comparison] >> ((value >= test->value) + (value > test->value)) & 1;
}

static inline bool ulna_conditions_hold(const ulna_animator *animator,
                                        const ulna_stored_transition *way, const float *parameters,
                                        uint32_t layer) {
    const ulna_stored_condition *tests = animator->view.conditions + way->conditions.first;
    for (uint32_t i = 0; i < way->conditions.count; i++) {
        if (!ulna_condition_holds(animator, &tests[i], parameters, layer)) {
            return false;
        }
    }
    return true;
}

/* True if no way out of a state has its conditions met, as in most steps. */
static inline bool ulna_state_stays(const ulna_animator *animator, const ulna_bound_state *state,
                                    const float *parameters, uint32_t layer) {
    if (ulna_guards_hold(state, parameters)) {
        return true;
    }
    do {
        const ulna_run run = state->stored.transitions;
        for (uint32_t i = run.first; i < run.first + run.count; i++) {
            if (ulna_conditions_hold(animator, &animator->view.transitions[i], parameters, layer)) {
                return false;
            }
        }
        state = state->outer;
    } while (state);
    return true;
}

/* A transition that will be due after `wait`, unless parameters change. */
typedef struct ulna_exit {
    const ulna_stored_transition *way;
    ulna_time wait; /* Or ULNA_NEVER. */
} ulna_exit;

ulna_exit ulna_machine_next(const ulna_animator *animator, const ulna_logic *logic, uint32_t layer);

/* Takes the transitions that are due now, and returns the next. Sets `*entered` if it took any. */
ulna_exit ulna_machine_settle(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                              bool *entered);

void ulna_machine_take(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                       const ulna_stored_transition *way);

void ulna_triggers_clear(const ulna_animator *animator, ulna_logic *logic);

#endif
