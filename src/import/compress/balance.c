/*
 * Steps, and the weights that steering rests on. The bound is on the worst joint, but steering
 * minimises a sum. So a few poses are quantised on trial, and the joints that come out worst get
 * more weight, until all are about as likely to be the one that misses.
 */
#include "import/compress/truth.h"

enum { SURVEYED_POSES = 8, ROUNDS = 2 };

/* A step moves the weighted error by this share of the bound. Each frame then scales all steps. */
static const float STEP_SHARE = 1.3F;

/* A turn starts out weighing more than a shift, as it adds to one in the worst direction. */
static const float FIRST_TURN_WEIGHT = 2.5F;

/* A sum over the trials, of a shift or of the turn of a shell, in units of the bound. */
typedef struct tally {
    double squares;
    double blame; /* Its part in the joint's large errors. */
} tally;

typedef struct survey {
    ulna_job *job;
    ulna_truth truth;
    tally (*tallies)[2];
    uint32_t pose_count;
} survey;

static void set_pose(const survey *state, uint32_t pose) {
    const uint64_t middle = (2 * (uint64_t)pose + 1) * state->job->frames.count;
    ulna_truth_set_frame(state->job, (uint32_t)(middle / (2 * state->pose_count)), &state->truth);
}

/* Every lane then adds alike to the weighted error. Scales are not steered, and keep their guess.
 */
static float step_for(const ulna_job *job, const ulna_lane *lane, float stiffness) {
    const float step = stiffness > 0 ? STEP_SHARE * job->bound / sqrtf(stiffness) : lane->step;
    return fminf(step, lane->max_step);
}

/* `numbers` is a member's state in one trial. */
static void count_trial(const ulna_job *job, const ulna_member *member, const float *numbers,
                        tally tallies[2]) {
    double sizes[2];
    for (int part = 0; part < 2; part++) {
        const float *x = numbers + (part ? ULNA_TRIAL_TURN : ULNA_TRIAL_SHIFT);
        const float lever = part ? member->radius * member->stretch : 1;
        const float size = vec3_length((ulna_vec3){x[0], x[ULNA_LANES], x[2 * ULNA_LANES]});
        sizes[part] = fminf(size * lever / job->bound, 4);
    }
    /* A high power of the error stands in for the maximum. */
    const double error = sizes[0] + sizes[1], cube = error * error * error;
    for (int part = 0; part < 2; part++) {
        tallies[part].squares += sizes[part] * sizes[part] + 1e-4;
        tallies[part].blame += sizes[part] * cube * cube * cube + 1e-30;
    }
}

static void try_pose(survey *state, uint32_t pose) {
    const ulna_job *job = state->job;
    ulna_trial *trial = &state->truth.trial;
    set_pose(state, pose);
    for (uint32_t lane = 0; lane < job->lane_count; lane++) {
        ulna_trial_lane *goal = &state->truth.lanes[lane];
        goal->step = step_for(job, &job->lanes[lane], goal->stiffness);
        /* So far off that each trial rounds differently. */
        const uint32_t noise = (pose * job->lane_count + lane + 1) * 0x9E3779B1U;
        state->truth.predictions[lane] = goal->wanted / goal->step + 50 + (float)noise * 0x1p-23F;
    }
    ULNA_KERNEL_CHOOSE(ulna_trial_run)(trial);
    for (uint32_t index = 0; index < job->member_count; index++) {
        const float *numbers = trial->states + (size_t)index * ULNA_TRIAL_STATE;
        for (int i = 0; i < ULNA_LANES; i++) {
            count_trial(job, &job->members[index], numbers + i, state->tallies[index]);
        }
    }
}

static float *weight_of(const ulna_job *job, uint32_t i) {
    return i % 2 ? &job->members[i / 2].turn_weight : &job->members[i / 2].shift_weight;
}

static double weighted_squares(const survey *state) {
    double sum = 0;
    for (uint32_t i = 0; i < 2 * state->job->member_count; i++) {
        sum += *weight_of(state->job, i) * state->tallies[i / 2][i % 2].squares;
    }
    return sum;
}

/* Moves each share of the weighted sum towards the share of the blame, and keeps the sum. */
static void shift_weights(const survey *state) {
    const uint32_t count = 2 * state->job->member_count;
    const double before = weighted_squares(state);
    double blame = 0;
    for (uint32_t i = 0; i < count; i++) {
        blame += state->tallies[i / 2][i % 2].blame;
    }
    for (uint32_t i = 0; i < count; i++) {
        const tally *own = &state->tallies[i / 2][i % 2];
        float *weight = weight_of(state->job, i);
        const double due = own->blame / blame / (*weight * own->squares / before);
        *weight *= (float)sqrt(sqrt(fmax(due, 0.02)));
    }
    const double after = weighted_squares(state);
    for (uint32_t i = 0; i < count; i++) {
        *weight_of(state->job, i) *= (float)(before / after);
    }
}

static void settle_step(const ulna_job *job, ulna_lane *lane, float stiffness) {
    const float *values = (const float *)lane->params + lane->component;
    const float finest = ulna_largest_size(values, 3, job->frames.count) / ULNA_MAX_PLANNED_FIELD;
    lane->step = fmaxf(step_for(job, lane, stiffness), finest);
    lane->bits = ulna_estimate_bits(values, 3, job->frames.count, lane->step);
}

bool ulna_balance_steps(ulna_job *job) {
    if (job->lane_count == 0) {
        return true;
    }
    const uint32_t frames = job->frames.count;
    survey state = {.job = job, .pose_count = frames < SURVEYED_POSES ? frames : SURVEYED_POSES};
    float *stiffnesses = ULNA_NEW(job->arena, job->lane_count, float, job->error);
    state.tallies =
        ulna_arena_allocate(job->arena, job->member_count, sizeof *state.tallies, job->error);
    if (!stiffnesses || !state.tallies || !ulna_truth_create(job, &state.truth)) {
        return false;
    }
    for (uint32_t i = 0; i < job->member_count; i++) {
        job->members[i].shift_weight = 1;
        job->members[i].turn_weight = FIRST_TURN_WEIGHT;
    }
    for (int i = 0; i < ULNA_LANES; i++) {
        state.truth.trial.multipliers[i] = 0.75F + 0.01F * (float)i;
    }
    for (int round = 0; round < ROUNDS; round++) {
        memset(state.tallies, 0, job->member_count * sizeof *state.tallies);
        for (uint32_t pose = 0; pose < state.pose_count; pose++) {
            try_pose(&state, pose);
        }
        shift_weights(&state);
    }
    for (uint32_t pose = 0; pose < state.pose_count; pose++) {
        set_pose(&state, pose);
        for (uint32_t lane = 0; lane < job->lane_count; lane++) {
            stiffnesses[lane] += state.truth.lanes[lane].stiffness / (float)state.pose_count;
        }
    }
    for (uint32_t lane = 0; lane < job->lane_count; lane++) {
        settle_step(job, &job->lanes[lane], stiffnesses[lane]);
    }
    return true;
}
