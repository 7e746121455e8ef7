/* The inner loops. Their loads are placed where the CPU would otherwise wait for the GTE. */
#include "draw.h"

#include "divide.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct scratchpad {
    psx_point points[PSX_BATCH_VERTICES];
    psx_placement placement;
} scratchpad;

_Static_assert(sizeof(scratchpad) <= ULNA_PSX_FAST_SIZE, "a batch fits the scratchpad");

/*
 * Returns a word whose sign is set if any vertex is close. Reads one vertex ahead, which is safe
 * because triangles are stored after the last.
 */
PSX_HOT static uint32_t shade_vertices(psx_brush *with, const psx_vertex *vertex, uint32_t count,
                                       psx_point *fast, psx_point *shared) {
    psx_gte *gte = &with->gte;
    const uint32_t command = with->command, close = with->close;
    uint32_t closeness = 0;
    const psx_vertex *end = vertex + count;
    uint32_t xy = vertex->xy, z = vertex->z_normal_z;
    do {
        GTE_SET_VECTOR(gte, xy, z);
        GTE_RUN(gte, GTE_RTPS);
        uint32_t base = vertex->color;
        GTE_PIN(base);
        z >>= 16;
        GTE_PIN(z);
        const uint32_t normal_xy = vertex++->normal_xy;
        GTE_PIN(normal_xy);
        base |= command;
        GTE_PIN(base);
        GTE_PIN(vertex);
        uint32_t depth;
        GTE_GET(gte, GTE_SZ3, depth);

        GTE_SET_VECTOR(gte, normal_xy, z);
        GTE_SET(gte, GTE_RGBC, base);
        GTE_RUN(gte, GTE_NCCS);
        xy = ((const uint32_t *)vertex)[0];
        GTE_PIN(xy);
        closeness |= depth - close;
        GTE_PIN(closeness);
        z = ((const uint32_t *)vertex)[1];
        fast->depth = shared->depth = depth;
        GTE_STORE(gte, GTE_SXY2, fast->xy);
        GTE_STORE(gte, GTE_SXY2, shared->xy);
        GTE_STORE(gte, GTE_RGB2, fast->color);
        GTE_STORE(gte, GTE_RGB2, shared->color);
        fast++;
        shared++;
    } while (vertex != end);
    return closeness;
}

/* Reads one word past the last triangle, which a model always has. */
ALWAYS_INLINE void link_triangles(psx_brush *with, ulna_psx_canvas *canvas,
                                  const psx_triangle *triangle, uint32_t count, bool seam,
                                  bool textured) {
    psx_gte *gte = &with->gte;
    const uint32_t mirror = with->mirror, both_sides = with->both_sides;
    const uint32_t first_uv = with->first_uv, other_uvs = with->other_uvs, page = with->page;
    const uint32_t depth_shift = with->depth_shift, table_length = canvas->table_length;
    const void *points = seam ? canvas->scratch : canvas->fast;
    uint32_t *const table = canvas->table, *packet = canvas->next;
    uint32_t link = ulna_psx_link(canvas, packet);
    const uint32_t stride = textured ? 3 : 2, words = 3 * stride;

    uint32_t ahead = *(const uint32_t *)triangle;
    for (const psx_triangle *end = triangle + count; triangle != end;) {
        const psx_corners corners =
            seam ? psx_seam_corners(ahead, triangle) : psx_batch_corners(ahead);
        const psx_point *p = ulna_psx_at(points, corners.a);
        const psx_point *q = ulna_psx_at(points, corners.b);
        const psx_point *r = ulna_psx_at(points, corners.c);
        GTE_LOAD(gte, GTE_SXY0, p->xy);
        GTE_LOAD(gte, GTE_SXY1, q->xy);
        GTE_LOAD(gte, GTE_SXY2, r->xy);
        GTE_RUN(gte, GTE_NCLIP);
        ahead = *(const uint32_t *)(triangle + 1);
        GTE_PIN(ahead);
        uint32_t area;
        GTE_GET(gte, GTE_MAC0, area);
        triangle++;
        GTE_PIN(triangle);
        if ((int32_t)((area ^ mirror) | both_sides) >= 0) {
            continue;
        }
        const uint32_t entry = (p->depth + q->depth + r->depth) >> depth_shift;
        if (entry >= table_length) {
            continue;
        }
        const uint32_t first = p->color, second = q->color, third = r->color;
        const uint32_t behind = table[entry];
        table[entry] = link;
        packet[1] = first;
        packet[1 + stride] = second;
        packet[1 + 2 * stride] = third;
        GTE_STORE(gte, GTE_SXY0, packet[2]);
        const uint32_t tag = behind | words << 24, uv = triangle[-1].uv0_corner & 0xFFFF;
        packet[0] = tag;
        GTE_STORE(gte, GTE_SXY1, packet[2 + stride]);
        GTE_STORE(gte, GTE_SXY2, packet[2 + 2 * stride]);
        if (textured) {
            const uint32_t uvs = triangle[-1].uv1_uv2;
            psx_paint_packet(packet, uv + first_uv, uvs + other_uvs, page);
        }
        packet += 1 + words;
        link += 4 * (1 + words);
    }
    canvas->next = packet;
}

PSX_HOT static void link_batch(psx_brush *with, ulna_psx_canvas *canvas,
                               const psx_triangle *triangles, uint32_t count) {
    if (with->command == PSX_TEXTURED_GOURAUD) {
        link_triangles(with, canvas, triangles, count, false, true);
    } else {
        link_triangles(with, canvas, triangles, count, false, false);
    }
}

PSX_HOT static void link_seams(psx_brush *with, ulna_psx_canvas *canvas,
                               const psx_triangle *triangles, uint32_t count) {
    if (with->command == PSX_TEXTURED_GOURAUD) {
        link_triangles(with, canvas, triangles, count, true, true);
    } else {
        link_triangles(with, canvas, triangles, count, true, false);
    }
}

static psx_brush brush_for(const ulna_psx_view *view, const ulna_psx_model *model,
                           const ulna_psx_material *material) {
    const int32_t corner = material->uv_offset[0] | material->uv_offset[1] << 8;
    const bool both_sides =
        (material->flags & ULNA_PSX_DOUBLE_SIDED) || (model->flags & ULNA_PSX_MODEL_DOUBLE_SIDED);
    return (psx_brush){.command =
                           material->flags & ULNA_PSX_TEXTURED ? PSX_TEXTURED_GOURAUD : PSX_GOURAUD,
                       .both_sides = both_sides ? UINT32_MAX : 0,
                       .first_uv = psx_pair(corner, material->clut),
                       .other_uvs = psx_pair(corner, corner),
                       .page = psx_pair(0, material->page),
                       .depth_shift = view->depth_shift,
                       .view = view,
                       .model = model,
                       .bone = ULNA_PSX_NONE};
}

PSX_HOT bool ulna_psx_draw(ulna_psx_canvas *canvas, const ulna_psx_view *view,
                           const ulna_psx_model *model, const ulna_psx_matrix *pose,
                           const ulna_psx_transform *transform, const ulna_psx_material *material) {
    if ((uint32_t)(canvas->end - canvas->next) < ulna_psx_packets_size(model, material) / 4) {
        return false;
    }
    psx_brush with = brush_for(view, model, material);
    psx_placement *placement = &((scratchpad *)canvas->fast)->placement;
    ulna_psx_transform magnified = *transform;
    with.depth_shift += ulna_psx_magnify(view, model, &magnified);
    ulna_psx_place_object(&with.gte, placement, view, &magnified, material);
    with.mirror = placement->mirrored ? UINT32_MAX : 0;
    with.close = ulna_psx_close_depth(view, model, &magnified);
    with.pose = pose;
    with.placement = placement;

    const psx_batch *batch = ulna_psx_at(model, model->batches);
    const psx_run *run = ulna_psx_at(model, model->runs);
    const psx_vertex *vertex = ulna_psx_at(model, model->vertices);
    const psx_triangle *triangle = ulna_psx_at(model, model->triangles);
    const psx_triangle *triangles_end = triangle + model->triangle_count;
    psx_point *shared = canvas->scratch;
    uint32_t first_vertex = 0;
    bool any_is_close = false;
    for (const psx_batch *end = batch + model->batch_count; batch != end; batch++) {
        psx_point *fast = canvas->fast;
        uint32_t closeness = 0;
        for (const psx_run *runs_end = run + batch->run_count; run != runs_end; run++) {
            const uint32_t count = run->vertex_count;
            psx_use_bone(&with, run->bone);
            closeness |= shade_vertices(&with, vertex, count, fast, shared);
            vertex += count;
            fast += count;
            shared += count;
        }
        if ((int32_t)closeness < 0) {
            any_is_close = true;
            ulna_psx_link_divided(&with, canvas, triangle, batch->triangle_count, first_vertex);
        } else {
            link_batch(&with, canvas, triangle, batch->triangle_count);
        }
        first_vertex += PSX_BATCH_VERTICES;
        triangle += batch->triangle_count;
    }
    const uint32_t seam_count = (uint32_t)(triangles_end - triangle);
    if (any_is_close) {
        ulna_psx_link_divided(&with, canvas, triangle, seam_count, ULNA_PSX_NONE);
    } else {
        link_seams(&with, canvas, triangle, seam_count);
    }
    return true;
}
