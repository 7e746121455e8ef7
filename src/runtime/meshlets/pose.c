/* Bounds that follow a pose, and the choice of detail. shaders/meshlet_cull.glsl does the same. */
#include "runtime/base/algebra.h"
#include "runtime/meshlets/format.h"

/* Covers the rounding of skinning, as a share of a coordinate. */
#define ROUNDING 4e-6F

/* No length grows by more: Gershgorin's bound, which is exact without shear. */
static float stretch(const ulna_matrix *matrix) {
    const ulna_vec3 x = matrix_column(matrix, 0), y = matrix_column(matrix, 1),
                    z = matrix_column(matrix, 2);
    const float xy = fabsf(vec3_dot(x, y)), xz = fabsf(vec3_dot(x, z)), yz = fabsf(vec3_dot(y, z));
    return sqrtf(float_max(vec3_dot(x, x) + xy + xz,
                           float_max(vec3_dot(y, y) + xy + yz, vec3_dot(z, z) + xz + yz)));
}

/* Holds every vertex's sum of weighted deltas. */
static ulna_sphere morph_reach(const ulna_meshlets *meshlets, ulna_range range,
                               const float *weights) {
    const ulna_bounds_morph *morphs =
        MESHLETS_ARRAY(ulna_bounds_morph, meshlets, MESHLETS_MORPHS) + range.first;
    ulna_sphere reach = {0};
    for (uint32_t i = 0; weights && i < range.count; i++) {
        const float weight = weights[morphs[i].target];
        reach.center = vec3_add(reach.center, vec3_scale(morphs[i].deltas.center, weight));
        reach.radius += fabsf(weight) * morphs[i].deltas.radius;
    }
    return reach;
}

static ulna_sphere pose_sphere(ulna_sphere sphere, ulna_sphere reach, const ulna_matrix *matrix) {
    return (ulna_sphere){matrix_apply_point(matrix, vec3_add(sphere.center, reach.center)),
                         (sphere.radius + reach.radius) * stretch(matrix)};
}

/*
 * Two spheres hold the vertices, and the smaller is taken. A vertex lies in the hull of its
 * joints' spheres, which is tight where joints own separate pieces. It also lies near the centre
 * as the mean weights skin it, which is tight where weights change little.
 */
ulna_sphere ulna_meshlets_pose_bounds(const ulna_meshlets *meshlets, const ulna_bounds *bounds,
                                      const ulna_matrix *palette, const float *morph_weights) {
    const ulna_bounds_joint *joints =
        MESHLETS_ARRAY(ulna_bounds_joint, meshlets, MESHLETS_JOINTS) + bounds->joints.first;
    const ulna_sphere reach = morph_reach(meshlets, bounds->morphs, morph_weights);
    ulna_sphere blended = {0};
    ulna_vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = vec3_scale(low, -1);
    for (uint32_t i = 0; i < bounds->joints.count; i++) {
        const ulna_matrix *matrix = &palette[joints[i].slot];
        const ulna_sphere whole = pose_sphere(bounds->sphere, reach, matrix);
        blended.center = vec3_add(blended.center, vec3_scale(whole.center, joints[i].weight));
        blended.radius = float_max(blended.radius, whole.radius);
        const ulna_sphere own = pose_sphere(joints[i].sphere, reach, matrix);
        const ulna_vec3 corner = {own.radius, own.radius, own.radius};
        low = vec3_min(low, vec3_sub(own.center, corner));
        high = vec3_max(high, vec3_add(own.center, corner));
    }
    ulna_sphere hull = {vec3_scale(vec3_add(low, high), 0.5F), 0};
    for (uint32_t i = 0; i < bounds->joints.count; i++) {
        const ulna_matrix *matrix = &palette[joints[i].slot];
        const ulna_sphere whole = pose_sphere(bounds->sphere, reach, matrix);
        blended.radius += joints[i].spread * vec3_distance(whole.center, blended.center);
        const ulna_sphere own = pose_sphere(joints[i].sphere, reach, matrix);
        hull.radius = float_max(hull.radius, vec3_distance(own.center, hull.center) + own.radius);
    }
    ulna_sphere posed = hull.radius < blended.radius ? hull : blended;
    posed.radius += ROUNDING * (posed.radius + vec3_length(posed.center));
    return posed;
}

typedef struct selection {
    const ulna_meshlets *meshlets;
    const ulna_meshlets_view *view;
    float scale;             /* The most that any joint stretches. */
    float nearest, farthest; /* From the eye to the posed mesh. */
} selection;

static bool error_fits(const selection *select, float error, float away) {
    return error * select->scale < select->view->error + away * select->view->error_slope;
}

/* A group's sphere and slots hold those below it, so if it fits, they all do. */
static bool group_fits(const selection *select, uint32_t index) {
    const ulna_cluster_group *group =
        MESHLETS_ARRAY(ulna_cluster_group, select->meshlets, MESHLETS_GROUPS) + index;
    if (error_fits(select, group->error, select->nearest)) {
        return true;
    }
    const uint32_t *slots =
        MESHLETS_ARRAY(uint32_t, select->meshlets, MESHLETS_GROUP_SLOTS) + group->slots.first;
    float away = select->farthest;
    for (uint32_t i = 0; i < group->slots.count && error_fits(select, group->error, away); i++) {
        const ulna_sphere posed =
            pose_sphere(group->sphere, (ulna_sphere){0}, &select->view->palette[slots[i]]);
        away = float_min(away, vec3_distance(posed.center, select->view->eye) - posed.radius);
    }
    return error_fits(select, group->error, away);
}

uint32_t ulna_meshlets_select(const ulna_meshlets *meshlets, const ulna_meshlets_view *view,
                              uint32_t *clusters) {
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    const ulna_sphere posed =
        ulna_meshlets_pose_bounds(meshlets, &info.bounds, view->palette, view->morph_weights);
    const float away = vec3_distance(posed.center, view->eye);
    selection select = {meshlets, view, 0, float_max(away - posed.radius, 0), away + posed.radius};
    for (uint32_t i = 0; i < info.bounds.joints.count; i++) {
        const uint32_t slot = info.joints[info.bounds.joints.first + i].slot;
        select.scale = float_max(select.scale, stretch(&view->palette[slot]));
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < info.cluster_count; i++) {
        const ulna_cluster *cluster = &info.clusters[i];
        if ((cluster->made_by == ULNA_NONE || group_fits(&select, cluster->made_by)) &&
            (cluster->replaced_by == ULNA_NONE || !group_fits(&select, cluster->replaced_by))) {
            clusters[count++] = i;
        }
    }
    return count;
}
