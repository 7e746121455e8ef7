#include "import/compress/trial.h"
#include "import/compress/wide_error.h"

/* One vector's worth of the trials. */
typedef struct slice {
    ulna_trial *trial;
    uint32_t first;
    wf multiplier, reciprocal;
} slice;

WIDE_INLINE wbasis splat_basis(const ulna_vec3 axes[3]) {
    return (wbasis){wvec3_splat(axes[0]), wvec3_splat(axes[1]), wvec3_splat(axes[2])};
}

WIDE_INLINE wquat splat_quat(ulna_quat q) {
    return (wquat){wf_splat(q.x), wf_splat(q.y), wf_splat(q.z), wf_splat(q.w)};
}

typedef struct wdrift {
    wvec3 shift, turn;
} wdrift;

/* Chooses a lane's field, and returns what the decoder will make of it. Its error joins `moved`. */
WIDE_INLINE wf quantize(const slice *part, uint32_t lane, const wdrift *drift, wvec3 *moved) {
    if (lane == ULNA_NONE) {
        return wf_splat(0);
    }
    ulna_trial *trial = part->trial;
    const ulna_trial_lane *goal = &trial->lanes[lane];
    const uint32_t group = lane / ULNA_LANES;
    const float half = (float)((1 << trial->caps[group]) >> 1);
    const wf lean = wf_add(wvec3_dot(wvec3_splat(goal->steering.shift), drift->shift),
                           wvec3_dot(wvec3_splat(goal->steering.turn), drift->turn));
    const wf led =
        goal->leader == ULNA_NONE
            ? wf_splat(0)
            : wf_mul(wf_splat(goal->share), wf_load(trial->values[goal->leader] + part->first));
    const wf missing = wf_mul_add(wf_sub(lean, led), wf_splat(1 / goal->step),
                                  wf_splat(goal->wanted / goal->step - trial->predictions[lane]));
    const wf clamped = wf_min(wf_max(wf_mul(missing, part->reciprocal), wf_splat(-half)),
                              wf_splat(half > 0 ? half - 1 : 0));
    const wf rounder = wf_splat(0x1.8p23F);
    const wf field = wf_sub(wf_add(clamped, rounder), rounder);

    float *low = trial->lows[group] + part->first, *high = trial->highs[group] + part->first;
    wf_store(trial->fields[lane] + part->first, field);
    wf_store(low, wf_min(wf_load(low), field));
    wf_store(high, wf_max(wf_load(high), field));
    const wf steps = wf_mul_add(field, part->multiplier, wf_splat(trial->predictions[lane]));
    const wf value = wf_mul_add(steps, wf_splat(goal->step), led);
    wf_store(trial->values[lane] + part->first, value);
    const wf error = wf_sub(value, wf_splat(goal->wanted));
    *moved = wvec3_add(*moved, wvec3_scale(wvec3_splat(goal->effect), error));
    return value;
}

WIDE_INLINE wvec3 quantize_track(const slice *part, const ulna_track *track, wdrift drift,
                                 bool turns) {
    const uint32_t *lanes = track->record.lanes;
    wvec3 *moved = turns ? &drift.turn : &drift.shift;
    const wf x = quantize(part, lanes[0], &drift, moved);
    const wf y = quantize(part, lanes[1], &drift, moved);
    return (wvec3){x, y, quantize(part, lanes[2], &drift, moved)};
}

WIDE_INLINE wvec3 choose_vector(const slice *part, const ulna_track *track, ulna_quat fixed,
                                wdrift drift) {
    const wvec3 centre = wvec3_splat((ulna_vec3){fixed.x, fixed.y, fixed.z});
    return track->kind == ULNA_KIND_ANIMATED
               ? wvec3_add(centre, quantize_track(part, track, drift, false))
               : centre;
}

WIDE_INLINE wquat choose_rotation(const slice *part, const ulna_track *track, ulna_quat fixed,
                                  wdrift drift) {
    if (track->kind != ULNA_KIND_ANIMATED) {
        return splat_quat(fixed);
    }
    const wquat turn = wquat_from_parameters(quantize_track(part, track, drift, true));
    return wquat_mul(wquat_mul(splat_quat(fixed), turn), splat_quat(track->frame.right));
}

/* Returns the member's squared error. */
WIDE_INLINE wf try_member(const slice *part, uint32_t index) {
    const ulna_trial *trial = part->trial;
    const ulna_member *member = &trial->members[index];
    const ulna_track *tracks = member->tracks;
    const ulna_trial_member *truth = &trial->truth[index];
    const wvec3 zero = wvec3_splat((ulna_vec3){0, 0, 0});
    const wvec3 offset = wvec3_splat(truth->translation);

    wbasis above = wbasis_identity();
    wvec3 shift = zero, turn = zero;
    if (member->parent != ULNA_NONE) {
        const float *state = trial->states + member->parent * ULNA_TRIAL_STATE + part->first;
        above = wbasis_load(state);
        const wbasis twist = wbasis_sub(above, splat_basis(trial->truth[member->parent].basis));
        shift = wvec3_add(wvec3_load(state + ULNA_TRIAL_SHIFT), wbasis_apply(twist, offset));
        turn = wvec3_load(state + ULNA_TRIAL_TURN);
    }
    const wvec3 translation = choose_vector(part, &tracks[ULNA_TRANSLATION],
                                            truth->fixed[ULNA_TRANSLATION], (wdrift){shift, turn});
    shift = wvec3_add(shift, wbasis_apply(above, wvec3_sub(translation, offset)));

    const wdrift drift = {shift, turn};
    const wquat rotation =
        choose_rotation(part, &tracks[ULNA_ROTATION], truth->fixed[ULNA_ROTATION], drift);
    const wvec3 scale = choose_vector(part, &tracks[ULNA_SCALE], truth->fixed[ULNA_SCALE], drift);
    const wbasis basis = wbasis_mul(above, wbasis_from(rotation, scale));

    const wbasis twist = wbasis_sub(basis, splat_basis(truth->basis));
    const wbasis duals = splat_basis(truth->duals);
    const wvec3 doubled =
        wvec3_add(wvec3_add(wvec3_cross(duals.x, twist.x), wvec3_cross(duals.y, twist.y)),
                  wvec3_cross(duals.z, twist.z));
    float *state = trial->states + index * ULNA_TRIAL_STATE + part->first;
    wbasis_store(state, basis);
    wvec3_store(state + ULNA_TRIAL_SHIFT, shift);
    wvec3_store(state + ULNA_TRIAL_TURN, wvec3_scale(doubled, wf_splat(0.5F)));
    return wide_squared_error(shift, twist, member->radius, trial->bound);
}

void ULNA_KERNEL(ulna_trial_run)(ulna_trial *trial) {
    memset(trial->lows, 0, trial->group_count * sizeof *trial->lows);
    memset(trial->highs, 0, trial->group_count * sizeof *trial->highs);
    for (uint32_t first = 0; first < ULNA_LANES; first += WIDE) {
        const wf multiplier = wf_load(trial->multipliers + first);
        const slice part = {trial, first, multiplier, wf_div(wf_splat(1), multiplier)};
        wf worst = wf_splat(0);
        for (uint32_t index = 0; index < trial->member_count; index++) {
            worst = wf_max(worst, try_member(&part, index));
            if (trial->gives_up && wm_bits(wf_less(wf_splat(1), worst)) == (1U << WIDE) - 1) {
                break;
            }
        }
        wf_store(trial->errors + first, worst);
    }
}
