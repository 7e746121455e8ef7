#include "import/fbx/schedule.h"

/* A sample and its copies take about as much memory as this many numbers. */
enum { COST_OF_A_TIME = 8 };

/* Over an hour at 60 frames a second. */
enum { MOST_FRAMES = 1 << 18 };

static ulna_time earlier(ulna_time a, ulna_time b) {
    return a < b ? a : b;
}

static ulna_time later(ulna_time a, ulna_time b) {
    return a > b ? a : b;
}

static bool append_rising(fbx_buffer *times, ulna_time time, ulna_error *error) {
    if (times->count > 0 && time <= ((const ulna_time *)times->items)[times->count - 1]) {
        return true;
    }
    ulna_time *slot = FBX_PUSH(times, ulna_time, error);
    if (slot) {
        *slot = time;
    }
    return slot != NULL;
}

static bool propose(fbx_schedule *schedule, ulna_time time) {
    return time < schedule->clip->start || time > schedule->clip->stop ||
           append_rising(&schedule->pending, time, schedule->scene->error);
}

static bool merge_pending(fbx_schedule *schedule) {
    const ulna_time *a = schedule->times.items, *b = schedule->pending.items;
    const size_t a_count = schedule->times.count, b_count = schedule->pending.count;
    schedule->pending.count = schedule->merged.count = 0;
    if (b_count == 0 || (a_count == b_count && memcmp(a, b, a_count * sizeof *a) == 0)) {
        return true;
    }
    bool merged = ulna_fbx_spend(schedule->scene, a_count / COST_OF_A_TIME, schedule->clip->record);
    for (size_t i = 0, j = 0; merged && (i < a_count || j < b_count);) {
        const ulna_time next = j == b_count || (i < a_count && a[i] < b[j]) ? a[i++] : b[j++];
        merged = append_rising(&schedule->merged, next, schedule->scene->error);
    }
    const fbx_buffer spare = schedule->times;
    schedule->times = schedule->merged;
    schedule->merged = spare;
    return merged;
}

static bool jumps_before(const fbx_curve *curve, uint32_t index) {
    const fbx_key *key = &curve->keys[index];
    return index > 0 && key[-1].value != key->value &&
           (key[-1].segment == FBX_HOLD || key[-1].time == key->time);
}

static bool jumps_after(const fbx_curve *curve, uint32_t index) {
    const fbx_key *key = &curve->keys[index];
    return index + 1 < curve->count && key->segment == FBX_HOLD_NEXT && key[1].value != key->value;
}

/* Cycle 0 is the keys themselves; the others are their repeats before and after. */
static bool propose_cycle(fbx_schedule *schedule, const fbx_curve *curve, int64_t cycle) {
    const fbx_beyond mode = cycle < 0 ? curve->before.mode : curve->after.mode;
    const bool backward = mode == FBX_MIRROR && cycle % 2 != 0;
    const ulna_time shift = cycle * (curve->last - curve->first);
    const bool open = curve->keys[0].value != curve->keys[curve->count - 1].value;
    for (uint32_t step = 0; step < curve->count; step++) {
        const uint32_t i = backward ? curve->count - 1 - step : step;
        const ulna_time own = curve->keys[i].time;
        const ulna_time time = shift + (backward ? curve->last - (own - curve->first) : own);
        const bool seam =
            open &&
            ((i == 0 && (cycle > 0 ? mode : curve->before.mode) == FBX_REPEAT) ||
             (i == curve->count - 1 && (cycle < 0 ? mode : curve->after.mode) == FBX_REPEAT));
        const bool before = seam || (backward ? jumps_after(curve, i) : jumps_before(curve, i));
        const bool after = seam || (backward ? jumps_before(curve, i) : jumps_after(curve, i));
        if ((before && !propose(schedule, time - 1)) || !propose(schedule, time) ||
            (after && !propose(schedule, time + 1))) {
            return false;
        }
    }
    return true;
}

/* How many repeats it takes to cover a distance beyond the keys. */
static int64_t repeats(const fbx_curve *curve, const fbx_extrapolation *rule, ulna_time distance) {
    if (rule->mode < FBX_REPEAT || distance <= 0) {
        return 0;
    }
    const int64_t needed = distance / (curve->last - curve->first) + 1;
    return rule->cycles < 0 ? needed : earlier(needed, rule->cycles);
}

static bool add_curve(fbx_schedule *schedule, const fbx_curve *curve) {
    const fbx_clip *clip = schedule->clip;
    const int64_t before = repeats(curve, &curve->before, curve->first - clip->start);
    const int64_t after = repeats(curve, &curve->after, clip->stop - curve->last);
    const double keys = ((double)before + (double)after + 1) * curve->count;
    if (!ulna_fbx_spend(schedule->scene,
                        (uint64_t)fmin(keys * (before || after ? COST_OF_A_TIME : 1), 1e18),
                        clip->record)) {
        return false;
    }
    for (int64_t cycle = -before; cycle <= after; cycle++) {
        if (!propose_cycle(schedule, curve, cycle)) {
            return false;
        }
    }
    schedule->cost++;
    schedule->roughest =
        curve->roughest > schedule->roughest ? curve->roughest : schedule->roughest;
    schedule->moving_from =
        earlier(schedule->moving_from, curve->before.mode == FBX_STAY ? curve->first : clip->start);
    schedule->moving_until =
        later(schedule->moving_until, curve->after.mode == FBX_STAY ? curve->last : clip->stop);
    return merge_pending(schedule);
}

static bool add_driver(fbx_schedule *schedule, const fbx_driver *driver) {
    for (int i = 0; driver && i < 3; i++) {
        const fbx_curve *curve = driver->components.curves[i];
        if (curve && curve->count > 1 && !add_curve(schedule, curve)) {
            return false;
        }
    }
    return true;
}

static bool add_frames(fbx_schedule *schedule) {
    const fbx_clip *clip = schedule->clip;
    const ulna_time frame_time = schedule->scene->frame_time;
    const int64_t first = later(schedule->moving_from - clip->start, 0) / frame_time;
    const int64_t last = (earlier(schedule->moving_until, clip->stop) - clip->start) / frame_time;
    schedule->skips_frames = last - first > MOST_FRAMES;
    if (schedule->skips_frames) {
        return true;
    }
    bool added = ulna_fbx_spend(schedule->scene, (uint64_t)later(last - first, 0) * COST_OF_A_TIME,
                                clip->record);
    for (int64_t frame = first; added && frame <= last; frame++) {
        added = propose(schedule, clip->start + frame * frame_time);
    }
    return added && merge_pending(schedule);
}

bool ulna_fbx_plan(fbx_schedule *schedule, const fbx_clip *clip, const fbx_output *output) {
    schedule->clip = clip;
    schedule->times.count = 0;
    schedule->roughest = FBX_HOLD;
    schedule->cost = 0;
    schedule->skips_frames = false;
    schedule->moving_from = INT64_MAX;
    schedule->moving_until = INT64_MIN;
    bool blends = false;
    for (const fbx_use *use = output->uses; use; use = use->next_of_output) {
        for (const fbx_driver *driver = fbx_driver_in(use->property->current, clip); driver;
             driver = fbx_driver_in(driver->next_of_property, clip)) {
            const bool merges = driver->layer->mode != FBX_OVERRIDE;
            if (!add_driver(schedule, driver) ||
                (merges && !add_driver(schedule, driver->layer->weight_driver))) {
                return false;
            }
            blends |= merges;
            schedule->cost += merges ? COST_OF_A_TIME : 1;
        }
    }
    const bool moves = schedule->moving_from <= schedule->moving_until;
    const bool holds = schedule->roughest < FBX_LINEAR;
    schedule->roughest = blends && !holds ? FBX_CUBIC : schedule->roughest;
    schedule->straight = holds || (output->affine && schedule->roughest == FBX_LINEAR);
    return propose(schedule, clip->start) && (!moves || propose(schedule, clip->stop)) &&
           merge_pending(schedule) && (schedule->straight || add_frames(schedule));
}

void ulna_fbx_schedule_release(fbx_schedule *schedule) {
    fbx_buffer_release(&schedule->times);
    fbx_buffer_release(&schedule->pending);
    fbx_buffer_release(&schedule->merged);
}
