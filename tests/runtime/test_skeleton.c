#include "runtime/skeleton/skeleton.h"
#include "support/rig.h"

#define NAMED(...) rig_named((const char *const[]){__VA_ARGS__, NULL})

static void assert_refused(const ulna_joint *joints, uint32_t count, size_t missing,
                           ulna_result code, const char *words) {
    const ulna_skeleton_desc desc = {joints, count, NULL};
    const size_t size = ulna_skeleton_size(&desc) - missing;
    const ulna_skeleton *skeleton = NULL;
    ulna_error error;
    assert_int_equal(ulna_skeleton_create(&desc, test_memory(size), size, &skeleton, &error), code);
    assert_non_null(strstr(error.message, words));
    assert_null(skeleton);
}

static void bad_descriptions_are_refused_by_name(void **state) {
    ulna_joint joints[] = {{"hips", ULNA_NONE, AT_REST}, {"knee", 0, AT_REST}};
    assert_refused(joints, 2, 1, ULNA_ERROR_MEMORY, "needs");
    assert_refused(NULL, 2, 0, ULNA_ERROR_ARGUMENT, "null");
    assert_refused(NULL, ULNA_MAX_JOINTS + 1, 0, ULNA_ERROR_LIMIT, "65535");
    joints[1].parent = 1;
    assert_refused(joints, 2, 0, ULNA_ERROR_ARGUMENT, "'knee' has the parent 1");
    joints[0].rest.scale.z = NAN;
    assert_refused(joints, 2, 0, ULNA_ERROR_ARGUMENT, "'hips'");
}

static void names_are_found_exactly_and_then_without_prefixes(void **state) {
    const ulna_skeleton *skeleton = NAMED("rig:Hips", "Hips", "mixamorig:Head", "Bone", "Bone");
    assert_int_equal(ulna_skeleton_find_joint(skeleton, "rig:Hips"), 0);
    assert_int_equal(ulna_skeleton_find_joint(skeleton, "Hips"), 1);
    assert_int_equal(ulna_skeleton_find_joint(skeleton, "Bone"), 3);
    const char *heads[] = {"Head", "mixamorig1:Head", "mixamorig_Head", "mixamorigHead", "A|Head"};
    for (uint32_t i = 0; i < COUNT_OF(heads); i++) {
        assert_int_equal(ulna_skeleton_find_joint(skeleton, heads[i]), 2);
    }
    assert_int_equal(ulna_skeleton_find_joint(skeleton, "Tail"), ULNA_NONE);
    assert_int_equal(ulna_skeleton_find_joint(skeleton, "zzz"), ULNA_NONE);
    assert_int_equal(ulna_skeleton_find_joint(rig_create(NULL, 0), ""), ULNA_NONE);
}

static void no_two_joints_match_the_same_one(void **state) {
    const ulna_skeleton *from = NAMED("a:Hips", "b:Hips", "Bone", "Bone", "Bone", "", "");
    const ulna_skeleton *to = NAMED("", "Bone", "b:Hips", "Bone", "");
    const uint32_t matches[] = {ULNA_NONE, 2, 1, 3, ULNA_NONE, 0, 4};
    for (uint32_t joint = 0; joint < COUNT_OF(matches); joint++) {
        assert_int_equal(ulna_skeleton_match(from, joint, to), matches[joint]);
    }
}

static void a_branch_mask_covers_exactly_the_descendants(void **state) {
    uint64_t seed = 1;
    enum { COUNT = 90 };
    const ulna_skeleton *skeleton = rig_random(&seed, COUNT);
    for (uint32_t top = 0; top < COUNT; top++) {
        float mask[COUNT] = {0};
        ulna_skeleton_mask_branch(skeleton, top, 0.5F, mask);
        for (uint32_t joint = 0; joint < COUNT; joint++) {
            uint32_t at = joint;
            while (at != top && at != ULNA_NONE) {
                at = ulna_skeleton_joint(skeleton, at).parent;
            }
            assert_true(mask[joint] == (at == top ? 0.5F : 0));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_descriptions_are_refused_by_name),
        cmocka_unit_test(names_are_found_exactly_and_then_without_prefixes),
        cmocka_unit_test(no_two_joints_match_the_same_one),
        cmocka_unit_test(a_branch_mask_covers_exactly_the_descendants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
