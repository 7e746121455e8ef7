#include "import/edit/axes.h"

#include "runtime/base/algebra.h"

bool ulna_axes_turn(ulna_axis up, ulna_axis forward, ulna_quat *turn) {
    static const ulna_vec3 directions[] = {
        [ULNA_AXIS_POSITIVE_X] = {1, 0, 0}, [ULNA_AXIS_NEGATIVE_X] = {-1, 0, 0},
        [ULNA_AXIS_POSITIVE_Y] = {0, 1, 0}, [ULNA_AXIS_NEGATIVE_Y] = {0, -1, 0},
        [ULNA_AXIS_POSITIVE_Z] = {0, 0, 1}, [ULNA_AXIS_NEGATIVE_Z] = {0, 0, -1}};
    const ulna_vec3 y = directions[up];
    const ulna_vec3 z = directions[forward];
    if (vec3_dot(y, z) != 0) {
        return false;
    }
    *turn = quat_conjugate(ulna_quat_from_axes(vec3_cross(y, z), y, z));
    return true;
}

ulna_result ulna_conversion_turn(const ulna_conversion *conversion, ulna_quat *turn,
                                 ulna_error *error) {
    if (!(conversion->scale >= 0 && conversion->scale <= FLT_MAX) ||
        (unsigned)conversion->up > ULNA_AXIS_NEGATIVE_Z ||
        (unsigned)conversion->forward > ULNA_AXIS_NEGATIVE_Z) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "the scale must be finite and not negative, and each axis a ulna_axis");
    }
    const ulna_axis up = conversion->up ? conversion->up : ULNA_AXIS_POSITIVE_Y;
    const ulna_axis natural = up == ULNA_AXIS_POSITIVE_Z   ? ULNA_AXIS_NEGATIVE_Y
                              : up == ULNA_AXIS_NEGATIVE_Z ? ULNA_AXIS_POSITIVE_Y
                                                           : ULNA_AXIS_POSITIVE_Z;
    if (!ulna_axes_turn(up, conversion->forward ? conversion->forward : natural, turn)) {
        return ULNA_FAIL(
            error, ULNA_ERROR_ARGUMENT,
            "up and forward lie on one axis; name two that differ (up is y unless set)");
    }
    return ULNA_OK;
}
