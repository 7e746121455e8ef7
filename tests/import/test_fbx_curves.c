#include "runtime/base/algebra.h"
#include "support/fbx_fixture.h"

enum { FLAT_BESIDE_EQUAL = 0x1000, TIME_INDEPENDENT = 0x2000, NO_OVERSHOOT = 0x4000 };

static const ulna_model *model;

/* The keys of a node that one curve moves along x. */
static const ulna_sampler *bake(double start, double stop, const char *fields, const test_key *keys,
                                uint32_t count) {
    file_begin("");
    const int node = file_add_node("node", 0, "");
    const int layer = file_add_layer(file_add_stack("clip", start, stop), "");
    file_add_curve(file_add_curve_node(layer, node, "Lcl Translation", ""), "d|X", fields, keys,
                   count);
    model = read_file();
    return sampler_of(model, 0, ULNA_SCHEMA_NODE, 0, ULNA_NODE_TRANSLATION, 0);
}

#define assert_value(sampler, seconds, want) assert_near(play_keys(sampler, seconds).x, want, 1e-5)

static void a_clip_spans_its_stack_and_lines_cost_two_keys(void **state) {
    const ulna_sampler *keys = bake(1, 3, "", KEYS(KEY(0, 0, KEY_LINEAR), KEY(4, 8, KEY_LINEAR)));
    assert_string_equal(model->clips[0].desc.name, "clip");
    assert_int_equal(model->clips[0].desc.duration, 2 * ULNA_SECOND);
    assert_int_equal(model->clips[0].start, ULNA_SECOND);
    assert_int_equal(model->clips[0].frame_time, ULNA_SECOND / 24);
    assert_int_equal(keys->key_count, 2);
    assert_value(keys, 0, 2);
    assert_value(keys, 2, 6);
}

static void a_constant_curve_costs_one_key(void **state) {
    const ulna_sampler *keys =
        bake(0, 2, "", KEYS(KEY(0, 3, KEY_AUTO), KEY(1, 3, KEY_USER), KEY(2, 3, KEY_LINEAR)));
    assert_int_equal(keys->key_count, 1);
    assert_value(keys, 1, 3);
}

static void steps_stay_steps(void **state) {
    const ulna_sampler *keys =
        bake(0, 1, "", KEYS(KEY(0, 0, KEY_HOLD), KEY(0.51, 10, KEY_HOLD), KEY(1, 20, KEY_HOLD)));
    assert_int_equal(keys->interpolation, ULNA_STEP);
    assert_int_equal(keys->key_count, 3);
    assert_value(keys, 0.50999, 0);
    assert_value(keys, 0.51, 10);
    assert_value(keys, 1, 20);

    keys = bake(0, 3, "",
                KEYS(KEY(0, 0, KEY_HOLD), KEY(1, 10, KEY_LINEAR), KEY(2, 20, KEY_HOLD_NEXT),
                     KEY(3, 5, KEY_HOLD)));
    assert_value(keys, 1 - 2e-9, 0);
    assert_value(keys, 1.5, 15);
    assert_value(keys, 2, 20);
    assert_value(keys, 2 + 2e-9, 5);
}

static void a_cubic_is_exact_at_frames_and_near_between(void **state) {
    /* These slopes make it t cubed. The model has no size, so the bound is 1/20,000 m. */
    const ulna_sampler *keys =
        bake(0, 2, "", KEYS({0, 0, KEY_USER, {0, 12}, 0}, KEY(2, 8, KEY_USER)));
    for (int step = 0; step <= 48 * 17; step++) {
        const double t = step / (24.0 * 17);
        assert_near(play_keys(keys, t).x, t * t * t, step % 17 ? 5 / 20000.0 : 1e-6);
    }
    assert_in_range(keys->key_count, 49, 400);
    assert_true(model->clips[0].baked_error == 0);
}

static void an_s_curve_within_one_frame_is_followed(void **state) {
    const ulna_sampler *keys =
        bake(0, 1, "", KEYS(KEY(0, 0, KEY_USER), KEY(1 / 24.0, 1, KEY_USER)));
    assert_near(play_keys(keys, 0.2 / 24).x, 0.104, 5 / 20000.0);
}

static void weights_bend_time(void **state) {
    /* Halfway along, time is 3/8 of (0.8 + 0.2 + 0) + 1/8, and the value is 3/8 of (0.8 + 1) + 1/8.
     */
    const ulna_sampler *keys =
        bake(0, 1, "",
             KEYS({0, 0, KEY_USER | 0x3000000, {1, 0}, 8000U << 16 | 8000}, KEY(1, 1, KEY_USER)));
    assert_value(keys, 0.5, 0.8);
}

static double bezier_to_one(double first, double second, double u) {
    return 3 * (1 - u) * u * ((1 - u) * first + u * second) + u * u * u;
}

static void any_weights_are_followed_at_every_frame(void **state) {
    static const uint32_t weights[][2] = {
        {9000, 500}, {0, 0}, {9999, 9999}, {1000, 9900}, {3333, 3333}};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) {
        const uint32_t packed = weights[i][1] << 16 | weights[i][0];
        const ulna_sampler *keys = bake(
            0, 1, "", KEYS({0, 0, KEY_USER | 0x3000000, {0.5F, 0}, packed}, KEY(1, 1, KEY_USER)));
        const double out = weights[i][0] / 1e4, in = weights[i][1] / 1e4;
        for (int frame = 1; frame < 24; frame++) {
            double u = 0;
            for (int bit = 1; bit < 40; bit++) {
                const double tried = u + ldexp(1, -bit);
                u = bezier_to_one(out, 1 - in, tried) <= frame / 24.0 ? tried : u;
            }
            assert_value(keys, frame / 24.0, bezier_to_one(0.5 * out, 1, u));
        }
    }
}

/* The slope of a key of value 1 at 1 s, between 0 at 0 s and `last` at 3 s. */
static double slope_of(uint32_t flags, double last, float a, float b, float c) {
    const ulna_sampler *keys = bake(
        0, 3, "", KEYS(KEY(0, 0, KEY_USER), {1, 1, flags, {a, b, c}, 0}, KEY(3, last, KEY_USER)));
    /* The middle of a Hermite segment of 2 s lies a quarter of its first slope above its chord. */
    return 4 * (play_keys(keys, 2).x - (1 + last) / 2);
}

static void automatic_keys_take_slopes_from_their_neighbours(void **state) {
    /* The chords are 1 and 4. */
    assert_near(slope_of(KEY_AUTO | TIME_INDEPENDENT, 9, 0, 0, 0), 3, 1e-4);
    assert_near(slope_of(KEY_AUTO, 9, 0, 0, 0), 2.5, 1e-4);
    assert_near(slope_of(KEY_AUTO, 9, 50, 0, 0), 3.25, 1e-4);
    assert_near(slope_of(KEY_AUTO, 9, -100, 0, 0), 1, 1e-4);
    assert_near(slope_of(KEY_AUTO, 9, 600, 0, 0), 2.5 + 9 + 40, 1e-4);
    assert_near(slope_of(KEY_AUTO | TIME_INDEPENDENT | NO_OVERSHOOT, 21, 0, 0, 0), 3, 1e-4);
    assert_near(slope_of(KEY_AUTO | TIME_INDEPENDENT | NO_OVERSHOOT, 0.5, 0, 0, 0), 0, 1e-4);
    assert_near(slope_of(KEY_AUTO | FLAT_BESIDE_EQUAL, 1, 0, 0, 0), 0, 1e-4);
    assert_value(bake(0, 1, "", KEYS(KEY(0, 0, KEY_AUTO), KEY(1, 1, KEY_AUTO))), 0.25, 0.25);
    assert_value(bake(0, 1, "",
                      KEYS(KEY(0, 0, KEY_AUTO | NO_OVERSHOOT), KEY(1, 1, KEY_AUTO | NO_OVERSHOOT))),
                 0.25, 0.15625);
}

static void tcb_keys_weigh_the_two_chords(void **state) {
    assert_near(slope_of(KEY_TCB, 9, 0, 0, 0), 2.5, 1e-4);
    assert_near(slope_of(KEY_TCB, 9, 0.5F, 0, 0), 1.25, 1e-4);
    assert_near(slope_of(KEY_TCB, 9, 0, -1, 0), 4, 1e-4);
    assert_near(slope_of(KEY_TCB, 9, 0, 0, 1), 1, 1e-4);
}

#define BEYOND(type, count)                                                                        \
    "Pre-Extrapolation: { Type: " type " Repetition: " count " }\n"                                \
    "Post-Extrapolation: { Type: " type " Repetition: " count " }"

static void curves_go_on_as_their_extrapolation_says(void **state) {
    static const double times[] = {1.25, 2.25, 3.9999, 4.0001, 4.25, 5.25};
    static const struct {
        const char *fields;
        double values[COUNT_OF(times)];
    } cases[] = {{BEYOND("C", "-1"), {0, 0, 3.9996, 4, 4, 4}},
                 {BEYOND("K", "-1"), {-7, -3, 3.9996, 4.0004, 5, 9}},
                 {BEYOND("R", "-1"), {1, 1, 3.9996, 0.0004, 1, 1}},
                 {BEYOND("M", "-1"), {1, 3, 3.9996, 3.9996, 3, 1}},
                 {BEYOND("A", "-1"), {-7, -3, 3.9996, 4.0004, 5, 9}},
                 {BEYOND("R", "1"), {0, 1, 3.9996, 0.0004, 1, 4}},
                 {BEYOND("M", "1"), {4, 3, 3.9996, 3.9996, 3, 0}},
                 {BEYOND("A", "1"), {-4, -3, 3.9996, 4.0004, 5, 8}}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const ulna_sampler *keys =
            bake(0, 6, cases[i].fields, KEYS(KEY(3, 0, KEY_LINEAR), KEY(4, 4, KEY_LINEAR)));
        for (uint32_t j = 0; j < COUNT_OF(times); j++) {
            assert_value(keys, times[j], cases[i].values[j]);
        }
    }
}

static void a_clip_of_days_is_not_sampled_at_every_frame(void **state) {
    const ulna_sampler *keys =
        bake(0, 400000, "", KEYS(KEY(0, 0, KEY_USER), KEY(400000, 1, KEY_USER)));
    assert_in_range(keys->key_count, 3, 2000);
    assert_near(model->clips[0].baked_error, 0.5 / 20000, 1e-9);
    assert_near(play_keys(keys, 80000).x, 0.104, model->clips[0].baked_error);
}

static void angles_interpolate_before_they_become_a_rotation(void **state) {
    file_begin("");
    const int wheel = file_add_node("wheel", 0, "");
    file_add_node("rim", wheel, P("Lcl Translation", "0,1,0"));
    file_animate(file_add_layer(file_add_stack("", 0, 1), ""), wheel, "Lcl Rotation",
                 KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 720, KEY_LINEAR)));
    model = read_file();
    assert_vec3(position_at(model, "rim", 0, 0.375), 0, 0, -1);
    assert_vec3(position_at(model, "rim", 0, 0.0625), 0, 0.70711F, 0.70711F);
}

static void a_long_chain_stays_within_the_bound_between_frames(void **state) {
    enum { LINKS = 20 };
    file_begin("");
    const int layer = file_add_layer(file_add_stack("", 0, 1), "");
    int joint = 0;
    for (int i = 0; i < LINKS; i++) {
        joint = file_add_node("", joint, i ? P("Lcl Translation", "0,0.1,0") : "");
        file_animate(layer, joint, "Lcl Rotation",
                     KEYS(KEY(0, 0, KEY_USER), KEY(0.25, 5, KEY_USER)));
    }
    file_add_node("tip", joint, P("Lcl Translation", "0,0.1,0"));
    model = read_file();
    for (int step = 0; step < 211; step++) {
        const double u = step / 211.0, angle = 5 * u * u * (3 - 2 * u) * M_PI / 180;
        ulna_vec3 gap = position_at(model, "tip", 0, u / 4);
        for (int i = 1; i <= LINKS; i++) {
            gap.y -= (float)(0.1 * cos(i * angle));
            gap.z -= (float)(0.1 * sin(i * angle));
        }
        assert_near(vec3_length(gap), 0, 5 * 2.0 / 20000);
    }
}

static void a_curve_node_gives_the_components_without_curves(void **state) {
    file_begin("");
    const int node = file_add_node("node", 0, P("Lcl Translation", "7,7,7"));
    file_add_curve_node(file_add_layer(file_add_stack("keyless", 0, 1), ""), node,
                        "Lcl Translation", P("d|X", "9"));
    const int layer = file_add_layer(file_add_stack("keyed", 0, 1), "");
    file_add_curve(file_add_curve_node(layer, node, "Lcl Translation",
                                       P("d|X", "1") P("d|Y", "2") P("d|Z", "3")),
                   "d|Y", "", KEYS(KEY(0, 5, KEY_LINEAR)));
    model = read_file();
    assert_int_equal(model->clip_count, 1);
    assert_string_equal(model->clips[0].desc.name, "keyed");
    assert_vec3(position_at(model, "node", 0, 0), 1, 5, 3);
    assert_vec3(rest_position(model, "node"), 7, 7, 7);
}

/* Where (0, 1, 0) goes, with one component of a property keyed in each of two layers. */
static ulna_vec3 layered(const char *property, double below, const char *component, double above,
                         const char *layer_properties) {
    file_begin("");
    const int node = file_add_node("node", 0, "");
    file_add_node("tip", node, P("Lcl Translation", "0,1,0"));
    const int stack = file_add_stack("", 0, 1);
    const int layers[] = {file_add_layer(stack, P("Weight", "10")),
                          file_add_layer(stack, layer_properties)};
    for (int i = 0; i < 2; i++) {
        file_add_curve(file_add_curve_node(layers[i], node, property, ""), i ? component : "d|Y",
                       "", KEYS(KEY(0, i ? above : below, KEY_LINEAR)));
    }
    return position_at(read_file(), "tip", 0, 0);
}

#define HALF P("Weight", "50")

static void layers_merge_by_their_modes(void **state) {
    assert_vec3(layered("Lcl Translation", 2, "d|Y", 8, HALF), 0, 7, 0);
    assert_vec3(layered("Lcl Translation", 2, "d|Y", 8, HALF P("BlendMode", "1")), 0, 9, 0);
    assert_vec3(layered("Lcl Translation", 2, "d|Y", 8, HALF P("BlendMode", "2")), 0, 6, 0);
    assert_vec3(layered("Lcl Translation", 2, "d|Y", 8, P("Weight", "300")), 0, 11, 0);
    assert_vec3(layered("Lcl Scaling", 2, "d|Y", -9, HALF), 0, -6, 0);
    assert_vec3(layered("Lcl Scaling", 2, "d|Y", 8, HALF P("BlendMode", "2")), 0, 4, 0);
    assert_vec3(layered("Lcl Scaling", 2, "d|Y", 8, HALF P("ScaleAccumulationMode", "1")), 0, 6, 0);
    /* Composed, the turn about z acts before the one about y. Summed as angles, it acts after. */
    assert_vec3(layered("Lcl Rotation", 90, "d|Z", 90, ""), 0, 0, 1);
    assert_vec3(layered("Lcl Rotation", 90, "d|Z", 90, P("RotationAccumulationMode", "1")), -1, 0,
                0);
    assert_vec3(layered("Lcl Rotation", 0, "d|Z", 240, HALF P("BlendMode", "2")), 0.86603F, 0.5F,
                0);
}

static void a_layers_weight_can_be_animated(void **state) {
    file_begin("");
    const int node = file_add_node("node", 0, P("Lcl Translation", "1,0,0"));
    const int stack = file_add_stack("", 0, 1);
    file_add_layer(stack, "");
    const int layer = file_add_layer(stack, "");
    file_animate(layer, node, "Lcl Translation",
                 KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 4, KEY_LINEAR)));
    file_animate(layer, layer, "Weight", KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 100, KEY_LINEAR)));
    assert_vec3(position_at(read_file(), "node", 0, 0.5), 2, 0, 0);
}

static const ulna_model_clip *clip_with(const char *settings, const char *section,
                                        const char *span) {
    file_begin(settings);
    file_add_section(section);
    const int stack = file_add("AnimationStack", "take", "", -1, "Properties70: {%s}", span);
    const int layer = file_add_layer(stack, "");
    file_animate(layer, file_add_node("", 0, ""), "Lcl Translation",
                 KEYS(KEY(1, 0, KEY_LINEAR), KEY(3, 1, KEY_LINEAR)));
    return &read_file()->clips[0];
}

static void spans_have_fallbacks_and_ticks_have_two_lengths(void **state) {
    const char *take = "Takes: { Take: \"take\" { LocalTime: 0,230930790000 } }";
    assert_int_equal(clip_with("", take, P("ReferenceStop", "46186158000"))->desc.duration,
                     ULNA_SECOND);
    assert_int_equal(clip_with("", take, "")->desc.duration, 5 * ULNA_SECOND);
    assert_int_equal(clip_with("", "", "")->desc.duration, 2 * ULNA_SECOND);
    const char *header =
        "FBXHeaderExtension: { FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: 0 } }";
    assert_int_equal(clip_with("", header, P("LocalStop", "141120000"))->desc.duration,
                     ULNA_SECOND);
}

static void the_time_mode_gives_the_frames(void **state) {
    assert_int_equal(clip_with(P("TimeMode", "3"), "", "")->frame_time, ULNA_SECOND / 60);
    assert_int_equal(clip_with(P("TimeMode", "9"), "", "")->frame_time, ULNA_SECOND / 30000 * 1001);
    assert_int_equal(
        clip_with(P("TimeMode", "14") P("CustomFrameRate", "12.5"), "", "")->frame_time,
        ULNA_SECOND * 2 / 25);
    assert_int_equal(clip_with(P("TimeMode", "14") P("CustomFrameRate", "-1"), "", "")->frame_time,
                     ULNA_SECOND / 24);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_spans_its_stack_and_lines_cost_two_keys),
        cmocka_unit_test(a_constant_curve_costs_one_key),
        cmocka_unit_test(steps_stay_steps),
        cmocka_unit_test(a_cubic_is_exact_at_frames_and_near_between),
        cmocka_unit_test(an_s_curve_within_one_frame_is_followed),
        cmocka_unit_test(weights_bend_time),
        cmocka_unit_test(any_weights_are_followed_at_every_frame),
        cmocka_unit_test(automatic_keys_take_slopes_from_their_neighbours),
        cmocka_unit_test(tcb_keys_weigh_the_two_chords),
        cmocka_unit_test(curves_go_on_as_their_extrapolation_says),
        cmocka_unit_test(a_clip_of_days_is_not_sampled_at_every_frame),
        cmocka_unit_test(angles_interpolate_before_they_become_a_rotation),
        cmocka_unit_test(a_long_chain_stays_within_the_bound_between_frames),
        cmocka_unit_test(a_curve_node_gives_the_components_without_curves),
        cmocka_unit_test(layers_merge_by_their_modes),
        cmocka_unit_test(a_layers_weight_can_be_animated),
        cmocka_unit_test(spans_have_fallbacks_and_ticks_have_two_lengths),
        cmocka_unit_test(the_time_mode_gives_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
