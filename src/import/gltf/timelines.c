/* Key times: checked, and snapped to the frames that the whole clip lies on. */
#include "import/gltf/animation.h"
#include "import/model/frame_grid.h"

#include <math.h>

/* A key this little before time 0 was meant to be at 0. */
#define ROUNDING_SECONDS 1e-3F

static const float *read_seconds(gltf_document *doc, const gltf_accessor *input) {
    float *seconds = GLTF_NEW(doc, doc->source->scratch, input->count, float);
    if (!seconds) {
        return NULL;
    }
    ulna_gltf_unpack_floats(input, (gltf_selection){0, input->count, 1, 1}, seconds);
    for (uint32_t i = 0; i < input->count && ulna_gltf_ok(doc); i++) {
        if (!isfinite(seconds[i])) {
            ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "the time of key %u is a NaN or an infinity", i);
        } else if (i > 0 && seconds[i] < seconds[i - 1]) {
            ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                           "key times must rise, but key %u is at %g s, after one at %g s", i,
                           seconds[i], seconds[i - 1]);
        }
    }
    return seconds;
}

static void snap(gltf_document *doc, gltf_timeline *timeline, uint32_t count,
                 ulna_time frame_time) {
    const float *seconds = timeline->seconds;
    ulna_time *times = GLTF_NEW(doc, doc->model->arena, count, ulna_time);
    for (uint32_t i = 0; times && i < count; i++) {
        times[i] = ulna_time_snap(seconds[i], frame_time);
        if (i > 0 && times[i] <= times[i - 1]) {
            /* A key on a frame and one a float later are a jump just after that frame. */
            const bool follows = i + 1 < count && seconds[i] > seconds[i - 1] &&
                                 seconds[i - 1] == (float)ulna_time_to_seconds(times[i - 1]);
            times[i] = times[i - 1] + follows;
        }
    }
    timeline->times = times;
    timeline->steps = NULL;
    timeline->frame_time = frame_time;
}

/* A step has happened both on its frame and at the file's own time. */
const ulna_time *ulna_gltf_step_times(gltf_animation_reader *reader, const gltf_accessor *input) {
    gltf_timeline *timeline = &reader->timelines[input->index];
    if (timeline->steps) {
        return timeline->steps;
    }
    const ulna_time *times = timeline->times;
    ulna_time *steps = GLTF_NEW(reader->doc, reader->doc->model->arena, input->count, ulna_time);
    for (uint32_t i = 0; steps && i < input->count; i++) {
        const ulna_time stated = ulna_time_from_seconds(timeline->seconds[i]);
        const ulna_time frame = timeline->frame_time
                                    ? ulna_nearest_frame(timeline->seconds[i], timeline->frame_time)
                                    : times[i];
        steps[i] = stated < times[i] ? stated : times[i];
        steps[i] = frame < steps[i] && times[i] == stated ? frame : steps[i];
        if (i > 0 && (times[i] == times[i - 1] || steps[i] <= steps[i - 1])) {
            steps[i] = steps[i - 1] + (times[i] > times[i - 1]);
        }
    }
    timeline->steps = steps;
    return steps;
}

/* Lists each timeline of the clip once. */
static uint32_t gather(gltf_animation_reader *reader, uint32_t clip_index,
                       ulna_key_seconds *lists) {
    gltf_document *doc = reader->doc;
    uint32_t count = 0;
    for (uint32_t i = 0; i < reader->sampler_count && ulna_gltf_ok(doc); i++) {
        const gltf_accessor *input = reader->samplers[i].input;
        gltf_timeline *timeline = input ? &reader->timelines[input->index] : NULL;
        if (timeline && timeline->last_clip != clip_index + 1) {
            timeline->last_clip = clip_index + 1;
            timeline->seconds = timeline->seconds ? timeline->seconds : read_seconds(doc, input);
            if (timeline->seconds && ulna_gltf_spend(doc, input->count * sizeof(ulna_time))) {
                lists[count++] = (ulna_key_seconds){timeline->seconds, input->count};
            }
            ulna_gltf_leave(doc, "sampler", i, NULL);
        }
    }
    return count;
}

static void warn_of_early_keys(gltf_animation_reader *reader, const ulna_key_seconds *lists,
                               uint32_t count) {
    float earliest = 0;
    for (uint32_t i = 0; i < count; i++) {
        earliest = fminf(earliest, lists[i].seconds[0]);
    }
    if (earliest < -ROUNDING_SECONDS) {
        ulna_gltf_warn(reader->doc, "animation \"%s\" has keys from %g s; the clip begins at 0 s",
                       reader->name, earliest);
    }
}

void ulna_gltf_read_timelines(gltf_animation_reader *reader, uint32_t clip_index,
                              ulna_model_clip *clip) {
    gltf_document *doc = reader->doc;
    ulna_key_seconds *lists =
        GLTF_NEW(doc, &doc->temporary, reader->sampler_count, ulna_key_seconds);
    const uint32_t count = gather(reader, clip_index, lists);
    if (!ulna_gltf_ok(doc)) {
        return;
    }
    warn_of_early_keys(reader, lists, count);
    clip->frame_time = ulna_frame_time_find(lists, count);
    for (uint32_t i = 0; i < reader->sampler_count; i++) {
        const gltf_accessor *input = reader->samplers[i].input;
        gltf_timeline *timeline = input ? &reader->timelines[input->index] : NULL;
        if (timeline && (!timeline->times || timeline->frame_time != clip->frame_time)) {
            snap(doc, timeline, input->count, clip->frame_time);
        }
        if (timeline && timeline->times &&
            timeline->times[input->count - 1] > clip->desc.duration) {
            clip->desc.duration = timeline->times[input->count - 1];
        }
    }
}
