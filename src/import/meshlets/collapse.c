/*
 * The removed point is found again on the faces that remain. The error is how far that spot is
 * from it in the worst probe, so a straight limb keeps the rings that bend it, and a flat face the
 * points that morph it. Borders, and paint that slides, count too.
 */
#include "import/meshlets/collapse.h"

/* Paint that slides over the surface shows less than an outline that moves. */
#define PAINT_SHARE 0.5F

/* Of the edge's length. Among collapses that cost nothing, it takes the short ones first. */
#define LENGTH_SHARE 0.01F

/* A face that turns farther than this cosine has folded over. */
#define FOLD_COSINE 0.2F

/* In sizes of the mesh. It stands in for errors that overflow. */
#define WORST_ERROR 1e6F

/* A spot on a blade after the collapse, as shares of its corners. */
typedef struct spot {
    float shares[3];
    float squared; /* Distance from the removed point. */
} spot;

typedef struct trial {
    const fan *around;
    uint32_t target;
    ulna_vec3 from, to;
    float length;
    spot spots[MAX_FAN];
} trial;

static float squared_length(ulna_vec3 v) {
    return vec3_dot(v, v);
}

/* The share of `along` that comes nearest to `offset`, and the squared distance left. */
static float nearest_share(ulna_vec3 offset, ulna_vec3 along, float *squared) {
    const float ahead = vec3_dot(offset, along), whole = squared_length(along);
    const float share = ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole;
    *squared = squared_length(vec3_sub(offset, vec3_scale(along, share)));
    return share;
}

/* On the triangle with corners at the origin, `b` and `c`, whose cross product is `normal`. */
static spot nearest_spot(ulna_vec3 point, ulna_vec3 b, ulna_vec3 c, ulna_vec3 normal) {
    const float area = squared_length(normal);
    const float of_b = vec3_dot(vec3_cross(point, c), normal);
    const float of_c = vec3_dot(vec3_cross(b, point), normal);
    const float of_a = area - of_b - of_c;
    if (area > 0 && of_a >= 0 && of_b >= 0 && of_c >= 0) {
        const float height = vec3_dot(point, normal);
        return (spot){{of_a / area, of_b / area, of_c / area}, height * height / area};
    }
    spot best = {{1, 0, 0}, squared_length(point)};
    float squared;
    if (of_c <= 0) {
        const float share = nearest_share(point, b, &squared);
        best = (spot){{1 - share, share, 0}, squared};
    }
    if (of_b <= 0) {
        const float share = nearest_share(point, c, &squared);
        best = squared < best.squared ? (spot){{1 - share, 0, share}, squared} : best;
    }
    if (of_a <= 0) {
        const float share = nearest_share(vec3_sub(point, b), vec3_sub(c, b), &squared);
        best = squared < best.squared ? (spot){{0, 1 - share, share}, squared} : best;
    }
    return best;
}

/* Fills the spots, and returns the squared error of the shape. */
static float shape_error(trial *t, const ulna_vec3 *normals) {
    const fan *around = t->around;
    const blade *nearest = NULL;
    const spot *found = NULL;
    bool folds = false;
    for (uint32_t i = 0; i < around->count; i++) {
        const blade *kept = &around->blades[i];
        if (blade_side(kept, t->target)) {
            continue;
        }
        const ulna_vec3 b = vec3_sub(around->probes[kept->points[1]].at[0], t->to);
        const ulna_vec3 c = vec3_sub(around->probes[kept->points[2]].at[0], t->to);
        const ulna_vec3 normal = vec3_cross(b, c);
        const float agreement = vec3_dot(normal, normals[i]);
        folds |= agreement * fabsf(agreement) <= FOLD_COSINE * FOLD_COSINE * squared_length(normal);
        t->spots[i] = nearest_spot(vec3_sub(t->from, t->to), b, c, normal);
        if (!found || t->spots[i].squared < found->squared) {
            nearest = kept;
            found = &t->spots[i];
        }
    }
    float worst = folds ? t->length * t->length : 0;
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        const ulna_vec3 to = around->probes[t->target].at[probe];
        ulna_vec3 miss = vec3_sub(around->probes[around->point].at[probe], to);
        for (int k = 1; found && k < 3; k++) {
            const ulna_vec3 edge = vec3_sub(around->probes[nearest->points[k]].at[probe], to);
            miss = vec3_sub(miss, vec3_scale(edge, found->shares[k]));
        }
        worst = float_max(squared_length(miss), worst);
    }
    return worst;
}

/* Squared, for the open edge from the removed point to `end`. */
static float border_error(const trial *t, uint32_t end) {
    const probed *probes = t->around->probes;
    float worst = 0;
    for (int probe = 0; end != t->target && probe < PROBE_COUNT; probe++) {
        const ulna_vec3 to = probes[t->target].at[probe];
        float squared;
        nearest_share(vec3_sub(probes[t->around->point].at[probe], to),
                      vec3_sub(probes[end].at[probe], to), &squared);
        worst = float_max(squared, worst);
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
                            const spot *at, float *range) {
    float missed = 0, ranged = 0;
    for (size_t i = 0; values && i < width; i++) {
        const float own = values[on->corners[0]->paint * width + i];
        const float a = values[moved * width + i] - own;
        const float b = values[on->corners[1]->paint * width + i] - own;
        const float c = values[on->corners[2]->paint * width + i] - own;
        const float miss = a * at->shares[0] + b * at->shares[1] + c * at->shares[2];
        missed += miss * miss;
        ranged += b * b + c * c;
    }
    *range = sqrtf(ranged);
    return sqrtf(missed);
}

/* How far the paint on one side of the removed point slides. */
static float paint_slide(const trial *t, const blade *side) {
    const fan *around = t->around;
    const blade *on = NULL;
    const spot *at = NULL;
    float width = 0;
    for (const blade *other = side; other < around->blades + around->count; other++) {
        const spot *its = &t->spots[other - around->blades];
        const int lost = blade_side(other, t->target);
        if (lost && same_paint(other, side)) {
            width = float_max(border_error(t, other->points[3 - lost]), width);
        } else if (same_paint(other, side) && (!at || its->squared < at->squared)) {
            on = other;
            at = its;
        }
    }
    if (!on) {
        return sqrtf(width);
    }
    const ulna_mesh_info *info = &around->job->info;
    const uint32_t moved = ulna_collapsed_corner(around, on, t->target).paint;
    const float reach =
        sqrtf(squared_length(vec3_sub(around->probes[on->points[1]].at[0], t->from)) +
              squared_length(vec3_sub(around->probes[on->points[2]].at[0], t->from)));
    float range, slide = t->length * attribute_miss(info->colors, 4, on, moved, at, &range);
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        const float miss = attribute_miss(info->uvs[set], 2, on, moved, at, &range);
        slide = range > 0 ? float_max(miss / range * reach, slide) : slide;
    }
    return float_max(sqrtf(at->squared), float_min(slide, t->length));
}

/* What every trial round a point needs. */
typedef struct survey {
    ulna_vec3 normals[MAX_FAN];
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

static void take_survey(const fan *around, survey *seen) {
    const ulna_vec3 from = around->probes[around->point].at[0];
    seen->neighbour_count = seen->side_count = 0;
    seen->error = 0;
    for (uint32_t i = 0; i < around->count; i++) {
        const blade *each = &around->blades[i];
        seen->normals[i] =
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

/* The error, or something at or past `limit` once it is clear that the error is. */
static float try_collapse(const fan *around, const survey *seen, uint32_t target, float limit) {
    trial t; /* No initialiser, which would clear every spot. */
    t.around = around;
    t.target = target;
    t.from = around->probes[around->point].at[0];
    t.to = around->probes[target].at[0];
    t.length = vec3_distance(t.from, t.to);
    float squared = 0;
    for (uint32_t i = 0; i < seen->neighbour_count; i++) {
        if (seen->balances[i]) {
            squared = float_max(border_error(&t, seen->neighbours[i]), squared);
        }
    }
    float error = float_max(sqrtf(squared), LENGTH_SHARE * t.length);
    if (error >= limit) {
        return error;
    }
    error = float_max(sqrtf(shape_error(&t, seen->normals)), error);
    for (uint32_t i = 0; i < seen->side_count && error < limit; i++) {
        error = float_max(PAINT_SHARE * paint_slide(&t, seen->sides[i]), error);
    }
    return error;
}

collapse ulna_cheapest_collapse(const fan *around) {
    survey seen;
    take_survey(around, &seen);
    collapse best = {around->blades[0].points[1], WORST_ERROR};
    for (uint32_t i = 0; i < seen.neighbour_count; i++) {
        const float error = try_collapse(around, &seen, seen.neighbours[i], best.error);
        if (error < best.error) {
            best = (collapse){seen.neighbours[i], error};
        }
    }
    /* Errors of collapses in turn seldom point the same way, so they add as independent ones do. */
    best.error = sqrtf(best.error * best.error + seen.error * seen.error);
    return best;
}
