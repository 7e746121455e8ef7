/* Casting a stage's characters, and joining them to the frame and the renderer. */
#include "vulkan/stage/stage.h"

#include <stdlib.h>

/* Spreads phases evenly. The golden ratio would follow the layout, and put neighbours in step. */
#define PHASE_STEP 0.7548776662466927

static void *allocate(ulna_stage *stage, size_t size, ulna_error *error) {
    return ulna_arena_allocate(&stage->arena, size, 1, error);
}

static double pace_for(ulna_time duration, ulna_time period) {
    if (!duration || !period) {
        return 1;
    }
    const double cycles = (double)period / (double)duration;
    return cycles >= 0.5 ? round(cycles) / cycles : 1;
}

static bool bind_act(ulna_stage *stage, const ulna_clip *clip, stage_act *act, ulna_error *error) {
    const size_t size = ulna_binding_size(clip, stage->skeleton);
    void *memory = allocate(stage, size, error);
    act->duration = ulna_clip_duration(clip);
    act->pace = pace_for(act->duration, stage->desc.period);
    return memory &&
           !ulna_binding_create(clip, stage->skeleton, memory, size, &act->binding, NULL, error);
}

/* A graph may play any clip, so it is framed by all of them. */
static bool create_acts(ulna_stage *stage, ulna_error *error) {
    const ulna_stage_desc *desc = &stage->desc;
    const uint32_t own = ulna_asset_clip_count(desc->asset);
    const uint32_t taken = desc->character_count < own ? desc->character_count : own;
    const uint32_t clip_count = desc->clip ? 1 : desc->graph ? own : desc->every_clip ? taken : 0;
    stage->act_count = clip_count ? clip_count : 1;
    stage->acts = ULNA_NEW(&stage->arena, stage->act_count, stage_act, error);
    bool done = stage->acts;
    for (uint32_t i = 0; done && i < clip_count; i++) {
        done = bind_act(stage, desc->clip ? desc->clip : ulna_asset_clip(desc->asset, i),
                        &stage->acts[i], error);
    }
    return done;
}

static bool create_animator(ulna_stage *stage, const ulna_animator **animator, ulna_error *error) {
    const ulna_animator_desc desc = {
        .asset = stage->desc.asset, .graph = stage->desc.graph, .root_motion = ULNA_ROOT_GROUND};
    const size_t size = ulna_animator_size(&desc);
    void *memory = allocate(stage, size, error);
    return memory && !ulna_animator_create(&desc, memory, size, animator, error);
}

static bool create_figure(ulna_stage *stage, const ulna_figure **figure, ulna_error *error) {
    const ulna_figure_desc desc = {.asset = stage->desc.asset};
    const size_t size = ulna_figure_size(&desc);
    void *memory = allocate(stage, size, error);
    return memory && !ulna_figure_create(&desc, memory, size, figure, error);
}

static bool create_frame(ulna_stage *stage, const ulna_figure *figure, ulna_error *error) {
    ulna_frame_desc desc = {.scratch_size = ulna_frame_scratch_size(stage->skeleton)};
    ulna_renderer_clear(stage->desc.renderer);
    if (ulna_renderer_connect(stage->desc.renderer,
                              stage->desc.character_count * ulna_figure_upload_size(figure), &desc,
                              error)) {
        return false;
    }
    const size_t size = ulna_frame_size(&desc);
    void *memory = allocate(stage, size, error);
    return memory && !ulna_frame_create(&desc, memory, size, &stage->frame, error);
}

static bool give_logic(ulna_stage *stage, ulna_character *character, ulna_time head_start,
                       ulna_error *error) {
    const ulna_animator *animator = character->animator;
    void *logic = allocate(stage, ulna_logic_size(animator), error);
    void *history = allocate(stage, ulna_history_size(animator), error);
    if (!logic || !history) {
        return false;
    }
    character->logic = ulna_logic_create(animator, logic);
    character->history =
        ulna_history_size(animator) ? ulna_history_create(animator, history) : NULL;
    if (head_start) {
        ulna_animator_advance(animator, character->logic, head_start, NULL);
    }
    return true;
}

static bool create_member(ulna_stage *stage, uint32_t index, ulna_character like,
                          ulna_error *error) {
    ulna_character *character = &stage->characters[index];
    stage_member *member = &stage->members[index];
    const double phase = fmod(index * PHASE_STEP, 1);
    void *pose = allocate(stage, ulna_pose_size(stage->skeleton), error);
    if (!pose) {
        return false;
    }
    *character = like;
    character->kept_pose = ulna_pose_create(stage->skeleton, pose);
    member->act = &stage->acts[index % stage->act_count];
    member->phase = (ulna_time)(phase * (double)member->act->duration);
    character->clips[0].binding = like.animator ? NULL : member->act->binding;
    const ulna_instance instance = {stage->desc.model, stage->desc.path, &member->world,
                                    character->kept_pose};
    return !ulna_renderer_add(stage->desc.renderer, &instance, &character->object.handle, error) &&
           (!like.animator || give_logic(stage, character, ulna_time_from_seconds(phase), error));
}

static bool cast(ulna_stage *stage, ulna_error *error) {
    ulna_arena *arena = &stage->arena;
    stage->characters = ULNA_NEW(arena, stage->desc.character_count, ulna_character, error);
    stage->members = ULNA_NEW(arena, stage->desc.character_count, stage_member, error);
    stage->pose = allocate(stage, ulna_pose_size(stage->skeleton), error);
    stage->model = ULNA_NEW(arena, stage->joint_count, ulna_matrix, error);
    stage->hidden = ULNA_NEW(arena, stage->joint_count, bool, error);
    ulna_character like = {0};
    bool done = stage->characters && stage->members && stage->pose && stage->model &&
                stage->hidden && create_acts(stage, error) &&
                (!stage->desc.graph || create_animator(stage, &like.animator, error)) &&
                create_figure(stage, &like.object.figure, error) &&
                create_frame(stage, like.object.figure, error);
    for (uint32_t i = 0; done && i < stage->desc.character_count; i++) {
        done = create_member(stage, i, like, error);
    }
    return done;
}

static ulna_result check(const ulna_stage_desc *desc, ulna_error *error) {
    if (!desc->renderer || !desc->asset || !desc->model) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "a stage needs a renderer, an asset and its model");
    }
    if ((desc->clip != NULL) + (desc->graph != NULL) + desc->every_clip > 1) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "a stage plays a clip, a graph or every clip, and not two of them");
    }
    const uint64_t joints = (uint64_t)desc->character_count *
                            ulna_skeleton_joint_count(ulna_asset_skeleton(desc->asset));
    if (desc->character_count > ULNA_MAX_CROWD || joints > ULNA_MAX_CROWD_JOINTS) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "a crowd has at most %d characters, with %d joints among them",
                         ULNA_MAX_CROWD, ULNA_MAX_CROWD_JOINTS);
    }
    return ULNA_OK;
}

ulna_result ulna_stage_create(const ulna_stage_desc *desc, ulna_stage **stage, ulna_error *error) {
    *stage = NULL;
    const ulna_result checked = check(desc, error);
    if (checked) {
        return checked;
    }
    ulna_stage *made = calloc(1, sizeof *made);
    if (!made) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    made->desc = *desc;
    made->desc.character_count = desc->character_count ? desc->character_count : 1;
    made->skeleton = ulna_asset_skeleton(desc->asset);
    made->joint_count = ulna_skeleton_joint_count(made->skeleton);
    made->bare = !ulna_asset_mesh_count(desc->asset);
    ulna_error cause = {.code = ULNA_ERROR_MEMORY};
    if (ulna_stage_find_camera(made, &cause) || !cast(made, &cause) ||
        !ulna_stage_choose_bones(made, &cause) || !ulna_stage_frame(made, &cause)) {
        ulna_stage_destroy(made);
        return ULNA_FAIL(error, cause.code, "%s", cause.message);
    }
    ulna_stage_expose(made);
    *stage = made;
    return ULNA_OK;
}

void ulna_stage_destroy(ulna_stage *stage) {
    if (stage) {
        ulna_arena_release(&stage->arena);
        free(stage);
    }
}
