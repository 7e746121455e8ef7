/*
 * Simplifying a patch: the cheapest collapse first. meshoptimizer 0.18's own simplifier will not
 * do, as it sees neither weights nor morphs, and never moves a point where three seams meet.
 */
#include "import/meshlets/collapse.h"
#include "import/meshlets/patch.h"

typedef struct point_state {
    uint32_t first; /* One more than its first corner's place in the patch's indices, or 0. */
    collapse best;
    bool stale; /* Its faces have changed since `best` was found. */
} point_state;

typedef struct simplifier {
    patch *surface;
    probed *probes;
    point_state *points;
    uint32_t *nexts; /* For each corner, the next at its point, as `first` is. */
    bool *gone;      /* For each face. */
    uint32_t left;
    uint32_t *heap; /* Of points, cheapest first. */
    uint32_t heap_size;
} simplifier;

/* Also unlinks the faces that have gone. False if there are none, or too many. */
static bool gather(const simplifier *s, uint32_t point, fan *around) {
    around->job = s->surface->job;
    around->probes = s->probes;
    around->point = point;
    around->count = 0;
    for (uint32_t *link = &s->points[point].first; *link;) {
        const uint32_t at = *link - 1, index = at / 3;
        if (s->gone[index]) {
            *link = s->nexts[at];
            continue;
        }
        if (around->count == MAX_FAN) {
            return false;
        }
        blade *added = &around->blades[around->count++];
        added->triangle = &s->surface->faces[index];
        for (uint32_t k = 0; k < 3; k++) {
            added->corners[k] = &added->triangle->corners[(at + k) % 3];
            added->points[k] = s->surface->indices[3 * index + (at + k) % 3];
        }
        link = &s->nexts[at];
    }
    return around->count > 0;
}

static void evaluate(const simplifier *s, uint32_t point) {
    fan around;
    s->points[point].best = gather(s, point, &around) ? ulna_cheapest_collapse(&around)
                                                      : (collapse){ULNA_NONE, FLT_MAX};
    s->points[point].stale = false;
}

static bool cheaper(const simplifier *s, uint32_t a, uint32_t b) {
    return s->points[s->heap[a]].best.error < s->points[s->heap[b]].best.error;
}

static void sift_down(const simplifier *s, uint32_t at) {
    for (uint32_t child = 2 * at + 1; child < s->heap_size; at = child, child = 2 * at + 1) {
        child += child + 1 < s->heap_size && cheaper(s, child + 1, child);
        if (!cheaper(s, child, at)) {
            return;
        }
        const uint32_t point = s->heap[at];
        s->heap[at] = s->heap[child];
        s->heap[child] = point;
    }
}

static void link_corner(const simplifier *s, uint32_t at, uint32_t point) {
    s->surface->indices[at] = point;
    s->nexts[at] = s->points[point].first;
    s->points[point].first = at + 1;
}

static void apply(simplifier *s, uint32_t point) {
    const collapse chosen = s->points[point].best;
    fan around;
    if (chosen.target == ULNA_NONE || !gather(s, point, &around)) {
        return;
    }
    for (const blade *each = around.blades; each < around.blades + around.count; each++) {
        const uint32_t index = (uint32_t)(each->triangle - s->surface->faces);
        s->points[each->points[1]].stale = s->points[each->points[2]].stale = true;
        if (blade_side(each, chosen.target)) {
            s->gone[index] = true;
            s->left--;
        } else {
            *each->corners[0] = ulna_collapsed_corner(&around, each, chosen.target);
            each->triangle->error = chosen.error;
            link_corner(s, 3 * index + (uint32_t)(each->corners[0] - each->triangle->corners),
                        chosen.target);
        }
    }
    s->surface->error = float_max(s->surface->error, chosen.error);
}

static void prepare(simplifier *s, const bool *locked) {
    const patch *surface = s->surface;
    for (uint32_t i = 0; i < surface->face_count; i++) {
        const uint32_t *points = surface->indices + 3 * i;
        s->gone[i] = points[0] == points[1] || points[1] == points[2] || points[2] == points[0];
        s->left += !s->gone[i];
        for (uint32_t k = 0; k < 3; k++) {
            link_corner(s, 3 * i + k, points[k]);
        }
    }
    for (uint32_t i = 0; i < surface->point_count; i++) {
        s->probes[i] = surface->job->probes[surface->points[i]];
    }
    for (uint32_t i = 0; i < surface->point_count; i++) {
        if (!locked[i]) {
            evaluate(s, i);
            s->heap[s->heap_size++] = i;
        }
    }
    for (uint32_t i = s->heap_size / 2; i-- > 0;) {
        sift_down(s, i);
    }
}

bool ulna_patch_simplify(patch *surface, const bool *locked, uint32_t wanted) {
    simplifier s = {.surface = surface,
                    .probes = PATCH_NEW(surface, surface->point_count, probed),
                    .points = PATCH_NEW(surface, surface->point_count, point_state),
                    .nexts = PATCH_NEW(surface, 3 * surface->face_count, uint32_t),
                    .gone = PATCH_NEW(surface, surface->face_count, bool),
                    .heap = PATCH_NEW(surface, surface->point_count, uint32_t)};
    if (!s.probes || !s.points || !s.nexts || !s.gone || !s.heap) {
        return false;
    }
    prepare(&s, locked);
    while (s.left > wanted && s.heap_size > 0) {
        const uint32_t point = s.heap[0];
        if (s.points[point].stale) {
            evaluate(&s, point);
        } else {
            apply(&s, point);
            s.heap[0] = s.heap[--s.heap_size];
        }
        sift_down(&s, 0);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < surface->face_count; i++) {
        if (!s.gone[i]) {
            surface->faces[count++] = surface->faces[i];
        }
    }
    surface->face_count = count;
    return true;
}
