#include "import/model/frame_grid.h"

#include <float.h>
#include <math.h>

#define RATE(frames) (ULNA_SECOND / (frames))
#define NTSC(frames) (RATE(frames) * 1001 / 1000)

/* Sparse keys lie on several grids, so the likeliest come first. */
static const ulna_time common_frame_times[] = {RATE(30),  RATE(24),  RATE(25),  RATE(60),  RATE(50),
                                               RATE(48),  NTSC(30),  NTSC(24),  NTSC(60),  RATE(72),
                                               RATE(90),  RATE(96),  RATE(100), RATE(120), NTSC(48),
                                               NTSC(120), RATE(144), RATE(200), RATE(240)};

enum {
    COMMON_COUNT = sizeof common_frame_times / sizeof common_frame_times[0],
    /* A stray key passes for a rounded frame about one time in a hundred. */
    KEYS_THAT_RULE_OUT_CHANCE = 5,
    SLOWEST_RATE = 10,
    FASTEST_RATE = 2000
};

#define FOUR_DECIMALS 0.000051
#define SIX_DECIMALS 0.00000051

ulna_time ulna_nearest_frame(double seconds, ulna_time frame_time) {
    return llround((double)ulna_time_from_seconds(seconds) / (double)frame_time) * frame_time;
}

static double float_rounding(double seconds) {
    return fabs(seconds) * 1.5 * FLT_EPSILON + 1e-9;
}

static bool is_on_frame(double seconds, ulna_time frame_time, double slack) {
    const double miss =
        fabs(ulna_time_to_seconds(ulna_nearest_frame(seconds, frame_time)) - seconds);
    /* Hours into a clip, floats are so coarse that any grid would do. */
    return miss <= fmin(float_rounding(seconds) + slack, ulna_time_to_seconds(frame_time) / 4);
}

static ulna_time common_divisor(ulna_time a, ulna_time b) {
    while (b != 0) {
        const ulna_time rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

/* 0 unless every key time has a frame of its own. Keys on every other frame double the answer. */
static ulna_time fit(const ulna_key_seconds *lists, size_t list_count, ulna_time frame_time,
                     double slack) {
    ulna_time spacing = 0;
    for (const ulna_key_seconds *list = lists; list < lists + list_count; list++) {
        ulna_time previous = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            const double seconds = list->seconds[i];
            const ulna_time time = ulna_nearest_frame(seconds, frame_time);
            if (!is_on_frame(seconds, frame_time, slack) ||
                (i > 0 && time == previous &&
                 seconds - list->seconds[i - 1] > float_rounding(seconds))) {
                return 0;
            }
            spacing = spacing == frame_time ? spacing : common_divisor(time, spacing);
            previous = time;
        }
    }
    return spacing > 0 && spacing <= RATE(SLOWEST_RATE) ? spacing : frame_time;
}

static ulna_time fit_common(const ulna_key_seconds *lists, size_t list_count, double slack) {
    ulna_time found = 0;
    for (int i = 0; i < COMMON_COUNT && !found; i++) {
        found = fit(lists, list_count, common_frame_times[i], slack);
    }
    return found;
}

/* For a list that was sampled at some other rate, and may have lost its redundant keys. */
static ulna_time fit_even(const ulna_key_seconds *lists, size_t list_count,
                          const ulna_key_seconds *longest) {
    const double span = (double)longest->seconds[longest->count - 1] - longest->seconds[0];
    double gap = span;
    for (uint32_t i = 1; i < longest->count; i++) {
        gap = fmin(gap, (double)longest->seconds[i] - longest->seconds[i - 1]);
    }
    if (gap < 1.0 / FASTEST_RATE || gap > 1) {
        return 0;
    }
    /* Gaps are too rough to count many frames by, so one that is nearly the mean means no holes. */
    const double mean = span / (longest->count - 1);
    const double step = gap > 0.99 * mean ? mean : span / round(span / gap);
    const ulna_time whole_rate = fit(lists, list_count, RATE(llround(1 / step)), 0);
    return whole_rate ? whole_rate : fit(lists, list_count, ulna_time_from_seconds(step), 0);
}

ulna_time ulna_frame_time_find(const ulna_key_seconds *lists, size_t list_count) {
    const ulna_key_seconds *longest = NULL;
    for (size_t i = 0; i < list_count; i++) {
        longest = !longest || lists[i].count > longest->count ? &lists[i] : longest;
    }
    if (!longest) {
        return 0;
    }
    ulna_time found = fit_common(lists, list_count, 0);
    if (!found && longest->count >= KEYS_THAT_RULE_OUT_CHANCE) {
        found = fit_common(lists, list_count, FOUR_DECIMALS);
        found = found ? found : fit_even(lists, list_count, longest);
    }
    return found;
}

ulna_time ulna_time_snap(double seconds, ulna_time frame_time) {
    for (int i = 0; i < COMMON_COUNT && !frame_time; i++) {
        frame_time = is_on_frame(seconds, common_frame_times[i], 0) ? common_frame_times[i] : 0;
    }
    /* A larger move would take a fast joint past the error bound at the file's own time. */
    const bool snaps = frame_time && is_on_frame(seconds, frame_time, SIX_DECIMALS);
    return snaps ? ulna_nearest_frame(seconds, frame_time) : ulna_time_from_seconds(seconds);
}

ulna_time ulna_frame_time_snap(double seconds, double uncertainty) {
    /* The likeliest rate wins: 0.0167 means 60 frames a second, though 59.94 is nearer. */
    for (int i = 0; i < COMMON_COUNT; i++) {
        if (fabs(ulna_time_to_seconds(common_frame_times[i]) - seconds) <= uncertainty) {
            return common_frame_times[i];
        }
    }
    const double rate = round(1 / seconds);
    const bool is_whole = rate >= 1 && fabs(1 / rate - seconds) <= uncertainty;
    return ulna_time_from_seconds(is_whole ? 1 / rate : seconds);
}
