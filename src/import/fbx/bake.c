/* Turning outputs into linear or step keys: exact on their schedule, and subdivided between. */
#include "import/fbx/schedule.h"
#include "import/fbx/tolerance.h"

/* Subdivision stops at this part of a frame, or at flicks too few to halve evenly. */
enum { FINEST_STEP = 1024, FEWEST_FLICKS = 4096 };

/* The share of the error bound that an output uses at frames that it does not sample. */
#define SHARE_AT_SKIPPED_FRAMES 0.5F

/* For what moves nothing in space, as a share of the values at hand. */
#define RELATIVE_TOLERANCE 1e-3

enum { BATCH = 32 };

typedef struct sample {
    double value[4]; /* Zeros past the type's components. */
    ulna_time time;
} sample;

typedef struct stored_key {
    ulna_time time;
    uint32_t value[4]; /* The bytes of the type, then zeros. */
} stored_key;

typedef struct baker {
    fbx_scene *scene;
    fbx_tolerances tolerances;
    fbx_schedule schedule;
    fbx_buffer keys;

    const fbx_clip *clip;
    float baked_error;
    bool keys_off_frames; /* The clip's curves have some. */
    const fbx_output *output;
    double tolerance;
    bool rotation;
    bool stepped;
} baker;

static double dot(const sample *a, const sample *b) {
    return a->value[0] * b->value[0] + a->value[1] * b->value[1] + a->value[2] * b->value[2] +
           a->value[3] * b->value[3];
}

static void evaluate(const baker *bake, ulna_time time, sample *result) {
    *result = (sample){.time = time};
    bake->output->evaluate(bake->output->context, (fbx_moment){bake->clip, time}, result->value);
}

/* -1 where `b` is a rotation on the far side from `a`, so that -b is the nearer quaternion. */
static double side_of(const baker *bake, const sample *a, const sample *b) {
    return bake->rotation ? copysign(1, dot(a, b)) : 1;
}

/* What playback gives halfway between two keys. There, slerp is the normalised mean. */
static inline void play_halfway(const baker *bake, const sample *a, const sample *b, sample *mean) {
    const double factor = bake->rotation ? 1 / sqrt(2 + 2 * fabs(dot(a, b))) : 0.5;
    const double side = side_of(bake, a, b);
    mean->time = a->time + (b->time - a->time) / 2;
    for (int i = 0; i < 4; i++) {
        mean->value[i] = (a->value[i] + side * b->value[i]) * factor;
    }
}

static inline bool strays(const baker *bake, const sample *played, const sample *truth) {
    const double side = side_of(bake, played, truth);
    double squared = 0;
    for (int i = 0; i < 4; i++) {
        const double gap = side * truth->value[i] - played->value[i];
        squared += gap * gap;
    }
    const double tolerance = bake->tolerance > 0
                                 ? bake->tolerance
                                 : RELATIVE_TOLERANCE * fmax(sqrt(dot(truth, truth)), 0.01);
    return squared > tolerance * tolerance;
}

static bool strays_halfway(const baker *bake, const sample *a, const sample *b) {
    sample played, truth;
    play_halfway(bake, a, b, &played);
    evaluate(bake, played.time, &truth);
    return strays(bake, &played, &truth);
}

static bool same_value(const stored_key *a, const stored_key *b) {
    return memcmp(a->value, b->value, sizeof a->value) == 0;
}

/* Of a run of equal values, step keys need the first and linear keys both ends. */
static bool add_key(baker *bake, const sample *value) {
    stored_key key = {.time = value->time - bake->clip->start};
    union {
        float floats[4];
        int32_t integer;
    } typed = {{0}};
    ulna_fbx_store_value(bake->output->type, value->value, &typed);
    memcpy(key.value, &typed, sizeof key.value);
    stored_key *keys = bake->keys.items;
    const size_t count = bake->keys.count;
    if (count > 0 && same_value(&keys[count - 1], &key)) {
        if (bake->stepped) {
            return true;
        }
        bake->keys.count -= count > 1 && same_value(&keys[count - 2], &key);
    }
    stored_key *slot = FBX_PUSH(&bake->keys, stored_key, bake->scene->error);
    if (slot) {
        *slot = key;
    }
    return slot != NULL;
}

static bool can_halve(const baker *bake, ulna_time length) {
    return length * FINEST_STEP > bake->scene->frame_time && length >= FEWEST_FLICKS;
}

/* Adds the keys that are needed strictly between two others, given the curves' value halfway. */
static bool subdivide(baker *bake, const sample *from, const sample *middle, const sample *to) {
    sample played;
    play_halfway(bake, from, to, &played);
    /* An S-shaped stretch passes through its chord's middle, and shows only at the quarters. */
    const bool may_wind = bake->schedule.roughest == FBX_CUBIC || bake->schedule.skips_frames;
    if (!strays(bake, &played, middle) &&
        !(may_wind && (strays_halfway(bake, from, &played) || strays_halfway(bake, &played, to)))) {
        return true;
    }
    if (!can_halve(bake, middle->time - from->time)) {
        return add_key(bake, middle);
    }
    sample early, late;
    evaluate(bake, from->time + (middle->time - from->time) / 2, &early);
    evaluate(bake, middle->time + (to->time - middle->time) / 2, &late);
    return ulna_fbx_spend(bake->scene, 4 * bake->schedule.cost, bake->clip->record) &&
           subdivide(bake, from, &early, middle) && add_key(bake, middle) &&
           subdivide(bake, middle, &late, to);
}

/* Evaluating a batch before judging any of it lets the processor overlap the evaluations. */
static bool sample_output(baker *bake) {
    const ulna_time *times = bake->schedule.times.items;
    const size_t count = bake->schedule.times.count;
    const bool exact = bake->stepped || bake->schedule.straight;
    sample keys[BATCH + 1], middles[BATCH];
    evaluate(bake, times[0], &keys[0]);
    bake->keys.count = 0;
    bool added = add_key(bake, &keys[0]);
    for (size_t first = 0; added && first + 1 < count; first += BATCH) {
        const size_t intervals = count - 1 - first < BATCH ? count - 1 - first : BATCH;
        for (size_t i = 0; i < intervals; i++) {
            const ulna_time from = times[first + i], to = times[first + i + 1];
            if (!exact) {
                evaluate(bake, from + (to - from) / 2, &middles[i]);
            }
            evaluate(bake, to, &keys[i + 1]);
            bake->keys_off_frames |=
                to != bake->clip->stop && (to - bake->clip->start) % bake->scene->frame_time != 0;
        }
        for (size_t i = 0; added && i < intervals; i++) {
            added = (exact || !can_halve(bake, keys[i + 1].time - keys[i].time) ||
                     subdivide(bake, &keys[i], &middles[i], &keys[i + 1])) &&
                    add_key(bake, &keys[i + 1]);
        }
        keys[0] = keys[intervals];
    }
    return added;
}

static bool add_channel(const baker *bake, ulna_clip_builder *builder) {
    const stored_key *keys = bake->keys.items;
    const bool constant = bake->keys.count == 2 && same_value(&keys[0], &keys[1]);
    const size_t count = constant ? 1 : bake->keys.count;
    const size_t size = ulna_value_size(bake->output->type);
    ulna_time *times = FBX_KEPT(bake->scene, count, ulna_time);
    char *values = FBX_KEPT(bake->scene, count * size, char);
    if (!times || !values) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        times[i] = keys[i].time;
        memcpy(values + i * size, keys[i].value, size);
    }
    const bool steps = bake->output->type < ULNA_FLOAT || (bake->stepped && count > 1);
    const ulna_sampler sampler = {.type = bake->output->type,
                                  .array_size = 1,
                                  .interpolation = steps ? ULNA_STEP : ULNA_LINEAR,
                                  .key_count = (uint32_t)count,
                                  .times = times,
                                  .values = values};
    return ulna_clip_builder_add(builder, bake->output->address, &sampler) == ULNA_OK;
}

static bool bake_output(baker *bake, fbx_output *output, ulna_clip_builder *builder) {
    const fbx_schedule *schedule = &bake->schedule;
    if (!ulna_fbx_plan(&bake->schedule, bake->clip, output) ||
        !ulna_fbx_spend(bake->scene, schedule->times.count * schedule->cost + 32,
                        bake->clip->record)) {
        return false;
    }
    output->baked_in = bake->clip;
    bake->output = output;
    bake->tolerance = ulna_fbx_tolerance(&bake->tolerances, output, schedule->roughest);
    if (schedule->skips_frames && bake->tolerance > 0) {
        bake->tolerance *= SHARE_AT_SKIPPED_FRAMES / FBX_BAKING_FACTOR;
        bake->baked_error = SHARE_AT_SKIPPED_FRAMES * bake->tolerances.budget.error;
    }
    bake->rotation = output->address.schema == ULNA_SCHEMA_NODE &&
                     output->address.property == ULNA_NODE_ROTATION;
    bake->stepped = output->type < ULNA_FLOAT || schedule->roughest < FBX_LINEAR;
    return sample_output(bake) && add_channel(bake, builder);
}

static bool bake_clip(baker *bake, const fbx_clip *clip, ulna_model_clip *baked) {
    fbx_scene *scene = bake->scene;
    bake->clip = clip;
    bake->baked_error = 0;
    bake->keys_off_frames = false;
    for (const fbx_driver *driver = clip->first; driver; driver = driver->next_of_clip) {
        if (!fbx_driver_in(driver->property->current, clip)) {
            driver->property->current = driver;
        }
    }
    ulna_arena scratch = {0};
    ulna_clip_builder builder = {.model = scene->model, .scratch = &scratch, .error = scene->error};
    const char *name = ulna_fbx_keep_text(scene, clip->name);
    bool done = name != NULL;
    for (const fbx_driver *driver = clip->first; driver; driver = driver->next_of_clip) {
        const fbx_use *use = driver->property->current == driver ? driver->property->uses : NULL;
        for (; done && use; use = use->next_of_property) {
            done = use->output->baked_in == clip || bake_output(bake, use->output, &builder);
        }
    }
    done = done &&
           ulna_clip_builder_finish(&builder, name, clip->stop - clip->start, baked) == ULNA_OK;
    ulna_arena_release(&scratch);
    baked->frame_time = scene->frame_time;
    baked->start = clip->start;
    baked->baked_error = bake->baked_error;
    baked->baked_between = FBX_BAKING_FACTOR;
    baked->refined = !bake->keys_off_frames;
    return done;
}

bool ulna_fbx_bake_clips(fbx_scene *scene) {
    if (scene->clip_count == 0) {
        return true;
    }
    baker bake = {.scene = scene, .schedule.scene = scene};
    ulna_model *model = scene->model;
    model->clips = FBX_KEPT(scene, scene->clip_count, ulna_model_clip);
    bool done = model->clips && ulna_fbx_find_tolerances(scene, &bake.tolerances);
    for (uint32_t i = 0; done && i < scene->clip_count; i++) {
        done = bake_clip(&bake, &scene->clips[i], &model->clips[model->clip_count++]);
    }
    ulna_fbx_schedule_release(&bake.schedule);
    fbx_buffer_release(&bake.keys);
    return done;
}
