/*
 * Finding each frame's cheapest fields that hold the bound: first the code, then narrower widths.
 * Every frame spends the whole bound, where one step for the clip would suit only the worst.
 */
#include "import/compress/truth.h"

enum { MAX_NARROWINGS = 16, FRAMES_A_REPORT = 512 };

/* The coarsest codes worth a trial. Keys are finer, since they predict everything else. */
enum { HIGHEST_CODE = ULNA_CODE_ONE + 16, HIGHEST_KEY_CODE = ULNA_CODE_ONE };

/* Leaves room for the rounding of a game's own model-space products. */
static const float BOUND_SHARE = 0.995F;

typedef struct search {
    const ulna_job *job;
    ulna_truth truth;
    int codes[ULNA_LANES]; /* Of the latest trials. */

    /* The best for this frame so far. Its fields are in place. */
    uint32_t frame;
    int code;
    uint32_t cost;
    float error;
    uint8_t *widths;
    float *excesses; /* How far each group is from fitting one bit less; infinite once tried. */
} search;

static void run_trials(search *state, int lowest, int spacing) {
    const int span = (ULNA_LANES - 1) * spacing;
    lowest = lowest > ULNA_CODE_MASK - span ? ULNA_CODE_MASK - span : lowest;
    lowest = lowest < 0 ? 0 : lowest;
    for (int i = 0; i < ULNA_LANES; i++) {
        state->codes[i] = lowest + i * spacing;
        state->truth.trial.multipliers[i] = ulna_code_value((uint32_t)state->codes[i]);
    }
    ULNA_KERNEL_CHOOSE(ulna_trial_run)(&state->truth.trial);
}

static uint32_t width_in(const ulna_trial *trial, uint32_t group, int index) {
    return ulna_width_of((int32_t)trial->lows[group][index], (int32_t)trial->highs[group][index]);
}

static uint32_t cost_of(const search *state, int index) {
    const uint32_t lanes = state->job->quantized.lane_count;
    uint32_t bytes = 0;
    for (uint32_t group = 0; group < state->truth.trial.group_count; group++) {
        bytes += width_in(&state->truth.trial, group, index)
                 << ulna_row_shift(lanes - group * ULNA_LANES);
    }
    return bytes;
}

static void accept(search *state, int index) {
    const ulna_quantized *quantized = &state->job->quantized;
    const ulna_trial *trial = &state->truth.trial;
    state->code = state->codes[index];
    state->cost = cost_of(state, index);
    state->error = trial->errors[index];
    quantized->codes[state->frame] = (uint8_t)state->code;
    int32_t *row = ulna_quantized_row(quantized, state->frame);
    for (uint32_t lane = 0; lane < quantized->lane_count; lane++) {
        row[lane] = (int32_t)trial->fields[lane][index];
    }
    for (uint32_t group = 0; group < trial->group_count; group++) {
        const uint32_t width = width_in(trial, group, index);
        const float size = fmaxf(-trial->lows[group][index], trial->highs[group][index] + 1);
        state->widths[group] = (uint8_t)width;
        if (isfinite(state->excesses[group])) {
            state->excesses[group] = width ? size / (float)(1 << width) : INFINITY;
        }
    }
}

/* Takes the cheapest trial that holds, if it beats the best. Of equals, the most exact. */
static bool accept_cheapest(search *state) {
    const float *errors = state->truth.trial.errors;
    uint32_t least = state->cost;
    float error = state->error;
    int best = -1;
    for (int i = 0; i < ULNA_LANES; i++) {
        const uint32_t cost = errors[i] <= 1 ? cost_of(state, i) : UINT32_MAX;
        if (errors[i] <= 1 && (cost < least || (cost == least && errors[i] < error))) {
            least = cost;
            error = errors[i];
            best = i;
        }
    }
    if (best >= 0) {
        accept(state, best);
    }
    return best >= 0;
}

/* All keys share their widths, so a key takes the first code that holds, from a fixed one down. */
static bool accept_coarsest(search *state) {
    for (int i = ULNA_LANES; i-- > 0;) {
        if (state->truth.trial.errors[i] <= 1) {
            accept(state, i);
            return true;
        }
    }
    return false;
}

/* If nothing holds, the most exact stands, and the final measurement judges it. */
static void find_code(search *state, int highest, bool (*choose)(search *)) {
    const int spacing = 2, span = (ULNA_LANES - 1) * spacing;
    memset(state->truth.caps, ULNA_UNCAPPED, state->truth.trial.group_count);
    state->truth.trial.gives_up = false;
    for (int lowest = highest - span; lowest > -span; lowest -= span) {
        run_trials(state, lowest, spacing);
        if (choose(state)) {
            return;
        }
    }
    int best = 0;
    for (int i = 1; i < ULNA_LANES; i++) {
        best = state->truth.trial.errors[i] < state->truth.trial.errors[best] ? i : best;
    }
    accept(state, best);
}

/* Clamps the groups that come nearest to fitting a bit less, where the others can make it up. */
static void narrow_widths(search *state) {
    const uint32_t groups = state->truth.trial.group_count;
    state->truth.trial.gives_up = true;
    for (int round = 0; round < MAX_NARROWINGS; round++) {
        uint32_t nearest = 0;
        for (uint32_t group = 1; group < groups; group++) {
            nearest = state->excesses[group] < state->excesses[nearest] ? group : nearest;
        }
        if (!isfinite(state->excesses[nearest])) {
            return;
        }
        memcpy(state->truth.caps, state->widths, groups);
        state->truth.caps[nearest]--;
        run_trials(state, state->code - 6, 1);
        if (!accept_cheapest(state)) {
            state->excesses[nearest] = INFINITY;
        }
    }
}

static bool create_search(const ulna_job *job, search *state) {
    const uint32_t groups = ulna_lane_groups(job->lane_count);
    *state = (search){.job = job,
                      .widths = ULNA_NEW(job->arena, groups, uint8_t, job->error),
                      .excesses = ULNA_NEW(job->arena, groups, float, job->error)};
    return state->widths && state->excesses && ulna_truth_create(job, &state->truth);
}

bool ulna_quantize_joints(ulna_job *job) {
    const ulna_quantized *quantized = &job->quantized;
    search state;
    if (!create_search(job, &state)) {
        return false;
    }
    state.truth.trial.bound = BOUND_SHARE * (1 + job->caution) / 2 * job->bound;
    for (uint32_t i = 0; quantized->lane_count > 0 && i < quantized->frames.count; i++) {
        state.frame = quantized->order[i];
        state.cost = UINT32_MAX;
        memset(state.excesses, 0, state.truth.trial.group_count * sizeof *state.excesses);
        ulna_truth_set_frame(job, state.frame, &state.truth);
        ulna_quantized_predict(quantized, state.frame, state.truth.predictions);
        if (quantized->halvings[state.frame] == 0) {
            find_code(&state, HIGHEST_KEY_CODE, accept_coarsest);
        } else {
            find_code(&state, HIGHEST_CODE, accept_cheapest);
            narrow_widths(&state);
        }
        if (i % FRAMES_A_REPORT == FRAMES_A_REPORT - 1) {
            job->progress(job->context, (double)i / quantized->frames.count);
        }
    }
    return true;
}
