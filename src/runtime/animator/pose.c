/* From a logic block to a pose: clips into states, states into layers, and layers over each other.
 */
#include "runtime/animator/pose.h"

#include "runtime/animator/clock.h"
#include "runtime/animator/history.h"
#include "runtime/animator/mirror.h"
#include "runtime/animator/root.h"

/* The poses of the scratch. Those that a plain blend needs come first. */
enum { SECOND_SOURCE, THIRD_SOURCE, UNMIRRORED, VOICE, LAYER };
_Static_assert(LAYER + 1 == ULNA_SCRATCH_POSES, "the scratch must hold them all");

size_t ulna_animator_scratch_size(const ulna_animator *animator) {
    return (size_t)ULNA_SCRATCH_POSES * animator->pose_size;
}

typedef struct poser {
    const ulna_animator *animator;
    const ulna_logic *logic;
    const ulna_pose_job *job;
} poser;

static ulna_pose *scratch(const poser *work, uint32_t index) {
    return ulna_at(work->job->scratch, (uint64_t)index * work->animator->pose_size);
}

WIDE_INLINE void show(const ulna_animator *animator, const ulna_bound_clip *clip, ulna_time time,
                      bool mirrored, ulna_pose *spare, ulna_pose *pose) {
    if (!clip->binding) {
        ulna_pose_create(animator->skeleton, pose);
        return;
    }
    ulna_pose *sampled = mirrored ? spare : pose;
    ulna_binding_sample(clip->binding, time, sampled);
    if (clip->path) {
        ulna_root_hold(clip, animator->root_joint, sampled);
    }
    if (mirrored) {
        ULNA_KERNEL_CHOOSE(ulna_pose_mirror)(animator->mirror, sampled, pose);
    }
}

void ulna_clip_show(const ulna_animator *animator, const ulna_bound_clip *clip, ulna_time time,
                    bool mirrored, ulna_pose *spare, ulna_pose *pose) {
    show(animator, clip, time, mirrored, spare, pose);
}

WIDE_INLINE void blend_clips(const poser *work, const ulna_bound_state *state,
                             const ulna_voice *voice, ulna_pose *pose) {
    const ulna_animator *animator = work->animator;
    const uint32_t count = ulna_source_count(voice);
    /* All at once, so that no sampling but the first waits for a division. */
    ulna_time times[ULNA_MAX_SOURCES];
    WIDE_UNROLL
    for (uint32_t i = 0; i < ULNA_MAX_SOURCES; i++) {
        times[i] = i < count ? ulna_point_time(&state->points[voice->points[i]], voice) : 0;
    }
    ulna_pose_layer sources[ULNA_MAX_SOURCES];
    WIDE_UNROLL
    for (uint32_t i = 0; i < ULNA_MAX_SOURCES && i < count; i++) {
        const ulna_bound_point *point = &state->points[voice->points[i]];
        ulna_pose *into = i ? scratch(work, SECOND_SOURCE + i - 1) : pose;
        show(animator, &point->clip, times[i], ulna_is_mirrored(voice, point),
             scratch(work, UNMIRRORED), into);
        sources[i] = (ulna_pose_layer){into, ulna_source_weight(voice, i), NULL};
    }
    if (count == 2) {
        ulna_pose_override(animator->skeleton, &sources[1], pose);
    } else if (count > 2) {
        ulna_pose_blend(animator->skeleton, sources, count, pose);
    }
}

/* Returns `room`, or another pose that already holds the answer. */
static const ulna_pose *pose_voice(const poser *work, const ulna_voice *voice,
                                   const ulna_pose *empty, ulna_pose *room) {
    const ulna_animator *animator = work->animator;
    const ulna_bound_state *state = &animator->states[voice->state];
    if (state->stored.kind == ULNA_STATE_EMPTY) {
        return empty ? empty : ulna_skeleton_rest_pose(animator->skeleton);
    }
    if (state->stored.kind == ULNA_STATE_INPUT) {
        const uint32_t input = state->stored.input;
        const ulna_pose *given = input < work->job->input_count ? work->job->inputs[input] : NULL;
        ulna_pose_copy(given ? given : ulna_skeleton_rest_pose(animator->skeleton), room);
    } else {
        blend_clips(work, state, voice, room);
    }
    if (state->reference) {
        ulna_pose_difference(animator->skeleton, room, state->reference, room);
    }
    return room;
}

/* A running mean, from the oldest voice, so that starting or dropping one changes nothing. */
static const ulna_pose *cross_fade(const poser *work, const ulna_mixer *mixer,
                                   const ulna_pose *empty, ulna_pose *room) {
    const ulna_voice *voice = &mixer->voices[mixer->voice_count - 1];
    const ulna_pose *mean = pose_voice(work, voice, empty, room);
    float total = voice->weight;
    while (voice != mixer->voices) {
        voice--;
        if (voice->weight > 0) {
            total += voice->weight;
            ulna_pose_copy(mean, room);
            mean = room;
            const ulna_pose_layer next = {pose_voice(work, voice, empty, scratch(work, VOICE)),
                                          voice->weight / total, NULL};
            ulna_pose_override(work->animator->skeleton, &next, room);
        }
    }
    return mean;
}

static ulna_trail *trail_of(const poser *work, uint32_t layer) {
    const uint32_t offset = work->animator->layers[layer].history;
    return work->job->history && offset != ULNA_NONE ? ulna_at(work->job->history, offset) : NULL;
}

/* `empty` is what an empty state shows, and NULL the rest pose. */
static const ulna_pose *pose_layer(const poser *work, uint32_t layer, const ulna_pose *empty,
                                   ulna_pose *room) {
    const ulna_animator *animator = work->animator;
    const ulna_mixer *mixer = &work->logic->mixers[layer];
    ulna_trail *trail = trail_of(work, layer);
    const ulna_pose *shown = room;
    if (trail && ulna_trail_follow(animator, trail, mixer, work->logic->clock)) {
        const ulna_pose *target = pose_voice(work, mixer->voices, empty, scratch(work, VOICE));
        ulna_trail_blend(animator, trail, mixer, target, room);
    } else {
        shown = cross_fade(work, mixer, empty, room);
    }
    if (trail) {
        ulna_trail_record(animator, trail, mixer, work->logic->clock, shown);
    }
    return shown;
}

static bool hides_all_below(const poser *work, uint32_t index) {
    const ulna_animator *animator = work->animator;
    const ulna_bound_layer *layer = &animator->layers[index];
    const ulna_mixer *mixer = &work->logic->mixers[index];
    bool hides = !layer->mask && !layer->stored.additive &&
                 ulna_layer_weight(layer, ulna_parameters(animator, work->logic)) == 1;
    for (uint32_t i = 0; i < mixer->voice_count && hides && index > 0; i++) {
        hides = animator->states[mixer->voices[i].state].stored.kind != ULNA_STATE_EMPTY;
    }
    return hides;
}

static void skip_layer(const poser *work, uint32_t layer) {
    ulna_trail *trail = trail_of(work, layer);
    if (trail) {
        trail->has_pose = false;
    }
}

static void apply_layer(const poser *work, uint32_t index, ulna_pose *pose) {
    const ulna_animator *animator = work->animator;
    const ulna_bound_layer *layer = &animator->layers[index];
    const float weight = ulna_layer_weight(layer, ulna_parameters(animator, work->logic));
    if (!(weight > 0)) {
        skip_layer(work, index);
        return;
    }
    const ulna_pose *empty = layer->stored.additive ? animator->no_difference : pose;
    const ulna_pose_layer shown = {pose_layer(work, index, empty, scratch(work, LAYER)), weight,
                                   layer->mask};
    if (shown.pose != empty) {
        (layer->stored.additive ? ulna_pose_add : ulna_pose_override)(animator->skeleton, &shown,
                                                                      pose);
    }
}

/* Whether the pose is that of one state's clips, with nothing under or over them. */
static bool shows_clips_alone(const poser *work) {
    const ulna_mixer *mixer = work->logic->mixers;
    return work->animator->layer_count == 1 && mixer->voice_count == 1 && !trail_of(work, 0) &&
           work->animator->states[mixer->voices->state].segment_count > 0 &&
           hides_all_below(work, 0);
}

void ulna_animator_pose(const ulna_animator *animator, const ulna_logic *logic,
                        const ulna_pose_job *job, ulna_pose *pose) {
    const poser work = {animator, logic, job};
    if (shows_clips_alone(&work)) {
        const ulna_voice *voice = logic->mixers->voices;
        blend_clips(&work, &animator->states[voice->state], voice, pose);
        return;
    }
    uint32_t next = animator->layer_count;
    while (next > 0 && !hides_all_below(&work, next - 1)) {
        next--;
    }
    for (uint32_t hidden = 0; hidden + 1 < next; hidden++) {
        skip_layer(&work, hidden);
    }
    const ulna_pose *bottom = next ? pose_layer(&work, next - 1, NULL, pose)
                                   : ulna_skeleton_rest_pose(animator->skeleton);
    if (bottom != pose) {
        ulna_pose_copy(bottom, pose);
    }
    for (; next < animator->layer_count; next++) {
        apply_layer(&work, next, pose);
    }
}
