#include "plain.h"

#include "ps1/console/geometry.h"
#include "ps1/console/host/model_write.h"
#include "ps1/console/placement.h"

typedef struct deformed {
    uint32_t xy, z, normal_xy, normal_z;
} deformed;

typedef struct face {
    uint16_t vertices[3], uv[3];
} face;

struct plain_mesh {
    uint32_t vertex_count, face_count;
    ulna_psx_vertex_desc vertices[ULNA_PSX_MAX_VERTICES];
    uint32_t colors[ULNA_PSX_MAX_VERTICES];
    face faces[ULNA_PSX_MAX_INDICES / 3];
    deformed scratch[ULNA_PSX_MAX_VERTICES];
    ulna_psx_triangle_desc described[ULNA_PSX_MAX_INDICES / 3];
};

plain_mesh *plain_unpack(const ulna_psx_model *model, void *memory) {
    plain_mesh *mesh = memory;
    mesh->vertex_count = model->vertex_count;
    mesh->face_count = model->triangle_count;
    ulna_psx_model_read(model, mesh->vertices, mesh->described);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const uint8_t *color = mesh->vertices[i].color;
        mesh->colors[i] = psx_pair(color[0] | color[1] << 8, color[2] | 0x3400);
    }
    for (uint32_t i = 0; i < mesh->face_count * 3; i++) {
        const uint8_t *uv = mesh->described[i / 3].uv[i % 3];
        mesh->faces[i / 3].vertices[i % 3] = mesh->described[i / 3].vertices[i % 3];
        mesh->faces[i / 3].uv[i % 3] = (uint16_t)(uv[0] | uv[1] << 8);
    }
    return mesh;
}

static inline int32_t dot(const int16_t row[3], const int16_t v[3]) {
    return (row[0] * v[0] + row[1] * v[1] + row[2] * v[2]) >> 12;
}

static void deform(plain_mesh *mesh, const ulna_psx_matrix *pose) {
    deformed *out = mesh->scratch;
    for (const ulna_psx_vertex_desc *v = mesh->vertices, *end = v + mesh->vertex_count; v != end;
         v++) {
        const ulna_psx_matrix *bone = &pose[v->bone];
        *out++ = (deformed){psx_pair(dot(bone->m[0], v->position) + bone->t[0],
                                     dot(bone->m[1], v->position) + bone->t[1]),
                            (uint32_t)(dot(bone->m[2], v->position) + bone->t[2]),
                            psx_pair(dot(bone->m[0], v->normal), dot(bone->m[1], v->normal)),
                            (uint32_t)dot(bone->m[2], v->normal)};
    }
}

static void project_and_light(psx_gte *gte, const plain_mesh *mesh, psx_point *points) {
    for (uint32_t i = 0, count = mesh->vertex_count; i < count; i++) {
        GTE_LOAD(gte, GTE_VXY0, mesh->scratch[i].xy);
        GTE_LOAD(gte, GTE_VZ0, mesh->scratch[i].z);
        GTE_RUN(gte, GTE_RTPS);
        const uint32_t normal_xy = mesh->scratch[i].normal_xy, normal_z = mesh->scratch[i].normal_z;
        GTE_STORE(gte, GTE_SXY2, points[i].xy);
        GTE_SET(gte, GTE_VXY0, normal_xy);
        GTE_SET(gte, GTE_VZ0, normal_z);
        GTE_LOAD(gte, GTE_RGBC, mesh->colors[i]);
        GTE_STORE(gte, GTE_SZ3, points[i].depth);
        GTE_RUN(gte, GTE_NCCS);
        GTE_STORE(gte, GTE_RGB2, points[i].color);
    }
}

static void submit(psx_gte *gte, const plain_mesh *mesh, ulna_psx_canvas *canvas,
                   uint32_t depth_shift, const ulna_psx_material *material) {
    const psx_point *points = canvas->scratch;
    const uint32_t corner = (uint32_t)(material->uv_offset[0] | material->uv_offset[1] << 8);
    const uint32_t clut = psx_pair(0, material->clut), page = psx_pair(0, material->page);
    const uint32_t table_length = canvas->table_length;
    uint32_t *table = canvas->table, *packet = canvas->next;
    for (const face *f = mesh->faces, *end = f + mesh->face_count; f != end; f++) {
        const psx_point *a = &points[f->vertices[0]], *b = &points[f->vertices[1]];
        const psx_point *c = &points[f->vertices[2]];
        uint32_t area;
        GTE_LOAD(gte, GTE_SXY0, a->xy);
        GTE_LOAD(gte, GTE_SXY1, b->xy);
        GTE_LOAD(gte, GTE_SXY2, c->xy);
        GTE_RUN(gte, GTE_NCLIP);
        GTE_GET(gte, GTE_MAC0, area);
        const uint32_t entry =
            (int32_t)area < 0 ? (a->depth + b->depth + c->depth) >> depth_shift : table_length;
        if (entry < table_length) {
            packet[0] = table[entry] | 9 << 24;
            packet[1] = a->color;
            GTE_STORE(gte, GTE_SXY0, packet[2]);
            packet[3] = f->uv[0] + corner + clut;
            packet[4] = b->color;
            GTE_STORE(gte, GTE_SXY1, packet[5]);
            packet[6] = f->uv[1] + corner + page;
            packet[7] = c->color;
            GTE_STORE(gte, GTE_SXY2, packet[8]);
            packet[9] = f->uv[2] + corner;
            table[entry] = (uint32_t)(uintptr_t)packet & ULNA_PSX_LINK_MASK;
            packet += 10;
        }
    }
    canvas->next = packet;
}

void plain_draw(plain_mesh *mesh, ulna_psx_canvas *canvas, const ulna_psx_view *view,
                const ulna_psx_matrix *pose, const ulna_psx_transform *transform,
                const ulna_psx_material *material) {
    psx_gte gte;
    psx_placement placement;
    deform(mesh, pose);
    ulna_psx_place_object(&gte, &placement, view, transform, material);
    ulna_psx_place_bone(&gte, &placement, NULL);
    project_and_light(&gte, mesh, canvas->scratch);
    submit(&gte, mesh, canvas, view->depth_shift, material);
}
