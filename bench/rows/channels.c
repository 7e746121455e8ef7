/* Rows on synthetic clips of exact keys: creating them, and playing them into properties. */
#include "rows.h"
#include "runtime/base/trig.h"
#include "runtime/clip/span.h"

enum { FRAMES = 120, FRAME_TIME = ULNA_SECOND / 30, SAMPLES_IN_A_RUN = 32, PLAYED_CHANNELS = 1000 };

/* Each channel takes the next of these. */
static const struct channel_kind {
    ulna_value_type type;
    uint32_t array_size;
    ulna_interpolation interpolation;
    bool quaternion;
} kinds[] = {{ULNA_FLOAT, 1, ULNA_LINEAR, false},  {ULNA_FLOAT3, 1, ULNA_LINEAR, false},
             {ULNA_FLOAT4, 1, ULNA_LINEAR, true},  {ULNA_FLOAT, 1, ULNA_CUBIC, false},
             {ULNA_BOOL, 1, ULNA_STEP, false},     {ULNA_FLOAT4, 1, ULNA_LINEAR, false},
             {ULNA_FLOAT2, 1, ULNA_LINEAR, false}, {ULNA_FLOAT3, 1, ULNA_CUBIC, false},
             {ULNA_INT, 1, ULNA_STEP, false},      {ULNA_FLOAT, 8, ULNA_LINEAR, false}};

enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

typedef struct keyed_scene {
    ulna_clip_desc desc;
    const ulna_object *objects;
    uint32_t block_size;
    void *memory;
    size_t size;
    const ulna_clip *clip;
    const ulna_property_binding *binding;
    ulna_time times[SAMPLES_IN_A_RUN];
} keyed_scene;

typedef struct player {
    const keyed_scene *scene;
    void *block;
} player;

/* Keys on about a quarter of the frames, as an animator or a key reducer leaves them. */
static void choose_keys(ulna_arena *arena, uint64_t *seed, ulna_sampler *sampler) {
    ulna_time *times = BENCH_NEW(arena, FRAMES + 1, ulna_time);
    for (ulna_time frame = 0; frame <= FRAMES; frame++) {
        if (frame % FRAMES == 0 || demo_random(++*seed) < 0.25) {
            times[sampler->key_count++] = frame * FRAME_TIME;
        }
    }
    sampler->times = memcpy(BENCH_NEW(arena, sampler->key_count, ulna_time), times,
                            sampler->key_count * sizeof *times);
}

static void choose_values(ulna_arena *arena, uint64_t *seed, ulna_sampler *sampler) {
    sampler->values_size = sampler->key_count * ulna_key_size(sampler->type, sampler->array_size,
                                                              sampler->interpolation);
    void *values = bench_allocate(arena, sampler->values_size, 1);
    for (size_t i = 0; i < sampler->values_size / ulna_value_alignment(sampler->type); i++) {
        const float value = (float)demo_random(++*seed) - 0.5F;
        if (sampler->type == ULNA_BOOL) {
            ((bool *)values)[i] = value > 0;
        } else {
            ((float *)values)[i] = value;
        }
    }
    sampler->values = values;
}

/* Channel i has sampler i and writes object i, under a schema for its kind. Ids are scattered. */
static keyed_scene describe(ulna_arena *arena, uint32_t count, uint32_t timelines) {
    ulna_target *targets = BENCH_NEW(arena, count, ulna_target);
    ulna_sampler *samplers = BENCH_NEW(arena, count, ulna_sampler);
    ulna_channel *channels = BENCH_NEW(arena, count, ulna_channel);
    ulna_object *objects = BENCH_NEW(arena, count, ulna_object);
    ulna_property *properties = BENCH_NEW(arena, KIND_COUNT, ulna_property);
    ulna_schema *schemas = BENCH_NEW(arena, KIND_COUNT, ulna_schema);
    uint64_t seed = 0;
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t k = i % KIND_COUNT, target = (uint32_t)(i * UINT64_C(7919) % count);
        const struct channel_kind *kind = &kinds[k];
        properties[k] =
            (ulna_property){1, "value", kind->type, kind->array_size, 0, kind->quaternion};
        schemas[k] = (ulna_schema){ULNA_SCHEMA_USER + k, "kind", &properties[k], 1};
        objects[i] = (ulna_object){&schemas[k], i, NULL, size, ULNA_NONE};
        size += ulna_value_components(kind->type) * kind->array_size * (uint32_t)sizeof(float);
        targets[target] = (ulna_target){schemas[k].id, i, NULL};
        channels[i] = (ulna_channel){target, 1, 0, i};
        if (i < timelines) {
            choose_keys(arena, &seed, &samplers[i]);
        } else {
            samplers[i] = samplers[i % timelines];
        }
        samplers[i].type = kind->type;
        samplers[i].array_size = kind->array_size;
        samplers[i].interpolation = kind->interpolation;
        choose_values(arena, &seed, &samplers[i]);
    }
    keyed_scene scene = {.desc = {.duration = (ulna_time)FRAMES * FRAME_TIME,
                                  .targets = targets,
                                  .samplers = samplers,
                                  .channels = channels,
                                  .target_count = count,
                                  .sampler_count = count,
                                  .channel_count = count},
                         .objects = objects,
                         .block_size = size};
    scene.size = ulna_clip_size(&scene.desc);
    scene.memory = bench_allocate(arena, scene.size, 1);
    return scene;
}

static void create(void *context) {
    keyed_scene *scene = context;
    ulna_error error;
    bench_require(ulna_clip_create(&scene->desc, scene->memory, scene->size, &scene->clip, &error),
                  &error);
}

static void bind(ulna_arena *arena, keyed_scene *scene) {
    const ulna_destination_desc desc = {scene->objects, scene->desc.target_count, scene->block_size,
                                        NULL};
    const ulna_destination *destination;
    ulna_error error;
    size_t size = ulna_destination_size(&desc);
    void *memory = bench_allocate(arena, size, 1);
    bench_require(ulna_destination_create(&desc, memory, size, &destination, &error), &error);
    size = ulna_property_binding_size(scene->clip, destination);
    memory = bench_allocate(arena, size, 1);
    bench_require(ulna_property_binding_create(scene->clip, destination, memory, size,
                                               &scene->binding, NULL, &error),
                  &error);
}

static void play_forward(void *context, uint64_t run) {
    keyed_scene *scene = context;
    for (uint64_t i = 0; i < SAMPLES_IN_A_RUN; i++) {
        scene->times[i] =
            (ulna_time)(run * SAMPLES_IN_A_RUN + i) * DEMO_STEP % scene->desc.duration;
    }
}

static void sample(void *context) {
    const player *side = context;
    for (int i = 0; i < SAMPLES_IN_A_RUN; i++) {
        ulna_properties_sample(side->scene->binding, side->scene->times[i], side->block);
    }
}

static inline void plain_floats(const ulna_sampler *sampler, const ulna_span *span, size_t count,
                                float *out) {
    const float *values = sampler->values;
    if (sampler->interpolation == ULNA_LINEAR) {
        const float *a = values + span->key * count, *b = values + span->next * count;
        for (size_t i = 0; i < count; i++) {
            out[i] = a[i] + (b[i] - a[i]) * span->fraction;
        }
        return;
    }
    const ulna_hermite weights = ulna_span_hermite(span);
    const float *a = values + 3 * count * span->key, *b = values + 3 * count * span->next;
    for (size_t i = 0; i < count; i++) {
        const float start = a[count + i], rise = b[count + i] - start;
        out[i] = (start + rise * weights.blend) +
                 (a[2 * count + i] * weights.leaving + b[i] * weights.arriving);
    }
}

/* The baseline has ulna's own search and arithmetic, and its places looked up beforehand. */
static void plain_channel(const ulna_sampler *sampler, bool quaternion, ulna_time time, void *out) {
    const ulna_span span = ulna_span_listed(sampler->times, sampler->key_count, time);
    const ulna_quat *rotations = sampler->values;
    switch (sampler->type) {
    case ULNA_BOOL:
        *(bool *)out = ((const bool *)sampler->values)[span.key];
        break;
    case ULNA_INT:
        memcpy(out, (const int32_t *)sampler->values + span.key, sizeof(int32_t));
        break;
    case ULNA_FLOAT2:
        plain_floats(sampler, &span, 2, out);
        break;
    case ULNA_FLOAT3:
        plain_floats(sampler, &span, 3, out);
        break;
    case ULNA_FLOAT4:
        if (quaternion) {
            *(ulna_quat *)out =
                ulna_quat_slerp(quat_normalize(rotations[span.key]),
                                quat_normalize(rotations[span.next]), span.fraction);
        } else {
            plain_floats(sampler, &span, 4, out);
        }
        break;
    default:
        if (sampler->array_size == 1) {
            plain_floats(sampler, &span, 1, out);
        } else {
            plain_floats(sampler, &span, sampler->array_size, out);
        }
    }
}

static void sample_plainly(void *context) {
    const player *side = context;
    const keyed_scene *scene = side->scene;
    for (int i = 0; i < SAMPLES_IN_A_RUN; i++) {
        for (uint32_t channel = 0; channel < scene->desc.channel_count; channel++) {
            const ulna_object *object = &scene->objects[channel];
            plain_channel(&scene->desc.samplers[channel], object->schema->properties->quaternion,
                          scene->times[i], ulna_at(side->block, object->offset));
        }
    }
}

static void read_block(void *context, void *result) {
    const player *side = context;
    memcpy(result, side->block, side->scene->block_size);
}

static void measure_playing(bench_session *bench, const char *name, uint32_t timelines) {
    if (!bench_wants(bench, name)) {
        return;
    }
    keyed_scene scene = describe(&bench->arena, PLAYED_CHANNELS, timelines);
    create(&scene);
    bind(&bench->arena, &scene);
    player ours = {&scene, bench_allocate(&bench->arena, scene.block_size, 1)};
    player plain = {&scene, bench_allocate(&bench->arena, scene.block_size, 1)};
    bench_measure(bench, &(bench_row){.name = name,
                                      .unit = "channel",
                                      .units = SAMPLES_IN_A_RUN * PLAYED_CHANNELS,
                                      .ulna = {&ours, sample, read_block, NULL},
                                      .baseline_name = "search and switch",
                                      .baseline = {&plain, sample_plainly, read_block, NULL},
                                      .before_run = play_forward,
                                      .result_size = scene.block_size,
                                      .context = &scene});
}

static void measure_creating(bench_session *bench, const char *name, uint32_t count) {
    if (bench_wants(bench, name)) {
        keyed_scene scene = describe(&bench->arena, count, count / 10);
        bench_measure(bench, &(bench_row){.name = name,
                                          .unit = "channel",
                                          .units = count,
                                          .ulna = {&scene, create, NULL, NULL}});
    }
}

void bench_channel_rows(bench_session *bench) {
    measure_creating(bench, "clip/create/10000", 10000);
    measure_creating(bench, "clip/create/100000", 100000);
    measure_playing(bench, "properties/1000", PLAYED_CHANNELS / 10 + 1);
    measure_playing(bench, "properties/1000/unshared", PLAYED_CHANNELS);
}
