#include "runtime/base/algebra.h"
#include "support/channels.h"

enum { FLOATS = 301 };

/* The last float is also a field of its own, and `other` is no field at all. */
typedef struct thing {
    float x[FLOATS];
    ulna_quat turn;
    int32_t level;
    bool on;
    char other[3];
} thing;

/* The first thing has no joint, and the second has joint 1. */
typedef struct pair {
    thing things[2];
} pair;

static pair uniform(float x, ulna_quat turn, int32_t level) {
    pair made = {0};
    for (int i = 0; i < 2; i++) {
        made.things[i] = (thing){.turn = turn, .level = level, .on = level % 2};
        for (int j = 0; j < FLOATS; j++) {
            made.things[i].x[j] = x * (float)(j + 1);
        }
    }
    return made;
}

static ulna_quat about_z(double degrees) {
    return rotation_degrees(degrees, 0, 0, 1);
}

static const ulna_destination *pair_destination(void) {
    const ulna_property properties[] = {
        {1, "x", ULNA_FLOAT, FLOATS, offsetof(thing, x), false},
        {2, "last", ULNA_FLOAT, 1, offsetof(thing, x[FLOATS - 1]), false},
        {3, "turn", ULNA_FLOAT4, 1, offsetof(thing, turn), true},
        {4, "level", ULNA_INT, 1, offsetof(thing, level), false},
        {5, "on", ULNA_BOOL, 1, offsetof(thing, on), false}};
    const ulna_schema schema = {ULNA_SCHEMA_USER, "thing", properties, COUNT_OF(properties)};
    const ulna_object objects[] = {{&schema, 0, NULL, 0, ULNA_NONE},
                                   {&schema, 1, NULL, sizeof(thing), 1}};
    const pair rest = uniform(2, about_z(10), 99);
    return destination_from(&(ulna_destination_desc){objects, 2, sizeof rest, &rest});
}

static void assert_thing(const thing *got, float x, ulna_quat turn, int32_t level) {
    for (int j = 0; j < FLOATS; j++) {
        assert_near(got->x[j] / (float)(j + 1), x, 1e-5);
    }
    const ulna_quat q = quat_scale(got->turn, quat_dot(got->turn, turn) < 0 ? -1.0F : 1.0F);
    assert_vec3(((ulna_vec3){q.x, q.y, q.z}), turn.x, turn.y, turn.z);
    assert_near(q.w, turn.w, 1e-5);
    assert_int_equal(got->level, level);
    assert_int_equal(got->on, level % 2);
}

static void floats_mix_and_integers_take_the_first_heaviest_layer(void **state) {
    const ulna_destination *destination = pair_destination();
    const ulna_quat turn = about_z(30);
    const pair a = uniform(0, turn, 1), b = uniform(10, turn, 2), c = uniform(20, turn, 3);
    const ulna_property_layer layers[] = {{&a, 0.02F, NULL},
                                          {&b, 0.49F, NULL},
                                          {&c, 0.49F, NULL},
                                          {&a, 0.02F, NULL},
                                          {&b, 0.49F, NULL}};
    for (int first = 0; first < 3; first++) {
        pair got = {.things[0].other = "ok"}, scalar;
        FOR_EACH_ISA (isa) {
            ulna_properties_blend(destination, layers + first, 3, &got);
            scalar = isa == ULNA_ISA_SCALAR ? got : scalar;
            assert_memory_equal(&got, &scalar, sizeof got);
        }
        assert_thing(&got.things[0], 14.7F, turn, first == 2 ? 3 : 2);
        assert_string_equal(got.things[0].other, "ok");
    }
}

static void weights_are_relative_and_none_at_all_gives_the_default(void **state) {
    const ulna_destination *destination = pair_destination();
    const pair a = uniform(0, about_z(0), 1), b = uniform(10, about_z(360 + 90), 2);
    const float weights[] = {1e-30F, 0.2F, 2};
    pair got;
    for (uint32_t i = 0; i < COUNT_OF(weights); i++) {
        got = b;
        const ulna_property_layer layers[] = {{&a, weights[i], NULL}, {&got, weights[i], NULL}};
        ulna_properties_blend(destination, layers, 2, &got);
        assert_thing(&got.things[1], 5, about_z(45), 1);
    }
    const ulna_property_layer idle[] = {{NULL, 0, NULL}, {NULL, -1, NULL}, {NULL, NAN, NULL}};
    ulna_properties_blend(destination, idle, 3, &got);
    assert_thing(&got.things[0], 2, about_z(10), 99);
}

static void masks_govern_only_fields_that_have_a_joint(void **state) {
    const ulna_destination *destination = pair_destination();
    const pair a = uniform(0, about_z(0), 1), b = uniform(10, about_z(0), 2);
    const ulna_property_layer layers[] = {{&a, 1, (float[]){9, 0}}, {&b, 3, (float[]){0, 0.1F}}};
    pair got;
    ulna_properties_blend(destination, layers, 2, &got);
    assert_thing(&got.things[0], 7.5F, about_z(0), 2);
    assert_thing(&got.things[1], 10, about_z(0), 2);
    ulna_properties_blend(destination, layers, 1, &got);
    assert_thing(&got.things[0], 0, about_z(0), 1);
    assert_thing(&got.things[1], 2, about_z(10), 99);
}

static void overriding_switches_integers_above_one_half(void **state) {
    const ulna_destination *destination = pair_destination();
    const pair base = uniform(1, about_z(0), 1), over = uniform(3, about_z(90), 2);
    pair got = base;
    ulna_properties_override(destination, &(ulna_property_layer){NULL, 0, NULL}, &got);
    assert_memory_equal(&got, &base, sizeof got);
    ulna_properties_override(destination, &(ulna_property_layer){&over, 0.5F, (float[]){0, 7}},
                             &got);
    assert_thing(&got.things[0], 2, about_z(45), 1);
    assert_thing(&got.things[1], 3, about_z(90), 2);
    got = uniform(1, about_z(90), 1);
    ulna_properties_override(destination, &(ulna_property_layer){&over, 0.51F, NULL}, &got);
    assert_thing(&got.things[0], 2.02F, about_z(90), 2);
}

static void differences_add_in_the_fields_own_frame(void **state) {
    const ulna_destination *destination = pair_destination();
    const ulna_quat about_x = rotation_degrees(90, 1, 0, 0),
                    about_y = rotation_degrees(40, 0, 1, 0);
    const pair base = uniform(10, about_x, 5),
               source = uniform(3, quat_mul(about_y, about_z(90)), 2);
    FOR_EACH_ISA (isa) {
        pair difference = uniform(1, about_y, 1), got = base;
        ulna_properties_difference(destination, &source, &difference, &difference);
        assert_thing(&difference.things[0], 2, about_z(90), 2);
        ulna_properties_add(destination, &(ulna_property_layer){&difference, 0, NULL}, &got);
        assert_memory_equal(&got, &base, sizeof got);
        ulna_properties_add(destination,
                            &(ulna_property_layer){&difference, 1, (float[]){0, -0.5F}}, &got);
        assert_thing(&got.things[0], 12, (ulna_quat){0.5F, -0.5F, 0.5F, 0.5F}, 5);
        assert_thing(&got.things[1], 9, quat_mul(about_x, about_z(-45)), 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_mix_and_integers_take_the_first_heaviest_layer),
        cmocka_unit_test(weights_are_relative_and_none_at_all_gives_the_default),
        cmocka_unit_test(masks_govern_only_fields_that_have_a_joint),
        cmocka_unit_test(overriding_switches_integers_above_one_half),
        cmocka_unit_test(differences_add_in_the_fields_own_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
