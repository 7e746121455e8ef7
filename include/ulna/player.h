/**
 * Playing clips by name: speed, looping, cross-fades, pausing, seeking and reversing.
 *
 * An animator without a graph has one layer, number 0, with a state for each clip; it starts by
 * looping the first. With a graph, the same calls steer any layer's states by hand.
 * ulna_animator_advance and ulna_animator_pose do the rest.
 */
#ifndef ULNA_PLAYER_H
#define ULNA_PLAYER_H

#include "ulna/animator.h"

/** Zero selects each default. */
typedef struct ulna_play {
    /** ULNA_LOOP leaves a graph's state as it was described. A blend space keeps its own mode. */
    ulna_play_mode mode;
    double speed;   /**< Default: 1. A negative one starts at the end. Multiplies a state's own. */
    ulna_time fade; /**< From whatever shows now, even in the middle of another fade. */
    bool inertial;  /**< As in ulna_transition. */
    bool sync;
    bool mirror;
    uint32_t layer;
} ulna_play;

/** Starts a clip or a state from its beginning, and ends a pause. `how` may be NULL. */
ULNA_API ulna_result ulna_player_play(const ulna_animator *animator, ulna_logic *logic,
                                      const char *name, const ulna_play *how, ulna_error *error);

/** Stops a layer's clocks, fades and transitions, or lets them go on. */
ULNA_API void ulna_player_pause(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                                bool paused);

/**
 * Jumps to a time, held within the clip, without events or root motion on the way. Events at that
 * very time fire with the next step, and a one-shot may finish again.
 */
ULNA_API void ulna_player_seek(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                               ulna_time time);

/** Held within ULNA_MAX_SPEED either way. Here 0 stands still. */
ULNA_API void ulna_player_set_speed(const ulna_animator *animator, ulna_logic *logic,
                                    uint32_t layer, double speed);

/** Turns round on the spot. A one-shot then finishes at its other end. */
ULNA_API void ulna_player_reverse(const ulna_animator *animator, ulna_logic *logic, uint32_t layer);

typedef struct ulna_playing {
    const char *name;   /**< Of the clip or the state that was started last. */
    ulna_time time;     /**< Within its cycle. */
    ulna_time duration; /**< For a blend space, the weighted mean of its clips'. */
    double speed;       /**< As given to the calls above. */
    float weight;       /**< Below 1 while it fades in. */
    bool paused;
    bool finished; /**< A one-shot stands at its end. */
} ulna_playing;

ULNA_API ulna_playing ulna_player_status(const ulna_animator *animator, const ulna_logic *logic,
                                         uint32_t layer);

#endif
