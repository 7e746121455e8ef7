/* The guarantee: the packed clip is played as a game would play it, and held against the exact. */
#include "import/compress/measure.h"

#include "runtime/clip/format.h"
#include "runtime/clip/stored.h"
#include "ulna/binding.h"

#include <stdlib.h>

/* Each gap between keys is checked at its quarters. */
enum { PARTS = 4 };

typedef struct meter {
    const ulna_job *job;
    const ulna_binding *exact, *packed;
    ulna_lanes *lanes;
    ulna_pose *pose;
    ulna_batch batch;
    ulna_time times[ULNA_LANES];
} meter;

static int earlier(const void *a, const void *b) {
    const ulna_time first = *(const ulna_time *)a, second = *(const ulna_time *)b;
    return (first > second) - (first < second);
}

static bool is_frame(const ulna_frames *frames, ulna_time time) {
    return frames->count > 0 && (time % frames->frame_time == 0 || time == frames->end);
}

/* With no `times`, only counts. */
static size_t gather_times(const ulna_job *job, ulna_time *times) {
    const ulna_frames frames = job->quantized.lane_count ? job->frames : (ulna_frames){0};
    size_t count = frames.count;
    for (uint32_t frame = 0; times && frame < frames.count; frame++) {
        times[frame] = ulna_frames_time(&frames, frame);
    }
    const ulna_sampler *previous = NULL;
    for (uint32_t i = 0; i < job->member_count * ULNA_TRACKS; i++) {
        const ulna_sampler *sampler = job->members[i / ULNA_TRACKS].tracks[i % ULNA_TRACKS].sampler;
        if (!sampler || (previous && previous->times == sampler->times &&
                         previous->key_count == sampler->key_count)) {
            continue;
        }
        previous = sampler;
        for (uint32_t key = 0; key < sampler->key_count; key++) {
            const bool is_new = !is_frame(&frames, sampler->times[key]);
            if (times && is_new) {
                times[count] = sampler->times[key];
            }
            count += is_new;
        }
    }
    return count;
}

/* Every frame and key once, in order. */
static ulna_time *list_times(const ulna_job *job, size_t *count) {
    const size_t gathered = gather_times(job, NULL);
    ulna_time *times = ULNA_NEW(job->arena, gathered, ulna_time, job->error);
    if (!times) {
        return NULL;
    }
    gather_times(job, times);
    qsort(times, gathered, sizeof *times, earlier);
    *count = 0;
    for (size_t i = 0; i < gathered; i++) {
        if (i == 0 || times[i] != times[i - 1]) {
            times[(*count)++] = times[i];
        }
    }
    return times;
}

static void sample_into(const meter *gauge, const ulna_binding *binding, int lane, float *groups) {
    ulna_binding_sample(binding, gauge->times[lane], gauge->pose);
    for (uint32_t index = 0; index < gauge->job->member_count; index++) {
        const float *from = gauge->pose->groups + ulna_joint_lane(gauge->job->members[index].joint);
        float *to = groups + index * ULNA_GROUP_FLOATS + lane;
        for (int component = 0; component < ULNA_GROUP_FLOATS; component += ULNA_LANES) {
            to[component] = from[component];
        }
    }
}

static bool lane_is_key(const meter *gauge, int lane) {
    return lane % PARTS == 0 && ulna_is_source_key(gauge->job->clip, gauge->times[lane]);
}

static bool lane_holds(const meter *gauge, int lane) {
    const float limit = lane_is_key(gauge, lane) ? 1 : gauge->job->between;
    return gauge->batch.errors[lane] <= limit * limit;
}

/* Where the straight path between two frames' parameters misses, a slerp takes its place. */
static bool mark_far_turns(meter *gauge) {
    bool marked = false;
    for (int lane = 0; gauge->lanes->lane_count > 0 && lane < ULNA_LANES; lane++) {
        if (!lane_holds(gauge, lane)) {
            uint8_t *codes = ULNA_AT(uint8_t, gauge->lanes, ulna_lanes_lay_out(gauge->lanes).codes);
            codes[ulna_lanes_moment(gauge->lanes, gauge->times[lane]).frame] |= ULNA_CODE_TURNS_FAR;
            marked = true;
        }
    }
    return marked;
}

static void measure_packed(meter *gauge) {
    for (int lane = 0; lane < ULNA_LANES; lane++) {
        sample_into(gauge, gauge->packed, lane, gauge->batch.packed);
    }
    ULNA_KERNEL_CHOOSE(ulna_batch_measure)(&gauge->batch);
}

/* Returns whether it marked a far turn. */
static bool measure_all(meter *gauge, const ulna_time *times, size_t count,
                        ulna_measurement *measurement) {
    bool marked = false;
    *measurement = (ulna_measurement){.holds = true};
    for (size_t first = 0; measurement->holds && first < count; first += ULNA_LANES / PARTS) {
        for (int lane = 0; lane < ULNA_LANES; lane++) {
            const size_t wanted = first + (size_t)lane / PARTS;
            const size_t at = wanted < count ? wanted : count - 1;
            const ulna_time gap = at + 1 < count ? times[at + 1] - times[at] : 0;
            gauge->times[lane] = times[at] + gap * (lane % PARTS) / PARTS;
            sample_into(gauge, gauge->exact, lane, gauge->batch.exact);
        }
        measure_packed(gauge);
        if (mark_far_turns(gauge)) {
            marked = true;
            measure_packed(gauge);
        }
        for (int lane = 0; lane < ULNA_LANES; lane++) {
            measurement->holds = measurement->holds && lane_holds(gauge, lane);
            const float error = lane_is_key(gauge, lane) ? sqrtf(gauge->batch.errors[lane]) : 0;
            measurement->error = fmaxf(measurement->error, error * gauge->job->bound);
        }
    }
    return marked;
}

static const ulna_binding *bind(const ulna_job *job, const ulna_clip *clip,
                                const ulna_skeleton *skeleton) {
    const size_t size = ulna_binding_size(clip, skeleton);
    void *memory = ulna_arena_allocate(job->arena, 1, size, job->error);
    const ulna_binding *binding = NULL;
    if (memory) {
        ulna_binding_create(clip, skeleton, memory, size, &binding, NULL, job->error);
    }
    return binding;
}

bool ulna_measure_joints(const ulna_job *job, const ulna_clip *exact, ulna_clip *packed,
                         ulna_measurement *measurement) {
    const size_t members = job->member_count;
    const ulna_skeleton *skeleton = ulna_clip_skeleton(packed);
    meter gauge = {.job = job,
                   .exact = bind(job, exact, skeleton),
                   .packed = bind(job, packed, skeleton),
                   .lanes = ULNA_AT(ulna_lanes, packed, packed->packed_joints),
                   .batch = {job->members, job->member_count, job->bound}};
    gauge.pose = ulna_arena_allocate(job->arena, 1, ulna_pose_size(skeleton), job->error);
    gauge.batch.exact = ULNA_NEW(job->arena, members * ULNA_GROUP_FLOATS, float, job->error);
    gauge.batch.packed = ULNA_NEW(job->arena, members * ULNA_GROUP_FLOATS, float, job->error);
    gauge.batch.states = ULNA_NEW(job->arena, members * ULNA_MEASURE_STATE, float, job->error);
    size_t count = 0;
    const ulna_time *times = list_times(job, &count);
    if (!gauge.exact || !gauge.packed || !gauge.pose || !gauge.batch.exact || !gauge.batch.packed ||
        !gauge.batch.states || !times) {
        return false;
    }
    if (!ulna_is_affordable(job, count)) {
        *measurement = (ulna_measurement){.holds = false, .hopeless = true};
        return true;
    }
    /* With keys between frames, a mark can change times that were already passed. */
    bool marked = measure_all(&gauge, times, count, measurement);
    while (marked && measurement->holds && count > job->frames.count) {
        marked = measure_all(&gauge, times, count, measurement);
    }
    return true;
}
