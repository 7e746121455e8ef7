/*
 * A step is cut into pieces at every exit time, so that a long one takes the transitions of many
 * short ones. All layers move through a piece together, which keeps their events in order.
 */
#include "runtime/animator/handover.h"
#include "runtime/animator/machine.h"
#include "runtime/animator/mixer.h"
#include "runtime/animator/space.h"
#include "runtime/animator/voice.h"

/* More still poses in a row than this are a ring, which would use up any number of exits. */
enum { MOST_INSTANTS = 32 };

typedef struct stepper {
    const ulna_animator *animator;
    ulna_logic *logic;
    ulna_step *step;
    const float *parameters;
    ulna_exit exits[ULNA_MAX_LAYERS]; /* As planned for this piece. */
    bool entered;                     /* A transition was due as it began. */
    uint32_t passage_count;
    ulna_passage passages[ULNA_MAX_LAYERS + 1]; /* One for each layer with events, and a spare. */
} stepper;

static bool travels(const ulna_animator *animator, uint32_t layer) {
    return layer == 0 && animator->root_joint != ULNA_NONE;
}

static bool is_handing_over(const ulna_mixer *mixer) {
    return mixer->speaker != mixer->voices[0].points[0] || ulna_speaking_voice(mixer);
}

/* Moves a voice by the general way, and reports for it if it is the current or speaking one. */
static void stride(stepper *move, uint32_t layer, uint32_t index, ulna_rate rate, ulna_time time,
                   ulna_travel *travel) {
    const ulna_animator *animator = move->animator;
    ulna_mixer *mixer = &move->logic->mixers[layer];
    ulna_passage *passage = &move->passages[move->passage_count];
    ulna_voice *voice = &mixer->voices[index];
    const bool speaks = index == ulna_speaking_voice(mixer);
    const uint32_t speaker = speaks ? mixer->speaker : voice->points[0];
    const ulna_stride done =
        ulna_voice_stride(animator, voice, speaker, rate, time, passage, travel);
    if (done.loops && !travel) {
        mixer->cuts++; /* A clip that keeps its travel jumps back here. */
    }
    if (index == 0) {
        move->step->finished |= (uint32_t)done.finished << layer;
        move->step->loops += layer == 0 ? done.loops : 0;
    }
    if (speaks) {
        passage->layer = layer;
        move->passage_count +=
            passage->left > 0 && ulna_layer_weight(&animator->layers[layer], move->parameters) > 0;
    }
}

static ulna_travel move_layer(stepper *move, uint32_t layer, ulna_time time) {
    const ulna_animator *animator = move->animator;
    ulna_mixer *mixer = &move->logic->mixers[layer];
    const uint32_t count = mixer->voice_count;
    ulna_rate rates[ULNA_MAX_VOICES];
    ulna_mixer_rates(animator, move->parameters, mixer, rates);
    float weights[ULNA_MAX_VOICES];
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = mixer->voices[i].weight;
    }
    if (count > 1) {
        ulna_mixer_fade(mixer, time < mixer->fade_left ? time : mixer->fade_left);
    }
    ulna_travel_blend blend = {0};
    for (uint32_t i = 0; i < count; i++) {
        ulna_voice *voice = &mixer->voices[i];
        ulna_travel own = {0}, *wanted = travels(animator, layer) ? &own : NULL;
        if (is_handing_over(mixer) || !ulna_voice_glide(animator, &animator->states[voice->state],
                                                        voice, rates[i], time, wanted)) {
            stride(move, layer, i, rates[i], time, wanted);
        }
        ulna_travel_add(&blend, own, 0.5 * (weights[i] + voice->weight));
    }
    if (count > 1) {
        ulna_mixer_prune(mixer);
    }
    return ulna_travel_blended(&blend);
}

/* While weights change, travel is blended in short pieces; a long fade gets longer ones. */
static ulna_time fade_piece(ulna_time left) {
    const ulna_time piece = left / 64 > ULNA_TRAVEL_PIECE ? left / 64 : ULNA_TRAVEL_PIECE;
    return piece < left ? piece : left;
}

/* Takes the transitions that are due, and returns how long the next piece may be. */
static ulna_time plan(stepper *move, uint32_t first_layer, ulna_time left) {
    ulna_exit *exits = move->exits;
    const ulna_animator *animator = move->animator;
    bool any_entered = false;
    for (uint32_t layer = first_layer; layer < animator->layer_count; layer++) {
        ulna_mixer *mixer = &move->logic->mixers[layer];
        exits[layer] = (ulna_exit){NULL, ULNA_NEVER};
        if (mixer->paused) {
            continue;
        }
        for (ulna_voice *voice = mixer->voices; voice < mixer->voices + mixer->voice_count;
             voice++) {
            ulna_voice_weigh(&animator->states[voice->state], move->parameters, voice);
        }
        if (!move->step->exits_skipped) {
            bool entered = false;
            exits[layer] = ulna_machine_settle(animator, move->logic, layer, &entered);
            move->step->entered |= (uint32_t)entered << layer;
            any_entered = any_entered || entered;
        }
    }
    move->entered = any_entered;
    if (any_entered) {
        ulna_triggers_clear(animator, move->logic);
    }
    for (uint32_t layer = first_layer; layer < animator->layer_count; layer++) {
        /* A later layer may have used up the trigger that this one was waiting with. */
        if (any_entered && exits[layer].way &&
            !ulna_conditions_hold(animator, exits[layer].way, move->parameters, layer)) {
            exits[layer] = ulna_machine_next(animator, move->logic, layer);
            exits[layer].wait += exits[layer].wait == 0;
        }
        left = exits[layer].wait < left ? exits[layer].wait : left;
        ulna_mixer *mixer = &move->logic->mixers[layer];
        if (is_handing_over(mixer) && !mixer->paused) {
            const ulna_time wait = ulna_hand_over(animator, move->parameters, mixer);
            left = wait < left ? wait : left;
        }
    }
    const ulna_mixer *base = move->logic->mixers;
    if (base->voice_count > 1 && !base->paused && travels(animator, first_layer)) {
        left = fade_piece(base->fade_left) < left ? fade_piece(base->fade_left) : left;
    }
    return left;
}

/* Returns whether there were any. */
static bool take_exits(stepper *move, uint32_t first_layer, ulna_time piece) {
    const ulna_exit *exits = move->exits;
    const ulna_animator *animator = move->animator;
    bool any = false;
    for (uint32_t layer = first_layer; layer < animator->layer_count; layer++) {
        if (exits[layer].wait == piece) {
            ulna_machine_take(animator, move->logic, layer, exits[layer].way);
            move->step->entered |= 1U << layer;
            any = true;
        }
    }
    if (any) {
        ulna_triggers_clear(animator, move->logic);
    }
    return any;
}

/* The general step, for the layers from `first_layer` up. */
static ulna_travel advance_in_pieces(const ulna_animator *animator, ulna_logic *logic,
                                     uint32_t first_layer, ulna_time time, ulna_step *step) {
    stepper move;
    move.animator = animator;
    move.logic = logic;
    move.step = step;
    move.parameters = ulna_parameters(animator, logic);
    ulna_travel total = {0};
    ulna_time elapsed = 0;
    uint32_t exit_count = 0, instants = 0;
    do {
        const ulna_time piece = plan(&move, first_layer, time - elapsed);
        move.passage_count = 0;
        for (uint32_t layer = first_layer; layer < animator->layer_count && piece > 0; layer++) {
            if (!logic->mixers[layer].paused) {
                const ulna_travel travel = move_layer(&move, layer, piece);
                total = layer == 0 ? ulna_travel_join(total, travel) : total;
            }
        }
        ulna_passages_list(move.passages, move.passage_count, elapsed, piece, step);
        /* Conditions count too: one that always holds restarts its fade, and so cuts for ever. */
        exit_count += take_exits(&move, first_layer, piece) || move.entered;
        elapsed += piece;
        instants = piece > 1 ? 0 : instants + 1;
        if (exit_count >= ULNA_MAX_EXITS_IN_A_STEP || instants > MOST_INSTANTS) {
            step->exits_skipped = elapsed < time || step->exits_skipped;
        }
    } while (elapsed < time);
    return total;
}

/* A layer that plays one state, takes no transition and meets no event needs no pieces. */
WIDE_INLINE bool glide(const ulna_animator *animator, ulna_logic *logic, uint32_t layer,
                       ulna_time time, ulna_travel *travel) {
    ulna_mixer *mixer = &logic->mixers[layer];
    ulna_voice *voice = mixer->voices;
    const ulna_bound_state *state = &animator->states[voice->state];
    const float *parameters = ulna_parameters(animator, logic);
    if (mixer->paused) {
        return true;
    }
    if (mixer->voice_count > 1 || !ulna_state_stays(animator, state, parameters, layer)) {
        return false;
    }
    ulna_voice_weigh(state, parameters, voice);
    const ulna_rate rate = ulna_rate_of(ulna_voice_speed(state, voice, parameters));
    return !is_handing_over(mixer) && ulna_voice_glide(animator, state, voice, rate, time, travel);
}

static ulna_root_motion gather(ulna_logic *logic, ulna_travel travel) {
    const ulna_heading old = logic->heading;
    logic->x += travel.x * old.cos + travel.z * old.sin;
    logic->y += travel.y;
    logic->z += travel.z * old.cos - travel.x * old.sin;
    if (travel.yaw != 0) {
        const ulna_heading turn = ulna_heading_of(travel.yaw);
        logic->heading = ulna_heading_tidy(old.cos * turn.cos - old.sin * turn.sin,
                                           old.sin * turn.cos + old.cos * turn.sin);
    }
    return (ulna_root_motion){
        {(float)travel.x, (float)travel.y, (float)travel.z},
        (float)(fabs(travel.yaw) > 3 ? ulna_wrap_yaw(travel.yaw) : travel.yaw)};
}

/* The layers above the first. Rarer work stays apart, to keep the commonest step short. */
WIDE_APART void advance_upper(const ulna_animator *animator, ulna_logic *logic, ulna_time time,
                              ulna_step *step) {
    for (uint32_t layer = 1; layer < animator->layer_count; layer++) {
        if (!glide(animator, logic, layer, time, NULL)) {
            advance_in_pieces(animator, logic, layer, time, step);
            return;
        }
    }
}

/* `travel` is NULL without root motion. */
WIDE_INLINE void advance_layers(const ulna_animator *animator, ulna_logic *logic, ulna_time time,
                                ulna_step *step, ulna_travel *travel) {
    if (!glide(animator, logic, 0, time, travel)) {
        const ulna_travel whole = advance_in_pieces(animator, logic, 0, time, step);
        if (travel) {
            *travel = whole;
        }
    } else if (animator->layer_count > 1) {
        advance_upper(animator, logic, time, step);
    }
}

WIDE_APART void advance_with_root(const ulna_animator *animator, ulna_logic *logic, ulna_time time,
                                  ulna_step *step) {
    ulna_travel travel = {0};
    advance_layers(animator, logic, time, step, &travel);
    step->root = gather(logic, travel);
}

bool ulna_animator_advance(const ulna_animator *animator, ulna_logic *logic, ulna_time time,
                           ulna_step *step) {
    ulna_step unread;
    ulna_step *report = step ? step : &unread;
    *report =
        (ulna_step){.events = step ? step->events : NULL, .capacity = step ? step->capacity : 0};
    time = time < 0 ? 0 : time < ULNA_MAX_STEP ? time : ULNA_MAX_STEP;
    logic->clock += (uint64_t)time;

    if (animator->root_joint == ULNA_NONE) {
        advance_layers(animator, logic, time, report, NULL);
    } else {
        advance_with_root(animator, logic, time, report);
    }
    return !step || step->unlisted == 0;
}
