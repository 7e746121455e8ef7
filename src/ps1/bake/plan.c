/* Which bones and frames are baked. */
#include "import/edit/match.h"
#include "ps1/bake/job.h"
#include "ps1/bake/limit.h"
#include "runtime/skeleton/names.h"

#include <string.h>

static const char *stored_name(const ps1_job *job, const char *name) {
    return !name ? "" : job->options.short_names ? ulna_name_stem(name) : name;
}

static ulna_result name_bones(ps1_job *job) {
    const uint32_t count = job->desc.bone_count;
    ulna_ps1_bone_report *reports =
        ULNA_NEW(job->model->arena, count, ulna_ps1_bone_report, job->error);
    if (!reports) {
        return ulna_failure(job->error);
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < count && !result; i++) {
        reports[i].name = stored_name(job, job->model->nodes[job->bones[i].joint].name);
        result = ulna_ps1_check_bone_name(reports[i].name, job->error);
    }
    for (uint32_t i = 0; i < job->desc.vertex_count; i++) {
        reports[job->slot_bones[job->vertices[i].slot]].vertex_count++;
    }
    job->report.bones = job->bone_reports = reports;
    return result;
}

ulna_result ulna_ps1_choose_bones(ps1_job *job) {
    const ulna_model *model = job->model;
    bool *is_bone = PS1_NEW(job, model->node_count, bool);
    uint32_t *node_bones = PS1_NEW(job, model->node_count, uint32_t);
    job->slot_bones = PS1_NEW(job, job->skin.slot_count, uint32_t);
    if (!is_bone || !node_bones || !job->slot_bones) {
        return ulna_failure(job->error);
    }
    for (uint32_t i = 0; i < job->desc.vertex_count; i++) {
        is_bone[job->skin.joints[job->vertices[i].slot]] = true;
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < job->options.keep.count && !result; i++) {
        result = ulna_mark_nodes(model, job->options.keep.items[i], is_bone, job->error);
    }
    ps1_figures figures = {0};
    for (uint32_t node = 0; node < model->node_count; node++) {
        node_bones[node] = is_bone[node] ? (uint32_t)figures.bones++ : ULNA_NONE;
        if (node_bones[node] < ULNA_PSX_MAX_BONES) {
            job->bones[node_bones[node]].joint = node;
        }
    }
    for (uint32_t slot = 0; slot < job->skin.slot_count; slot++) {
        job->slot_bones[slot] = node_bones[job->skin.joints[slot]];
    }
    job->desc.bone_count = (uint32_t)figures.bones;
    result = result ? result : ulna_ps1_check_figures(&figures, true, job->error);
    return result ? result : name_bones(job);
}

/* Both ends are frames, and none are farther apart than 1/fps, to within an exporter's rounding. */
static uint32_t frames_in(const ulna_model_clip *clip, uint32_t fps) {
    return 1 + (uint32_t)fmax(ceil(ulna_time_to_seconds(clip->desc.duration) * fps - 0.01), 0);
}

static uint64_t matrices_size(const ps1_job *job, uint32_t fps) {
    uint64_t frames = 0;
    for (uint32_t i = 0; i < job->desc.clip_count; i++) {
        frames += frames_in(&job->sources[i], fps);
    }
    return frames * job->desc.bone_count * sizeof(ulna_psx_matrix);
}

static ulna_result choose_rate(ps1_job *job) {
    uint32_t fitting = job->options.fps;
    while (fitting > 1 && matrices_size(job, fitting) > ULNA_PSX_MAX_MATRICES) {
        fitting--;
    }
    const uint32_t fps = job->desc.fps = job->options.fit ? fitting : job->options.fps;
    ulna_error cause;
    if (!ulna_ps1_check_figures(&(ps1_figures){.matrices = matrices_size(job, fps)}, true,
                                &cause)) {
        return ULNA_OK;
    }
    if (matrices_size(job, fitting) > ULNA_PSX_MAX_MATRICES) {
        return ULNA_FAIL(job->error, cause.code, "at %u fps: %s. No frame rate fits", fps,
                         cause.message);
    }
    return ULNA_FAIL(job->error, cause.code, "at %u fps: %s. Or lower --fps: --fit would choose %u",
                     fps, cause.message, fitting);
}

static ulna_result check_unique(const ps1_job *job, uint32_t clip) {
    for (uint32_t i = 0; i < clip; i++) {
        if (strcmp(job->clips[i].name, job->clips[clip].name) == 0) {
            return ULNA_FAIL(job->error, ULNA_ERROR_ARGUMENT,
                             "two clips would be called \"%s\"; change one with --rename OLD=NEW",
                             job->clips[i].name);
        }
    }
    return ULNA_OK;
}

static ulna_result describe_clips(ps1_job *job) {
    ulna_ps1_clip_report *reports =
        ULNA_NEW(job->model->arena, job->desc.clip_count, ulna_ps1_clip_report, job->error);
    if (!reports) {
        return ulna_failure(job->error);
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < job->desc.clip_count && !result; i++) {
        const ulna_clip_desc *source = &job->sources[i].desc;
        const char *name = stored_name(job, source->name);
        const double seconds = ulna_time_to_seconds(source->duration);
        const uint32_t frames = frames_in(&job->sources[i], job->desc.fps);
        reports[i] = (ulna_ps1_clip_report){name, seconds, frames};
        job->clips[i] =
            (ulna_psx_clip_desc){name, (ulna_psx_time)lround(seconds * ULNA_PSX_SECOND), frames};
        job->frame_count += frames;
        result = ulna_ps1_check_clip_name(name, job->error);
        result = result ? result : check_unique(job, i);
    }
    job->report.clips = reports;
    job->desc.clips = job->clips;
    return result;
}

ulna_result ulna_ps1_plan_clips(ps1_job *job) {
    static const ulna_model_clip rest = {.desc.name = "Rest"};
    ulna_model *model = job->model;
    job->sources = model->clip_count ? model->clips : &rest;
    job->desc.clip_count = model->clip_count ? model->clip_count : 1;
    ulna_result result =
        model->clip_count
            ? ulna_ps1_check_figures(&(ps1_figures){.clips = model->clip_count}, true, job->error)
            : ulna_model_warn(model, job->error,
                              "there are no clips, so the rest pose becomes one, called \"Rest\"");
    result = result ? result : choose_rate(job);
    return result ? result : describe_clips(job);
}
