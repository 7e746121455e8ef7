/* Root motion: reading it from clips' paths, blending it, and joining it end to end. */
#ifndef ULNA_TRAVEL_H
#define ULNA_TRAVEL_H

#include "runtime/animator/clock.h"
#include "runtime/simd/kernel.h"

/* Travel is blended in pieces no longer than this, so that the size of a step does not matter. */
#define ULNA_TRAVEL_PIECE (ULNA_SECOND / 30)

/* As ulna_root_motion. */
typedef struct ulna_travel {
    double x, y, z, yaw;
} ulna_travel;

/* From -pi to pi. */
double ulna_wrap_yaw(double yaw);

ulna_heading ulna_heading_of_any(double yaw);

static inline ulna_heading ulna_heading_of(double yaw) {
    if (fabs(yaw) > 0.125) {
        return ulna_heading_of_any(yaw);
    }
    const double square = yaw * yaw;
    return (ulna_heading){1 + square * (-1 / 2.0 + square * (1 / 24.0)),
                          yaw + yaw * square * (-1 / 6.0 + square * (1 / 120.0))};
}

/* One step of Newton's method towards length 1, for what is nearly there. */
static inline ulna_heading ulna_heading_tidy(double cos, double sin) {
    const double scale = 1.5 - 0.5 * (cos * cos + sin * sin);
    return (ulna_heading){cos * scale, sin * scale};
}

static inline ulna_travel ulna_travel_join(ulna_travel first, ulna_travel then) {
    const ulna_heading turn = ulna_heading_of(first.yaw);
    return (ulna_travel){first.x + (then.x * turn.cos + then.z * turn.sin), first.y + then.y,
                         first.z + (then.z * turn.cos - then.x * turn.sin), first.yaw + then.yaw};
}

WIDE_INLINE ulna_path_key ulna_path_at(const ulna_bound_clip *clip, ulna_time time) {
    const double frame = (double)time * clip->keys_per_flick;
    const int32_t index = (int32_t)frame;
    const float share = (float)(frame - index);
    const ulna_path_key a = clip->path[index], b = clip->path[index + 1];
    return (ulna_path_key){a.x + (b.x - a.x) * share,       a.y + (b.y - a.y) * share,
                           a.z + (b.z - a.z) * share,       a.yaw + (b.yaw - a.yaw) * share,
                           a.cos + (b.cos - a.cos) * share, a.sin + (b.sin - a.sin) * share};
}

/* Between two times of one lap, either way. */
WIDE_INLINE ulna_travel ulna_clip_travel(const ulna_bound_clip *clip, ulna_time from,
                                         ulna_time to) {
    const ulna_path_key a = ulna_path_at(clip, from), b = ulna_path_at(clip, to);
    const double x = b.x - a.x, y = b.y - a.y, z = b.z - a.z;
    if (!clip->turns) {
        return (ulna_travel){x, y, z, 0};
    }
    const ulna_heading turn = ulna_heading_tidy(a.cos, a.sin);
    return (ulna_travel){x * turn.cos - z * turn.sin, y, z * turn.cos + x * turn.sin,
                         b.yaw - a.yaw};
}

static inline ulna_travel ulna_travel_reflect(const ulna_animator *animator, ulna_travel travel) {
    const double x = animator->reflection[0], z = animator->reflection[1];
    const double twice = 2 * (travel.x * x + travel.z * z);
    return (ulna_travel){travel.x - twice * x, travel.y, travel.z - twice * z, -travel.yaw};
}

/* Start with zeros, and add weights that sum to 1. */
typedef struct ulna_travel_blend {
    ulna_travel mean;
    double yaw_x, yaw_z; /* The means of those products. */
} ulna_travel_blend;

static inline void ulna_travel_add(ulna_travel_blend *blend, ulna_travel travel, double weight) {
    const double x = weight * travel.x, z = weight * travel.z;
    blend->mean.x += x;
    blend->mean.y += weight * travel.y;
    blend->mean.z += z;
    blend->mean.yaw += weight * travel.yaw;
    blend->yaw_x += x * travel.yaw;
    blend->yaw_z += z * travel.yaw;
}

/* A chord leans by half its turn. Each input's lean is traded for that of the blend. */
static inline ulna_travel ulna_travel_blended(const ulna_travel_blend *blend) {
    const ulna_travel mean = blend->mean;
    return (ulna_travel){mean.x + 0.5 * (mean.z * mean.yaw - blend->yaw_z), mean.y,
                         mean.z - 0.5 * (mean.x * mean.yaw - blend->yaw_x), mean.yaw};
}

/* A voice's travel to `after`, which lies `laps` cycles on, in bounded time. */
ulna_travel ulna_voice_travel(const ulna_animator *animator, const ulna_cycle *cycle,
                              const ulna_voice *before, const ulna_voice *after, int64_t laps);

#endif
