#include "attach.h"

#include "fixed.h"

static int32_t times(int32_t value, int32_t scale) {
    return (int32_t)(((int64_t)value * scale + ULNA_PSX_UNIT / 2) >> 16);
}

/* The pose lights the prop too, so it takes only the proportions. Returns the size. */
static int32_t stretch(ulna_psx_matrix *matrix, const int32_t scale[3]) {
    const int32_t size = psx_most(psx_largest_scale(scale), 1);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const int32_t share =
            (int32_t)ulna_psx_fraction((uint32_t)psx_apart(scale[axis], 0), (uint32_t)size);
        for (uint32_t row = 0; row < 3; row++) {
            matrix->m[row][axis] =
                (int16_t)times(matrix->m[row][axis], scale[axis] < 0 ? -share : share);
        }
    }
    return size;
}

ulna_psx_attachment ulna_psx_attach(const ulna_psx_transform *holder, const ulna_psx_matrix *bone,
                                    const ulna_psx_transform *offset) {
    ulna_psx_matrix turn = ulna_psx_rotation_matrix(offset->rotation);
    const int32_t size = stretch(&turn, offset->scale);
    ulna_psx_attachment prop = {*holder, ulna_psx_matrix_multiply(bone, &turn)};
    const int32_t *from = offset->position;
    int32_t place[3];
    for (uint32_t i = 0; i < 3; i++) {
        place[i] =
            times(psx_dot(bone->m[i], from[0], from[1], from[2]) + bone->t[i], holder->scale[i]);
        prop.pose.t[i] = 0;
        prop.transform.scale[i] = times(holder->scale[i], size);
    }
    const ulna_psx_matrix rotation = ulna_psx_rotation_matrix(holder->rotation);
    for (uint32_t i = 0; i < 3; i++) {
        prop.transform.position[i] += psx_dot(rotation.m[i], place[0], place[1], place[2]);
    }
    return prop;
}
