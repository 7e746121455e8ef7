/*
 * Finding lanes that move together: the joints of a spine or a finger, a twist bone and its limb,
 * the two sides of a body. A leader comes before its followers, as it must be quantised first.
 */
#include "import/compress/job.h"

/* Lanes are compared on so many frames, each with so many of the lanes before it. */
enum { SAMPLES = 256, REACH = 96, FINALISTS = 3 };

/* A link takes 32 bits, and must also be worth its time in every sample. */
static const float LINK_BITS = 32, LINK_BITS_A_FRAME = 0.25F;

/* In steps. */
static const float ROUNDING_NOISE = 0.2F;

/* A group's keys are as wide as its widest lane's, so a wider range does not always cost. */
static const float KEYS_SHARE = 0.6F;

/* What a lane's prediction misses, in steps, on the sampled frames. The rest are zeros. */
typedef struct residual {
    float values[SAMPLES];
    float squashed[SAMPLES]; /* So that no single jerk decides. */
    float squares;           /* Of those. */
} residual;

typedef struct linker {
    ulna_job *job;
    residual *residuals;
    uint32_t sample_count;
} linker;

/* In an order that a compiler can put in vectors. */
static float dot(const float *a, const float *b, uint32_t count) {
    float sums[8] = {0};
    for (size_t first = 0; first < count; first += 8) {
        for (size_t i = 0; i < 8; i++) {
            sums[i] += a[first + i] * b[first + i];
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

static void find_residuals(const linker *state) {
    const ulna_job *job = state->job;
    const uint32_t inner = job->frames.count - 2;
    for (uint32_t i = 0; i < state->sample_count; i++) {
        /* Whole blocks, so that every level has its share. */
        const uint32_t within = i % ULNA_BLOCK_INTERVALS;
        const uint64_t start = (uint64_t)(i - within) * inner / state->sample_count;
        const uint32_t frame = 1 + (uint32_t)start + within;
        const uint32_t span = ulna_prediction_span(frame, job->frames.count);
        float total = 0;
        for (uint32_t index = 0; index < job->lane_count; index++) {
            const ulna_lane *lane = &job->lanes[index];
            const float value = ulna_lane_bend(lane, frame, span) / lane->step;
            state->residuals[index].values[i] = value;
            total += fabsf(value);
        }
        const float squash = 1 / (total / (float)job->lane_count + 0.5F);
        for (residual *own = state->residuals; own < state->residuals + job->lane_count; own++) {
            own->squashed[i] = own->values[i] * squash;
            own->squares += own->squashed[i] * own->squashed[i];
        }
    }
}

/* The leader's rounding comes along as noise. */
static float sampled_bits(const linker *state, const residual *own, const residual *leader,
                          float share) {
    const float noise = ROUNDING_NOISE * ROUNDING_NOISE * (1 + share * share);
    float bits = 0;
    for (uint32_t i = 0; i < state->sample_count; i++) {
        const float left = own->values[i] - share * leader->values[i];
        bits += ulna_field_bits(sqrtf(left * left + noise));
    }
    return bits * (float)(state->job->frames.count - 2) / (float)state->sample_count;
}

typedef struct candidate {
    uint32_t leader;
    float share;     /* From the leader's steps to the lane's. */
    float explained; /* Of the lane's squares. */
} candidate;

static void find_finalists(const linker *state, uint32_t index, candidate finalists[FINALISTS]) {
    const ulna_lane *lanes = state->job->lanes;
    for (uint32_t leader = index > REACH ? index - REACH : 0; leader < index; leader++) {
        const residual *other = &state->residuals[leader];
        if (lanes[leader].track != ULNA_ROTATION || lanes[leader].leader != ULNA_NONE) {
            continue;
        }
        const float product =
            dot(state->residuals[index].squashed, other->squashed, state->sample_count);
        const float share = product / (other->squares + ULNA_TINY);
        candidate next = {leader, share, share * product};
        for (int i = 0; i < FINALISTS; i++) {
            if (next.explained > finalists[i].explained) {
                const candidate beaten = finalists[i];
                finalists[i] = next;
                next = beaten;
            }
        }
    }
}

/* What is left for a lane to store may range wider than the lane, and its keys pay for that. */
static float range_left(const ulna_job *job, const ulna_lane *lane, const ulna_lane *leader,
                        float share) {
    float range = 0;
    for (uint32_t frame = 0; frame < job->frames.count; frame++) {
        const float left =
            fabsf(ulna_lane_value(lane, frame) - share * ulna_lane_value(leader, frame));
        range = left > range ? left : range;
    }
    return range / lane->step;
}

static void link_lane(const linker *state, uint32_t index) {
    const ulna_job *job = state->job;
    ulna_lane *lane = &job->lanes[index];
    const residual *own = &state->residuals[index];
    candidate finalists[FINALISTS] = {{0}};
    find_finalists(state, index, finalists);
    const float frames = (float)job->frames.count, keys = 1 + frames / ULNA_BLOCK_INTERVALS;
    const float alone = sampled_bits(state, own, own, 0), bits = lane->bits;
    const float key_bits = ulna_field_bits(range_left(job, lane, lane, 0));
    float best = LINK_BITS + LINK_BITS_A_FRAME * frames;
    for (const candidate *next = finalists; next < finalists + FINALISTS && next->explained > 0;
         next++) {
        const ulna_lane *leader = &job->lanes[next->leader];
        const float share = roundf(next->share * lane->step / leader->step * ULNA_LINK_ONE);
        if (!(fabsf(share) <= ULNA_LINK_MAX_SHARE)) {
            continue;
        }
        const float saved = alone - sampled_bits(state, own, &state->residuals[next->leader],
                                                 share / ULNA_LINK_ONE * leader->step / lane->step);
        const float range = range_left(job, lane, leader, share / ULNA_LINK_ONE);
        const float gain = saved - KEYS_SHARE * keys * fmaxf(ulna_field_bits(range) - key_bits, 0);
        if (gain > best && range < ULNA_MAX_PLANNED_FIELD) {
            best = gain;
            lane->leader = next->leader;
            lane->share = (int32_t)share;
            lane->bits = fmaxf(bits - saved, 0);
        }
    }
}

bool ulna_link_lanes(ulna_job *job) {
    const uint32_t inner = job->frames.count - 2;
    if (job->lane_count == 0 || job->lane_count > ULNA_LINKED_LANES || inner == 0) {
        return true;
    }
    const linker state = {job, ULNA_NEW(job->arena, job->lane_count, residual, job->error),
                          inner < SAMPLES ? inner : SAMPLES};
    if (!state.residuals) {
        return false;
    }
    find_residuals(&state);
    for (uint32_t lane = 0; lane < job->lane_count; lane++) {
        if (job->lanes[lane].track == ULNA_ROTATION) {
            link_lane(&state, lane);
        }
    }
    return true;
}
