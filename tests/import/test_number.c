#include "import/base/number.h"
#include "support/check.h"

#include <float.h>
#include <stdio.h>

/* Returns the characters taken, or -1. The copy is not terminated, so ASan sees any overrun. */
static ptrdiff_t parse(const char *text, double *value) {
    const size_t length = strlen(text);
    char *copy = memcpy(test_memory(length), text, length);
    const char *stop = ulna_parse_number(copy, copy + length, value);
    return stop ? stop - copy : -1;
}

static void reads_every_spelling_as_strtod_does(void **state) {
    const char *texts[] = {"0",
                           "-0",
                           "+7",
                           "12.",
                           ".5",
                           "-.0083333",
                           "1e3",
                           "1E-03",
                           "2e+2x",
                           "3e",
                           "3e+",
                           "1.5.2",
                           "0000.25",
                           "1e-999",
                           "1e999",
                           "0e999",
                           "1e99999999999999999999999"};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        char *stop;
        const double want = strtod(texts[i], &stop);
        double got;
        assert_int_equal(parse(texts[i], &got), stop - texts[i]);
        assert_memory_equal(&got, &want, sizeof got);
    }
}

static void refuses_what_is_no_number(void **state) {
    const char *texts[] = {"", "-", ".", "-.", "e5", ".e5", "nan", "inf", " 1"};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++) {
        double value;
        assert_int_equal(parse(texts[i], &value), -1);
    }
}

static void is_exact_on_short_numbers_and_close_on_long_ones(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        const double number =
            random_between(&seed, -1, 1) * pow(10, random_between(&seed, -30, 30));
        char text[128];
        double got;
        snprintf(text, sizeof text, "%.6f", fmod(number, 1e9));
        assert_int_equal(parse(text, &got), strlen(text));
        assert_true(got == strtod(text, NULL));
        snprintf(text, sizeof text, i % 2 ? "%.17g" : "%.60f", number);
        assert_int_equal(parse(text, &got), strlen(text));
        assert_near(got, number, 4 * DBL_EPSILON * fabs(number));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling_as_strtod_does),
        cmocka_unit_test(refuses_what_is_no_number),
        cmocka_unit_test(is_exact_on_short_numbers_and_close_on_long_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
