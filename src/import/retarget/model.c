/* Giving a model another's clips, and saying what was done. */
#include "import/edit/adopt.h"
#include "import/model/text.h"
#include "import/read/source.h"
#include "import/retarget/bake.h"
#include "import/retarget/bind_pose.h"
#include "import/retarget/map.h"
#include "import/retarget/source.h"
#include "ulna/retarget_import.h"

typedef struct retargeter {
    ulna_model *model;
    const ulna_model *source;
    const char *label;
    ulna_retarget_options options;
    ulna_mapped_rigs rigs;
    const ulna_retarget *retarget;
    ulna_arena scratch;
    ulna_error *error;
} retargeter;

static ulna_result find_bones(retargeter *job, const ulna_model *model, ulna_mapped_rig *rig) {
    const ulna_result result =
        ulna_model_skeleton(model, NULL, &job->scratch, &rig->skeleton, job->error);
    if (!result) {
        rig->bones = ulna_humanoid_find(rig->skeleton);
    }
    return result;
}

static ulna_result apply_map(retargeter *job) {
    const char *path = job->options.map;
    const ulna_result result = ulna_map_load(path, &job->rigs, &job->scratch, job->error);
    return result ? result
                  : ulna_source_note_file(&(ulna_source){.model = job->model, .error = job->error},
                                          path);
}

static ulna_stance rest_of(const ulna_mapped_rig *rig) {
    return ulna_stance_measure(rig->skeleton, NULL, &rig->bones);
}

/* A rig that rests in the middle of a clip may face anywhere. */
static bool hides_its_heading(const ulna_stance *rest) {
    return rest->up.y > 0 && !ulna_stance_is_even(rest);
}

static ulna_result fit_source(retargeter *job, const ulna_stance *rest, ulna_retarget_desc *desc) {
    const ulna_pose *bound;
    ulna_result result =
        ulna_bind_pose_find(job->source, rest, NULL, &job->scratch, &bound, job->error);
    desc->source_standing = bound;
    result = result ? result
                    : ulna_retarget_fit(desc, &job->source->clips[0].desc, &job->scratch,
                                        &job->retarget, job->error);
    if (result) {
        ulna_error_prefix(job->error, "%s", job->label);
    }
    if (result || desc->source_standing == bound) {
        return result;
    }
    return ulna_model_warn(job->model, job->error,
                           "%s: it does not stand in its rest pose, so its first frame is taken "
                           "as how it stands",
                           job->label);
}

static ulna_result fit_target(retargeter *job, const ulna_stance *rest, ulna_retarget_desc *desc) {
    const ulna_result result = ulna_bind_pose_find(job->model, rest, job->retarget, &job->scratch,
                                                   &desc->target_standing, job->error);
    if (result || !desc->target_standing) {
        return result;
    }
    const size_t size = ulna_retarget_size(desc);
    void *memory = ulna_arena_allocate(&job->scratch, 1, size, job->error);
    return memory ? ulna_retarget_create(desc, memory, size, &job->retarget, job->error)
                  : ulna_failure(job->error);
}

static ulna_result relate_rigs(retargeter *job) {
    const ulna_stance source = rest_of(&job->rigs.source), target = rest_of(&job->rigs.target);
    const bool has_no_heading =
        source.up.y > 0 && (hides_its_heading(&source) || hides_its_heading(&target));
    ulna_retarget_desc desc = {.source = source.skeleton,
                               .target = target.skeleton,
                               .source_bones = &source.bones,
                               .target_bones = &target.bones,
                               .keep_directions = job->options.keep_directions || has_no_heading,
                               .without_grounding = job->options.without_grounding};
    const ulna_result result = fit_source(job, &source, &desc);
    return result ? result : fit_target(job, &target, &desc);
}

static ulna_result bake_clips(const retargeter *job) {
    ulna_model *model = job->model;
    model->clips = ULNA_NEW(model->arena, job->source->clip_count, ulna_model_clip, job->error);
    model->clip_count = 0;
    ulna_result result = model->clips ? ULNA_OK : ulna_failure(job->error);
    for (uint32_t i = 0; i < job->source->clip_count && !result; i++) {
        result = ulna_retarget_bake(job->retarget, &job->source->clips[i], model,
                                    &model->clips[model->clip_count++], job->error);
    }
    return result;
}

static ulna_result warn_of_bones(const retargeter *job) {
    ulna_result result = ULNA_OK;
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT && !result; bone++) {
        const bool in_source = job->rigs.source.bones.joints[bone] != ULNA_NONE;
        const bool in_target = job->rigs.target.bones.joints[bone] != ULNA_NONE;
        if ((bone == ULNA_BONE_HIPS || bone_is_limb(bone)) && !(in_source && in_target)) {
            result = ulna_model_warn(job->model, job->error,
                                     "no %s was found in %s; if it has one, name it in a map",
                                     ulna_bone_name(bone), in_source ? "the target" : job->label);
        }
    }
    return result;
}

static ulna_result warn_of_channels(const retargeter *job) {
    for (uint32_t i = 0; i < job->source->clip_count; i++) {
        const ulna_clip_desc *clip = &job->source->clips[i].desc;
        for (uint32_t target = 0; target < clip->target_count; target++) {
            if (clip->targets[target].schema != ULNA_SCHEMA_NODE) {
                return ulna_model_warn(job->model, job->error,
                                       "%s: its morphs and other properties are left out, since "
                                       "only bones are retargeted",
                                       job->label);
            }
        }
    }
    return ULNA_OK;
}

static ulna_result name_bones(const retargeter *job, const ulna_mapped_rig *rig,
                              const char **names) {
    for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
        const uint32_t joint = rig->bones.joints[bone];
        if (joint != ULNA_NONE) {
            const char *name = ulna_arena_format(job->model->arena, job->error, "%s",
                                                 ulna_skeleton_name(rig->skeleton, joint));
            names[bone] = name ? ulna_text_make_valid(job->model->arena, name, job->error) : NULL;
            if (!names[bone]) {
                return ulna_failure(job->error);
            }
        }
    }
    return ULNA_OK;
}

static ulna_result fill_report(const retargeter *job, ulna_retarget_report *report) {
    *report = (ulna_retarget_report){.scale = ulna_retarget_describe(job->retarget).scale};
    const ulna_result result = name_bones(job, &job->rigs.source, report->source_joints);
    return result ? result : name_bones(job, &job->rigs.target, report->target_joints);
}

ulna_result ulna_model_retarget(ulna_model *model, const ulna_model *source, const char *label,
                                const ulna_retarget_options *options, ulna_retarget_report *report,
                                ulna_error *error) {
    if (source->clip_count == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND,
                         "%s: it has no clip to retarget; export it with its animation", label);
    }
    retargeter job = {.model = model,
                      .source = source,
                      .label = label,
                      .options = options ? *options : (ulna_retarget_options){0},
                      .error = error};
    ulna_result result = find_bones(&job, source, &job.rigs.source);
    result = result ? result : find_bones(&job, model, &job.rigs.target);
    result = result || !job.options.map ? result : apply_map(&job);
    result = result ? result : relate_rigs(&job);
    result = result ? result : bake_clips(&job);
    result = result ? result : ulna_model_adopt_notes(model, source, label, error);
    result = result ? result : warn_of_bones(&job);
    result = result ? result : warn_of_channels(&job);
    result = result || !report ? result : fill_report(&job, report);
    ulna_arena_release(&job.scratch);
    return result;
}
