#include "placement.h"

#include "fixed.h"

/* Half of what the GTE holds, since an attachment's pose may stretch a model past its box. */
enum { MAGNIFIED_REACH = 16384 };

typedef struct column {
    uint32_t x, y, z;
} column;

static inline void pack_columns(uint32_t words[5], column a, column b, column c) {
    words[0] = psx_pair((int32_t)a.x, (int32_t)b.x);
    words[1] = psx_pair((int32_t)c.x, (int32_t)a.y);
    words[2] = psx_pair((int32_t)b.y, (int32_t)c.y);
    words[3] = psx_pair((int32_t)a.z, (int32_t)b.z);
    words[4] = c.z;
}

static inline column result(psx_gte *gte) {
    column value;
    GTE_GET(gte, GTE_IR1, value.x);
    GTE_GET(gte, GTE_IR2, value.y);
    GTE_GET(gte, GTE_IR3, value.z);
    return value;
}

static inline void set_vector(psx_gte *gte, int32_t x, int32_t y, int32_t z) {
    GTE_SET_VECTOR(gte, psx_pair(x, y), z);
}

/* A direction through the rotation matrix, and through the light matrix. */
typedef struct axis {
    column seen, lit;
} axis;

static inline axis turn_axis(psx_gte *gte, int32_t x, int32_t y, int32_t z) {
    axis turned;
    set_vector(gte, x, y, z);
    GTE_RUN(gte, GTE_ROTATE);
    turned.seen = result(gte);
    GTE_RUN(gte, GTE_ILLUMINATE);
    turned.lit = result(gte);
    return turned;
}

static void load_colors(psx_gte *gte, const ulna_psx_lights *lights,
                        const ulna_psx_material *material) {
    /* White must come out as 255, or as 128 where it multiplies a texture. */
    const int32_t gain = material->flags & ULNA_PSX_TEXTURED ? 2065 : 4112;
    const bool lit = material->flags & ULNA_PSX_LIT;
    uint32_t ambient[3], shades[3][3], words[5];
    for (uint32_t channel = 0; channel < 3; channel++) {
        const int32_t tint = (material->color[channel] * gain + 255) >> 8;
        ambient[channel] = (uint32_t)(lit ? lights->ambient[channel] * tint >> 12 : tint);
        for (uint32_t light = 0; light < 3; light++) {
            shades[light][channel] =
                (uint32_t)(lit ? lights->colors[light][channel] * tint >> 12 : 0);
        }
    }
    pack_columns(words, (column){shades[0][0], shades[0][1], shades[0][2]},
                 (column){shades[1][0], shades[1][1], shades[1][2]},
                 (column){shades[2][0], shades[2][1], shades[2][2]});
    GTE_CONTROL_MATRIX(gte, GTE_LIGHT_COLOR, words);
    GTE_CONTROL_VECTOR(gte, GTE_AMBIENT, ambient);
}

static void pack_rows(uint32_t words[5], const int16_t rows[3][3]) {
    words[0] = psx_pair(rows[0][0], rows[0][1]);
    words[1] = psx_pair(rows[0][2], rows[1][0]);
    words[2] = psx_pair(rows[1][1], rows[1][2]);
    words[3] = psx_pair(rows[2][0], rows[2][1]);
    words[4] = psx_pair(rows[2][2], 0);
}

/* Undoes the camera's rotation, then turns half round X, since the GTE looks along +Z with Y down.
 */
static ulna_psx_matrix view_rotation(const ulna_psx_transform *camera) {
    const int16_t *q = camera->rotation;
    const int16_t turned[4] = {q[3], q[2], (int16_t)-q[1], q[0]};
    return ulna_psx_rotation_matrix(turned);
}

static uint32_t scaled(uint32_t value, int32_t scale) {
    return (uint32_t)psx_narrow((int32_t)(((int64_t)(int32_t)value * scale + 0x8000) >> 16));
}

/* Lighting follows the rotation and any mirror, but not the size. */
static axis object_axis(psx_gte *gte, const ulna_psx_matrix *rotation, uint32_t i, int32_t scale) {
    axis turned = turn_axis(gte, rotation->m[0][i], rotation->m[1][i], rotation->m[2][i]);
    const column seen = turned.seen, lit = turned.lit;
    turned.seen = (column){scaled(seen.x, scale), scaled(seen.y, scale), scaled(seen.z, scale)};
    if (scale < 0) {
        turned.lit = (column){0 - lit.x, 0 - lit.y, 0 - lit.z};
    }
    return turned;
}

uint32_t ulna_psx_magnify(const ulna_psx_view *view, const ulna_psx_model *model,
                          ulna_psx_transform *transform) {
    const int32_t scale = psx_largest_scale(transform->scale), *camera = view->camera.position;
    if (scale > ULNA_PSX_UNIT / 2 || !scale) {
        return 0;
    }
    int32_t reach = 1;
    for (uint32_t i = 0; i < 3; i++) {
        const int32_t extent = psx_most(-model->low[i], model->high[i]);
        reach +=
            psx_apart(transform->position[i], camera[i]) + (int32_t)((int64_t)extent * scale >> 16);
    }
    uint32_t doublings = 0;
    while (scale << doublings <= ULNA_PSX_UNIT / 2 && reach << doublings <= MAGNIFIED_REACH / 2) {
        doublings++;
    }
    for (uint32_t i = 0; i < 3; i++) {
        transform->position[i] =
            camera[i] + (transform->position[i] - camera[i]) * (1 << doublings);
        transform->scale[i] *= 1 << doublings;
    }
    return doublings;
}

void ulna_psx_place_object(psx_gte *gte, psx_placement *placement, const ulna_psx_view *view,
                           const ulna_psx_transform *transform, const ulna_psx_material *material) {
    GTE_CONTROL(gte, GTE_OFX, (uint32_t)view->center[0] << 16);
    GTE_CONTROL(gte, GTE_OFY, (uint32_t)view->center[1] << 16);
    GTE_CONTROL(gte, GTE_H, view->focal_length);
    load_colors(gte, &view->lights, material);

    const ulna_psx_matrix camera = view_rotation(&view->camera);
    const int32_t *to = transform->position, *from = view->camera.position;
    for (uint32_t row = 0; row < 3; row++) {
        placement->translation[row] =
            (uint32_t)psx_dot(camera.m[row], to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    }
    pack_rows(placement->rotation, camera.m);
    pack_rows(placement->light, view->lights.directions);
    ulna_psx_place_bone(gte, placement, NULL);

    const ulna_psx_matrix rotation = ulna_psx_rotation_matrix(transform->rotation);
    const int32_t *scale = transform->scale;
    const axis x = object_axis(gte, &rotation, 0, scale[0]);
    const axis y = object_axis(gte, &rotation, 1, scale[1]);
    const axis z = object_axis(gte, &rotation, 2, scale[2]);
    pack_columns(placement->rotation, x.seen, y.seen, z.seen);
    pack_columns(placement->light, x.lit, y.lit, z.lit);
    placement->mirrored = (scale[0] ^ scale[1] ^ scale[2]) < 0;
}

static inline void load_placement(psx_gte *gte, const psx_placement *placement) {
    GTE_CONTROL_MATRIX(gte, GTE_ROTATION, placement->rotation);
    GTE_CONTROL_VECTOR(gte, GTE_TRANSLATION, placement->translation);
    GTE_CONTROL_MATRIX(gte, GTE_LIGHT, placement->light);
}

PSX_HOT void ulna_psx_place_bone(psx_gte *gte, const psx_placement *placement,
                                 const ulna_psx_matrix *bone) {
    load_placement(gte, placement);
    if (!bone) {
        return;
    }
    const axis x = turn_axis(gte, bone->m[0][0], bone->m[1][0], bone->m[2][0]);
    const axis y = turn_axis(gte, bone->m[0][1], bone->m[1][1], bone->m[2][1]);
    const axis z = turn_axis(gte, bone->m[0][2], bone->m[1][2], bone->m[2][2]);
    psx_placement folded;
    set_vector(gte, bone->t[0], bone->t[1], bone->t[2]);
    GTE_RUN(gte, GTE_TRANSFORM);
    pack_columns(folded.rotation, x.seen, y.seen, z.seen);
    pack_columns(folded.light, x.lit, y.lit, z.lit);
    GTE_GET(gte, GTE_MAC1, folded.translation[0]);
    GTE_GET(gte, GTE_MAC2, folded.translation[1]);
    GTE_GET(gte, GTE_MAC3, folded.translation[2]);
    load_placement(gte, &folded);
}
