#include "import/fbx/space.h"
#include "runtime/base/algebra.h"
#include "support/fbx_fixture.h"

#include <stdio.h>

#define AT(values) P("Lcl Translation", values)
#define TURN(values) P("Lcl Rotation", values)
#define SCALE(values) P("Lcl Scaling", values)
#define INHERIT(mode) P("InheritType", mode)
#define Z_UP P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1") P("CoordAxis", "0")

/* Where a node with these properties puts a child at (1, 2, 3). */
static ulna_vec3 carried_by(const char *settings, const char *properties) {
    file_begin(settings);
    file_add_node("tip", file_add_node("node", 0, properties), AT("1,2,3"));
    return rest_position(read_file(), "tip");
}

static void the_first_axis_of_an_order_acts_first(void **state) {
    assert_vec3(carried_by("", TURN("90,90,0")), 2, -3, -1);
    assert_vec3(carried_by("", TURN("90,90,0") P("RotationOrder", "3")), 3, 1, 2);
    assert_vec3(carried_by("", TURN("90,90,0") P("RotationOrder", "6")), 2, -3, -1);
}

static void euler_angles_match_three_turns_and_come_back(void **state) {
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    uint64_t seed = 1;
    for (int round = 0; round < 600; round++) {
        const fbx_order order = (fbx_order)(round % 6);
        const ulna_vec3 random = random_vec3(&seed, -2000, 2000);
        fbx_vector angles = {{random.x, random.y, random.z}};
        if (round >= 300) {
            angles.v[orders[order][1] - 'x'] = round % 12 < 6 ? 90 : -90;
        }
        ulna_quat want = ULNA_QUAT_IDENTITY;
        for (const char *axis = orders[order]; *axis; axis++) {
            want = quat_mul(
                rotation_degrees(angles.v[*axis - 'x'], *axis == 'x', *axis == 'y', *axis == 'z'),
                want);
        }
        const fbx_rotation got = ulna_fbx_from_euler(angles, order);
        const fbx_vector back = ulna_fbx_to_euler(got, order);
        const ulna_vec3 turned = quat_rotate(want, (ulna_vec3){1, 2, 3});
        assert_vec3(quat_rotate(fbx_to_quat(got), (ulna_vec3){1, 2, 3}), turned.x, turned.y,
                    turned.z);
        assert_vec3(
            fbx_to_vec3(ulna_fbx_rotate(ulna_fbx_from_euler(back, order), (fbx_vector){{1, 2, 3}})),
            turned.x, turned.y, turned.z);
        assert_true(fabs(back.v[orders[order][1] - 'x']) <= 90 + 1e-9);
    }
}

static void post_rotation_is_inverted_and_acts_first(void **state) {
    assert_vec3(carried_by("", P("PreRotation", "0,0,90") P("PostRotation", "90,0,0")), -3, 1, -2);
}

static void an_inactive_rotation_space_keeps_only_its_pivots(void **state) {
#define SPACE                                                                                      \
    TURN("90,90,0") P("RotationOrder", "3") P("PreRotation", "0,0,90") P("RotationPivot", "1,0,0")
    assert_vec3(carried_by("", SPACE P("RotationActive", "0")), 3, -3, 0);
    assert_vec3(carried_by("", SPACE P("RotationSpaceForLimitOnly", "1")), 3, -3, 0);
}

static void pivots_and_offsets_move_the_origin(void **state) {
    /* Scaled about (1,1,1) to (1,3,5), offset to (1,3,6), turned about (0,1,0) to (-2,2,6). */
    assert_vec3(carried_by("", SCALE("2,2,2") P("ScalingPivot", "1,1,1") P("ScalingOffset", "0,0,1")
                                   TURN("0,0,90") P("RotationPivot", "0,1,0")
                                       P("RotationOffset", "10,0,0") AT("0,100,0")),
                8, 102, 6);
}

static void turning_about_a_pivot_moves_the_joint(void **state) {
    file_begin("");
    const int node = file_add_node("door", 0, P("RotationPivot", "0,1,0"));
    file_animate(file_add_layer(file_add_stack("", 0, 1), ""), node, "Lcl Rotation",
                 KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 180, KEY_LINEAR)));
    const ulna_model *model = read_file();
    assert_vec3(position_at(model, "door", 0, 0.5), 0, 1, -1);
    assert_vec3(position_at(model, "door", 0, 1), 0, 2, 0);
}

static void templates_give_what_a_node_leaves_out(void **state) {
    file_begin("");
    file_add_section("Definitions: { ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" {"
                     "Properties70: {" AT("1,0,0") "} } } }");
    file_add_node("own", file_add_node("plain", 0, ""), AT("0,1,0"));
    assert_vec3(rest_position(read_file(), "own"), 1, 1, 0);
}

static void axes_and_units_need_no_joint_and_no_scale(void **state) {
    file_begin(Z_UP P("UnitScaleFactor", "1"));
    file_add_node("tip", file_add_node("root", 0, AT("100,200,300")), AT("0,0,50"));
    const ulna_model *model = read_file();
    assert_int_equal(model->node_count, 2);
    assert_vec3(model->nodes[0].rest.scale, 1, 1, 1);
    assert_vec3(model->nodes[1].rest.translation, 0, 0, 0.5F);
    assert_vec3(rest_position(model, "tip"), 1, 3.5F, -2);

    const ulna_read_options options = {.ignore_unit_scale = true};
    model = read_bytes(file_text(), strlen(file_text()), NULL, &options);
    assert_vec3(model->nodes[1].rest.translation, 0, 0, 50);
}

static void left_handed_axes_mirror_and_repeated_ones_do_nothing(void **state) {
    assert_vec3(
        carried_by(P("UpAxis", "2") P("FrontAxis", "1") P("CoordAxis", "0"), TURN("0,0,90")), -2, 3,
        1);
    assert_vec3(carried_by(P("UpAxis", "2") P("FrontAxis", "2") P("CoordAxis", "0"), ""), 1, 2, 3);
}

static void a_top_scale_that_converts_units_is_folded_away(void **state) {
    file_begin("");
    const int armature = file_add_node("armature", 0, SCALE("0.01,0.01,0.01") TURN("90,0,0"));
    const int hips = file_add_node("hips", armature, AT("0,0,-100"));
    file_animate(file_add_layer(file_add_stack("", 0, 1), ""), hips, "Lcl Translation",
                 KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 50, KEY_LINEAR)));
    const ulna_model *model = read_file();
    assert_vec3(model->nodes[0].rest.scale, 1, 1, 1);
    assert_vec3(position_at(model, "hips", 0, 1), 0.5F, 1, 0);

    file_begin(P("UnitScaleFactor", "1"));
    file_add_section("Creator: \"Blender (stable FBX IO)\"");
    file_add_node("tip", file_add_node("cube", 0, SCALE("50,100,100")), AT("1,1,0"));
    model = read_file();
    assert_vec3(model->nodes[0].rest.scale, 0.5F, 1, 1);
    assert_vec3(rest_position(model, "tip"), 0.5F, 1, 0);
}

/* A parent, a child turned about z, and the tip one unit along the child's x. */
static int begin_chain(const char *parent_properties, const char *child_properties) {
    char child[256];
    snprintf(child, sizeof child, AT("1,0,0") TURN("0,0,90") "%s", child_properties);
    file_begin("");
    const int parent = file_add_node("parent", 0, parent_properties);
    file_add_node("tip", file_add_node("child", parent, child), AT("1,0,0"));
    return parent;
}

static void each_inherit_mode_has_its_own_scale(void **state) {
    static const struct {
        const char *parent, *child;
        float tip_y;
        uint32_t joints;
    } cases[] = {{SCALE("2,3,4"), INHERIT("1"), 3, 3},
                 {SCALE("2,3,4"), INHERIT("0"), 2, 4},
                 {SCALE("2,3,4"), INHERIT("2"), 1, 4},
                 {SCALE("2,2,2"), INHERIT("0"), 2, 3},
                 {SCALE("2,2,2"), INHERIT("2"), 1, 3}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        begin_chain(cases[i].parent, cases[i].child);
        const ulna_model *model = read_file();
        assert_int_equal(model->node_count, cases[i].joints);
        assert_vec3(rest_position(model, "child"), 2, 0, 0);
        assert_vec3(rest_position(model, "tip"), 2, cases[i].tip_y, 0);
    }
}

static void dropping_a_parents_scale_keeps_the_grandparents(void **state) {
    file_begin("");
    const int top = file_add_node("top", 0, SCALE("2,3,4"));
    const int middle = file_add_node("middle", top, INHERIT("0") SCALE("5,6,7"));
    const int low = file_add_node("low", middle, INHERIT("2") AT("1,0,0") TURN("0,0,90"));
    file_add_node("tip", low, AT("1,0,0"));
    assert_vec3(rest_position(read_file(), "tip"), 10, 2, 0);
}

static const ulna_model *compensated(double last, bool uniform) {
    const int parent = begin_chain("", INHERIT("2"));
    const int layer = file_add_layer(file_add_stack("", 0, 1), "");
    const int scale = file_add_curve_node(layer, parent, "Lcl Scaling", "");
    static const char *const components[] = {"d|X", "d|Y", "d|Z"};
    for (int i = 0; i < (uniform ? 3 : 1); i++) {
        file_add_curve(scale, components[i], "",
                       KEYS(KEY(0, 1, KEY_LINEAR), KEY(1, last, KEY_LINEAR)));
    }
    return read_file();
}

static void an_animated_scale_splits_its_joint_only_if_it_must(void **state) {
    const ulna_model *model = compensated(3, true);
    assert_int_equal(model->node_count, 3);
    assert_vec3(position_at(model, "tip", 0, 0.5), 2, 1, 0);

    model = compensated(3, false);
    assert_string_equal(model->nodes[1].name, "parent (scale)");
    assert_vec3(position_at(model, "tip", 0, 0.5), 2, 1, 0);

    model = compensated(-1, true);
    assert_int_equal(model->node_count, 4);
    assert_vec3(position_at(model, "tip", 0, 0.5), 0, 1, 0);
}

static void parents_may_come_late_and_names_stay_as_they_are(void **state) {
    file_begin("");
    const int child = file_add_node("a::b &quot;c&quot; & \\d", -1, AT("1,0,0"));
    file_link(child, file_add_node("", -1, AT("0,1,0")), NULL);
    const ulna_model *model = read_file();
    assert_string_equal(model->nodes[0].name, "");
    assert_vec3(rest_position(model, "a::b \"c\" & \\d"), 1, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_axis_of_an_order_acts_first),
        cmocka_unit_test(euler_angles_match_three_turns_and_come_back),
        cmocka_unit_test(post_rotation_is_inverted_and_acts_first),
        cmocka_unit_test(an_inactive_rotation_space_keeps_only_its_pivots),
        cmocka_unit_test(pivots_and_offsets_move_the_origin),
        cmocka_unit_test(turning_about_a_pivot_moves_the_joint),
        cmocka_unit_test(templates_give_what_a_node_leaves_out),
        cmocka_unit_test(axes_and_units_need_no_joint_and_no_scale),
        cmocka_unit_test(left_handed_axes_mirror_and_repeated_ones_do_nothing),
        cmocka_unit_test(a_top_scale_that_converts_units_is_folded_away),
        cmocka_unit_test(each_inherit_mode_has_its_own_scale),
        cmocka_unit_test(dropping_a_parents_scale_keeps_the_grandparents),
        cmocka_unit_test(an_animated_scale_splits_its_joint_only_if_it_must),
        cmocka_unit_test(parents_may_come_late_and_names_stay_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
