/* Fewer triangles for a static mesh, by meshoptimizer. */
#include "import/base/headroom.h"
#include "ps1/bake/job.h"

#include <meshoptimizer.h>
#include <string.h>

/* Without a target, the surface moves by up to this share of the mesh's extent. */
#define UNSEEN_ERROR 0.01F

/* Each gives up more than the last, to reach a target that the last could not. */
typedef enum method { KEEP_SEAMS, CROSS_SEAMS, CLUSTER } method;

/* A point is the corners that move as one. Hard edges split none, or nothing could collapse. */
typedef struct reducer {
    ps1_job *job;
    uint32_t *points; /* Of each corner. */
    uint32_t *first_corners, *next_corners;
    ulna_vec3 *positions;
    uint32_t point_count;
    uint32_t *indices;
    ps1_corner *corners;
    uint32_t count;
    float error;
} reducer;

static bool is_textured(const ulna_model *model, uint32_t material) {
    return material != ULNA_NONE &&
           model->materials[material].textures[ULNA_TEXTURE_BASE_COLOR].texture != ULNA_NONE;
}

static void find_points(reducer *reduce, method how) {
    const ps1_job *job = reduce->job;
    for (uint32_t i = 0; i < job->corner_count; i++) {
        ps1_corner *key = &reduce->corners[i];
        *key = job->corners[i];
        key->vertex.normal = (ulna_vec3){0};
        if (!is_textured(job->model, key->material)) {
            key->uv[0] = key->uv[1] = 0;
        }
    }
    reduce->point_count = ulna_ps1_number_corners(
        reduce->corners, job->corner_count,
        how == KEEP_SEAMS ? sizeof(ps1_corner) : sizeof(ulna_vec3), reduce->points);
    memset(reduce->first_corners, 0xFF, reduce->point_count * sizeof *reduce->first_corners);
    for (uint32_t i = job->corner_count; i-- > 0;) {
        const uint32_t point = reduce->points[i];
        reduce->positions[point] = job->corners[i].vertex.position;
        reduce->next_corners[i] = reduce->first_corners[point];
        reduce->first_corners[point] = i;
    }
}

/* Of a point's corners, the one whose normal suits a new face best. */
static ps1_corner choose_corner(const reducer *reduce, uint32_t point, ulna_vec3 normal) {
    const ps1_corner *corners = reduce->job->corners;
    uint32_t best = reduce->first_corners[point];
    for (uint32_t i = best; i != ULNA_NONE; i = reduce->next_corners[i]) {
        if (vec3_dot(corners[i].vertex.normal, normal) >
            vec3_dot(corners[best].vertex.normal, normal)) {
            best = i;
        }
    }
    return corners[best];
}

static void simplify(reducer *reduce, method how, uint32_t triangles, float most_error) {
    const uint32_t count = reduce->job->corner_count;
    const size_t target = 3 * (size_t)triangles < count ? 3 * (size_t)triangles : count;
    const float *positions = &reduce->positions->x;
    float error = 0;
    reduce->count =
        (uint32_t)(how == CLUSTER
                       ? meshopt_simplifySloppy(reduce->indices, reduce->points, count, positions,
                                                reduce->point_count, sizeof(ulna_vec3), target,
                                                most_error, &error)
                       : meshopt_simplify(reduce->indices, reduce->points, count, positions,
                                          reduce->point_count, sizeof(ulna_vec3), target,
                                          most_error, 0, &error));
    reduce->error =
        error * meshopt_simplifyScale(positions, reduce->point_count, sizeof(ulna_vec3));
}

/* Makes the corners of the simplified faces, and returns how many vertices they need. */
static uint32_t make_corners(const reducer *reduce) {
    for (uint32_t i = 0; i < reduce->count; i++) {
        const uint32_t *face = reduce->indices + (i - i % 3);
        const ulna_vec3 normal = ps1_face_normal(
            reduce->positions[face[0]], reduce->positions[face[1]], reduce->positions[face[2]]);
        reduce->corners[i] = choose_corner(reduce, reduce->indices[i], normal);
    }
    return ulna_ps1_number_corners(reduce->corners, reduce->count, sizeof(ps1_vertex),
                                   reduce->indices);
}

/* Whether the method can bring the mesh to `triangles`, and within the limit on vertices. */
static bool reach(reducer *reduce, method how, uint32_t triangles, float most_error) {
    for (; triangles > 0; triangles = reduce->count / 3 * 7 / 8) {
        simplify(reduce, how, triangles, most_error);
        if (reduce->count == 0 || reduce->count > 3 * triangles) {
            break;
        }
        if (make_corners(reduce) <= ULNA_PSX_MAX_VERTICES) {
            return true;
        }
    }
    return false;
}

static ulna_result search(reducer *reduce) {
    ps1_job *job = reduce->job;
    find_points(reduce, KEEP_SEAMS);
    if (!job->options.triangle_count) {
        simplify(reduce, KEEP_SEAMS, 1, UNSEEN_ERROR);
        if (reduce->count > 0 && reduce->count <= ULNA_PSX_MAX_INDICES &&
            make_corners(reduce) <= ULNA_PSX_MAX_VERTICES) {
            return ULNA_OK;
        }
    }
    const uint32_t target =
        job->options.triangle_count ? job->options.triangle_count : ULNA_PSX_MAX_INDICES / 3;
    if (reach(reduce, KEEP_SEAMS, target, 10 * UNSEEN_ERROR)) {
        return ULNA_OK;
    }
    find_points(reduce, CROSS_SEAMS);
    if (reach(reduce, CROSS_SEAMS, target, 1) || reach(reduce, CLUSTER, target, 1)) {
        return ulna_model_warn(job->model, job->error,
                               "reaching %u triangles changes the shape much, or moves the seams "
                               "between colours and UV islands; look at the result",
                               target);
    }
    return ULNA_FAIL(job->error, ULNA_ERROR_LIMIT,
                     "nothing is left of the mesh at a target of %u; raise --triangles", target);
}

ulna_result ulna_ps1_reduce(ps1_job *job) {
    if (!job->options.optimize) {
        return ULNA_OK;
    }
    const uint32_t count = job->corner_count;
    reducer reduce = {.job = job,
                      .points = PS1_NEW(job, count, uint32_t),
                      .first_corners = PS1_NEW(job, count, uint32_t),
                      .next_corners = PS1_NEW(job, count, uint32_t),
                      .positions = PS1_NEW(job, count, ulna_vec3),
                      .indices = PS1_NEW(job, count, uint32_t),
                      .corners = PS1_NEW(job, count, ps1_corner)};
    if (!reduce.points || !reduce.first_corners || !reduce.next_corners || !reduce.positions ||
        !reduce.indices || !reduce.corners ||
        !ulna_has_headroom(count, ULNA_ROOM_TO_SIMPLIFY, job->error)) {
        return ulna_failure(job->error);
    }
    const ulna_result result = search(&reduce);
    job->corners = reduce.corners;
    job->corner_count = reduce.count;
    job->report.reduction_error = reduce.error;
    return result;
}
