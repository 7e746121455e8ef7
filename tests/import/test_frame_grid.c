#include "import/model/frame_grid.h"
#include "support/check.h"

/*
 * Keys from frame `first` on, rounded to a multiple of `precision` (0 for none), must show their
 * rate. They return to their frames only if that moves them by under a microsecond.
 */
static void assert_recovered(ulna_time frame_time, uint32_t first, uint32_t count,
                             double precision) {
    float *seconds = malloc(count * sizeof *seconds);
    for (uint32_t i = 0; i < count; i++) {
        const double exact = (double)((first + i) * frame_time) / ULNA_SECOND;
        seconds[i] = (float)(precision > 0 ? round(exact / precision) * precision : exact);
    }
    assert_int_equal(ulna_frame_time_find(&(ulna_key_seconds){seconds, count}, 1), frame_time);
    for (uint32_t i = 0; i < count; i++) {
        const ulna_time snapped = ulna_time_snap(seconds[i], frame_time);
        if (precision > 1e-6) {
            assert_near(ulna_time_to_seconds(snapped), seconds[i], 1e-6);
        } else {
            assert_int_equal(snapped, (first + i) * frame_time);
        }
    }
    free(seconds);
}

static void rates_are_recovered(void **state) {
    const int rates[] = {10, 12, 15, 20, 24, 25, 30, 35, 48, 50, 60, 90, 100, 120, 240, 1000};
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        assert_recovered(ULNA_SECOND / rates[i], 0, 50, 0);
        assert_recovered(ULNA_SECOND / rates[i], 7, 5000, 0);
    }
    for (int rate = 24; rate <= 30; rate += 6) {
        assert_recovered(ULNA_SECOND / rate * 1001 / 1000, 0, 3, 0);
        assert_recovered(ULNA_SECOND / rate * 1001 / 1000, 0, 40, 1e-4);
        assert_recovered(ULNA_SECOND / rate, 1, 40, 1e-4);
        assert_recovered(ULNA_SECOND / rate, 1, 40, 1e-6);
    }
}

static void an_hour_stays_exact(void **state) {
    assert_recovered(ULNA_SECOND / 120, 0, 120 * 3600, 0);
    assert_recovered(ULNA_SECOND / 30 * 1001 / 1000, 0, 30 * 3600, 0);
}

static void times_off_every_grid_stay(void **state) {
    const float seconds[] = {0, 0.1F, 0.5123F, 0.71717F, 1.00003F, 2};
    assert_int_equal(ulna_frame_time_find(&(ulna_key_seconds){seconds, 6}, 1), 0);
    assert_int_equal(ulna_time_snap(seconds[1], 0), ULNA_SECOND / 10);
    assert_int_equal(ulna_time_snap(seconds[4], 0), llround((double)seconds[4] * ULNA_SECOND));
    /* Two keys are too few to call 0.0333 a thirtieth. */
    assert_int_equal(ulna_frame_time_find(&(ulna_key_seconds){(float[]){0, 0.0333F}, 2}, 1), 0);
}

static void every_list_must_fit(void **state) {
    const ulna_key_seconds lists[] = {{(float[]){0, 1 / 30.0F}, 2}, {(float[]){1 / 24.0F}, 1}};
    assert_int_equal(ulna_frame_time_find(lists, 2), ULNA_SECOND / 120);
}

static void stated_frame_times(void **state) {
    assert_int_equal(ulna_frame_time_snap(0.033333, 1e-6), ULNA_SECOND / 30);
    assert_int_equal(ulna_frame_time_snap(0.033367, 1e-6), ULNA_SECOND / 30 * 1001 / 1000);
    assert_int_equal(ulna_frame_time_snap(0.0167, 1e-4), ULNA_SECOND / 60);
    assert_int_equal(ulna_frame_time_snap(0.066667, 1e-6), ULNA_SECOND / 15);
    assert_int_equal(ulna_frame_time_snap(0.0312, 1e-6), ULNA_SECOND / 10000 * 312);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_are_recovered),       cmocka_unit_test(an_hour_stays_exact),
        cmocka_unit_test(times_off_every_grid_stay), cmocka_unit_test(every_list_must_fit),
        cmocka_unit_test(stated_frame_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
