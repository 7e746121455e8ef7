/* What channels evaluate to: known cases, and random clips against a naive evaluator in doubles. */
#include "runtime/clip/evaluate.h"
#include "runtime/clip/program.h"
#include "runtime/simd/kernel.h"
#include "support/channels.h"

enum { MOST_FLOATS = 7 * 16, UNTOUCHED = 0xA5 };

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Returns the length that it had. */
static double normalize(double *q) {
    const double length = sqrt(dot(q, q));
    for (int i = 0; i < 4; i++) {
        q[i] /= length;
    }
    return length;
}

static void naive_slerp(double *a, double *b, double t, double *out) {
    normalize(a);
    normalize(b);
    const double angle = fmax(acos(fmin(fabs(dot(a, b)), 1)), 1e-9);
    for (int i = 0; i < 4; i++) {
        out[i] = (a[i] * sin((1 - t) * angle) + copysign(1, dot(a, b)) * b[i] * sin(t * angle)) /
                 sin(angle);
    }
}

static uint32_t naive_key(const ulna_sampler *sampler, ulna_time time) {
    uint32_t key = 0;
    while (key + 1 < sampler->key_count && sampler->times[key + 1] <= time) {
        key++;
    }
    return key;
}

/* The formulas of the glTF specification. */
static void assert_floats(const ulna_sampler *sampler, ulna_time time, bool quaternion,
                          const float *got) {
    const uint32_t count = ulna_value_components(sampler->type) * sampler->array_size;
    const uint32_t key = naive_key(sampler, time);
    const bool held = time < sampler->times[0] || key + 1 == sampler->key_count ||
                      sampler->interpolation == ULNA_STEP;
    const double length = held ? 0 : (double)(sampler->times[key + 1] - sampler->times[key]);
    const double t = held ? 0 : (double)(time - sampler->times[key]) / length;
    const bool cubic = sampler->interpolation == ULNA_CUBIC;
    const float *from = (const float *)sampler->values + (cubic ? 3 * key + 1 : key) * count;
    const float *to = from + (held ? 0 : (cubic ? 3 : 1) * count);
    double a[MOST_FLOATS] = {0}, b[MOST_FLOATS] = {0}, want[MOST_FLOATS] = {0}, tolerance = 1e-6;
    for (uint32_t i = 0; i < count; i++) {
        a[i] = from[i];
        b[i] = to[i];
        want[i] = !cubic ? (1 - t) * a[i] + t * b[i]
                         : (2 * t * t * t - 3 * t * t + 1) * a[i] + (3 - 2 * t) * t * t * b[i] +
                               length / ULNA_SECOND *
                                   ((t * t * t - 2 * t * t + t) * (from + count)[i] +
                                    (t * t * t - t * t) * (to - count)[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (quaternion && i % 4 == 0) {
            if (sampler->interpolation == ULNA_LINEAR) {
                naive_slerp(a + i, b + i, t, want + i);
            }
            tolerance = 1e-6 / fmin(normalize(want + i), 1);
        }
        assert_near(got[i], want[i], tolerance);
    }
}

static void assert_value(const ulna_sampler *sampler, ulna_time time, bool quaternion,
                         const void *got) {
    if (sampler->type >= ULNA_FLOAT) {
        assert_floats(sampler, time, quaternion, got);
    } else {
        const size_t size = sampler->values_size / sampler->key_count;
        assert_memory_equal(got, (const char *)sampler->values + naive_key(sampler, time) * size,
                            size);
    }
}

/* Half of all times are at a key, or a flick away from one. */
static ulna_time random_time(uint64_t *seed, const ulna_clip_desc *clip, int turn) {
    const ulna_time extremes[] = {INT64_MIN, -1, 0, ULNA_SECOND, INT64_MAX};
    if (turn < (int)COUNT_OF(extremes)) {
        return extremes[turn];
    }
    const ulna_sampler *sampler = &clip->samplers[random_below(seed, clip->sampler_count)];
    const ulna_time key = sampler->times[random_below(seed, sampler->key_count)];
    return turn % 2 ? key + random_below(seed, 3) - 1 : random_below(seed, (uint32_t)key + 1000);
}

static void fill_one_by_one(const random_channels *scene, const ulna_clip *clip, ulna_time time,
                            char *block) {
    for (uint32_t i = 0; i < scene->clip.channel_count; i++) {
        const ulna_channel *channel = &scene->clip.channels[i];
        const ulna_sampler *sampler = &scene->clip.samplers[channel->sampler];
        const ulna_object *object = &scene->destination.objects[i];
        const bool quaternion = object->schema->properties->quaternion;
        char *value = block + object->offset + channel->first * ulna_value_size(sampler->type);
        float described[MOST_FLOATS];
        ulna_sampler_evaluate(sampler, time, quaternion, described);
        ulna_clip_evaluate(clip, i, time, quaternion, value);
        assert_memory_equal(value, described, ulna_value_size(sampler->type) * sampler->array_size);
        assert_value(sampler, time, quaternion, value);
    }
}

static void random_clips_match_the_naive_evaluator_with_the_same_bits_everywhere(void **state) {
    const uint32_t sampler_counts[] = {1, 1, 2, 3, 5, 9, 20, 60, 150, 1000};
    uint64_t seed = 1;
    for (uint32_t round = 0; round < COUNT_OF(sampler_counts); round++) {
        const random_channels scene =
            random_channels_make(&seed, sampler_counts[round], UINT32_MAX);
        const ulna_clip *clip = clip_from(&scene.clip);
        const ulna_property_binding *binding =
            properties_bound(clip, destination_from(&scene.destination), NULL);
        const size_t size = scene.destination.block_size;
        char *want = memset(test_memory(size), UNTOUCHED, size), *got = test_memory(size);
        for (int turn = 0; turn < 120; turn++) {
            const ulna_time time = random_time(&seed, &scene.clip, turn);
            fill_one_by_one(&scene, clip, time, want);
            FOR_EACH_ISA (isa) {
                ulna_properties_sample(binding, time, memset(got, UNTOUCHED, size));
                assert_int_equal(memcmp(got, want, size), 0);
            }
        }
    }
}

enum { PLANAR_SAMPLERS = 400, PLANAR_KINDS = 9, LANES_OF_A_KIND = 200 };

/* Gives each lone FLOAT3 or FLOAT4 a lane, with gaps. Like channels are neighbours if `sorted`. */
static uint32_t list_planar_writes(uint64_t *seed, const random_channels *scene, bool sorted,
                                   ulna_write *writes) {
    uint32_t count = 0, taken[PLANAR_KINDS] = {0};
    for (uint32_t i = 0; i < scene->clip.channel_count; i++) {
        const ulna_sampler *sampler = &scene->clip.samplers[scene->clip.channels[i].sampler];
        const bool quaternion = scene->destination.objects[i].schema->properties->quaternion;
        if (sampler->array_size == 1 &&
            (sampler->type == ULNA_FLOAT3 || sampler->type == ULNA_FLOAT4)) {
            const uint32_t shape = sampler->type - ULNA_FLOAT3 + quaternion;
            const uint32_t kind = sorted ? 3 * shape + sampler->interpolation : 0;
            const uint32_t lane = kind * LANES_OF_A_KIND + taken[kind];
            const uint32_t place = lane / ULNA_LANES * 4 * ULNA_LANES + lane % ULNA_LANES;
            taken[kind] += random_below(seed, 8) ? 1 : 2;
            writes[count++] = (ulna_write){i, place * 4, true, quaternion};
        }
    }
    return count;
}

static void planar_writes_have_the_bits_of_single_channels(void **state) {
    uint64_t seed = 2;
    const size_t size = (PLANAR_KINDS * LANES_OF_A_KIND + ULNA_LANES) * sizeof(ulna_quat);
    char *want = test_memory(size), *got = test_memory(size);
    for (int turn = 0; turn < 40; turn++) {
        const uint32_t timelines[] = {1, 3, PLANAR_SAMPLERS};
        const random_channels scene =
            random_channels_make(&seed, PLANAR_SAMPLERS, timelines[turn % 3]);
        const ulna_clip *clip = clip_from(&scene.clip);
        ulna_write *writes = test_memory(scene.clip.channel_count * sizeof *writes);
        const uint32_t count = list_planar_writes(&seed, &scene, turn % 4 != 3, writes);
        const ulna_program *program =
            ulna_program_create(clip, writes, count, test_memory(ulna_program_size(clip)));
        const ulna_time time = random_time(&seed, &scene.clip, turn);
        memset(want, UNTOUCHED, size);
        for (uint32_t i = 0; i < count; i++) {
            float value[4];
            memset(value, UNTOUCHED, sizeof value);
            ulna_clip_evaluate(clip, writes[i].channel, time, writes[i].quaternion, value);
            for (uint32_t component = 0; component < 4; component++) {
                memcpy(want + writes[i].offset + 4 * component * ULNA_LANES, &value[component], 4);
            }
        }
        FOR_EACH_ISA (isa) {
            ulna_program_run(program, time, memset(got, UNTOUCHED, size));
            assert_int_equal(memcmp(got, want, size), 0);
        }
    }
}

/* Plays keys of a node's translation or rotation, in a clip that ends at the last. */
static ulna_transform play(uint32_t property, ulna_interpolation interpolation, uint32_t key_count,
                           const double *seconds, const void *values, double at) {
    ulna_time times[3];
    for (uint32_t key = 0; key < key_count; key++) {
        times[key] = ulna_time_from_seconds(seconds[key]);
    }
    const ulna_schema *schema = ulna_schema_builtin(ULNA_SCHEMA_NODE);
    const ulna_value_type type = ulna_schema_property(schema, property)->type;
    const size_t size = ulna_value_size(type) * key_count * (interpolation == ULNA_CUBIC ? 3 : 1);
    const ulna_clip *clip = clip_from(&(ulna_clip_desc){
        .duration = times[key_count - 1],
        .targets = &(ulna_target){ULNA_SCHEMA_NODE, 0, NULL},
        .samplers = &(ulna_sampler){type, 1, interpolation, key_count, times, values, size},
        .channels = &(ulna_channel){0, property, 0, 0},
        .target_count = 1,
        .sampler_count = 1,
        .channel_count = 1});
    const ulna_object object = {.schema = schema, .joint = ULNA_NONE};
    const ulna_destination *destination =
        destination_from(&(ulna_destination_desc){&object, 1, sizeof(ulna_node), NULL});
    ulna_node node = {0};
    ulna_properties_sample(properties_bound(clip, destination, NULL), ulna_time_from_seconds(at),
                           &node);
    return node.transform;
}

static void keys_hold_outside_their_range(void **state) {
    const double seconds[] = {1.5, 2, 2.5}, times[] = {0, 1, 1.75, 2.5, 9};
    const ulna_vec3 keys[] = {{1, 0, 0}, {5, 0, 0}, {2, 0, 0}};
    const float want[] = {1, 1, 3, 2, 2};
    for (uint32_t i = 0; i < COUNT_OF(times); i++) {
        const ulna_transform got =
            play(ULNA_NODE_TRANSLATION, ULNA_LINEAR, 3, seconds, keys, times[i]);
        assert_true(got.translation.x == want[i]);
    }
}

static void steps_are_never_smoothed(void **state) {
    const double seconds[] = {0, 0.51, 1}, times[] = {0.505, 0.51, 0.515, 0.999, 1};
    const ulna_vec3 keys[] = {{0, 0, 0}, {10, 0, 0}, {20, 0, 0}};
    const float want[] = {0, 10, 10, 10, 20};
    for (uint32_t i = 0; i < COUNT_OF(times); i++) {
        const ulna_transform got =
            play(ULNA_NODE_TRANSLATION, ULNA_STEP, 3, seconds, keys, times[i]);
        assert_true(got.translation.x == want[i]);
    }
}

static void a_lone_cubic_key_in_a_clip_of_no_length_is_its_value(void **state) {
    const ulna_vec3 key[] = {{7, 7, 7}, {3, 4, 5}, {9, 9, 9}};
    assert_vec3(play(ULNA_NODE_TRANSLATION, ULNA_CUBIC, 1, (double[]){0}, key, 5).translation, 3, 4,
                5);
}

static void assert_halfway(ulna_quat from, ulna_quat to, ulna_quat want) {
    const ulna_quat keys[] = {from, to};
    FOR_EACH_ISA (isa) {
        const ulna_quat got =
            play(ULNA_NODE_ROTATION, ULNA_LINEAR, 2, (double[]){0, 1}, keys, 0.5).rotation;
        assert_vec3(((ulna_vec3){got.x, got.y, got.z}), want.x, want.y, want.z);
        assert_near(got.w, want.w, 1e-6);
    }
}

static void rotations_take_the_shorter_arc_whatever_their_sign_or_length(void **state) {
    const ulna_quat none = {0, 0, 0, 1}, eighth = rotation_degrees(45, 0, 0, 1);
    assert_halfway(none, (ulna_quat){0, 0, -0.7071F, -0.7071F}, eighth);
    assert_halfway((ulna_quat){0, 0, 0, 0.001F}, (ulna_quat){0, 0, 500, 500}, eighth);
    assert_halfway(eighth, (ulna_quat){0, 0, -eighth.z, -eighth.w}, eighth);
    assert_halfway((ulna_quat){0, 0, 0, 0}, (ulna_quat){0, 0, 1, 1}, eighth);
    assert_halfway((ulna_quat){0, 0, 1, 1}, (ulna_quat){3e38F, 0, 0, 0}, eighth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_clips_match_the_naive_evaluator_with_the_same_bits_everywhere),
        cmocka_unit_test(planar_writes_have_the_bits_of_single_channels),
        cmocka_unit_test(keys_hold_outside_their_range),
        cmocka_unit_test(steps_are_never_smoothed),
        cmocka_unit_test(a_lone_cubic_key_in_a_clip_of_no_length_is_its_value),
        cmocka_unit_test(rotations_take_the_shorter_arc_whatever_their_sign_or_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
