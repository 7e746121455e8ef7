/* Forecasting the fields before any is coded, to choose the shape of halvings and the groups. */
#include "import/compress/job.h"

enum { ROUGHNESSES = 5 };

/* In steps: what steering and rounding add to every field. */
static const float NOISE = 1;

/* A tent passes on less of the rounding above it than a parabola does. */
static const float ROUNDING = 0.5F, TENT_RELIEF = 0.1F;

static float roughness_at(int index) {
    return (float)index / (ROUGHNESSES - 1);
}

/* How far a lane lies off the chord over `span` frames to either side, in steps. */
static float bend_of(const ulna_job *job, const ulna_lane *lane, uint32_t frame, uint32_t span) {
    float bend = ulna_lane_bend(lane, frame, span);
    if (lane->leader != ULNA_NONE) {
        bend -= (float)lane->share / ULNA_LINK_ONE *
                ulna_lane_bend(&job->lanes[lane->leader], frame, span);
    }
    return bend / lane->step;
}

/* A field is about `bend - (1 - roughness) * foreseen`, from the halving above it. */
typedef struct field_guess {
    float bend, foreseen;
} field_guess;

static field_guess guess_field(const ulna_job *job, const ulna_lane *lane, uint32_t frame) {
    const uint32_t span = ulna_prediction_span(frame, job->frames.count);
    const uint32_t above = frame / (4 * span) * 4 * span + 2 * span;
    const bool foreseen = 4 * span <= ULNA_BLOCK_INTERVALS && above + 2 * span < job->frames.count;
    return (field_guess){bend_of(job, lane, frame, span),
                         foreseen ? bend_of(job, lane, above, 2 * span) / 4 : 0};
}

static float field_size(field_guess guess, float roughness) {
    return fabsf(guess.bend - (1 - roughness) * guess.foreseen);
}

static float choose_roughness(const ulna_job *job) {
    double bits[ROUGHNESSES] = {0};
    for (const ulna_lane *lane = job->lanes; lane < job->lanes + job->lane_count; lane++) {
        for (uint32_t frame = 1; frame + 1 < job->frames.count; frame++) {
            const field_guess guess = guess_field(job, lane, frame);
            for (int i = 0; i < ROUGHNESSES; i++) {
                const float rounding = ROUNDING * (1 - TENT_RELIEF * roughness_at(i));
                bits[i] += ulna_field_bits(field_size(guess, roughness_at(i)) + rounding);
            }
        }
    }
    int best = 0;
    for (int i = 1; i < ROUGHNESSES; i++) {
        best = bits[i] < bits[best] ? i : best;
    }
    return roughness_at(best);
}

/* A row is as wide as its largest field, so a lane's large fields count for more than its small. */
static void find_busyness(const ulna_job *job, float *sizes) {
    for (uint32_t frame = 1; frame + 1 < job->frames.count; frame++) {
        float mean = 0;
        for (uint32_t lane = 0; lane < job->lane_count; lane++) {
            sizes[lane] =
                field_size(guess_field(job, &job->lanes[lane], frame), job->roughness) + NOISE;
            mean += sizes[lane] / (float)job->lane_count;
        }
        for (uint32_t lane = 0; lane < job->lane_count; lane++) {
            job->lanes[lane].busyness += sizes[lane] / mean * sqrtf(sizes[lane] / mean);
        }
    }
    for (uint32_t lane = 0; lane < job->lane_count; lane++) {
        /* Only differences matter, so the sum is scaled to where this is a plain logarithm. */
        job->lanes[lane].busyness = ulna_field_bits(job->lanes[lane].busyness * 1024) / 1.5F;
    }
}

bool ulna_forecast_fields(ulna_job *job) {
    float *scratch = ULNA_NEW(job->arena, job->lane_count, float, job->error);
    if (!scratch) {
        return false;
    }
    job->roughness = 0;
    if (job->lane_count > 0) {
        job->roughness = choose_roughness(job);
        find_busyness(job, scratch);
    }
    return true;
}
