/* From a model to a .skn or .msh: the steps in order. */
#include "ps1/bake/job.h"
#include "ps1/bake/limit.h"
#include "ps1/console/host/model_check.h"

#include <stdlib.h>

enum { DEFAULT_FPS = 15, LEAST_TEXTURE_SIDE = 8 };

static ulna_result settle_options(ps1_job *job) {
    ulna_ps1_bake_options *options = &job->options;
    options->fps = options->fps ? options->fps : options->fit ? ULNA_PSX_MAX_FPS : DEFAULT_FPS;
    options->texture_side =
        options->texture_side ? options->texture_side : ULNA_PSX_MAX_TEXTURE_SIDE;
    if (options->fps > ULNA_PSX_MAX_FPS || options->texture_side < LEAST_TEXTURE_SIDE ||
        options->texture_side > ULNA_PSX_MAX_TEXTURE_SIDE || options->texture_bits % 4 ||
        options->texture_bits > 8 || options->triangle_count > ULNA_PSX_MAX_INDICES / 3) {
        return ULNA_FAIL(job->error, ULNA_ERROR_ARGUMENT,
                         "the frame rate is 1 to 30, a texture has 8 to 256 pixels a side and 4 "
                         "or 8 bits, and there are up to 4096 triangles");
    }
    return ulna_model_check(job->model, job->error);
}

static void complete_report(ulna_ps1_bake_report *report, const ulna_psx_model *model) {
    report->bone_count = model->bone_count;
    report->clip_count = model->clip_count;
    report->fps = model->fps;
    report->vertex_count = model->vertex_count;
    report->triangle_count = model->triangle_count;
    report->geometry_size = ulna_psx_geometry_size(model);
    report->matrices_size = ulna_psx_matrices_size(model);
    report->scratch_size = ulna_psx_scratch_size(model);
    report->texture_size = model->size - model->palette;
    report->texture_bits = model->texture_bits;
    report->texture_width = model->texture_bits ? model->texture_width : 0;
    report->texture_height = model->texture_bits ? model->texture_height : 0;
}

/* Validates what it wrote, so that no fault of the baker ever ships. */
static ulna_result write_checked(ps1_job *job, ulna_bytes *baked) {
    const ulna_psx_model header = ulna_psx_model_measure(&job->desc);
    const ps1_figures figures = {.geometry = ulna_psx_geometry_size(&header)};
    const ulna_result result = ulna_ps1_check_figures(&figures, job->animated, job->error);
    if (result) {
        return result;
    }
    void *memory = calloc(1, header.size);
    if (!memory) {
        return ULNA_FAIL(job->error, ULNA_ERROR_MEMORY, "out of memory");
    }
    complete_report(&job->report, ulna_psx_model_write(&job->desc, memory));
    const char *fault = ulna_psx_model_check(memory, header.size);
    if (fault) {
        free(memory);
        return ULNA_FAIL(job->error, ULNA_ERROR_FORMAT, "what was baked is not valid: %s", fault);
    }
    *baked = (ulna_bytes){memory, header.size};
    return ULNA_OK;
}

ulna_result ulna_ps1_bake(ulna_model *model, const ulna_ps1_bake_options *options,
                          ulna_bytes *baked, ulna_ps1_bake_report *report, ulna_error *error) {
    static const struct {
        ulna_result (*run)(ps1_job *job);
        bool only_if_animated;
    } steps[] = {{settle_options, false},       {ulna_ps1_gather_surface, false},
                 {ulna_ps1_reduce, false},      {ulna_ps1_weld, false},
                 {ulna_ps1_choose_bones, true}, {ulna_ps1_plan_clips, true},
                 {ulna_ps1_paint, false},       {ulna_ps1_sample_frames, true},
                 {ulna_ps1_fix_points, false},  {ulna_ps1_measure, false}};
    ulna_error unread = {0};
    ps1_job job = {.model = model,
                   .options = options ? *options : (ulna_ps1_bake_options){0},
                   .error = error ? error : &unread};
    *baked = (ulna_bytes){0};
    ulna_result result = ULNA_OK;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && !result; i++) {
        result = job.animated || !steps[i].only_if_animated ? steps[i].run(&job) : ULNA_OK;
    }
    result = result ? result : write_checked(&job, baked);
    if (!result && report) {
        *report = job.report;
    }
    ulna_arena_release(&job.arena);
    return result;
}
