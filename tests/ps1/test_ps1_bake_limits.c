/* The limits in bytes, which no real asset passes by exactly one. */
#include "ps1/bake/limit.h"
#include "support/check.h"

static void sizes_are_limited_to_the_byte(void **state) {
    ulna_error error;
    assert_ok(ulna_ps1_check_figures(&(ps1_figures){.geometry = 131072}, true, &error), &error);
    assert_int_equal(ulna_ps1_check_figures(&(ps1_figures){.geometry = 131073}, true, &error),
                     ULNA_ERROR_LIMIT);
    assert_non_null(
        strstr(error.message, "131073 bytes of geometry, and the limit is 131072; reduce"));
    assert_ok(ulna_ps1_check_figures(&(ps1_figures){.matrices = 196608}, true, &error), &error);
    assert_int_equal(ulna_ps1_check_figures(&(ps1_figures){.matrices = 196609}, true, &error),
                     ULNA_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sizes_are_limited_to_the_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
