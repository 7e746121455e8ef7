/*
 * Planes are cut into Delaunay triangles, so at most three clips have weight, and the weighted
 * mean of their places is the parameters. Outside the points, the nearest edge counts.
 */
#include "runtime/animator/space.h"

typedef struct spot {
    double x, y;
} spot;

/* From the first point, which keeps the digits of a space that lies far from zero. */
static spot spot_at(const ulna_bound_state *state, float x, float y) {
    const float *origin = state->points[0].at;
    return (spot){((double)x - origin[0]) * state->axis_scale[0],
                  ((double)y - origin[1]) * state->axis_scale[1]};
}

static void list_spots(const ulna_bound_state *state, spot *spots) {
    for (uint32_t i = 0; i < state->stored.points.count; i++) {
        spots[i] = spot_at(state, state->points[i].at[0], state->points[i].at[1]);
    }
}

static double twice_area(spot a, spot b, spot c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The share of each corner in `at`, times twice the triangle's area. */
static void weigh_corners(const spot *spots, ulna_triangle triangle, spot at, double weights[3]) {
    const spot a = spots[triangle.corners[0]], b = spots[triangle.corners[1]],
               c = spots[triangle.corners[2]];
    weights[0] = twice_area(at, b, c);
    weights[1] = twice_area(a, at, c);
    weights[2] = twice_area(a, b, at);
}

/* On a paraboloid. The uneven nudge decides between points on one circle, as in a grid. */
static double lift(const spot *spots, uint32_t index) {
    const double nudge = (index * index * index * 7919U + index * 104729U) % 65537U / 65537.0;
    return spots[index].x * spots[index].x + spots[index].y * spots[index].y + 1e-9 * nudge;
}

/* Whether every other lifted point lies above the plane of the lifted corners. */
static bool is_delaunay(const spot *spots, uint32_t count, ulna_triangle triangle) {
    const uint8_t *corners = triangle.corners;
    const double area = twice_area(spots[corners[0]], spots[corners[1]], spots[corners[2]]);
    bool empty = fabs(area) > 1e-12;
    for (uint32_t i = 0; i < count && empty; i++) {
        double weights[3], height = 0;
        weigh_corners(spots, triangle, spots[i], weights);
        for (int corner = 0; corner < 3; corner++) {
            height += weights[corner] / area * lift(spots, corners[corner]);
        }
        empty = i == corners[0] || i == corners[1] || i == corners[2] || lift(spots, i) >= height;
    }
    return empty;
}

static float scale_of_axis(const ulna_bound_state *state, int axis) {
    float low = state->points[0].at[axis], high = low;
    for (uint32_t i = 1; i < state->stored.points.count; i++) {
        const float at = state->points[i].at[axis];
        low = at < low ? at : low;
        high = at > high ? at : high;
    }
    return high - low > ULNA_TINY ? 1 / (high - low) : 1;
}

void ulna_plane_triangulate(ulna_bound_state *state) {
    const uint8_t count = (uint8_t)state->stored.points.count;
    state->axis_scale[0] = scale_of_axis(state, 0);
    state->axis_scale[1] = scale_of_axis(state, 1);
    spot spots[ULNA_MAX_BLEND_POINTS] = {{0}};
    list_spots(state, spots);
    for (uint8_t a = 0; a < count; a++) {
        for (uint8_t b = (uint8_t)(a + 1); b < count; b++) {
            for (uint8_t c = (uint8_t)(b + 1); c < count; c++) {
                const bool clockwise = twice_area(spots[a], spots[b], spots[c]) < 0;
                const ulna_triangle triangle = {{a, clockwise ? c : b, clockwise ? b : c}};
                if (state->triangle_count < ulna_triangle_room(count) &&
                    is_delaunay(spots, count, triangle)) {
                    state->triangles[state->triangle_count++] = triangle;
                }
            }
        }
    }
}

typedef struct choice {
    ulna_triangle triangle;
    double weights[3];
    double distance; /* Squared, from the parameters. */
} choice;

static void offer_edge(const spot *spots, uint8_t from, uint8_t to, spot at, choice *best) {
    const spot along = {spots[to].x - spots[from].x, spots[to].y - spots[from].y};
    const spot off = {at.x - spots[from].x, at.y - spots[from].y};
    double share = (off.x * along.x + off.y * along.y) / (along.x * along.x + along.y * along.y);
    share = share > 0 ? (share < 1 ? share : 1) : 0;
    const spot gap = {off.x - share * along.x, off.y - share * along.y};
    const double distance = gap.x * gap.x + gap.y * gap.y;
    if (distance < best->distance) {
        *best = (choice){{{from, to, to}}, {1 - share, share, 0}, distance};
    }
}

static choice choose(const ulna_bound_state *state, spot at) {
    spot spots[ULNA_MAX_BLEND_POINTS];
    list_spots(state, spots);
    for (uint32_t i = 0; i < state->triangle_count; i++) {
        choice inside = {.triangle = state->triangles[i]};
        weigh_corners(spots, inside.triangle, at, inside.weights);
        const double *weights = inside.weights;
        if (weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 &&
            weights[0] + weights[1] + weights[2] > 0) {
            return inside;
        }
    }
    choice best = {.weights = {1}, .distance = DBL_MAX};
    for (uint32_t i = 0; i < state->triangle_count; i++) {
        const uint8_t *corners = state->triangles[i].corners;
        for (int corner = 0; corner < 3; corner++) {
            offer_edge(spots, corners[corner], corners[(corner + 1) % 3], at, &best);
        }
    }
    return best;
}

void ulna_plane_weigh(const ulna_bound_state *state, const float *parameters, ulna_voice *voice) {
    const uint32_t *blend = state->stored.blend;
    const choice chosen = choose(state, spot_at(state, parameters[blend[0]], parameters[blend[1]]));
    const double *weights = chosen.weights;
    const int ranks[3] = {(weights[1] > weights[0]) + (weights[2] > weights[0]),
                          (weights[0] >= weights[1]) + (weights[2] > weights[1]),
                          (weights[0] >= weights[2]) + (weights[1] >= weights[2])};
    for (int i = 0; i < 3; i++) {
        voice->points[ranks[i]] = chosen.triangle.corners[i];
        if (ranks[i] > 0) {
            const double share = weights[i] / (weights[0] + weights[1] + weights[2]);
            /* Less than this is rounding, and not worth sampling a clip for. */
            voice->shares[ranks[i] - 1] = share > 1e-6 ? (float)share : 0;
        }
    }
}
