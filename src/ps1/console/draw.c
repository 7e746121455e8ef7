/* The inner loops. Their loads are placed where the CPU would otherwise wait for the GTE. */
#include "draw.h"

#include "geometry.h"
#include "placement.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
/* Keeps a loop's registers to itself. */
#define OWN_FUNCTION static __attribute__((noinline))

enum { GOURAUD = 0x30000000, TEXTURED_GOURAUD = 0x34000000, TOO_NEAR = 1 << 30 };

/* What every triangle of one draw shares. */
typedef struct brush {
    psx_gte gte;
    uint32_t command, near;
    /* A triangle shows if the sign of (area ^ mirror) | both_sides is set. */
    uint32_t mirror, both_sides;
    uint32_t first_uv, other_uvs; /* Added to a triangle's. */
    uint32_t page;
    uint32_t depth_shift;
} brush;

/* Reads one vertex ahead, which is safe because triangles are stored after the last. */
OWN_FUNCTION void shade_vertices(brush *with, const psx_vertex *vertex, uint32_t count,
                                 psx_point *fast, psx_point *shared) {
    psx_gte *gte = &with->gte;
    const uint32_t command = with->command, near = with->near;
    const psx_vertex *end = vertex + count;
    uint32_t xy = vertex->xy, z = vertex->z_normal_z;
    do {
        GTE_SET(gte, GTE_VXY0, xy);
        GTE_SET(gte, GTE_VZ0, z);
        GTE_RUN(gte, GTE_RTPS);
        const uint32_t normal_xy = vertex->normal_xy, normal_z = z >> 16;
        const uint32_t base = vertex->color | command;
        uint32_t place, depth, color;
        GTE_GET(gte, GTE_SXY2, place);
        GTE_GET(gte, GTE_SZ3, depth);

        GTE_SET(gte, GTE_VXY0, normal_xy);
        GTE_SET(gte, GTE_VZ0, normal_z);
        GTE_SET(gte, GTE_RGBC, base);
        GTE_RUN(gte, GTE_NCCS);
        vertex++;
        xy = *(const uint32_t *)vertex;
        z = *((const uint32_t *)vertex + 1);
        depth |= (depth - near) & TOO_NEAR;
        fast->xy = shared->xy = place;
        fast->depth = shared->depth = depth;
        GTE_GET(gte, GTE_RGB2, color);
        fast++->color = shared++->color = color;
    } while (vertex != end);
}

ALWAYS_INLINE void link_triangles(brush *with, ulna_psx_canvas *canvas,
                                  const psx_triangle *triangle, uint32_t count, bool seam,
                                  bool textured) {
    psx_gte *gte = &with->gte;
    const brush b = *with;
    const void *points = seam ? canvas->scratch : canvas->fast;
    uint32_t *const table = canvas->table, *packet = canvas->next;
    const uint32_t table_length = canvas->table_length, words = textured ? 9 : 6;
    const uintptr_t origin = (uintptr_t)canvas->origin;

    for (const psx_triangle *end = triangle + count; triangle != end; triangle++) {
        const psx_corners corners = psx_triangle_corners(triangle, seam);
        const psx_point *p = ulna_psx_at(points, corners.a);
        const psx_point *q = ulna_psx_at(points, corners.b);
        const psx_point *r = ulna_psx_at(points, corners.c);
        GTE_LOAD(gte, GTE_SXY0, p->xy);
        GTE_LOAD(gte, GTE_SXY1, q->xy);
        GTE_LOAD(gte, GTE_SXY2, r->xy);
        GTE_RUN(gte, GTE_NCLIP);
        uint32_t area;
        GTE_GET(gte, GTE_MAC0, area);
        if ((int32_t)((area ^ b.mirror) | b.both_sides) >= 0) {
            continue;
        }
        const uint32_t entry = (p->depth + q->depth + r->depth) >> b.depth_shift;
        if (entry >= table_length) {
            continue;
        }
        const uint32_t stride = words / 3, behind = table[entry];
        packet[1] = p->color;
        packet[1 + stride] = q->color;
        packet[1 + 2 * stride] = r->color;
        GTE_STORE(gte, GTE_SXY0, packet[2]);
        GTE_STORE(gte, GTE_SXY1, packet[2 + stride]);
        GTE_STORE(gte, GTE_SXY2, packet[2 + 2 * stride]);
        if (textured) {
            const uint32_t uvs = triangle->uv1_uv2 + b.other_uvs;
            packet[3] = (triangle->uv0_corner & 0xFFFF) + b.first_uv;
            packet[6] = (uvs & 0xFFFF) | b.page;
            packet[9] = uvs >> 16;
        }
        packet[0] = behind | words << 24;
        table[entry] = (uint32_t)((uintptr_t)packet - origin) & ULNA_PSX_LINK_MASK;
        packet += 1 + words;
    }
    canvas->next = packet;
}

OWN_FUNCTION void link_batch(brush *with, ulna_psx_canvas *canvas, const psx_triangle *triangles,
                             uint32_t count) {
    if (with->command == TEXTURED_GOURAUD) {
        link_triangles(with, canvas, triangles, count, false, true);
    } else {
        link_triangles(with, canvas, triangles, count, false, false);
    }
}

OWN_FUNCTION void link_seams(brush *with, ulna_psx_canvas *canvas, const psx_triangle *triangles,
                             uint32_t count) {
    if (with->command == TEXTURED_GOURAUD) {
        link_triangles(with, canvas, triangles, count, true, true);
    } else {
        link_triangles(with, canvas, triangles, count, true, false);
    }
}

static brush brush_for(const ulna_psx_view *view, const ulna_psx_model *model,
                       const ulna_psx_material *material) {
    const int32_t corner = material->uv_offset[0] | material->uv_offset[1] << 8;
    const bool both_sides =
        (material->flags & ULNA_PSX_DOUBLE_SIDED) || (model->flags & ULNA_PSX_MODEL_DOUBLE_SIDED);
    return (brush){.command = material->flags & ULNA_PSX_TEXTURED ? TEXTURED_GOURAUD : GOURAUD,
                   .near = view->focal_length / 2 + 1,
                   .both_sides = both_sides ? UINT32_MAX : 0,
                   .first_uv = psx_pair(corner, material->clut),
                   .other_uvs = psx_pair(corner, corner),
                   .page = psx_pair(0, material->page),
                   .depth_shift = view->depth_shift};
}

bool ulna_psx_draw(ulna_psx_canvas *canvas, const ulna_psx_view *view, const ulna_psx_model *model,
                   const ulna_psx_matrix *pose, const ulna_psx_transform *transform,
                   const ulna_psx_material *material) {
    if ((uint32_t)(canvas->end - canvas->next) < ulna_psx_packets_size(model, material) / 4) {
        return false;
    }
    brush with = brush_for(view, model, material);
    psx_placement placement;
    ulna_psx_place_object(&with.gte, &placement, view, transform, material);
    with.mirror = placement.mirrored ? UINT32_MAX : 0;

    const psx_batch *batch = ulna_psx_at(model, model->batches);
    const psx_run *run = ulna_psx_at(model, model->runs);
    const psx_vertex *vertex = ulna_psx_at(model, model->vertices);
    const psx_triangle *triangle = ulna_psx_at(model, model->triangles);
    const psx_triangle *triangles_end = triangle + model->triangle_count;
    psx_point *shared = canvas->scratch;
    uint32_t bone = ULNA_PSX_NONE;
    for (const psx_batch *end = batch + model->batch_count; batch != end; batch++) {
        psx_point *fast = canvas->fast;
        for (const psx_run *runs_end = run + batch->run_count; run != runs_end; run++) {
            const uint32_t count = run->vertex_count;
            if (run->bone != bone) {
                bone = run->bone;
                ulna_psx_place_bone(&with.gte, &placement, pose ? &pose[bone] : NULL);
            }
            shade_vertices(&with, vertex, count, fast, shared);
            vertex += count;
            fast += count;
            shared += count;
        }
        link_batch(&with, canvas, triangle, batch->triangle_count);
        triangle += batch->triangle_count;
    }
    link_seams(&with, canvas, triangle, (uint32_t)(triangles_end - triangle));
    return true;
}
