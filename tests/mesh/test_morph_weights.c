/* Finding a mesh's weights in a pose, on its own skeleton and on others. */
#include "runtime/base/algebra.h"
#include "support/mesh_fixture.h"

enum { JOINT_COUNT = 3, MORPH_COUNT = 2, STRIDE = 4 };

static const float rest_weights[JOINT_COUNT][STRIDE] = {{10, 11}, {20, 21}, {30, 31}};

/* Every joint holds `count` weights. */
static const ulna_skeleton *skeleton_of(const char *const names[JOINT_COUNT], uint32_t count,
                                        uint64_t schema_id) {
    ulna_property weights = ulna_schema_builtin(ULNA_SCHEMA_MORPH)->properties[0];
    weights.count = count;
    const ulna_schema schema = {schema_id, "weights", &weights, 1};
    ulna_joint joints[JOINT_COUNT];
    ulna_object objects[JOINT_COUNT];
    for (uint32_t i = 0; i < JOINT_COUNT; i++) {
        joints[i] = (ulna_joint){names[i], ULNA_NONE, ULNA_TRANSFORM_IDENTITY};
        objects[i] = (ulna_object){&schema, i, names[i], i * sizeof *rest_weights, i};
    }
    ulna_error error;
    const ulna_destination_desc fields = {objects, JOINT_COUNT, sizeof rest_weights, rest_weights};
    ulna_skeleton_desc desc = {joints, JOINT_COUNT, NULL};
    size_t size = ulna_destination_size(&fields);
    assert_ok(ulna_destination_create(&fields, test_memory(size), size, &desc.properties, &error),
              &error);
    const ulna_skeleton *skeleton;
    size = ulna_skeleton_size(&desc);
    assert_ok(ulna_skeleton_create(&desc, test_memory(size), size, &skeleton, &error), &error);
    return skeleton;
}

/* The first weight at rest of a mesh on joint 1, or 0 if it finds none. */
static float first_weight(const char *holder, uint32_t morph_count, const ulna_skeleton *skeleton) {
    uint64_t seed = 1;
    ulna_model *model = fixture_model(1, 3, 1);
    fixture_randomize(model, morph_count, &seed);
    model->nodes[1].name = holder;
    const float *weights = ulna_mesh_morph_weights(fixture_build(model).meshes[0], skeleton,
                                                   ulna_skeleton_rest_pose(skeleton));
    ulna_model_destroy(model);
    return weights ? weights[0] : 0;
}

static void the_holder_is_found_by_number_and_then_by_name(void **state) {
    static const struct {
        const char *holder, *names[JOINT_COUNT];
        float weight;
    } cases[] = {
        {"Face", {"Face", "Face", "Face"}, 20}, {"", {"", "", ""}, 20},
        {"Face", {"Hips", "Hat", "Face"}, 30},  {"Face", {"mixamorig:Face", "Hat", "Hips"}, 10},
        {"Face", {"Hips", "Hat", "Hair"}, 0},   {"", {"", "Hat", ""}, 0}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const ulna_skeleton *skeleton = skeleton_of(cases[i].names, MORPH_COUNT, ULNA_SCHEMA_MORPH);
        assert_near(first_weight(cases[i].holder, MORPH_COUNT, skeleton), cases[i].weight, 0);
    }
}

static void the_weights_must_cover_the_targets(void **state) {
    const char *const names[] = {"Hips", "Face", "Hat"};
    const ulna_skeleton *skeleton = skeleton_of(names, MORPH_COUNT, ULNA_SCHEMA_MORPH);
    assert_near(first_weight("Face", MORPH_COUNT - 1, skeleton), 20, 0);
    assert_near(first_weight("Face", MORPH_COUNT + 1, skeleton), 0, 0);
    assert_near(first_weight("Face", 0, skeleton), 0, 0);
    assert_near(first_weight("Face", 1, skeleton_of(names, MORPH_COUNT, ULNA_SCHEMA_USER)), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_holder_is_found_by_number_and_then_by_name),
        cmocka_unit_test(the_weights_must_cover_the_targets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
