#include "import/edit/bones.h"

#include "import/base/order.h"
#include "import/edit/axes.h"
#include "runtime/base/algebra.h"

/* Enough to settle ties in spite of rounding, and too little to outweigh a bone. */
#define LARGE_TURN_PENALTY 1e-4F

static const ulna_vec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

void ulna_bearings_add(ulna_bearings *bearings, ulna_vec3 from, ulna_vec3 to) {
    from = vec3_normalize_or(from, (ulna_vec3){0});
    to = vec3_normalize_or(to, (ulna_vec3){0});
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            bearings->products[i][j] += vec3_dot(from, units[i]) * vec3_dot(to, units[j]);
        }
    }
    bearings->count++;
}

float ulna_bearings_misfit(const ulna_bearings *bearings, ulna_quat turn) {
    float cosines = 0;
    for (int i = 0; i < 3; i++) {
        const float *row = bearings->products[i];
        cosines += vec3_dot(quat_rotate(turn, units[i]), (ulna_vec3){row[0], row[1], row[2]});
    }
    return bearings->count ? 1 - cosines / (float)bearings->count : 0;
}

ulna_quat ulna_bearings_best_turn(const ulna_bearings *bearings) {
    ulna_quat best = ULNA_QUAT_IDENTITY;
    float least = FLT_MAX;
    for (ulna_axis up = ULNA_AXIS_POSITIVE_X; up <= ULNA_AXIS_NEGATIVE_Z; up++) {
        for (ulna_axis forward = ULNA_AXIS_POSITIVE_X; forward <= ULNA_AXIS_NEGATIVE_Z; forward++) {
            ulna_quat turn;
            if (!ulna_axes_turn(up, forward, &turn)) {
                continue;
            }
            const float cost =
                ulna_bearings_misfit(bearings, turn) + LARGE_TURN_PENALTY * (1 - fabsf(turn.w));
            if (cost < least) {
                least = cost;
                best = turn;
            }
        }
    }
    return best;
}

float ulna_median_ratio(float *ratios, uint32_t count) {
    ulna_sort_floats(ratios, count);
    return count ? ratios[count / 2] : 1;
}
