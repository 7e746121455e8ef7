/* Ear clipping. Only reflex corners can lie inside an ear, and a grid finds those nearby. */
#include "import/fbx/triangulate.h"

#include "import/fbx/space.h"

/* Real polygons need far fewer. Past this, ears go untested, which keeps the time linear. */
enum { TESTS_PER_CORNER = 2048 };

typedef struct fbx_corner {
    double at[2];
    uint32_t previous, next;
    uint32_t next_in_cell;
    bool reflex;
} corner;

typedef struct outline {
    corner *corners;
    uint32_t *cells;
    uint32_t side; /* Cells along each axis. */
    double low[2], cells_per_length[2];
    int64_t tests_left;
} outline;

bool ulna_fbx_triangulator_create(fbx_triangulator *work, uint32_t most_corners, ulna_arena *arena,
                                  ulna_error *error) {
    work->corners = ULNA_NEW(arena, most_corners, corner, error);
    work->cells = ULNA_NEW(arena, most_corners, uint32_t, error);
    return work->corners && work->cells;
}

static fbx_vector widen(ulna_vec3 v) {
    return (fbx_vector){{v.x, v.y, v.z}};
}

/* Drops the axis that the polygon faces most, so that it runs counter-clockwise. */
static void flatten(corner *corners, const ulna_vec3 *positions, const uint32_t *polygon,
                    uint32_t count) {
    const fbx_vector origin = widen(positions[polygon[0]]);
    double normal[3] = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        const fbx_vector a = fbx_sub(widen(positions[polygon[i]]), origin);
        const fbx_vector b = fbx_sub(widen(positions[polygon[i + 1]]), origin);
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            normal[axis] += a.v[u] * b.v[v] - a.v[v] * b.v[u];
        }
    }
    int facing = fabs(normal[1]) > fabs(normal[0]);
    facing = fabs(normal[2]) > fabs(normal[facing]) ? 2 : facing;
    const int u = (facing + 1 + (normal[facing] < 0)) % 3, v = 3 - facing - u;
    for (uint32_t i = 0; i < count; i++) {
        const fbx_vector position = widen(positions[polygon[i]]);
        corners[i] = (corner){.at = {position.v[u], position.v[v]},
                              .previous = (i == 0 ? count : i) - 1,
                              .next = i + 1 == count ? 0 : i + 1};
    }
}

/* Positive if the way through the three turns left. */
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->at[0] - a->at[0]) * (c->at[1] - a->at[1]) -
           (b->at[1] - a->at[1]) * (c->at[0] - a->at[0]);
}

static double turn_at(const corner *corners, uint32_t i) {
    return turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]);
}

static uint32_t cell_along(const outline *shape, int axis, double coordinate) {
    return (uint32_t)fbx_clamp((coordinate - shape->low[axis]) * shape->cells_per_length[axis], 0,
                               shape->side - 1);
}

static void fill_grid(outline *shape, uint32_t count, uint32_t reflex_count) {
    corner *corners = shape->corners;
    shape->side = (uint32_t)sqrt(reflex_count);
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            low = fmin(low, corners[i].at[axis]);
            high = fmax(high, corners[i].at[axis]);
        }
        shape->low[axis] = low;
        shape->cells_per_length[axis] = high > low ? shape->side / (high - low) : 0;
    }
    for (uint32_t cell = 0; cell < shape->side * shape->side; cell++) {
        shape->cells[cell] = ULNA_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (corners[i].reflex) {
            uint32_t *cell = &shape->cells[cell_along(shape, 1, corners[i].at[1]) * shape->side +
                                           cell_along(shape, 0, corners[i].at[0])];
            corners[i].next_in_cell = *cell;
            *cell = i;
        }
    }
}

static bool coincide(const corner *a, const corner *b) {
    return a->at[0] == b->at[0] && a->at[1] == b->at[1];
}

/* A corner on top of one of the ear's own, as along the cut to a hole, does not block it. */
static bool blocks(const corner *p, const corner *a, const corner *b, const corner *c) {
    return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) &&
           !coincide(p, b) && !coincide(p, c);
}

/* Corners that are reflex no more leave the cell on the way. */
static bool cell_blocks(outline *shape, uint32_t *link, uint32_t tip) {
    corner *corners = shape->corners;
    for (shape->tests_left--; *link != ULNA_NONE; shape->tests_left--) {
        corner *p = &corners[*link];
        if (!p->reflex) {
            *link = p->next_in_cell;
        } else if (blocks(p, &corners[corners[tip].previous], &corners[tip],
                          &corners[corners[tip].next])) {
            return true;
        } else {
            link = &p->next_in_cell;
        }
    }
    return false;
}

static bool is_ear(outline *shape, uint32_t tip) {
    const corner *b = &shape->corners[tip];
    const corner *a = &shape->corners[b->previous], *c = &shape->corners[b->next];
    shape->tests_left--;
    if (turn(a, b, c) <= 0) {
        return coincide(a, b) || coincide(b, c) || coincide(a, c);
    }
    uint32_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = cell_along(shape, axis, fmin(a->at[axis], fmin(b->at[axis], c->at[axis])));
        last[axis] = cell_along(shape, axis, fmax(a->at[axis], fmax(b->at[axis], c->at[axis])));
    }
    for (uint32_t y = first[1]; y <= last[1]; y++) {
        for (uint32_t x = first[0]; x <= last[0]; x++) {
            if (cell_blocks(shape, &shape->cells[y * shape->side + x], tip)) {
                return false;
            }
        }
    }
    return true;
}

static void clip_ears(outline *shape, const uint32_t *polygon, uint32_t count, uint32_t *indices) {
    corner *corners = shape->corners;
    for (uint32_t tip = 0, misses = 0; count >= 3;) {
        const uint32_t previous = corners[tip].previous, next = corners[tip].next;
        if (count > 3 && misses < count && shape->tests_left > 0 && !is_ear(shape, tip)) {
            misses++;
            tip = next;
            continue;
        }
        *indices++ = polygon[previous];
        *indices++ = polygon[tip];
        *indices++ = polygon[next];
        corners[previous].next = next;
        corners[next].previous = previous;
        corners[tip].reflex = false;
        corners[previous].reflex &= turn_at(corners, previous) <= 0;
        corners[next].reflex &= turn_at(corners, next) <= 0;
        count--;
        misses = 0;
        /* Moving on past the neighbour makes small triangles, not a fan of slivers. */
        tip = corners[next].next;
    }
}

void ulna_fbx_triangulate(const fbx_triangulator *work, const ulna_vec3 *positions,
                          const uint32_t *polygon, uint32_t count, uint32_t *indices) {
    uint32_t reflex_count = 0;
    if (count > 3) {
        flatten(work->corners, positions, polygon, count);
        for (uint32_t i = 0; i < count; i++) {
            work->corners[i].reflex = turn_at(work->corners, i) <= 0;
            reflex_count += work->corners[i].reflex;
        }
    }
    if (reflex_count > 0) {
        outline shape = {work->corners, work->cells,
                         .tests_left = (int64_t)count * TESTS_PER_CORNER};
        fill_grid(&shape, count, reflex_count);
        clip_ears(&shape, polygon, count, indices);
        return;
    }
    for (uint32_t i = 1; i + 1 < count; i++) {
        *indices++ = polygon[0];
        *indices++ = polygon[i];
        *indices++ = polygon[i + 1];
    }
}
