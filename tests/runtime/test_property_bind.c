/* The rules of destinations and of property binding. */
#include "runtime/property/bind.h"
#include "support/channels.h"

enum { GLOW = 1, TINT, ALPHA, SPIN };

typedef struct lamp {
    float glow[4];
    float tint[4];
    ulna_quat spin;
} lamp;

/* Two lamps, and a clip that writes 5 and 6 to glow [1, 3) of the first. ALPHA is tint[3]. */
typedef struct setup {
    ulna_property properties[4];
    ulna_schema schema;
    ulna_object objects[2];
    lamp defaults[2];
    ulna_destination_desc destination;
    ulna_target targets[2];
    ulna_sampler samplers[2];
    ulna_channel channels[2];
    ulna_clip_desc clip;
} setup;

static const ulna_time zero = 0;
static const float numbers[] = {5, 6, 7, 8};

static setup *new_setup(void) {
    setup *s = test_memory(sizeof *s);
    *s =
        (setup){.properties = {{GLOW, "glow", ULNA_FLOAT, 4, offsetof(lamp, glow), false},
                               {TINT, "tint", ULNA_FLOAT4, 1, offsetof(lamp, tint), false},
                               {ALPHA, "alpha", ULNA_FLOAT, 1, offsetof(lamp, tint[3]), false},
                               {SPIN, "spin", ULNA_FLOAT4, 1, offsetof(lamp, spin), true}},
                .schema = {ULNA_SCHEMA_USER, "lamp", s->properties, 4},
                .objects = {{&s->schema, 10, "left", 0, ULNA_NONE},
                            {&s->schema, 3, "right", sizeof(lamp), 7}},
                .destination = {s->objects, 2, sizeof s->defaults, s->defaults},
                .targets = {{ULNA_SCHEMA_USER, 10, NULL}, {ULNA_SCHEMA_USER, 3, NULL}},
                .samplers = {{ULNA_FLOAT, 2, ULNA_STEP, 1, &zero, numbers, 8},
                             {ULNA_FLOAT4, 1, ULNA_STEP, 1, &zero, numbers, 16}},
                .channels = {{0, GLOW, 1, 0}, {1, TINT, 0, 1}},
                .clip = {NULL, 0, s->targets, s->samplers, s->channels, NULL, NULL, 2, 2, 2, 0, 0}};
    return s;
}

static void assert_refused(const setup *s, ulna_result code, const char *words) {
    size_t size = ulna_destination_size(&s->destination);
    const ulna_destination *destination;
    ulna_error error;
    ulna_result result =
        ulna_destination_create(&s->destination, test_memory(size), size, &destination, &error);
    if (result == ULNA_OK) {
        const ulna_clip *clip = clip_from(&s->clip);
        const ulna_property_binding *binding = test_memory(1);
        size = ulna_property_binding_size(clip, destination);
        result = ulna_property_binding_create(clip, destination, test_memory(size), size, &binding,
                                              NULL, &error);
        assert_null(binding);
    }
    assert_int_equal(result, code);
    if (!strstr(error.message, words)) {
        fail_msg("'%s' does not say '%s'", error.message, words);
    }
}

#define REFUSES(change, code, words)                                                               \
    do {                                                                                           \
        setup *s = new_setup();                                                                    \
        (change);                                                                                  \
        assert_refused(s, ULNA_ERROR_##code, words);                                               \
    } while (0)

static void destinations_are_checked(void **state) {
    REFUSES(s->destination.objects = NULL, ARGUMENT, "NULL");
    REFUSES(s->objects[1].schema = NULL, ARGUMENT, "object 1");
    REFUSES(s->schema.properties = NULL, ARGUMENT, "object 0");
    REFUSES(s->schema.id = 0, TARGET_SCHEMA, "object 0");
    REFUSES(s->objects[1].id = UINT64_MAX, TARGET_OBJECT, "object 1");
    REFUSES(s->properties[1].id = 0, ARGUMENT, "property 0 of object 0");
    REFUSES(s->properties[1].count = 0, ARGUMENT, "property 2 of object 0");
    REFUSES(s->properties[1].type = 99, ARGUMENT, "value type");
    REFUSES(s->objects[0].offset = 2, ARGUMENT, "multiple of 4");
    REFUSES(s->destination.block_size--, BIND_RANGE, "property 4 of object 1");
    REFUSES(s->objects[1].offset = UINT32_MAX - 3, BIND_RANGE, "runs past");
    REFUSES(s->properties[1].count = 1U << 28, BIND_RANGE, "runs past");
    REFUSES(s->objects[1].id = 10, BIND_REPEATED, "objects 0 and 1");
    REFUSES(s->properties[2].id = GLOW, BIND_REPEATED, "property 1 twice");
    REFUSES(s->defaults[1].tint[0] = NAN, ARGUMENT, "property 2 of object 1: its default");
    REFUSES(s->destination.block_size = UINT32_MAX, LIMIT, "4 GiB");
}

static void a_property_has_one_meaning(void **state) {
    REFUSES(s->properties[0].quaternion = true, BIND_MEANING, "not float");
    REFUSES(s->properties[2].offset = offsetof(lamp, spin.w), BIND_MEANING, "shares bytes");
    REFUSES(s->properties[2].type = ULNA_INT, BIND_MEANING, "shares bytes");
    const ulna_property plain = {SPIN, "spin", ULNA_FLOAT4, 1, 0, false};
    const ulna_schema other = {ULNA_SCHEMA_USER, "lamp", &plain, 1};
    REFUSES(s->objects[1].schema = &other, BIND_MEANING, "property 4 is a quaternion");
}

static void channels_must_fit_their_properties(void **state) {
    REFUSES(s->channels[1].property = GLOW, BIND_TYPE, "channel 1");
    REFUSES(s->samplers[1].type = ULNA_FLOAT2X2, BIND_TYPE, "float2x2, but \"tint\" is float4");
    REFUSES(s->channels[0].first = 3, BIND_RANGE, "[3, 5), but \"glow\" has 4");
    REFUSES(s->channels[0].first = UINT32_MAX - 2, BIND_RANGE, "channel 0");
}

static void writes_must_not_overlap_through_shared_bytes(void **state) {
    REFUSES((s->properties[2].count = 2, s->properties[2].offset = offsetof(lamp, tint[2]),
             s->objects[1].offset = 0, s->channels[0] = (ulna_channel){0, ALPHA, 0, 0}),
            BIND_OVERLAP, "as channel 1 does");

    setup *s = new_setup();
    s->objects[1].offset = 0;
    lamp both = {0};
    ulna_properties_sample(
        properties_bound(clip_from(&s->clip), destination_from(&s->destination), NULL), 0, &both);
    assert_true(both.glow[2] == 6 && both.tint[3] == 8);
}

static void memory_is_checked(void **state) {
    const setup *s = new_setup();
    const ulna_destination *destination;
    size_t size = ulna_destination_size(&s->destination) - 1;
    assert_int_equal(
        ulna_destination_create(&s->destination, test_memory(size), size, &destination, NULL),
        ULNA_ERROR_MEMORY);
    destination = destination_from(&s->destination);
    const ulna_clip *clip = clip_from(&s->clip);
    const ulna_property_binding *binding;
    size = ulna_property_binding_size(clip, destination) - 1;
    assert_int_equal(ulna_property_binding_create(clip, destination, test_memory(size), size,
                                                  &binding, NULL, NULL),
                     ULNA_ERROR_MEMORY);
}

static void fields_are_listed_found_and_reset(void **state) {
    setup *s = new_setup();
    s->destination.defaults = NULL;
    s->properties[0].count = 3;
    const ulna_destination *destination = destination_from(&s->destination);
    memset(s, 0xFF, sizeof *s);
    assert_int_equal(ulna_destination_block_size(destination), 2 * sizeof(lamp));
    assert_int_equal(ulna_destination_field_count(destination), 8);
    assert_int_equal(ulna_destination_find_field(destination, ULNA_SCHEMA_USER, 3, SPIN), 7);
    assert_int_equal(ulna_destination_find_field(destination, ULNA_SCHEMA_USER, 4, SPIN),
                     ULNA_NONE);
    const ulna_field field = ulna_destination_field(destination, 7);
    assert_string_equal(field.target.name, "right");
    assert_string_equal(field.schema_name, "lamp");
    assert_string_equal(field.property.name, "spin");
    assert_int_equal(field.property.offset, sizeof(lamp) + offsetof(lamp, spin));
    assert_true(field.property.quaternion && field.joint == 7);

    lamp lamps[2] = {{.glow = {9, 9, 9, 9}}};
    ulna_properties_reset(destination, lamps);
    assert_true(lamps[0].glow[2] == 0 && lamps[0].glow[3] == 9 && lamps[1].spin.w == 1);
}

static void what_is_left_unbound_is_reported(void **state) {
    setup *s = new_setup();
    s->targets[0] = (ulna_target){ULNA_SCHEMA_USER + 1, 10, "left"};
    s->channels[1].property = 99;
    const ulna_clip *clip = clip_from(&s->clip);
    const ulna_destination *destination = destination_from(&s->destination);
    ulna_unbound list[2];
    ulna_bind_report report = {list, 2, 77, 77};
    lamp lamps[2] = {0};
    ulna_properties_sample(properties_bound(clip, destination, &report), 0, lamps);
    assert_memory_equal(lamps, s->defaults, sizeof lamps);
    assert_true(report.bound_count == 0 && report.unbound_count == 2);
    assert_string_equal(list[0].target.name, "left");
    assert_true(list[0].reason == ULNA_NO_SUCH_OBJECT && list[0].property == GLOW);
    assert_true(list[1].reason == ULNA_NO_SUCH_PROPERTY && list[1].target.object == 3);

    report = (ulna_bind_report){.unbound = test_memory(sizeof *list), .capacity = 1};
    properties_bound(clip, destination_from(&(ulna_destination_desc){0}), &report);
    assert_int_equal(report.unbound_count, 2);
}

/* Target i writes i + 1. Objects are numbered from 0; `want` has a digit for what each gets. */
static void assert_matches(uint64_t schema_id, const char *const names[3],
                           const ulna_target *targets, uint32_t count, const char *want) {
    const float values[] = {1, 2, 3};
    ulna_schema schema = *ulna_schema_builtin(ULNA_SCHEMA_MORPH);
    schema.id = schema_id;
    ulna_object objects[3];
    ulna_target named[3];
    ulna_sampler samplers[3];
    ulna_channel channels[3];
    for (uint32_t i = 0; i < 3; i++) {
        objects[i] = (ulna_object){&schema, i, names[i], 4 * i, ULNA_NONE};
        named[i] = targets[i % count];
        named[i].schema = schema_id;
        samplers[i] = (ulna_sampler){ULNA_FLOAT, 1, ULNA_STEP, 1, &zero, &values[i], 4};
        channels[i] = (ulna_channel){i, ULNA_MORPH_WEIGHTS, 0, i};
    }
    const ulna_clip *clip = clip_from(&(ulna_clip_desc){NULL, 0, named, samplers, channels, NULL,
                                                        NULL, count, count, count, 0, 0});
    float got[3] = {0};
    const ulna_destination_desc desc = {objects, 3, sizeof got, NULL};
    ulna_properties_sample(properties_bound(clip, destination_from(&desc), NULL), 0, got);
    const char digits[] = {(char)('0' + got[0]), (char)('0' + got[1]), (char)('0' + got[2]), 0};
    assert_string_equal(digits, want);
}

#define MATCHES(schema, a, b, c, want, ...)                                                        \
    assert_matches(ULNA_SCHEMA_##schema, (const char *[]){a, b, c}, (ulna_target[]){__VA_ARGS__},  \
                   COUNT_OF(((ulna_target[]){__VA_ARGS__})), want)

static void targets_match_by_number_unless_names_differ(void **state) {
    MATCHES(USER, "a", "b", "c", "010", {0, 1, NULL});
    MATCHES(USER, "a", NULL, "c", "010", {0, 1, "c"});
    MATCHES(USER, "a", "b", "c", "001", {0, 1, "c"});
    MATCHES(USER, "a", "b", "c", "210", {0, 0, "b"}, {0, 1, "a"});
    MATCHES(USER, "a", "b", "c", "100", {0, 50, "a"}, {0, 1, "z"});
    MATCHES(USER, "", NULL, "", "000", {0, 50, ""}, {0, 51, NULL});
}

static void repeated_names_pair_off_in_order(void **state) {
    MATCHES(USER, "a", "a", "a", "001", {0, 2, "a"});
    MATCHES(USER, "a", "b", "a", "201", {0, 51, "a"}, {0, 50, "a"});
    MATCHES(USER, "a", "a", "b", "130", {0, 0, "a"}, {0, 1, "z"}, {0, 50, "a"});
    MATCHES(USER, "b", "a", "c", "010", {0, 50, "a"}, {0, 51, "a"});
}

static void only_joints_match_across_rig_prefixes(void **state) {
    MATCHES(MORPH, "Body", "mixamorig:Face", "c", "010", {0, 0, "Rig|Face"});
    MATCHES(NODE, "x:Face", "y:Face", "Face", "001", {0, 0, "Face"});
    MATCHES(NODE, "x:Face", "y:Face", "z:Face", "010", {0, 1, "Face"});
    MATCHES(MATERIAL, "Body", "mixamorig:Face", "c", "000", {0, 1, "Rig|Face"});
}

static uint32_t always_joint_three(const void *context, const ulna_target *target) {
    return 3;
}

static void beside_joints_it_skips_transforms_and_follows_the_finder(void **state) {
    setup *s = new_setup();
    s->schema.id = ULNA_SCHEMA_MORPH;
    s->targets[0].schema = ULNA_SCHEMA_MORPH;
    s->targets[1].schema = ULNA_SCHEMA_NODE;
    const ulna_clip *clip = clip_from(&s->clip);
    const ulna_destination *destination = destination_from(&s->destination);
    void *binding = test_memory(ulna_pose_properties_binding_size(clip, destination));
    ulna_bind_report report = {.bound_count = 40, .unbound_count = 2};
    const ulna_joint_finder finder = {always_joint_three, NULL};
    assert_int_equal(ulna_pose_properties_bind(clip, destination, finder, binding, &report, NULL),
                     ULNA_OK);
    assert_true(report.bound_count == 41 && report.unbound_count == 2);
    lamp lamps[2] = {0};
    ulna_properties_sample(binding, 0, lamps);
    assert_true(lamps[0].glow[1] == 0 && lamps[1].glow[1] == 5);
}

static void built_in_schemas_lie_over_their_structs(void **state) {
    const size_t sizes[] = {sizeof(ulna_node),   sizeof(float),         sizeof(ulna_light),
                            sizeof(ulna_camera), sizeof(ulna_material), sizeof(float)};
    const char *names[] = {"node", "morph", "light", "camera", "material", "generic"};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        const ulna_object object = {.schema = ulna_schema_builtin(ULNA_SCHEMA_NODE + i)};
        assert_string_equal(object.schema->name, names[i]);
        destination_from(&(ulna_destination_desc){&object, 1, (uint32_t)sizes[i], NULL});
    }
    assert_true(!ulna_schema_builtin(0) && !ulna_schema_builtin(ULNA_SCHEMA_USER));
    const ulna_schema *material = ulna_schema_builtin(ULNA_SCHEMA_MATERIAL);
    const ulna_property *scale =
        ulna_schema_property(material, ULNA_MATERIAL_UV_SCALE + ULNA_TEXTURE_NORMAL);
    assert_int_equal(scale->offset, offsetof(ulna_material, textures[ULNA_TEXTURE_NORMAL].scale));
    assert_null(ulna_schema_property(material, 99));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(destinations_are_checked),
        cmocka_unit_test(a_property_has_one_meaning),
        cmocka_unit_test(channels_must_fit_their_properties),
        cmocka_unit_test(writes_must_not_overlap_through_shared_bytes),
        cmocka_unit_test(memory_is_checked),
        cmocka_unit_test(fields_are_listed_found_and_reset),
        cmocka_unit_test(what_is_left_unbound_is_reported),
        cmocka_unit_test(targets_match_by_number_unless_names_differ),
        cmocka_unit_test(repeated_names_pair_off_in_order),
        cmocka_unit_test(only_joints_match_across_rig_prefixes),
        cmocka_unit_test(beside_joints_it_skips_transforms_and_follows_the_finder),
        cmocka_unit_test(built_in_schemas_lie_over_their_structs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
