/* Choosing a clip's frames, and with them the tracks that packing cannot hold or makes larger. */
#include "import/base/limits.h"
#include "import/compress/job.h"
#include "runtime/base/trig.h"

/* Shares of the bound that one track may use up before it is quantised at all. */
static const float STILL_SHARE = 0.04F, RESAMPLED_KEY_SHARE = 0.25F;

/* The same for the bound between keys. */
static const float RESAMPLED_BETWEEN_SHARE = 0.6F;

/* What a track costs, roughly: packed, for a frame; and as keys, for its tables. */
static const double PACKED_FRAME_BYTES = 1.5, KEYED_TRACK_BYTES = 80;

enum { MAX_REFINEMENT = 32 };

ulna_frames ulna_frames_over(ulna_time duration, ulna_time frame_time) {
    const ulna_time intervals = frame_time > 0 ? (duration + frame_time - 1) / frame_time : 0;
    const bool usable = intervals > 0 && intervals < ULNA_MAX_KEYS && frame_time <= UINT32_MAX;
    return (ulna_frames){frame_time, duration, usable ? (uint32_t)intervals + 1 : 0};
}

ulna_time ulna_source_frame_time(const ulna_model_clip *clip) {
    return clip->frame_time > 0 ? clip->frame_time : ULNA_SECOND / 30;
}

static bool is_still(const ulna_job *job, const ulna_member *member, int index) {
    const ulna_track *track = &member->tracks[index];
    const ulna_sampler *sampler = track->sampler;
    const float limit = STILL_SHARE * job->caution * job->bound;
    const ulna_quat first = ulna_track_value(member, index, 0);
    const int parts = sampler->interpolation == ULNA_CUBIC ? 3 : 1;
    for (uint32_t key = 1; key < sampler->key_count; key++) {
        const ulna_time span = sampler->times[key] - sampler->times[key - 1];
        for (int part = 0; part < parts; part++) {
            const ulna_quat value =
                ulna_track_value(member, index, sampler->times[key] - span * part / parts);
            if (ulna_track_distance(index, first, value) * track->lever > limit) {
                return false;
            }
        }
    }
    return true;
}

/* How far the track strays at a time, in metres, if it is played from the frames alone. */
static float resampling_error(const ulna_member *member, int index, const ulna_frames *frames,
                              ulna_time time) {
    const uint32_t frame = (uint32_t)(time / frames->frame_time);
    const ulna_time start = ulna_frames_time(frames, frame);
    if (time == start || time == frames->end) {
        return 0;
    }
    const ulna_time end = ulna_frames_time(frames, frame + 1);
    const ulna_quat a = ulna_track_value(member, index, start);
    const ulna_quat b = ulna_track_value(member, index, end);
    const float share = (float)(time - start) / (float)(end - start);
    const ulna_quat mixed = index == ULNA_ROTATION
                                ? ulna_quat_slerp(a, b, share)
                                : (ulna_quat){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share,
                                              a.z + (b.z - a.z) * share, 0};
    return ulna_track_distance(index, mixed, ulna_track_value(member, index, time)) *
           member->tracks[index].lever;
}

static bool fits_frames(const ulna_job *job, const ulna_member *member, int index,
                        const ulna_frames *frames) {
    const ulna_sampler *sampler = member->tracks[index].sampler;
    const float bound = job->caution * job->bound;
    const float loose = RESAMPLED_BETWEEN_SHARE * job->between * bound;
    bool fits = sampler->interpolation != ULNA_STEP;
    for (uint32_t key = 0; fits && key < sampler->key_count; key++) {
        const ulna_time time = sampler->times[key];
        fits = resampling_error(member, index, frames, time) <=
               (ulna_is_source_key(job->clip, time) ? RESAMPLED_KEY_SHARE * bound : loose);
    }
    /* Linear keys stray farthest at a key; a cubic also bulges between frames. */
    for (uint32_t frame = 1; fits && sampler->interpolation == ULNA_CUBIC && frame < frames->count;
         frame++) {
        const ulna_time middle =
            (ulna_frames_time(frames, frame - 1) + ulna_frames_time(frames, frame)) / 2;
        fits = resampling_error(member, index, frames, middle) <= loose;
    }
    return fits;
}

/* Marks the tracks to keep with these frames, and returns the bytes of all that move. */
static double try_frames(ulna_job *job, const ulna_frames *frames) {
    /* The frames that a finer grid adds are easy to predict, so they cost less. */
    const double fineness = (double)ulna_source_frame_time(job->clip) / (double)frames->frame_time;
    const double packed_bytes = PACKED_FRAME_BYTES * frames->count / sqrt(fineness);
    const bool usable = frames->count > 0 && ulna_is_affordable(job, frames->count);
    double bytes = 0;
    for (ulna_member *member = job->members; member < job->members + job->member_count; member++) {
        for (int index = 0; index < ULNA_TRACKS; index++) {
            ulna_track *track = &member->tracks[index];
            track->kept = false;
            if (track->sampler && !track->still) {
                const double keyed_bytes = KEYED_TRACK_BYTES + (double)track->sampler->values_size;
                track->kept = !usable || packed_bytes > keyed_bytes ||
                              !fits_frames(job, member, index, frames);
                bytes += track->kept ? keyed_bytes : packed_bytes;
            }
        }
    }
    return bytes;
}

static uint32_t most_keys(const ulna_clip_desc *desc) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < desc->sampler_count; i++) {
        most = desc->samplers[i].key_count > most ? desc->samplers[i].key_count : most;
    }
    return most;
}

bool ulna_choose_grid(ulna_job *job) {
    if (!ulna_is_affordable(job, most_keys(&job->clip->desc))) {
        return false;
    }
    for (ulna_member *member = job->members; member < job->members + job->member_count; member++) {
        for (int index = 0; index < ULNA_TRACKS; index++) {
            ulna_track *track = &member->tracks[index];
            track->still = track->sampler && is_still(job, member, index);
        }
    }
    /* Curves, and keys between frames, may fit a finer grid. */
    const ulna_time frame_time = ulna_source_frame_time(job->clip);
    double least = INFINITY;
    for (int parts = 1; parts <= MAX_REFINEMENT && frame_time % parts == 0; parts *= 2) {
        const ulna_frames frames = ulna_frames_over(job->clip->desc.duration, frame_time / parts);
        const double bytes = try_frames(job, &frames);
        if (bytes < least) {
            least = bytes;
            job->frames = frames;
        }
    }
    try_frames(job, &job->frames);
    return true;
}
