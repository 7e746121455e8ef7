#include "runtime/clip/stored.h"
#include "support/channels.h"

/* A valid description to spoil: weights [8, 12) and [12, 16) of a face, and a node's visibility. */
typedef struct draft {
    ulna_time times[2];
    float weights[8];
    uint8_t visible[2];
    ulna_target targets[2];
    ulna_sampler samplers[2];
    ulna_channel channels[3];
    ulna_event event;
    ulna_marker marker;
    ulna_clip_desc desc;
} draft;

static draft *new_draft(void) {
    draft *d = test_memory(sizeof *d);
    *d = (draft){
        .times = {0, ULNA_SECOND},
        .visible = {1, 0},
        .targets = {{ULNA_SCHEMA_MORPH, 0, "Face"}, {ULNA_SCHEMA_NODE, 0, NULL}},
        .samplers = {{ULNA_FLOAT, 4, ULNA_LINEAR, 2, d->times, d->weights, sizeof d->weights},
                     {ULNA_BOOL, 1, ULNA_STEP, 2, d->times, d->visible, sizeof d->visible}},
        .channels = {{0, ULNA_MORPH_WEIGHTS, 8, 0},
                     {1, ULNA_NODE_VISIBLE, 0, 1},
                     {0, ULNA_MORPH_WEIGHTS, 12, 0}},
        .event = {ULNA_SECOND, "step", "left", 4},
        .marker = {0, "down"},
        .desc = {"Talk", ULNA_SECOND, d->targets, d->samplers, d->channels, &d->event, &d->marker,
                 2, 2, 3, 1, 1}};
    return d;
}

static void assert_refused(const ulna_clip_desc *desc, ulna_result code, const char *words) {
    const size_t size = ulna_clip_size(desc);
    const ulna_clip *clip = test_memory(1);
    ulna_error error;
    assert_int_equal(ulna_clip_create(desc, test_memory(size), size, &clip, NULL), code);
    assert_int_equal(ulna_clip_create(desc, test_memory(size), size, &clip, &error), code);
    assert_int_equal(error.code, code);
    assert_null(clip);
    if (!strstr(error.message, words)) {
        fail_msg("'%s' does not say '%s'", error.message, words);
    }
}

#define REFUSES(change, code, words)                                                               \
    do {                                                                                           \
        draft *d = new_draft();                                                                    \
        (change);                                                                                  \
        assert_refused(&d->desc, ULNA_ERROR_##code, words);                                        \
    } while (0)

#define ACCEPTS(change)                                                                            \
    do {                                                                                           \
        draft *d = new_draft();                                                                    \
        (change);                                                                                  \
        assert_non_null(clip_from(&d->desc));                                                      \
    } while (0)

static void the_duration_and_tables_are_checked(void **state) {
    assert_refused(NULL, ULNA_ERROR_ARGUMENT, "NULL");
    REFUSES(d->desc.duration = -1, CLIP_DURATION, "duration");
    REFUSES(d->desc.duration = ULNA_MAX_DURATION + 1, CLIP_DURATION, "limit");
    ACCEPTS(d->desc.duration = ULNA_MAX_DURATION);
    REFUSES(d->desc.targets = NULL, CLIP_TABLE, "targets");
    REFUSES(d->desc.sampler_count = 0, CLIP_TABLE, "samplers");
    REFUSES((d->desc.channels = NULL, d->desc.channel_count = UINT32_MAX), CLIP_TABLE, "channels");
    REFUSES(d->desc.events = NULL, CLIP_TABLE, "events");
    REFUSES(d->desc.marker_count = 0, CLIP_TABLE, "markers");
    REFUSES((d->desc.targets = NULL, d->desc.target_count = 0), CLIP_INCOMPLETE, "0 targets");
    REFUSES((d->desc.samplers = NULL, d->desc.sampler_count = 0), CLIP_INCOMPLETE, "0 samplers");
    REFUSES((d->desc.channels = NULL, d->desc.channel_count = 0), CLIP_INCOMPLETE, "0 channels");
}

static void targets_are_checked(void **state) {
    REFUSES(d->targets[1].schema = 0, TARGET_SCHEMA, "channel 1");
    REFUSES(d->targets[1].object = UINT64_MAX, TARGET_OBJECT, "target 1");
    REFUSES(d->targets[1].schema = ULNA_SCHEMA_MORPH, TARGET_REPEATED, "target 0 has the same");
    REFUSES((d->channels[1].target = 0), TARGET_UNUSED, "target 1");
    ACCEPTS((d->targets[1] = (ulna_target){UINT64_MAX, UINT64_MAX - 1, ""}));
}

static void samplers_are_checked(void **state) {
    REFUSES(d->samplers[0].type = 0, SAMPLER_TYPE, "channel 0 (weights of morph 0 \"Face\")");
    REFUSES(d->samplers[1].type = ULNA_FLOAT4X4 + 1, SAMPLER_TYPE, "sampler 1");
    REFUSES(d->samplers[0].array_size = 0, SAMPLER_ARRAY_SIZE, "sampler 0");
    REFUSES(d->samplers[0].interpolation = ULNA_CUBIC + 1, SAMPLER_INTERPOLATION, "3 is not");
    for (ulna_value_type type = ULNA_BOOL; type < ULNA_FLOAT; type++) {
        REFUSES(d->samplers[0].type = type, SAMPLER_NOT_STEP, ulna_value_name(type));
    }
    REFUSES(d->samplers[0].key_count = 0, SAMPLER_NO_KEYS, "no keys");
    REFUSES(d->samplers[0].times = NULL, SAMPLER_NO_KEYS, "NULL");
    REFUSES(d->samplers[0].values = NULL, SAMPLER_NO_KEYS, "NULL");
    REFUSES(d->samplers[0].values_size++, SAMPLER_SIZE, "33 bytes");
    REFUSES(d->samplers[0].interpolation = ULNA_CUBIC, SAMPLER_SIZE, "2 keys of 48");
    /* 64 * 2^31 * 2^27 is 0 in 64 bits. */
    REFUSES((d->samplers[0] =
                 (ulna_sampler){ULNA_FLOAT4X4, 1U << 31, ULNA_STEP, 1U << 27, d->times, d, 0}),
            SAMPLER_SIZE, "0 bytes");
    REFUSES((d->channels[1].sampler = 0), SAMPLER_UNUSED, "sampler 1");
}

static void keys_are_checked(void **state) {
    REFUSES(d->times[0] = INT64_MIN, SAMPLER_TIME_RANGE, "key 0");
    REFUSES(d->times[1]++, SAMPLER_TIME_RANGE, "key 1");
    REFUSES(d->times[1] = 0, SAMPLER_TIME_ORDER, "key 1");
    REFUSES((d->times[0] = 9, d->times[1] = 8), SAMPLER_TIME_ORDER, "key 1");
    ACCEPTS((d->times[0] = 8, d->times[1] = 9));
    REFUSES(d->weights[7] = NAN, SAMPLER_VALUE, "key 1 holds a NaN");
    REFUSES(d->visible[0] = 2, SAMPLER_VALUE, "key 0 holds a Boolean");
    const float tangent[3] = {0, 1, INFINITY};
    REFUSES((d->samplers[0] = (ulna_sampler){ULNA_FLOAT, 1, ULNA_CUBIC, 1, d->times, tangent, 12}),
            SAMPLER_VALUE, "infinity");
    ACCEPTS((d->samplers[0] = (ulna_sampler){ULNA_UINT, 3, ULNA_STEP, 1, d->times, tangent, 12}));
}

static void channels_are_checked(void **state) {
    REFUSES(d->channels[2].target = 2, CHANNEL_TARGET, "channel 2");
    REFUSES(d->channels[2].sampler = 2, CHANNEL_SAMPLER, "channel 2");
    REFUSES(d->channels[2].property = 0, CHANNEL_PROPERTY, "channel 2");
    REFUSES(d->channels[2].first = UINT32_MAX - 3, CHANNEL_RANGE, "channel 2");
    ACCEPTS(d->channels[2].first = UINT32_MAX - 4);
    REFUSES(d->channels[2].first = 10, CHANNEL_OVERLAP, "[10, 14) overlaps [8, 12) of channel 0");
    REFUSES(d->channels[2].first = 5, CHANNEL_OVERLAP, "[5, 9) of channel 2");
    REFUSES(d->channels[2].first = 8, CHANNEL_OVERLAP, "channel 2");
    REFUSES(d->channels[2].sampler = 1, CHANNEL_TYPE, "bool where channel 0 writes float");
    ACCEPTS(d->channels[2].first = 4);
    ACCEPTS((d->channels[2] = (ulna_channel){0, 9999, 8, 1}));
}

static void the_first_rule_that_fails_is_reported(void **state) {
    REFUSES((d->targets[1].schema = 0, d->samplers[0].type = 0), TARGET_SCHEMA, "target 1");
    REFUSES((d->visible[1] = 2, d->channels[0].target = 9), SAMPLER_VALUE, "sampler 1");
    REFUSES((d->channels[1] = d->channels[0]), TARGET_UNUSED, "target 1");
}

static void events_and_markers_are_checked(void **state) {
    REFUSES(d->event.time++, CLIP_EVENT, "event 0 (\"step\")");
    REFUSES(d->event.name = NULL, CLIP_EVENT, "name is NULL");
    REFUSES(d->event.payload = NULL, CLIP_EVENT, "payload is NULL");
    REFUSES(d->marker.time = -1, CLIP_EVENT, "marker 0");
    REFUSES(d->event.payload_size = UINT32_MAX, LIMIT, "4 GiB");
}

static void memory_is_checked(void **state) {
    const ulna_clip_desc *desc = &new_draft()->desc;
    const size_t size = ulna_clip_size(desc);
    char *memory = test_memory(size + 4);
    const ulna_clip *clip;
    assert_int_equal(ulna_clip_create(desc, memory, size - 1, &clip, NULL), ULNA_ERROR_MEMORY);
    assert_int_equal(ulna_clip_create(desc, memory + 4, size, &clip, NULL), ULNA_ERROR_MEMORY);
    assert_int_equal(ulna_clip_create(desc, NULL, size, &clip, NULL), ULNA_ERROR_MEMORY);
}

static void a_clip_keeps_its_own_copy(void **state) {
    draft *d = new_draft();
    char name[] = "Face";
    d->targets[0].name = name;
    d->weights[5] = 0.5F;
    const ulna_clip *clip = clip_from(&d->desc);
    memset(d, 0xFF, sizeof *d);
    name[0] = 'R';

    assert_string_equal(ulna_clip_name(clip), "Talk");
    assert_int_equal(ulna_clip_duration(clip), ULNA_SECOND);
    ulna_channel_info channels[3];
    assert_int_equal(ulna_clip_channel_count(clip), 3);
    ulna_clip_channels(clip, channels);
    assert_string_equal(channels[1].target.name, "");
    const ulna_channel_info *last = &channels[2];
    assert_string_equal(last->target.name, "Face");
    assert_true(last->target.schema == ULNA_SCHEMA_MORPH && last->property == ULNA_MORPH_WEIGHTS);
    assert_true(last->first == 12 && last->array_size == 4 && last->type == ULNA_FLOAT);
    assert_true(last->key_count == 2 && last->storage == ULNA_STORED_AS_KEYS);
    assert_true(((const float *)ulna_clip_sampler(clip, 0).values)[5] == 0.5F);
}

static void an_empty_clip_is_valid_and_tiny(void **state) {
    const ulna_clip *clip = clip_from(&(ulna_clip_desc){0});
    assert_string_equal(ulna_clip_name(clip), "");
    assert_int_equal(ulna_clip_channel_count(clip) + ulna_clip_event_count(clip), 0);
    assert_int_equal(ulna_clip_stored_size(clip), 40);
}

static void events_come_in_order_of_time_then_of_description(void **state) {
    const ulna_event events[] = {{9, "c", "xyz", 3}, {2, "a", NULL, 0}, {9, "", "", 1}};
    const ulna_marker markers[] = {{5, "late"}, {0, "early"}, {5, "later"}};
    const ulna_clip *clip = clip_from(&(ulna_clip_desc){
        .duration = 9, .events = events, .event_count = 3, .markers = markers, .marker_count = 3});
    assert_true(ulna_clip_event_count(clip) == 3 && ulna_clip_marker_count(clip) == 3);
    assert_null(ulna_clip_event(clip, 0).payload);
    assert_memory_equal(ulna_clip_event(clip, 1).payload, "xyz", 3);
    const uint32_t order[] = {1, 0, 2};
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(ulna_clip_event(clip, i).time, events[order[i]].time);
        assert_int_equal(ulna_clip_event(clip, i).payload_size, events[order[i]].payload_size);
        assert_string_equal(ulna_clip_event(clip, i).name, events[order[i]].name);
        assert_int_equal(ulna_clip_marker(clip, i).time, markers[order[i]].time);
        assert_string_equal(ulna_clip_marker(clip, i).name, markers[order[i]].name);
    }
}

static size_t size_with_times(const ulna_time *first, const ulna_time *second) {
    draft *d = new_draft();
    for (int i = 0; i < 2; i++) {
        d->samplers[i] =
            (ulna_sampler){ULNA_FLOAT, 1, ULNA_STEP, 4, i ? second : first, d->weights, 16};
    }
    return ulna_clip_stored_size(clip_from(&d->desc));
}

static void equal_times_are_stored_once_and_even_ones_not_at_all(void **state) {
    const ulna_time even[] = {1, 4, 7, 10}, uneven[] = {1, 4, 7, 11}, copy[] = {1, 4, 7, 11};
    assert_int_equal(size_with_times(uneven, copy), size_with_times(even, even) + sizeof uneven);
    assert_true(size_with_times(uneven, copy) < size_with_times(uneven, even));
}

static void keys_read_back_and_bytes_do_not_depend_on_the_memory(void **state) {
    uint64_t seed = 5;
    const ulna_clip_desc desc = random_channels_make(&seed, 200, 200).clip;
    const ulna_clip *clip = clip_from(&desc), *again;
    const size_t size = ulna_clip_size(&desc);
    assert_int_equal(
        ulna_clip_create(&desc, memset(test_memory(size), 7, size), size, &again, NULL), ULNA_OK);
    assert_memory_equal(clip, again, ulna_clip_stored_size(clip));
    for (uint32_t i = 0; i < desc.sampler_count; i++) {
        const ulna_sampler stored = ulna_clip_sampler(clip, i);
        assert_int_equal(stored.key_count, desc.samplers[i].key_count);
        assert_int_equal(stored.values_size, desc.samplers[i].values_size);
        assert_memory_equal(stored.values, desc.samplers[i].values, stored.values_size);
        for (uint32_t key = 0; key < stored.key_count; key++) {
            assert_int_equal(ulna_clip_key_time(clip, i, key), desc.samplers[i].times[key]);
        }
    }
}

static void value_types_know_their_sizes(void **state) {
    const uint32_t sizes[] = {0, 1, 4, 8, 12, 16, 4, 8, 12, 16, 4, 8, 12, 16, 16, 36, 64, 0};
    for (uint32_t type = 0; type < COUNT_OF(sizes); type++) {
        assert_int_equal(ulna_value_size(type), sizes[type]);
    }
    assert_string_equal(ulna_value_name(ULNA_UINT2), "uint2");
    assert_string_equal(ulna_value_name(ULNA_FLOAT3X3), "float3x3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_duration_and_tables_are_checked),
        cmocka_unit_test(targets_are_checked),
        cmocka_unit_test(samplers_are_checked),
        cmocka_unit_test(keys_are_checked),
        cmocka_unit_test(channels_are_checked),
        cmocka_unit_test(the_first_rule_that_fails_is_reported),
        cmocka_unit_test(events_and_markers_are_checked),
        cmocka_unit_test(memory_is_checked),
        cmocka_unit_test(a_clip_keeps_its_own_copy),
        cmocka_unit_test(an_empty_clip_is_valid_and_tiny),
        cmocka_unit_test(events_come_in_order_of_time_then_of_description),
        cmocka_unit_test(equal_times_are_stored_once_and_even_ones_not_at_all),
        cmocka_unit_test(keys_read_back_and_bytes_do_not_depend_on_the_memory),
        cmocka_unit_test(value_types_know_their_sizes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
