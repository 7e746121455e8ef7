/* Turning outputs into linear or step keys: exact on their schedule, and subdivided between. */
#include "import/fbx/schedule.h"
#include "import/fbx/tolerance.h"

/* Subdivision stops at this part of a frame, or at flicks too few to halve evenly. */
enum { FINEST_STEP = 1024, FEWEST_FLICKS = 4096 };

/* The share of the error bound that an output uses at frames that it does not sample. */
#define SHARE_AT_SKIPPED_FRAMES 0.5F

/* For what moves nothing in space, as a share of the values at hand. */
#define RELATIVE_TOLERANCE 1e-3

enum { MOST_PARTS = 4 };

typedef struct sample {
    _Alignas(16) double value[4]; /* Zeros past the type's components. */
    ulna_time time;
} sample;

/* The bytes of the output's type, then zeros. */
typedef union stored_value {
    uint32_t words[4];
    float floats[4];
    int32_t integer;
} stored_value;

typedef struct stored_key {
    ulna_time time;
    stored_value value;
} stored_key;

typedef struct baker {
    fbx_scene *scene;
    fbx_tolerances tolerances;
    fbx_schedule schedule;
    fbx_buffer keys;

    const fbx_clip *clip;
    uint32_t pass; /* Counts the clips that were baked, some of them twice. */
    float baked_error;
    bool keys_off_frames; /* The clip's curves have some. */
    const fbx_output *output;
    double tolerance;
    bool rotation;
    bool stepped;
    size_t parts; /* Between two keys, the curves are probed at the ends of this many. */
} baker;

static double dot(const sample *a, const sample *b) {
    return a->value[0] * b->value[0] + a->value[1] * b->value[1] + a->value[2] * b->value[2] +
           a->value[3] * b->value[3];
}

/* Fills in the values of 1 to FBX_BATCH samples whose times are set. */
static void evaluate(const baker *bake, sample *samples, size_t count) {
    const fbx_output *output = bake->output;
    if (!output->evaluate_batch || count <= 1) {
        for (size_t i = 0; i < count; i++) {
            samples[i] = (sample){.time = samples[i].time};
            output->evaluate(output->context, (fbx_moment){bake->clip, samples[i].time},
                             samples[i].value);
        }
        return;
    }
    ulna_time times[FBX_BATCH];
    fbx_columns values;
    times[0] = samples[0].time;
    for (size_t i = 1; i < count; i++) {
        times[i] = samples[i].time;
    }
    output->evaluate_batch(output->context, (fbx_moments){bake->clip, times, count}, &values);
    for (size_t i = 0; i < count; i++) {
        for (int j = 0; j < 4; j++) {
            samples[i].value[j] = values.v[j][i];
        }
    }
}

static ulna_time halfway(ulna_time from, ulna_time to) {
    return from + (to - from) / 2;
}

/* -1 where `b` is a rotation on the far side from `a`, so that -b is the nearer quaternion. */
static double side_of(const baker *bake, const sample *a, const sample *b) {
    return bake->rotation ? copysign(1, dot(a, b)) : 1;
}

/* What playback gives halfway between two keys. There, slerp is the normalised mean. */
static inline void play_halfway(const baker *bake, const sample *a, const sample *b, sample *mean) {
    const double factor = bake->rotation ? 1 / sqrt(2 + 2 * fabs(dot(a, b))) : 0.5;
    const double side = side_of(bake, a, b);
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

static inline bool strays_halfway(const baker *bake, const sample *a, const sample *b,
                                  const sample *truth) {
    sample played;
    play_halfway(bake, a, b, &played);
    return strays(bake, &played, truth);
}

static bool same_value(const stored_key *a, const stored_key *b) {
    return memcmp(a->value.words, b->value.words, sizeof a->value.words) == 0;
}

static inline stored_value stored_form(const baker *bake, const double numbers[4]) {
    if (bake->output->type == ULNA_FLOAT4) {
        return (stored_value){
            .floats = {(float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3]}};
    }
    stored_value value = {{0}};
    ulna_fbx_store_value(bake->output->type, numbers, &value);
    return value;
}

/* Of a run of equal values, step keys need the first and linear keys both ends. */
static inline bool add_key(baker *bake, const sample *value) {
    const stored_key key = {value->time - bake->clip->start, stored_form(bake, value->value)};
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

/* An S-shaped stretch passes through its chord's middle, and shows only at the quarters. */
static size_t parts_to_probe(const baker *bake) {
    const fbx_schedule *schedule = &bake->schedule;
    return bake->stepped || schedule->straight                         ? 1
           : schedule->roughest == FBX_CUBIC || schedule->skips_frames ? MOST_PARTS
                                                                       : 2;
}

/* Whether playback between the ends of a stretch misses the probes that divide it evenly. */
static bool needs_middle(const baker *bake, const sample *stretch) {
    const sample *from = stretch, *to = stretch + bake->parts;
    if (bake->parts == 1 || !can_halve(bake, to->time - from->time)) {
        return false;
    }
    sample played;
    play_halfway(bake, from, to, &played);
    return strays(bake, &played, &stretch[bake->parts / 2]) ||
           (bake->parts == MOST_PARTS && (strays_halfway(bake, from, &played, &stretch[1]) ||
                                          strays_halfway(bake, &played, to, &stretch[3])));
}

/* Adds the keys that a stretch needs after its start. */
static bool add_stretch(baker *bake, const sample *stretch) {
    const size_t parts = bake->parts;
    if (!needs_middle(bake, stretch)) {
        return add_key(bake, &stretch[parts]);
    }
    sample probes[MOST_PARTS], halves[2 * MOST_PARTS + 1];
    for (size_t i = 0; i < parts; i++) {
        probes[i].time = halfway(stretch[i].time, stretch[i + 1].time);
    }
    evaluate(bake, probes, parts);
    halves[0] = stretch[0];
    for (size_t i = 0; i < parts; i++) {
        halves[2 * i + 1] = probes[i];
        halves[2 * i + 2] = stretch[i + 1];
    }
    return ulna_fbx_spend(bake->scene, 4 * bake->schedule.cost, bake->clip->record) &&
           add_stretch(bake, halves) && add_stretch(bake, halves + parts);
}

/* Sets the times after a stretch's start, each halfway between two that are set before it. */
static void divide(sample *stretch, size_t parts, ulna_time from, ulna_time to) {
    const ulna_time middle = halfway(from, to);
    if (parts == MOST_PARTS) {
        stretch[1].time = halfway(from, middle);
        stretch[3].time = halfway(middle, to);
    }
    if (parts > 1) {
        stretch[parts / 2].time = middle;
    }
    stretch[parts].time = to;
}

static bool sample_output(baker *bake) {
    const ulna_time *times = bake->schedule.times.items;
    const size_t count = bake->schedule.times.count, parts = bake->parts = parts_to_probe(bake);
    const size_t most = FBX_BATCH / parts;
    sample samples[FBX_BATCH + 1];
    samples[0].time = times[0];
    evaluate(bake, samples, 1);
    bake->keys.count = 0;
    bool added = add_key(bake, &samples[0]);
    for (size_t first = 0; added && first + 1 < count; first += most) {
        const size_t stretches = count - 1 - first < most ? count - 1 - first : most;
        for (size_t i = 0; i < stretches; i++) {
            const ulna_time from = times[first + i], to = times[first + i + 1];
            divide(&samples[i * parts], parts, from, to);
            /* The first time is on a frame, and so is each that comes a frame after another. */
            bake->keys_off_frames |= to - from != bake->scene->frame_time &&
                                     to != bake->clip->stop &&
                                     (to - bake->clip->start) % bake->scene->frame_time != 0;
        }
        evaluate(bake, samples + 1, stretches * parts);
        for (size_t i = 0; added && i < stretches; i++) {
            added = add_stretch(bake, &samples[i * parts]);
        }
        samples[0] = samples[stretches * parts];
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
        memcpy(values + i * size, &keys[i].value, size);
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
    output->pass = bake->pass;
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

static bool bake_outputs(baker *bake, const fbx_clip *clip, ulna_model_clip *baked) {
    fbx_scene *scene = bake->scene;
    bake->clip = clip;
    bake->pass++;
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
            done = use->output->pass == bake->pass || bake_output(bake, use->output, &builder);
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

/* How large a clip makes things shows only once it is baked, so it may take a second time. */
static bool bake_clip(baker *bake, const fbx_clip *clip, ulna_model_clip *baked) {
    bake->tolerances.extents = bake->tolerances.at_rest;
    return ulna_fbx_spend(bake->scene, bake->scene->model->node_count, clip->record) &&
           bake_outputs(bake, clip, baked) &&
           (!ulna_fbx_tighten_tolerances(&bake->tolerances, &baked->desc) ||
            bake_outputs(bake, clip, baked));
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
