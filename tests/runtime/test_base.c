#include "runtime/base/algebra.h"
#include "runtime/base/blob.h"
#include "runtime/base/sort.h"
#include "support/check.h"

static void seconds_convert_exactly_and_saturate(void **state) {
    assert_int_equal(ulna_time_from_seconds(1.0 / 60), 11760000);
    assert_int_equal(ulna_time_from_seconds(NAN), 0);
    assert_true(ulna_time_from_seconds(INFINITY) > ULNA_MAX_DURATION);
    assert_true(ulna_time_to_seconds(ULNA_SECOND / 4) == 0.25);
}

static int by_value(const void *values, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(((const uint32_t *)values)[a], ((const uint32_t *)values)[b]);
}

static void sorting_is_stable(void **state) {
    uint64_t seed = 1;
    uint32_t values[200] = {0}, order[200];
    for (uint32_t count = 0; count < COUNT_OF(values); count++) {
        for (uint32_t i = 0; i < count; i++) {
            values[i] = random_below(&seed, 20);
        }
        ulna_sort_indices(order, count, by_value, values);
        for (uint32_t i = 1; i < count; i++) {
            assert_true(values[order[i - 1]] * 1000 + order[i - 1] <
                        values[order[i]] * 1000 + order[i]);
        }
    }
}

static void only_infinities_and_nans_are_not_finite(void **state) {
    const float values[] = {0, -FLT_MAX, FLT_MAX, 1e-42F, -INFINITY, NAN};
    assert_true(ulna_all_finite(values, 4));
    assert_false(ulna_all_finite(values, 5));
    assert_false(ulna_all_finite(values + 5, 1));
}

static void assert_same_matrix(const ulna_matrix *got, const ulna_matrix *want) {
    for (int i = 0; i < 12; i++) {
        assert_near(got->m[i / 4][i % 4], want->m[i / 4][i % 4], 1e-4);
    }
}

static void matrices_split_and_invert_under_any_scale(void **state) {
    uint64_t seed = 2;
    const float scales[] = {-2, -0.5F, 0, 0.5F, 1, 3};
    const ulna_matrix identity = ULNA_MATRIX_IDENTITY;
    for (int i = 0; i < 6 * 6 * 6 * 4; i++) {
        ulna_transform source = {.scale = {scales[i % 6], scales[i / 6 % 6], scales[i / 36 % 6]}};
        source.translation = random_vec3(&seed, -3, 3);
        source.rotation = random_rotation(&seed);
        const ulna_matrix matrix = ulna_matrix_from_transform(&source);
        const ulna_transform split = ulna_matrix_to_transform(&matrix, &ULNA_TRANSFORM_IDENTITY);
        const ulna_matrix again = ulna_matrix_from_transform(&split);
        assert_same_matrix(&again, &matrix);
        assert_vec3(ulna_matrix_to_transform(&matrix, &source).scale, source.scale.x,
                    source.scale.y, source.scale.z);

        ulna_matrix inverse = identity;
        const bool singular = source.scale.x * source.scale.y * source.scale.z == 0;
        assert_int_equal(ulna_matrix_invert(&matrix, &inverse), !singular);
        const ulna_matrix product = singular ? inverse : ulna_matrix_mul(&matrix, &inverse);
        assert_same_matrix(&product, &identity);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seconds_convert_exactly_and_saturate),
        cmocka_unit_test(sorting_is_stable),
        cmocka_unit_test(only_infinities_and_nans_are_not_finite),
        cmocka_unit_test(matrices_split_and_invert_under_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
