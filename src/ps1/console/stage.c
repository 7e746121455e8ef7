#include "stage.h"

#include "attach.h"
#include "fixed.h"

/* An actor's room is the same everywhere, though the host's pointers are wider. */
enum { ACTOR_SIZE = 136, TABLE_SIZE = ULNA_PSX_TABLE_LENGTH * sizeof(uint32_t) };

_Static_assert(sizeof(ulna_psx_actor) <= ACTOR_SIZE, "actors fit their room");

static const ulna_psx_object *objects_of(const ulna_psx_scene *scene) {
    return ulna_psx_at(scene, scene->objects);
}

static const ulna_psx_model *model_of(const ulna_psx_scene *scene, const ulna_psx_object *object) {
    return object->model ? ulna_psx_at(scene, object->model) : NULL;
}

void ulna_psx_needs_add(ulna_psx_needs *needs, const ulna_psx_model *model,
                        const ulna_psx_material *material) {
    const uint32_t packets = model ? ulna_psx_packets_size(model, material) : 0;
    const uint32_t scratch = model ? ulna_psx_scratch_size(model) : 0;
    const uint32_t growth = scratch > needs->scratch ? scratch - needs->scratch : 0;
    needs->scratch += growth;
    /* A sum that wrapped round would pass for a small one. */
    needs->packets = psx_count_up(needs->packets, packets, UINT32_MAX);
    needs->memory = psx_count_up(needs->memory, ACTOR_SIZE + growth + 2 * packets, UINT32_MAX);
}

ulna_psx_needs ulna_psx_scene_needs(const ulna_psx_scene *scene) {
    ulna_psx_needs needs = {.packets = ULNA_PSX_SPARE_PACKETS,
                            .memory = 2 * (TABLE_SIZE + ULNA_PSX_SPARE_PACKETS)};
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const ulna_psx_object *object = &objects_of(scene)[i];
        ulna_psx_needs_add(&needs, model_of(scene, object), &object->material);
    }
    return needs;
}

static ulna_psx_transform motion_now(const ulna_psx_motion *motion) {
    if (motion->elapsed == motion->duration) {
        return motion->to;
    }
    return ulna_psx_transform_blend(&motion->from, &motion->to,
                                    ulna_psx_fraction(motion->elapsed, motion->duration));
}

ulna_psx_transform ulna_psx_stage_transform(const ulna_psx_stage *stage, uint32_t object) {
    return motion_now(object == ULNA_PSX_CAMERA ? &stage->camera : &stage->actors[object].motion);
}

static void command_animator(ulna_psx_animator *animator, const ulna_psx_cue *cue) {
    switch (cue->kind) {
    case ULNA_PSX_CUE_PLAY:
        ulna_psx_animator_play(animator, cue->value, cue->loop, cue->duration);
        break;
    case ULNA_PSX_CUE_STOP:
        ulna_psx_animator_stop(animator);
        break;
    case ULNA_PSX_CUE_PAUSE:
        ulna_psx_animator_pause(animator);
        break;
    case ULNA_PSX_CUE_RESUME:
        ulna_psx_animator_resume(animator);
        break;
    case ULNA_PSX_CUE_SPEED:
        ulna_psx_animator_set_speed(animator, (int32_t)cue->value);
        break;
    case ULNA_PSX_CUE_SEEK:
        ulna_psx_animator_seek(animator, cue->value);
        break;
    case ULNA_PSX_CUE_LOOP:
        animator->current.loop = cue->loop;
        break;
    default:
        break;
    }
}

void ulna_psx_stage_apply(ulna_psx_stage *stage, const ulna_psx_cue *cue) {
    ulna_psx_actor *actor = cue->object == ULNA_PSX_CAMERA ? NULL : &stage->actors[cue->object];
    if (cue->kind == ULNA_PSX_CUE_MOVE) {
        const ulna_psx_transform *goals = ulna_psx_at(stage->scene, stage->scene->transforms);
        ulna_psx_motion *motion = actor ? &actor->motion : &stage->camera;
        *motion = (ulna_psx_motion){motion_now(motion), goals[cue->value], 0, cue->duration};
    } else if (actor && cue->kind == ULNA_PSX_CUE_ENABLE) {
        actor->animator.enabled = cue->value != 0;
    } else if (actor && actor->animator.skin) {
        command_animator(&actor->animator, cue);
    }
}

static void advance_motion(ulna_psx_motion *motion, ulna_psx_time elapsed) {
    motion->elapsed = psx_count_up(motion->elapsed, elapsed, motion->duration);
}

static void pass_time(ulna_psx_stage *stage, ulna_psx_time elapsed) {
    stage->time += elapsed;
    stage->cue_time += elapsed;
    advance_motion(&stage->camera, elapsed);
    for (uint32_t i = 0; elapsed && i < stage->scene->object_count; i++) {
        ulna_psx_actor *actor = &stage->actors[i];
        advance_motion(&actor->motion, elapsed);
        if (actor->animator.skin) {
            ulna_psx_animator_advance(&actor->animator, elapsed);
        }
    }
}

void ulna_psx_stage_advance(ulna_psx_stage *stage, uint32_t blanks) {
    const ulna_psx_scene *scene = stage->scene;
    const ulna_psx_cue *cues = ulna_psx_at(scene, scene->cues);
    ulna_psx_time left = ulna_psx_clock_tick(&stage->clock, blanks);
    while (stage->next_cue < scene->cue_count || scene->cue_period) {
        const bool rewinds = stage->next_cue == scene->cue_count;
        const ulna_psx_time wait =
            (rewinds ? scene->cue_period : cues[stage->next_cue].time) - stage->cue_time;
        if (wait > left) {
            break;
        }
        pass_time(stage, wait);
        left -= wait;
        if (rewinds) {
            stage->next_cue = 0;
            stage->cue_time = 0;
        } else {
            ulna_psx_stage_apply(stage, &cues[stage->next_cue++]);
        }
    }
    pass_time(stage, left);
}

void ulna_psx_stage_start(ulna_psx_stage *stage, const ulna_psx_scene *scene, void *memory,
                          void *fast) {
    const ulna_psx_needs needs = ulna_psx_scene_needs(scene);
    const uint32_t frame_words = ULNA_PSX_TABLE_LENGTH + needs.packets / 4;
    uint32_t *frames = (uint32_t *)memory + scene->object_count * (ACTOR_SIZE / 4);
    *stage = (ulna_psx_stage){.scene = scene,
                              .needs = needs,
                              .actors = memory,
                              .camera.to = scene->view.camera,
                              .clock.video = scene->video,
                              .frames = {frames, frames + frame_words},
                              .canvas = {.table_length = ULNA_PSX_TABLE_LENGTH,
                                         .scratch = frames + 2 * frame_words,
                                         .fast = fast}};
#ifndef ULNA_PSX_CONSOLE
    stage->canvas.origin = memory;
#endif
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const ulna_psx_object *object = &objects_of(scene)[i];
        const ulna_psx_model *model = model_of(scene, object);
        ulna_psx_actor *actor = &stage->actors[i];
        *actor = (ulna_psx_actor){.animator.enabled = object->animator.enabled,
                                  .motion.to = object->transform};
        if (model && model->bone_count) {
            ulna_psx_animator_start(&actor->animator, model, &object->animator);
        }
    }
    ulna_psx_stage_advance(stage, 0);
}

static void begin_frame(ulna_psx_stage *stage) {
    ulna_psx_canvas *canvas = &stage->canvas;
    uint32_t *table = stage->frames[stage->frames_drawn++ % 2];
    canvas->table = table;
    canvas->next = table + ULNA_PSX_TABLE_LENGTH;
    canvas->end = canvas->next + ULNA_PSX_SPARE_PACKETS / 4;

    const uint32_t first = ulna_psx_link(canvas, table);
#pragma GCC unroll 8
    for (uint32_t entry = 0; entry < ULNA_PSX_TABLE_LENGTH; entry++) {
        table[entry] = first + entry * 4 - 4;
    }
    table[0] = ULNA_PSX_LINK_MASK;
}

/* Turns an object's own transform and pose into those that it has on its holder's bone. */
static void follow_bone(const ulna_psx_stage *stage, const ulna_psx_object *object,
                        ulna_psx_transform *transform, ulna_psx_matrix *pose) {
    const ulna_psx_actor *holder = &stage->actors[object->holder];
    const ulna_psx_transform place = motion_now(&holder->motion);
    const ulna_psx_matrix bone = ulna_psx_animator_bone(&holder->animator, object->bone);
    const ulna_psx_attachment prop = ulna_psx_attach(&place, &bone, transform);
    const uint32_t bone_count = model_of(stage->scene, object)->bone_count;
    *transform = prop.transform;
    for (uint32_t i = 0; i == 0 || i < bone_count; i++) {
        pose[i] = bone_count ? ulna_psx_matrix_multiply(&prop.pose, &pose[i]) : prop.pose;
    }
}

static void draw_object(ulna_psx_stage *stage, const ulna_psx_view *view, uint32_t index) {
    const ulna_psx_object *object = &objects_of(stage->scene)[index];
    const ulna_psx_model *model = model_of(stage->scene, object);
    const ulna_psx_animator *animator = &stage->actors[index].animator;
    if (!model || !animator->enabled ||
        (object->is_attached && !stage->actors[object->holder].animator.enabled)) {
        return;
    }
    ulna_psx_matrix pose[ULNA_PSX_MAX_BONES];
    ulna_psx_transform transform = ulna_psx_stage_transform(stage, index);
    if (model->bone_count) {
        ulna_psx_animator_pose(animator, pose);
    }
    if (object->is_attached) {
        follow_bone(stage, object, &transform, pose);
    }
    /* Each object brings its own room, so that no other's pieces can crowd it out. */
    stage->canvas.end += ulna_psx_packets_size(model, &object->material) / 4;
    ulna_psx_draw(&stage->canvas, view, model,
                  model->bone_count || object->is_attached ? pose : NULL, &transform,
                  &object->material);
}

const uint32_t *ulna_psx_stage_draw(ulna_psx_stage *stage) {
    begin_frame(stage);
    ulna_psx_view view = stage->scene->view;
    view.camera = motion_now(&stage->camera);
    for (uint32_t i = 0; i < stage->scene->object_count; i++) {
        draw_object(stage, &view, i);
    }
    return &stage->canvas.table[ULNA_PSX_TABLE_LENGTH - 1];
}

const uint32_t *ulna_psx_stage_next(const ulna_psx_stage *stage, const uint32_t *link) {
    const uint32_t target = *link & ULNA_PSX_LINK_MASK;
    if (target == ULNA_PSX_LINK_MASK) {
        return NULL;
    }
    return ulna_psx_at(stage->frames[0], target - ulna_psx_link(&stage->canvas, stage->frames[0]));
}
