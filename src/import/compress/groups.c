/* Sorting lanes into the groups that share their widths. */
#include "import/compress/job.h"

/*
 * A group's widths suit its busiest lanes, so its quieter lanes can be finer for nothing. That
 * leaves more of the bound to the busy ones.
 */
static void even_out_steps(const ulna_job *job, uint32_t first) {
    const uint32_t left = job->lane_count - first, count = left < ULNA_LANES ? left : ULNA_LANES;
    ulna_lane *lanes = job->lanes + first;
    float mean = 0;
    for (uint32_t i = 0; i < count; i++) {
        mean += lanes[i].busyness / (float)count;
    }
    for (uint32_t i = 0; i < count; i++) {
        const float excess = lanes[i].busyness - mean;
        const float factor = fmaxf(0.55F, fminf(1.09F + 0.6F * excess, 2));
        const uint8_t step = ulna_step_below(lanes[i].step * factor);
        job->quantized.steps[first + i] = step;
        lanes[i].step = ulna_step_value(step);
    }
}

static void renumber(uint32_t *lane, const uint32_t *numbers) {
    *lane = *lane == ULNA_NONE ? ULNA_NONE : numbers[*lane];
}

bool ulna_group_lanes(ulna_job *job) {
    const uint32_t count = job->lane_count;
    float *busyness = ULNA_NEW(job->arena, count, float, job->error);
    ulna_lane *sorted = ULNA_NEW(job->arena, count, ulna_lane, job->error);
    if (!busyness || !sorted) {
        return false;
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        busyness[lane] = job->lanes[lane].busyness;
    }
    const ulna_frames no_frames = {1, 1, 2};
    const uint32_t *numbers = ulna_order_by_bits(busyness, count, job->arena, job->error);
    if (!numbers || !ulna_quantized_create(&job->quantized, count ? job->frames : no_frames, count,
                                           job->arena, job->error)) {
        return false;
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        renumber(&job->lanes[lane].leader, numbers);
        sorted[numbers[lane]] = job->lanes[lane];
    }
    job->lanes = sorted;
    job->quantized.roughness = job->roughness;
    for (uint32_t i = 0; i < job->member_count * ULNA_TRACKS; i++) {
        ulna_track *track = &job->members[i / ULNA_TRACKS].tracks[i % ULNA_TRACKS];
        for (int component = 0; component < 3; component++) {
            renumber(&track->record.lanes[component], numbers);
        }
    }
    for (uint32_t first = 0; first < count; first += ULNA_LANES) {
        even_out_steps(job, first);
    }
    return true;
}
