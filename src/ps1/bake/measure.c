/* How far the baked mesh is from the source's, at every frame and at three times between. */
#include "ps1/bake/job.h"

enum { SAMPLES_PER_FRAME = 4 };

/* Rounding may move a vertex by this share of the model's size. */
#define MOST_ROUNDING 0.005F

static ulna_vec3 stored_position(const ps1_job *job, uint32_t vertex) {
    const int16_t *units = job->desc.vertices[vertex].position;
    return vec3_scale((ulna_vec3){units[0], units[1], units[2]}, ldexpf(1, -job->desc.unit_shift));
}

static ulna_matrix interpolate(const ulna_psx_matrix *from, const ulna_psx_matrix *to, float share,
                               int unit_shift) {
    ulna_matrix mixed;
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 3; k++) {
            mixed.m[row][k] =
                ((float)from->m[row][k] * (1 - share) + (float)to->m[row][k] * share) /
                ULNA_PSX_ONE;
        }
        mixed.m[row][3] =
            ldexpf((float)from->t[row] * (1 - share) + (float)to->t[row] * share, -unit_shift);
    }
    return mixed;
}

static void raise_to(float *most, ulna_vec3 a, ulna_vec3 b) {
    *most = fmaxf(*most, fminf(vec3_length(vec3_sub(a, b)), FLT_MAX));
}

static void measure_skinning(ps1_job *job, const ps1_soft_mesh *mesh, const ulna_matrix *palette) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const uint16_t *slots = mesh->streams.slots + ULNA_MAX_INFLUENCES * i;
        const float *weights = mesh->streams.weights + ULNA_MAX_INFLUENCES * i;
        const float *xyz = mesh->streams.positions + 3 * i;
        const ulna_vec3 position = {xyz[0], xyz[1], xyz[2]};
        ulna_vec3 soft = {0};
        for (int k = 0; k < ULNA_MAX_INFLUENCES && weights[k] > 0; k++) {
            soft = vec3_add(
                soft, vec3_scale(matrix_apply_point(&palette[slots[k]], position), weights[k]));
        }
        raise_to(&job->bone_reports[job->slot_bones[slots[0]]].skinning_error, soft,
                 matrix_apply_point(&palette[slots[0]], position));
    }
}

/* `first` is the baked frame before the time, and `share` how far it is to the next. */
static void measure_baking(ps1_job *job, const ulna_vec3 *sources, const ulna_matrix *palette,
                           uint32_t first, float share) {
    const uint32_t bone_count = job->desc.bone_count;
    const ulna_psx_matrix *from = job->desc.matrices + first * bone_count;
    const ulna_psx_matrix *to = share > 0 ? from + bone_count : from;
    ulna_matrix played[ULNA_PSX_MAX_BONES];
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        played[bone] = interpolate(&from[bone], &to[bone], share, job->desc.unit_shift);
    }
    for (uint32_t i = 0; i < job->desc.vertex_count; i++) {
        const uint32_t bone = job->desc.vertices[i].bone;
        const ulna_vec3 baked = matrix_apply_point(&played[bone], stored_position(job, i));
        const ulna_vec3 exact = matrix_apply_point(&palette[job->vertices[i].slot], sources[i]);
        raise_to(&job->bone_reports[bone].baking_error, baked, exact);
        if (share == 0) {
            raise_to(&job->report.rounding_error, baked, exact);
        }
    }
}

static ulna_result measure_clips(ps1_job *job) {
    ulna_matrix *palette = PS1_NEW(job, job->skin.slot_count, ulna_matrix);
    ulna_vec3 *sources = PS1_NEW(job, job->desc.vertex_count, ulna_vec3);
    if (!palette || !sources) {
        return ulna_failure(job->error);
    }
    for (uint32_t i = 0; i < job->corner_count; i++) {
        sources[job->indices[i]] = job->corners[i].vertex.position;
    }
    for (uint32_t clip = 0, first = 0; clip < job->desc.clip_count; clip++) {
        const uint32_t frames = job->clips[clip].frame_count;
        for (uint32_t sample = 0; sample <= (frames - 1) * SAMPLES_PER_FRAME; sample++) {
            ulna_ps1_pose(job, clip, (double)sample / SAMPLES_PER_FRAME);
            ulna_palette_compute(&job->skin, job->joints, palette);
            for (uint32_t mesh = 0; mesh < job->mesh_count; mesh++) {
                measure_skinning(job, &job->meshes[mesh], palette);
            }
            measure_baking(job, sources, palette, first + sample / SAMPLES_PER_FRAME,
                           (float)(sample % SAMPLES_PER_FRAME) / SAMPLES_PER_FRAME);
        }
        first += frames;
    }
    return ULNA_OK;
}

ulna_result ulna_ps1_measure(ps1_job *job) {
    ulna_ps1_bake_report *report = &job->report;
    const ulna_result result = job->animated ? measure_clips(job) : ULNA_OK;
    for (uint32_t i = 0; !job->animated && i < job->desc.vertex_count; i++) {
        raise_to(&report->rounding_error, stored_position(job, i), job->vertices[i].position);
    }
    if (result || report->rounding_error <= MOST_ROUNDING * report->model_size) {
        return result;
    }
    return ULNA_FAIL(job->error, ULNA_ERROR_LIMIT,
                     "16 bits would move vertices by %.3g%% of the model's size, and the limit is "
                     "%g%%, since it goes so far from its origin; %s",
                     100.0 * report->rounding_error / report->model_size, 100.0 * MOST_ROUNDING,
                     job->animated ? "shorten the clip with --cut, or animate it in place and move "
                                     "the object in the scene"
                                   : "move it to the origin, and place the object in the scene");
}
