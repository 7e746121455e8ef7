/* Moving a stage on, and looking at it. */
#include "vulkan/stage/stage.h"

ulna_stage_info ulna_stage_describe(const ulna_stage *stage) {
    return (ulna_stage_info){stage->characters, stage->desc.character_count,
                             stage->time,       stage->center,
                             stage->radius,     stage->counters};
}

void ulna_stage_seek(ulna_stage *stage, ulna_time time) {
    if (!stage->desc.graph) {
        stage->time = time;
        stage->started = false;
    }
}

static ulna_time clip_time(const ulna_stage *stage, const stage_member *member) {
    const ulna_time duration = member->act->duration;
    if (!duration || (!stage->desc.loop && stage->desc.character_count == 1)) {
        return stage->time < 0 ? 0 : stage->time < duration ? stage->time : duration;
    }
    const ulna_time time = llround((double)stage->time * member->act->pace) + member->phase;
    return (time % duration + duration) % duration;
}

/* Returns the travel that is taken out. */
static ulna_vec3 place_member(ulna_stage *stage, uint32_t index) {
    stage_member *member = &stage->members[index];
    ulna_clip_time *clip = &stage->characters[index].clips[0];
    clip->time = clip_time(stage, member);
    const ulna_vec3 taken = vec3_scale(ulna_stage_travel(member->act, clip->time),
                                       clip->binding ? stage->held_back : 0);
    const ulna_matrix back = {{{1, 0, 0, -taken.x}, {0, 1, 0, 0}, {0, 0, 1, -taken.z}}};
    member->world = ulna_matrix_mul(&member->spot, &back);
    return taken;
}

/* Under a lone character, the ground slides by the travel that was taken out. */
static void slide_ground(ulna_stage *stage, ulna_vec3 taken) {
    ulna_floor *ground = &stage->view.ground;
    if (stage->started && stage->desc.character_count == 1) {
        ground->scroll_x = fmodf(ground->scroll_x + (taken.x - stage->taken.x), ground->cell);
        ground->scroll_z = fmodf(ground->scroll_z + (taken.z - stage->taken.z), ground->cell);
    }
    stage->taken = taken;
    stage->started = true;
}

ulna_result ulna_stage_advance(ulna_stage *stage, ulna_time step, ulna_error *error) {
    stage->time += step;
    const ulna_vec3 taken = place_member(stage, 0);
    for (uint32_t i = 1; i < stage->desc.character_count; i++) {
        place_member(stage, i);
    }
    const ulna_update update = {.frame = stage->frame,
                                .characters = stage->characters,
                                .character_count = stage->desc.character_count,
                                .step = step};
    ulna_frame_begin(stage->frame);
    ulna_frame_run(&update);
    const ulna_logic *logic = stage->characters->logic;
    slide_ground(stage, logic ? ulna_logic_root(logic).translation : taken);
    return ulna_frame_end(stage->frame, &stage->counters, error);
}

ulna_result ulna_stage_view(ulna_stage *stage, bool skeleton, ulna_view *view, ulna_error *error) {
    *view = stage->view;
    ulna_stage_pose_props(stage, view);
    if (!skeleton && !stage->bare) {
        return ULNA_OK;
    }
    view->bone_count = stage->desc.character_count * stage->shape_count;
    view->bones_on_top = !stage->bare;
    if (!stage->bones) {
        stage->bones = ULNA_NEW(&stage->arena, view->bone_count, ulna_placed_bone, error);
    }
    for (uint32_t i = 0; stage->bones && i < stage->desc.character_count; i++) {
        ulna_pose_to_model(stage->skeleton, stage->characters[i].kept_pose, stage->model);
        ulna_stage_pose_bones(stage, &stage->members[i].world,
                              stage->bones + (size_t)i * stage->shape_count);
    }
    view->bones = stage->bones;
    return stage->bones ? ULNA_OK : ULNA_ERROR_MEMORY;
}
