#include "../geometry.h"
#include "model_write.h"

static ulna_psx_vertex_desc unpack_vertex(const psx_vertex *v, uint32_t bone) {
    return (ulna_psx_vertex_desc){
        {(int16_t)v->xy, (int16_t)(v->xy >> 16), (int16_t)v->z_normal_z},
        {(int16_t)v->normal_xy, (int16_t)(v->normal_xy >> 16), (int16_t)(v->z_normal_z >> 16)},
        {(uint8_t)v->color, (uint8_t)(v->color >> 8), (uint8_t)(v->color >> 16)},
        (uint8_t)bone};
}

static ulna_psx_triangle_desc unpack_triangle(const psx_triangle *stored, bool seam,
                                              uint32_t base) {
    const psx_corners corners = psx_triangle_corners(stored, seam);
    const uint32_t at[3] = {corners.a, corners.b, corners.c};
    const uint32_t uv[3] = {stored->uv0_corner, stored->uv1_uv2, stored->uv1_uv2 >> 16};
    ulna_psx_triangle_desc triangle;
    for (uint32_t i = 0; i < 3; i++) {
        triangle.vertices[i] = (uint16_t)(base + at[i] / sizeof(psx_point));
        triangle.uv[i][0] = (uint8_t)uv[i];
        triangle.uv[i][1] = (uint8_t)(uv[i] >> 8);
    }
    return triangle;
}

void ulna_psx_model_read(const ulna_psx_model *model, ulna_psx_vertex_desc *vertices,
                         ulna_psx_triangle_desc *triangles) {
    const psx_run *runs = ulna_psx_at(model, model->runs);
    const psx_vertex *vertex = ulna_psx_at(model, model->vertices);
    for (uint32_t run = 0; run < model->run_count; run++) {
        for (uint32_t i = 0; i < runs[run].vertex_count; i++) {
            *vertices++ = unpack_vertex(vertex++, runs[run].bone);
        }
    }
    const psx_batch *batches = ulna_psx_at(model, model->batches);
    const psx_triangle *stored = ulna_psx_at(model, model->triangles);
    uint32_t next = 0;
    for (uint32_t batch = 0; batch < model->batch_count; batch++) {
        for (uint32_t i = 0; i < batches[batch].triangle_count; i++, next++) {
            triangles[next] = unpack_triangle(&stored[next], false, batch * PSX_BATCH_VERTICES);
        }
    }
    for (; next < model->triangle_count; next++) {
        triangles[next] = unpack_triangle(&stored[next], true, 0);
    }
}
