/* Samples timelines and standalone clips at their keys and on a grid, and notes what changes. */
#include "ps1/scene/steps.h"

#include "import/base/order.h"
#include "ps1/bake/limit.h"
#include "ps1/scene/path.h"
#include "ps1/scene/targets.h"
#include "ps1/scene/values.h"
#include "runtime/base/sort.h"

#include <stdlib.h>

#define GRID (ULNA_SECOND / 60)

enum { MAX_MOMENTS = 1 << 20 };

/* Which property last said how an object is turned. */
typedef enum aim { BY_QUATERNION, BY_DEGREES, BY_TARGET } aim;

typedef struct follower {
    uint32_t object;
    aim aim;
    bool visible;
    int32_t speed;
    ulna_ps1_path path;
} follower;

typedef struct baker {
    ulna_ps1_stage *stage;
    bool camera;
    ulna_arena scratch;
    ulna_error *error;
    ulna_result result;
    ulna_time *moments;
    uint32_t moment_count;
    ulna_ps1_target *targets;
    follower **by_object; /* NULL for one that nothing moves, or that is not being baked. */
    follower **followers;
    uint32_t follower_count;
} baker;

static void *grow(baker *b, ulna_arena *arena, void *items, uint32_t count, size_t size,
                  const char *unit, uint32_t limit) {
    b->result = b->result ? b->result
                          : ulna_ps1_check_limit(count + 1, unit, limit,
                                                 "shorten the scene, or use fewer keys", b->error);
    void *grown = b->result ? NULL : ulna_arena_grow(arena, items, count, size, b->error);
    b->result = b->result || grown ? b->result : ulna_failure(b->error);
    return grown;
}

static void add_cue(baker *b, ulna_ps1_draft_cue cue) {
    ulna_ps1_stage *stage = b->stage;
    ulna_ps1_draft_cue *cues = grow(b, &stage->arena, stage->cues, stage->cue_count, sizeof cue,
                                    "or more cues", ULNA_PS1_MAX_CUES);
    if (cues) {
        cue.order = stage->cue_count;
        cues[stage->cue_count++] = cue;
        stage->cues = cues;
    }
}

static void add_moment(baker *b, ulna_time time) {
    if (time < 0 || time > b->stage->duration) {
        return;
    }
    ulna_time *moments = grow(b, &b->scratch, b->moments, b->moment_count, sizeof time,
                              "or more keys to play", MAX_MOMENTS);
    if (moments) {
        moments[b->moment_count++] = time;
        b->moments = moments;
    }
}

/* The flick before a jump keeps it from being smeared over the time since the last moment. */
static void add_cycle(baker *b, const ulna_clip_desc *desc, ulna_time start) {
    add_moment(b, start - 1);
    add_moment(b, start);
    add_moment(b, start + desc->duration);
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        const ulna_channel *channel = &desc->channels[i];
        const ulna_sampler *sampler = &desc->samplers[channel->sampler];
        const bool is_bound = desc->targets[channel->target].object <= b->stage->info.object_count;
        for (uint32_t key = 0; is_bound && key < sampler->key_count && !b->result; key++) {
            add_moment(b, start + sampler->times[key]);
            add_moment(b,
                       sampler->interpolation == ULNA_STEP ? start + sampler->times[key] - 1 : -1);
        }
    }
}

static void list_moments(baker *b) {
    const ulna_ps1_stage *stage = b->stage;
    for (ulna_time time = 0; time < stage->duration; time += GRID) {
        add_moment(b, time);
    }
    add_moment(b, stage->duration);
    for (uint32_t i = 0; i < stage->sequence_count; i++) {
        const ulna_ps1_sequence *sequence = &stage->sequences[i];
        ulna_time start = sequence->start;
        do {
            add_cycle(b, &sequence->desc, start);
            start += sequence->desc.duration;
        } while (sequence->loop && start <= stage->duration && !b->result);
    }
    if (!b->result) {
        ulna_sort_times(b->moments, b->moment_count);
    }
}

static void give_order(baker *b, uint32_t object, const ulna_ps1_order *order, ulna_time now) {
    if (order->given) {
        add_cue(b, (ulna_ps1_draft_cue){.time = now,
                                        .duration = order->fade_milliseconds * ULNA_SECOND / 1000,
                                        .object = object,
                                        .kind = (ulna_psx_cue_kind)(order->given - 1),
                                        .loop = order->loop,
                                        .value = order->clip});
    }
}

static void play(baker *b, const ulna_ps1_sequence *sequence, ulna_time time, ulna_time now,
                 bool with_orders) {
    const ulna_clip_desc *desc = &sequence->desc;
    ulna_properties_sample(sequence->binding, time, b->targets);
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        const ulna_target *target = &desc->targets[desc->channels[i].target];
        const uint32_t property = desc->channels[i].property;
        follower *f =
            target->object <= b->stage->info.object_count ? b->by_object[target->object] : NULL;
        if (!f) {
            continue;
        }
        const ulna_ps1_target *values = &b->targets[f->object];
        if (target->schema == ULNA_PS1_SCHEMA_AIM) {
            f->aim = property == ULNA_PS1_AIM_DEGREES ? BY_DEGREES : BY_TARGET;
        } else if (target->schema == ULNA_SCHEMA_NODE) {
            f->aim = property == ULNA_NODE_ROTATION ? BY_QUATERNION : f->aim;
        } else if (with_orders && property != ULNA_PS1_ANIMATOR_SPEED) {
            give_order(b, f->object,
                       property == ULNA_PS1_ANIMATOR_PLAY ? &values->play : &values->control, now);
        }
    }
}

/* A sequence leaves its targets alone before it starts and after it ends. Later ones win. */
static void play_all(baker *b, ulna_time now, bool with_orders) {
    for (uint32_t i = 0; i < b->stage->sequence_count; i++) {
        const ulna_ps1_sequence *sequence = &b->stage->sequences[i];
        const ulna_time since = now - sequence->start, duration = sequence->desc.duration;
        if (since < 0 || (since > duration && !sequence->loop)) {
            continue;
        }
        const ulna_time time = sequence->loop ? since % duration : since;
        if (time == 0 && since > 0) {
            play(b, sequence, duration, now, with_orders);
        }
        play(b, sequence, time, now, with_orders);
    }
}

static ulna_transform transform_of(const baker *b, const follower *f) {
    const ulna_ps1_target *values = &b->targets[f->object];
    ulna_transform transform = values->node.transform;
    if (f->aim == BY_DEGREES) {
        transform.rotation = ulna_ps1_rotation_from_degrees(values->degrees);
    } else if (f->aim == BY_TARGET) {
        /* A camera looks along -Z, and a character faces +Z. */
        transform.rotation = b->camera ? ulna_ps1_look_at(transform.translation, values->target)
                                       : ulna_ps1_look_at(values->target, transform.translation);
    }
    return transform;
}

static void add_move(baker *b, uint32_t object, const ulna_ps1_move *move) {
    add_cue(b, (ulna_ps1_draft_cue){.time = move->from.time,
                                    .duration = move->to.time - move->from.time,
                                    .object = object,
                                    .kind = ULNA_PSX_CUE_MOVE,
                                    .to = move->to.transform});
}

static void note_changes(baker *b, ulna_time now) {
    for (uint32_t i = 0; i < b->follower_count; i++) {
        follower *f = b->followers[i];
        const ulna_ps1_target *values = &b->targets[f->object];
        const int32_t speed = ulna_ps1_fixed_speed(values->speed);
        if (values->node.visible != f->visible && !b->camera) {
            add_cue(b, (ulna_ps1_draft_cue){now, .object = f->object, .kind = ULNA_PSX_CUE_ENABLE,
                                            .value = values->node.visible});
        }
        if (speed != f->speed) {
            add_cue(b, (ulna_ps1_draft_cue){now, .object = f->object, .kind = ULNA_PSX_CUE_SPEED,
                                            .value = (uint32_t)speed});
        }
        f->visible = values->node.visible;
        f->speed = speed;
        ulna_ps1_move move;
        if (ulna_ps1_path_add(&f->path, (ulna_ps1_waypoint){now, transform_of(b, f)}, &move)) {
            add_move(b, f->object, &move);
        }
    }
}

static void rewind_targets(baker *b) {
    ulna_ps1_targets_rest(b->stage, b->targets);
    for (uint32_t i = 0; i < b->follower_count; i++) {
        b->followers[i]->aim = b->camera ? BY_TARGET : BY_QUATERNION;
    }
}

static void follow(baker *b, uint64_t object) {
    const uint32_t camera = b->stage->info.object_count;
    if (object > camera || (object == camera) != b->camera || b->by_object[object] || b->result) {
        return;
    }
    follower *f = ULNA_NEW(&b->scratch, 1, follower, b->error);
    if (!f) {
        b->result = ulna_failure(b->error);
        return;
    }
    f->object = (uint32_t)object;
    f->aim = b->camera ? BY_TARGET : BY_QUATERNION;
    f->visible = b->targets[object].node.visible;
    f->speed = ulna_ps1_fixed_speed(b->targets[object].speed);
    f->path.tolerance = ulna_ps1_size_of(b->stage, f->object) / 1000;
    f->path.start.transform = transform_of(b, f);
    b->by_object[object] = b->followers[b->follower_count++] = f;
}

static void bake(baker *b) {
    const ulna_ps1_stage *stage = b->stage;
    rewind_targets(b);
    for (uint32_t i = 0; i < stage->sequence_count; i++) {
        for (uint32_t j = 0; j < stage->sequences[i].desc.target_count; j++) {
            follow(b, stage->sequences[i].desc.targets[j].object);
        }
    }
    if (b->follower_count) {
        list_moments(b);
    }
    for (uint32_t i = 0; i < b->moment_count && !b->result; i++) {
        if (i == 0 || b->moments[i] != b->moments[i - 1]) {
            play_all(b, b->moments[i], true);
            note_changes(b, b->moments[i]);
        }
    }
    /* The console resets nothing when the cues start again, so the last ones put things back. */
    if (stage->repeat) {
        rewind_targets(b);
        play_all(b, 0, false);
        note_changes(b, stage->duration);
    }
    for (uint32_t i = 0; i < b->follower_count; i++) {
        ulna_ps1_move move;
        if (ulna_ps1_path_end(&b->followers[i]->path, &move)) {
            add_move(b, b->followers[i]->object, &move);
        }
    }
}

static int by_time(const void *first, const void *second) {
    const ulna_ps1_draft_cue *a = first, *b = second;
    return a->time != b->time ? ULNA_COMPARE(a->time, b->time) : ULNA_COMPARE(a->order, b->order);
}

ulna_result ulna_ps1_bake_cues(ulna_ps1_stage *stage, bool camera, ulna_error *error) {
    const uint32_t count = stage->info.object_count + 1;
    baker b = {.stage = stage, .camera = camera, .error = error};
    b.targets = ULNA_NEW(&b.scratch, count, ulna_ps1_target, error);
    b.by_object = ulna_arena_allocate(&b.scratch, count, sizeof(void *), error);
    b.followers = ulna_arena_allocate(&b.scratch, count, sizeof(void *), error);
    if (b.targets && b.by_object && b.followers) {
        bake(&b);
    } else {
        b.result = ulna_failure(error);
    }
    if (stage->cue_count) {
        qsort(stage->cues, stage->cue_count, sizeof *stage->cues, by_time);
    }
    ulna_arena_release(&b.scratch);
    return b.result;
}
