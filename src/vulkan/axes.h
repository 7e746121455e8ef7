/* The directions of something that looks along its -Z. */
#ifndef ULNA_VULKAN_AXES_H
#define ULNA_VULKAN_AXES_H

#include "runtime/base/algebra.h"

typedef struct vk_axes {
    ulna_vec3 right, up, forward;
} vk_axes;

/* Square and of length 1, whatever is given. */
static inline vk_axes vk_axes_towards(ulna_vec3 forward, ulna_vec3 up) {
    forward = vec3_normalize_or(forward, (ulna_vec3){0, 0, -1});
    const ulna_vec3 any =
        vec3_cross(forward, fabsf(forward.y) < 0.9F ? (ulna_vec3){0, 1, 0} : (ulna_vec3){0, 0, -1});
    const ulna_vec3 right = vec3_normalize_or(vec3_cross(forward, vec3_normalize_or(up, forward)),
                                              vec3_scale(any, 1 / vec3_length(any)));
    return (vk_axes){right, vec3_cross(right, forward), forward};
}

static inline vk_axes vk_axes_of(const ulna_matrix *place) {
    return vk_axes_towards(vec3_scale(matrix_column(place, 2), -1), matrix_column(place, 1));
}

/* The place whose origin is at these distances along the axes. */
static inline ulna_matrix vk_place_along(vk_axes axes, float right, float up, float forward) {
    const ulna_vec3 x = axes.right, y = axes.up, z = vec3_scale(axes.forward, -1);
    const ulna_vec3 at =
        vec3_add(vec3_add(vec3_scale(x, right), vec3_scale(y, up)), vec3_scale(z, -forward));
    return (ulna_matrix){{{x.x, y.x, z.x, at.x}, {x.y, y.y, z.y, at.y}, {x.z, y.z, z.z, at.z}}};
}

#endif
