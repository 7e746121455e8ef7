/*
 * The removed point is found again on the faces that remain. The error is how far that spot is
 * from it in the worst probe, so a straight limb keeps the rings that bend it, and a flat face the
 * points that morph it. Borders, and paint that slides, count too.
 */
#include "import/meshlets/shape.h"

/* Paint that slides over the surface shows less than an outline that moves. */
#define PAINT_SHARE 0.5F

/* Of the edge's length. Among collapses that cost nothing, it takes the short ones first. */
#define LENGTH_SHARE 0.01F

/* In sizes of the mesh. It stands in for errors that overflow. */
#define WORST_ERROR 1e6F

/* One lane of the trials. */
typedef struct trial {
    const fan *around;
    const spot_lanes *spots;
    uint32_t lane, target;
    float length;
} trial;

static float squared_length(ulna_vec3 v) {
    return vec3_dot(v, v);
}

/* Squared, from `offset` to the segment between the origin and `along`. */
static float segment_distance(ulna_vec3 offset, ulna_vec3 along) {
    const float ahead = vec3_dot(offset, along), whole = squared_length(along);
    const float share = ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole;
    return squared_length(vec3_sub(offset, vec3_scale(along, share)));
}

/* Squared, for the open edge from the removed point to `end`. */
static float border_error(const fan *around, uint32_t target, uint32_t end) {
    const probed *probes = around->probes;
    float worst = 0;
    for (int probe = 0; end != target && probe < PROBE_COUNT; probe++) {
        const ulna_vec3 to = probes[target].at[probe];
        worst = float_max(segment_distance(vec3_sub(probes[around->point].at[probe], to),
                                           vec3_sub(probes[end].at[probe], to)),
                          worst);
    }
    return worst;
}

static bool same_paint(const blade *a, const blade *b) {
    return a->corners[0]->paint == b->corners[0]->paint && a->triangle->part == b->triangle->part;
}

/* A face that goes with the edge shows what lies at its other end, on its own side of a seam. */
corner ulna_collapsed_corner(const fan *around, const blade *moved, uint32_t target) {
    corner result = *moved->corners[0];
    bool faced = false;
    for (const blade *lost = around->blades; lost < around->blades + around->count; lost++) {
        const int side = blade_side(lost, target);
        if (side && same_paint(lost, moved)) {
            result.paint = lost->corners[side]->paint;
        }
        if (side && !faced) {
            faced = lost->corners[0]->facing == moved->corners[0]->facing;
            result.shape = lost->corners[side]->shape;
            result.facing = faced ? lost->corners[side]->facing : result.facing;
        }
    }
    return result;
}

/* How far an attribute at a spot is from the removed point's, and how far it ranges on the face. */
static float attribute_miss(const float *values, size_t width, const blade *on, uint32_t moved,
                            const float shares[3], float *range) {
    float missed = 0, ranged = 0;
    for (size_t i = 0; i < width; i++) {
        const float own = values[on->corners[0]->paint * width + i];
        const float a = values[moved * width + i] - own;
        const float b = values[on->corners[1]->paint * width + i] - own;
        const float c = values[on->corners[2]->paint * width + i] - own;
        const float miss = a * shares[0] + b * shares[1] + c * shares[2];
        missed += miss * miss;
        ranged += b * b + c * c;
    }
    *range = sqrtf(ranged);
    return sqrtf(missed);
}

/* The width of a paint that has no face left after the collapse. */
static float lost_width(const trial *t, const blade *side) {
    const fan *around = t->around;
    float squared = 0;
    for (const blade *other = side; other < around->blades + around->count; other++) {
        if (same_paint(other, side)) {
            const uint32_t end = other->points[3 - blade_side(other, t->target)];
            squared = float_max(border_error(around, t->target, end), squared);
        }
    }
    return sqrtf(squared);
}

/* How far the paint on one side of the removed point slides. */
static float paint_slide(const trial *t, const blade *side) {
    const fan *around = t->around;
    const blade *on = NULL;
    float nearest = 0;
    for (const blade *other = side; other < around->blades + around->count; other++) {
        const float squared = t->spots[other - around->blades].squared[t->lane];
        if ((!on || squared < nearest) && !blade_side(other, t->target) &&
            same_paint(other, side)) {
            on = other;
            nearest = squared;
        }
    }
    if (!on) {
        return lost_width(t, side);
    }
    const spot_lanes *at = &t->spots[on - around->blades];
    const float shares[3] = {at->shares[0][t->lane], at->shares[1][t->lane],
                             at->shares[2][t->lane]};
    const ulna_mesh_info *info = &around->job->info;
    const uint32_t moved = ulna_collapsed_corner(around, on, t->target).paint;
    const ulna_vec3 from = around->probes[around->point].at[0];
    const float reach = sqrtf(squared_length(vec3_sub(around->probes[on->points[1]].at[0], from)) +
                              squared_length(vec3_sub(around->probes[on->points[2]].at[0], from)));
    float range, slide = 0;
    if (info->colors) {
        slide = t->length * attribute_miss(info->colors, 4, on, moved, shares, &range);
    }
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        if (info->uvs[set]) {
            const float miss = attribute_miss(info->uvs[set], 2, on, moved, shares, &range);
            slide = range > 0 ? float_max(miss / range * reach, slide) : slide;
        }
    }
    return float_max(sqrtf(nearest), float_min(slide, t->length));
}

/* What every trial round a point needs. */
typedef struct survey {
    uint32_t neighbours[2 * MAX_FAN], neighbour_count;
    int balances[2 * MAX_FAN];   /* Edges out to each neighbour, less those back: 0 unless open. */
    const blade *sides[MAX_FAN]; /* The first blade of each paint. */
    uint32_t side_count;
    float error; /* That the faces have already. */
} survey;

static void count_edge(survey *seen, uint32_t neighbour, int direction) {
    uint32_t i = 0;
    while (i < seen->neighbour_count && seen->neighbours[i] != neighbour) {
        i++;
    }
    if (i == seen->neighbour_count) {
        seen->neighbours[seen->neighbour_count++] = neighbour;
        seen->balances[i] = 0;
    }
    seen->balances[i] += direction;
}

static void take_survey(const fan *around, survey *seen, ulna_vec3 *normals) {
    const ulna_vec3 from = around->probes[around->point].at[0];
    seen->neighbour_count = seen->side_count = 0;
    seen->error = 0;
    for (uint32_t i = 0; i < around->count; i++) {
        const blade *each = &around->blades[i];
        normals[i] =
            vec3_normalize_or(vec3_cross(vec3_sub(around->probes[each->points[1]].at[0], from),
                                         vec3_sub(around->probes[each->points[2]].at[0], from)),
                              (ulna_vec3){0});
        count_edge(seen, each->points[1], 1);
        count_edge(seen, each->points[2], -1);
        seen->error = float_max(seen->error, each->triangle->error);
        uint32_t side = 0;
        while (side < seen->side_count && !same_paint(seen->sides[side], each)) {
            side++;
        }
        if (side == seen->side_count) {
            seen->sides[seen->side_count++] = each;
        }
    }
}

/* Leaves in `errors` all but the paint's share. */
static void try_shapes(shape_trials *trials, const survey *seen, const uint32_t *targets,
                       uint32_t count) {
    const fan *around = trials->around;
    trials->count = count;
    memset(trials->targets, 0, sizeof trials->targets);
    memset(trials->places, 0, sizeof trials->places);
    for (uint32_t lane = 0; lane < count; lane++) {
        trials->targets[lane] = (float)targets[lane];
        for (int probe = 0; probe < PROBE_COUNT; probe++) {
            const ulna_vec3 at = around->probes[targets[lane]].at[probe];
            trials->places[probe][0][lane] = at.x;
            trials->places[probe][1][lane] = at.y;
            trials->places[probe][2][lane] = at.z;
        }
    }
    ULNA_KERNEL_CHOOSE(ulna_shape_trials_run)(trials);
    for (uint32_t lane = 0; lane < count; lane++) {
        trials->errors[lane] =
            float_max(trials->errors[lane], LENGTH_SHARE * trials->lengths[lane]);
    }
    for (uint32_t i = 0; i < seen->neighbour_count; i++) {
        for (uint32_t lane = 0; seen->balances[i] && lane < count; lane++) {
            const float squared = border_error(around, targets[lane], seen->neighbours[i]);
            trials->errors[lane] = float_max(sqrtf(squared), trials->errors[lane]);
        }
    }
}

/* Paint only adds to an error, so the best shapes go first, until none is left that could win. */
static void try_paints(shape_trials *trials, const survey *seen, const uint32_t *targets,
                       uint32_t count, collapse *best) {
    for (;;) {
        uint32_t lane = ULNA_NONE;
        float error = best->error;
        for (uint32_t i = 0; i < count; i++) {
            lane = trials->errors[i] < error ? i : lane;
            error = float_min(trials->errors[i], error);
        }
        if (lane == ULNA_NONE) {
            return;
        }
        const trial t = {trials->around, trials->spots, lane, targets[lane], trials->lengths[lane]};
        for (uint32_t i = 0; i < seen->side_count && error < best->error; i++) {
            error = float_max(PAINT_SHARE * paint_slide(&t, seen->sides[i]), error);
        }
        *best = error < best->error ? (collapse){t.target, error} : *best;
        trials->errors[lane] = WORST_ERROR;
    }
}

collapse ulna_cheapest_collapse(const fan *around) {
    survey seen;
    shape_trials trials; /* No initialiser, which would clear every spot. */
    trials.around = around;
    take_survey(around, &seen, trials.normals);
    collapse best = {around->blades[0].points[1], WORST_ERROR};
    for (uint32_t first = 0; first < seen.neighbour_count; first += ULNA_LANES) {
        const uint32_t left = seen.neighbour_count - first;
        const uint32_t count = left < ULNA_LANES ? left : ULNA_LANES;
        try_shapes(&trials, &seen, seen.neighbours + first, count);
        try_paints(&trials, &seen, seen.neighbours + first, count, &best);
    }
    /* Errors of collapses in turn seldom point the same way, so they add as independent ones do. */
    best.error = sqrtf(best.error * best.error + seen.error * seen.error);
    return best;
}
