/* From metres and floats to the console's 16-bit numbers. */
#include "import/model/budget.h"
#include "ps1/bake/job.h"

enum {
    /* The model spans up to this many units: the GTE's matrices are no more exact than that. */
    BEST_SPAN = 8191,
    /* No vertex or bone ever goes farther from the origin. The rest is room for rounding. */
    FARTHEST = 32000
};

typedef struct box {
    ulna_vec3 low, high;
} box;

#define EMPTY_BOX ((box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

/* A point that is not finite makes the box infinite. */
static void include(box *around, ulna_vec3 p) {
    if (!isfinite(p.x + p.y + p.z)) {
        p = (ulna_vec3){INFINITY, INFINITY, INFINITY};
    }
    const ulna_vec3 low = around->low, high = around->high;
    *around = (box){{fminf(low.x, p.x), fminf(low.y, p.y), fminf(low.z, p.z)},
                    {fmaxf(high.x, p.x), fmaxf(high.y, p.y), fmaxf(high.z, p.z)}};
}

static float reach_of(box around) {
    return fmaxf(fmaxf(fmaxf(-around.low.x, around.high.x), fmaxf(-around.low.y, around.high.y)),
                 fmaxf(-around.low.z, around.high.z));
}

static uint32_t bone_of(const ps1_job *job, const ps1_vertex *vertex) {
    return job->animated ? job->slot_bones[vertex->slot] : 0;
}

/* Puts each bone's origin amid its vertices, since the joint may lie anywhere. */
static void center_bones(ps1_job *job) {
    box boxes[ULNA_PSX_MAX_BONES];
    for (uint32_t bone = 0; bone < ULNA_PSX_MAX_BONES; bone++) {
        boxes[bone] = EMPTY_BOX;
    }
    for (uint32_t i = 0; i < job->desc.vertex_count; i++) {
        include(&boxes[bone_of(job, &job->vertices[i])], job->vertices[i].position);
    }
    for (uint32_t bone = 0; bone < job->desc.bone_count; bone++) {
        job->bones[bone].center = vec3_scale(vec3_add(boxes[bone].low, boxes[bone].high), 0.5F);
    }
    for (ps1_vertex *each = job->vertices; each < job->vertices + job->desc.vertex_count; each++) {
        each->position = vec3_sub(each->position, job->bones[bone_of(job, each)].center);
    }
    for (uint32_t i = 0; i < job->frame_count * job->desc.bone_count; i++) {
        ulna_matrix *matrix = &job->frames[i];
        const ulna_vec3 origin =
            matrix_apply_point(matrix, job->bones[i % job->desc.bone_count].center);
        matrix->m[0][3] = origin.x;
        matrix->m[1][3] = origin.y;
        matrix->m[2][3] = origin.z;
    }
}

/* The metres that must fit in FARTHEST units, and those that should fill BEST_SPAN. */
static void find_extents(const ps1_job *job, float *reach, float *span) {
    box stored = EMPTY_BOX, all = EMPTY_BOX;
    for (uint32_t i = 0; i < job->desc.vertex_count; i++) {
        include(&stored, job->vertices[i].position);
    }
    float widest = job->animated ? 0 : vec3_length(vec3_sub(stored.high, stored.low));
    for (uint32_t frame = 0; frame < job->frame_count; frame++) {
        const ulna_matrix *pose = job->frames + frame * job->desc.bone_count;
        box posed = EMPTY_BOX;
        for (const ps1_vertex *each = job->vertices; each < job->vertices + job->desc.vertex_count;
             each++) {
            include(&posed, matrix_apply_point(&pose[bone_of(job, each)], each->position));
        }
        widest = fmaxf(widest, vec3_length(vec3_sub(posed.high, posed.low)));
        include(&all, posed.low);
        include(&all, posed.high);
        for (uint32_t bone = 0; bone < job->desc.bone_count; bone++) {
            const ulna_vec3 center = job->bones[bone].center;
            include(&all, center);
            include(&all, matrix_column(&pose[bone], 3));
            include(&all, matrix_apply_point(&pose[bone], vec3_scale(center, -1)));
        }
    }
    *reach = fmaxf(reach_of(all), reach_of(stored));
    *span = fminf(widest > 0 ? widest : 1, job->report.model_size);
    *span = job->animated ? fmaxf(*span, reach_of(stored)) : *span;
}

static ulna_result choose_unit(ps1_job *job) {
    ulna_budget budget;
    const ulna_result result =
        ulna_budget_create(job->model, (ulna_tolerance){0}, &job->arena, &budget, job->error);
    if (result) {
        return result;
    }
    job->report.model_size = budget.model_size;
    float reach, span;
    find_extents(job, &reach, &span);
    /* A static mesh has no joints, so how far it is from its node is no part of its size. */
    job->report.model_size = job->animated ? budget.model_size : span;
    int shift = ULNA_PSX_MAX_UNIT_SHIFT;
    while (shift >= -ULNA_PSX_MAX_UNIT_SHIFT &&
           !(ldexp(reach, shift) <= FARTHEST && ldexp(span, shift) <= BEST_SPAN)) {
        shift--;
    }
    job->desc.unit_shift = shift;
    return shift >= -ULNA_PSX_MAX_UNIT_SHIFT
               ? ULNA_OK
               : ULNA_FAIL(job->error, ULNA_ERROR_LIMIT,
                           "it reaches %g m from the origin, and the limit is %g m; bring it to "
                           "its true size with --scale",
                           (double)fmaxf(reach, span), ldexp(BEST_SPAN, -ULNA_PSX_MAX_UNIT_SHIFT));
}

static int16_t to_fixed(float value, double one) {
    return (int16_t)lround(fmin(fmax(value * one, -INT16_MAX), INT16_MAX));
}

static void fix_vec3(ulna_vec3 v, double one, int16_t fixed[3]) {
    fixed[0] = to_fixed(v.x, one);
    fixed[1] = to_fixed(v.y, one);
    fixed[2] = to_fixed(v.z, one);
}

static ulna_psx_matrix fix_matrix(const ulna_matrix *matrix, double metre) {
    ulna_psx_matrix fixed;
    for (int row = 0; row < 3; row++) {
        const float *m = matrix->m[row];
        fix_vec3((ulna_vec3){m[0], m[1], m[2]}, ULNA_PSX_ONE, fixed.m[row]);
    }
    fix_vec3(matrix_column(matrix, 3), metre, fixed.t);
    return fixed;
}

static void fix_bone(const ps1_job *job, uint32_t index, double metre, ulna_psx_bone_desc *fixed) {
    const ps1_bone *bone = &job->bones[index];
    const ulna_matrix bind = {{{bone->scale.x < 0 ? -1 : 1, 0, 0, -bone->center.x},
                               {0, 1, 0, -bone->center.y},
                               {0, 0, 1, -bone->center.z}}};
    fixed->bind = fix_matrix(&bind, metre);
    fixed->name = job->bone_reports[index].name;
}

ulna_result ulna_ps1_fix_points(ps1_job *job) {
    ulna_psx_model_desc *desc = &job->desc;
    const uint32_t matrix_count = job->frame_count * desc->bone_count;
    ulna_psx_vertex_desc *vertices = PS1_NEW(job, desc->vertex_count, ulna_psx_vertex_desc);
    ulna_psx_bone_desc *bones = PS1_NEW(job, desc->bone_count, ulna_psx_bone_desc);
    ulna_psx_matrix *matrices = PS1_NEW(job, matrix_count, ulna_psx_matrix);
    if (!vertices || !bones || !matrices) {
        return ulna_failure(job->error);
    }
    center_bones(job);
    const ulna_result result = choose_unit(job);
    const double metre = ldexp(1, desc->unit_shift);
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        const ps1_vertex *from = &job->vertices[i];
        vertices[i] =
            (ulna_psx_vertex_desc){.color = {from->color[0], from->color[1], from->color[2]},
                                   .bone = (uint8_t)bone_of(job, from)};
        fix_vec3(from->position, metre, vertices[i].position);
        fix_vec3(from->normal, ULNA_PSX_ONE, vertices[i].normal);
    }
    for (uint32_t i = 0; i < desc->bone_count; i++) {
        fix_bone(job, i, metre, &bones[i]);
    }
    for (uint32_t i = 0; i < matrix_count; i++) {
        matrices[i] = fix_matrix(&job->frames[i], metre);
    }
    desc->vertices = vertices;
    desc->bones = bones;
    desc->matrices = matrices;
    return result;
}
