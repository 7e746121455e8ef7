#include "runtime/base/trig.h"
#include "support/check.h"

static void assert_rounded(float got, double want) {
    assert_near(got, want, fabs(want) * FLT_EPSILON * 0.51 + 1e-10);
}

static void sines_and_cosines_are_within_rounding(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const float angle = random_between(&seed, -7, 7) * (i % 2 ? 1.0F : 1000.0F);
        assert_rounded(ulna_sin(angle), sin((double)angle));
        assert_rounded(ulna_cos(angle), cos((double)angle));
    }
    assert_true(ulna_sin(0) == 0 && ulna_cos(0) == 1 && ulna_sin(1e-20F) == 1e-20F);
    assert_true(fabsf(ulna_sin(FLT_MAX)) <= 1 && fabsf(ulna_cos(-FLT_MAX)) <= 1);
}

static void inverses_are_within_rounding(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        const ulna_vec3 v = random_vec3(&seed, -1, 1);
        assert_rounded(ulna_atan2(v.y, v.x), atan2((double)v.y, (double)v.x));
    }
    assert_true(ulna_atan2(0, 0) == 0);
    assert_rounded(ulna_atan2(0, -FLT_MAX), ULNA_PI);
    assert_rounded(ulna_atan2(-FLT_MIN, 0), -ULNA_PI / 2);
}

static void slerp_keeps_an_even_pace_on_the_shorter_arc(void **state) {
    for (int degrees = 0; degrees <= 360; degrees += 7) {
        for (int tenth = 0; tenth <= 10; tenth++) {
            const double turn = (degrees > 180 ? degrees - 360 : degrees) * tenth / 10.0;
            const ulna_quat want = rotation_degrees(20 + turn, 0.6, 0, 0.8);
            const ulna_quat got =
                ulna_quat_slerp(rotation_degrees(20, 0.6, 0, 0.8),
                                rotation_degrees(20 + degrees, 0.6, 0, 0.8), (float)tenth / 10);
            assert_near(got.x, want.x, 3e-7);
            assert_near(got.z, want.z, 3e-7);
            assert_near(got.w, want.w, 3e-7);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_and_cosines_are_within_rounding),
        cmocka_unit_test(inverses_are_within_rounding),
        cmocka_unit_test(slerp_keeps_an_even_pace_on_the_shorter_arc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
