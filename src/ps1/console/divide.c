/* Whether an edge is halved depends on its two ends alone, so neighbours agree and leave no gap. */
#include "divide.h"

enum {
    SCREEN_REACH = 1023, /* The GTE clamps pixels to this. */
    LONGEST_SPAN = 511,  /* The GPU drops a triangle that is any taller. */
    MOST_WARP = 3,       /* Pixels by which the middle of a static mesh's edge may be off. */
    SMALL_SPAN = 16,     /* Pixels. A static triangle within this neither warps nor sorts badly. */
    MOST_HALVINGS = 40,
    /* The last quarter of the spare words is kept for pieces that would otherwise be holes. */
    CLIPPING_ROOM = ULNA_PSX_SPARE_PACKETS / sizeof(uint32_t) / 4
};

/* The sides of the view that a corner is beyond. Without a pixel it cannot be drawn. */
enum { LEFT = 1, RIGHT = 2, ABOVE = 4, BELOW = 8, BEHIND = 16, SIDES = 31, NO_PIXEL = 32 };

typedef struct corner {
    psx_point point;
    int32_t x, y, z; /* As the camera sees it. */
    uint32_t uv;     /* In 256ths of a texel, U in the low half. */
    uint32_t flags;
} corner;

typedef struct divider {
    psx_brush *with;
    ulna_psx_canvas *canvas;
    const uint32_t *end; /* Of the room for the present triangle's pieces. */
    uint32_t packet_words;
    bool is_static;
} divider;

static inline int32_t pixel_x(const psx_point *point) {
    return (int16_t)point->xy;
}

static inline int32_t pixel_y(const psx_point *point) {
    return (int32_t)point->xy >> 16;
}

uint32_t ulna_psx_close_depth(const ulna_psx_view *view, const ulna_psx_model *model,
                              const ulna_psx_transform *transform) {
    const uint32_t scale = (uint32_t)psx_largest_scale(transform->scale);
    const uint32_t edge = (uint32_t)((uint64_t)model->longest_edge * scale >> 16);
    /* Perspective stretches an edge most in the screen's corners. */
    const uint32_t stretch = view->focal_length + (uint32_t)(view->center[0] + view->center[1]);
    const uint64_t spread = (uint64_t)edge * stretch;
    const uint64_t depth = model->bone_count ? spread / (LONGEST_SPAN + 1) : spread / SMALL_SPAN;
    return (depth < UINT16_MAX ? (uint32_t)depth : UINT16_MAX) + view->focal_length / 2 + 1;
}

static inline bool is_within_reach(int32_t x, int32_t y) {
    return psx_apart(x, 0) < SCREEN_REACH && psx_apart(y, 0) < SCREEN_REACH;
}

/* The GTE's division overflows within half the focal length. */
static inline bool has_true_pixel(const ulna_psx_view *view, const psx_point *point) {
    return point->depth > view->focal_length / 2 && is_within_reach(pixel_x(point), pixel_y(point));
}

/* Sets the flags, and projects on the CPU unless the GTE has done so. */
static void locate(const ulna_psx_view *view, corner *c, bool has_pixel) {
    const int32_t focal = (int32_t)view->focal_length, z = c->z;
    const int32_t x = c->x * focal, half_width = view->center[0] * z;
    const int32_t y = c->y * focal, half_height = view->center[1] * z;
    c->flags = (x < -half_width - z ? LEFT : 0) | (x > half_width + z ? RIGHT : 0) |
               (y < -half_height - z ? ABOVE : 0) | (y > half_height + z ? BELOW : 0);
    if (z < ULNA_PSX_NEAREST) {
        c->flags |= BEHIND | NO_PIXEL;
    } else if (!has_pixel) {
        const int32_t column = (x + half_width) / z, row = (y + half_height) / z;
        c->point.xy = psx_pair(column, row);
        c->point.depth = (uint32_t)z;
        c->flags |= is_within_reach(column, row) ? 0 : NO_PIXEL;
    }
}

/* The mean of each field of two words. `lowest` has each field's lowest bit. */
static inline uint32_t mean_of_fields(uint32_t a, uint32_t b, uint32_t lowest) {
    return (a & b) + (((a ^ b) & ~lowest) >> 1);
}

static corner middle_of(const ulna_psx_view *view, const corner *a, const corner *b) {
    corner middle;
    middle.point.color = mean_of_fields(a->point.color, b->point.color, 0x01010101);
    middle.x = (a->x + b->x) / 2;
    middle.y = (a->y + b->y) / 2;
    middle.z = (a->z + b->z) / 2;
    middle.uv = mean_of_fields(a->uv, b->uv, 0x00010001);
    locate(view, &middle, false);
    return middle;
}

static inline int32_t span_of(const psx_point *a, const psx_point *b) {
    return psx_most(psx_apart(pixel_x(a), pixel_x(b)), psx_apart(pixel_y(a), pixel_y(b)));
}

static inline bool warps(int32_t span, int32_t depth, int32_t other_depth) {
    return span * psx_apart(depth, other_depth) > 2 * MOST_WARP * (depth + other_depth);
}

static inline bool is_drawable(const corner *a, const corner *b) {
    return !((a->flags | b->flags) & NO_PIXEL) && span_of(&a->point, &b->point) <= LONGEST_SPAN;
}

/* The edge's length if it is to be halved, or else 0. */
static int32_t urge_to_halve(const corner *a, const corner *b, bool against_warping) {
    if (is_drawable(a, b) &&
        !(against_warping &&
          warps(span_of(&a->point, &b->point), (int32_t)a->point.depth, (int32_t)b->point.depth))) {
        return 0;
    }
    const int32_t length = psx_apart(a->x, b->x) + psx_apart(a->y, b->y) + psx_apart(a->z, b->z);
    return length > ULNA_PSX_NEAREST ? length : 0;
}

/* A static triangle sorts behind its farthest corner, so that a floor hides nothing on it. */
static void link_packet(divider *d, const psx_point *a, const psx_point *b, const psx_point *c,
                        uint32_t first_uv, uint32_t other_uvs) {
    const psx_brush *with = d->with;
    ulna_psx_canvas *canvas = d->canvas;
    const int32_t farthest =
        psx_most((int32_t)a->depth, psx_most((int32_t)b->depth, (int32_t)c->depth));
    const uint32_t depths = d->is_static ? 3 * (uint32_t)farthest : a->depth + b->depth + c->depth;
    const uint32_t entry = (depths >> with->depth_shift) + d->is_static,
                   stride = d->packet_words / 3;
    if (entry >= canvas->table_length) {
        return;
    }
    uint32_t *packet = canvas->next;
    canvas->next += d->packet_words;
    packet[0] = canvas->table[entry] | (d->packet_words - 1) << 24;
    canvas->table[entry] = ulna_psx_link(canvas, packet);
    packet[1] = a->color;
    packet[2] = a->xy;
    packet[1 + stride] = b->color;
    packet[2 + stride] = b->xy;
    packet[1 + 2 * stride] = c->color;
    packet[2 + 2 * stride] = c->xy;
    if (with->command == PSX_TEXTURED_GOURAUD) {
        psx_paint_packet(packet, first_uv + with->first_uv, other_uvs + with->other_uvs,
                         with->page);
    }
}

static inline uint32_t texel_of(const corner *c) {
    const uint32_t rounded = c->uv + 0x00800080;
    return (rounded >> 8 & 0xFF) | (rounded >> 16 & 0xFF00);
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_HALVINGS bounds it.
static void divide(divider *d, const corner *a, const corner *b, const corner *c,
                   uint32_t halvings) {
    const int32_t room = (int32_t)(d->end - d->canvas->next);
    if (a->flags & b->flags & c->flags & SIDES || room < (int32_t)d->packet_words) {
        return;
    }
    const corner *const ring[] = {a, b, c, a, b};
    const bool against_warping = d->is_static && room > CLIPPING_ROOM;
    int32_t strongest = 0;
    uint32_t edge = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const int32_t urge = urge_to_halve(ring[i], ring[i + 1], against_warping);
        edge = urge > strongest ? i : edge;
        strongest = psx_most(urge, strongest);
    }
    if (strongest && halvings < MOST_HALVINGS) {
        const corner middle = middle_of(d->with->view, ring[edge], ring[edge + 1]);
        divide(d, ring[edge], &middle, ring[edge + 2], halvings + 1);
        divide(d, &middle, ring[edge + 1], ring[edge + 2], halvings + 1);
    } else if (!((a->flags | b->flags | c->flags) & NO_PIXEL)) {
        link_packet(d, &a->point, &b->point, &c->point, texel_of(a),
                    texel_of(b) | texel_of(c) << 16);
    }
}

/* Goes back to a stored vertex for its place before projection. */
static corner corner_of(psx_brush *with, uint32_t index, const psx_point *point, uint32_t uv) {
    const psx_run *run = ulna_psx_at(with->model, with->model->runs);
    for (uint32_t left = index; with->model->bone_count && left >= run->vertex_count; run++) {
        left -= run->vertex_count;
    }
    psx_use_bone(with, run->bone);
    const psx_vertex *vertices = ulna_psx_at(with->model, with->model->vertices);
    GTE_SET_VECTOR(&with->gte, vertices[index].xy, vertices[index].z_normal_z);
    GTE_RUN(&with->gte, GTE_TRANSFORM);
    uint32_t x, y, z;
    GTE_GET(&with->gte, GTE_IR1, x);
    GTE_GET(&with->gte, GTE_IR2, y);
    GTE_GET(&with->gte, GTE_IR3, z);
    corner c = {*point, (int32_t)x, (int32_t)y, (int32_t)z, (uv & 0xFF) << 8 | (uv & 0xFF00) << 16,
                0};
    locate(with->view, &c, has_true_pixel(with->view, point));
    return c;
}

static inline bool shows(const psx_brush *with, uint32_t area) {
    return (int32_t)((area ^ with->mirror) | with->both_sides) < 0;
}

/* Has the sign that the area on the screen would have, even for corners behind the camera. */
static int64_t volume_of(const corner *a, const corner *b, const corner *c) {
    return (int64_t)a->x * (b->y * c->z - b->z * c->y) +
           (int64_t)a->y * (b->z * c->x - b->x * c->z) +
           (int64_t)a->z * (b->x * c->y - b->y * c->x);
}

/* Most triangles are settled by their pixels alone. Returns false for one that is not. */
static bool link_whole(divider *d, const psx_triangle *triangle, const psx_point *p,
                       const psx_point *q, const psx_point *r) {
    const ulna_psx_view *view = d->with->view;
    const int32_t nearest =
        psx_least((int32_t)p->depth, psx_least((int32_t)q->depth, (int32_t)r->depth));
    const int32_t farthest =
        psx_most((int32_t)p->depth, psx_most((int32_t)q->depth, (int32_t)r->depth));
    if (nearest <= (int32_t)view->focal_length / 2) {
        return farthest < ULNA_PSX_NEAREST;
    }
    const int32_t left = psx_least(pixel_x(p), psx_least(pixel_x(q), pixel_x(r)));
    const int32_t right = psx_most(pixel_x(p), psx_most(pixel_x(q), pixel_x(r)));
    const int32_t top = psx_least(pixel_y(p), psx_least(pixel_y(q), pixel_y(r)));
    const int32_t bottom = psx_most(pixel_y(p), psx_most(pixel_y(q), pixel_y(r)));
    if (right < 0 || bottom < 0 || left > 2 * view->center[0] || top > 2 * view->center[1]) {
        return true;
    }
    const int32_t span = psx_most(right - left, bottom - top);
    if (span > LONGEST_SPAN || (d->is_static && warps(span, nearest, farthest))) {
        return false;
    }
    psx_gte *gte = &d->with->gte;
    uint32_t area;
    GTE_LOAD(gte, GTE_SXY0, p->xy);
    GTE_LOAD(gte, GTE_SXY1, q->xy);
    GTE_LOAD(gte, GTE_SXY2, r->xy);
    GTE_RUN(gte, GTE_NCLIP);
    GTE_GET(gte, GTE_MAC0, area);
    if (shows(d->with, area)) {
        link_packet(d, p, q, r, triangle->uv0_corner & 0xFFFF, triangle->uv1_uv2);
    }
    return true;
}

void ulna_psx_link_divided(psx_brush *with, ulna_psx_canvas *canvas, const psx_triangle *triangles,
                           uint32_t count, uint32_t first_vertex) {
    const ulna_psx_model *model = with->model;
    const psx_triangle *last =
        (const psx_triangle *)ulna_psx_at(model, model->triangles) + model->triangle_count - 1;
    const bool seam = first_vertex == ULNA_PSX_NONE;
    const void *points = seam ? canvas->scratch : canvas->fast;
    const uint32_t base = seam ? 0 : first_vertex;
    divider d = {with, canvas, NULL, with->command == PSX_TEXTURED_GOURAUD ? 10 : 7,
                 !model->bone_count};
    for (const psx_triangle *each = triangles; each != triangles + count; each++) {
        const psx_corners at = psx_triangle_corners(each, seam);
        const psx_point *p = ulna_psx_at(points, at.a), *q = ulna_psx_at(points, at.b);
        const psx_point *r = ulna_psx_at(points, at.c);
        if (link_whole(&d, each, p, q, r)) {
            continue;
        }
        const uint32_t size = sizeof(psx_point);
        const corner a = corner_of(with, base + at.a / size, p, each->uv0_corner);
        const corner b = corner_of(with, base + at.b / size, q, each->uv1_uv2);
        const corner c = corner_of(with, base + at.c / size, r, each->uv1_uv2 >> 16);
        if (shows(with, volume_of(&a, &b, &c) < 0 ? UINT32_MAX : 0)) {
            d.end = canvas->end - (uint32_t)(last - each) * d.packet_words;
            divide(&d, &a, &b, &c, 0);
        }
    }
}
