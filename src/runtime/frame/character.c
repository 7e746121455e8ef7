/* One character's way through the systems. */
#include "runtime/frame/character.h"

#include "runtime/animator/pose.h"

/* A worker's scratch, cut up for one skeleton. Characters of a kind usually come together. */
typedef struct workbench {
    const ulna_frame *frame;
    char *scratch;
    const ulna_skeleton *skeleton;
    ulna_pose *pose; /* NULL if the scratch is too small. */
    ulna_matrix *model;
    void *spare; /* An animator's scratch, or a second pose. */
} workbench;

static size_t model_size(const ulna_skeleton *skeleton) {
    return (size_t)ulna_round_up(skeleton->joint_count * sizeof(ulna_matrix), ULNA_BEST_ALIGNMENT);
}

size_t ulna_frame_scratch_size(const ulna_skeleton *skeleton) {
    return model_size(skeleton) + (1 + ULNA_SCRATCH_POSES) * ulna_pose_size(skeleton);
}

static bool set_up(workbench *bench, const ulna_skeleton *skeleton) {
    if (bench->skeleton != skeleton) {
        bench->skeleton = skeleton;
        bench->pose = NULL;
        if (ulna_frame_scratch_size(skeleton) <= bench->frame->desc.scratch_size) {
            bench->model = ulna_at(bench->scratch, 0);
            bench->pose = ulna_at(bench->model, model_size(skeleton));
            bench->spare = ulna_at(bench->pose, ulna_pose_size(skeleton));
        }
    }
    return bench->pose != NULL;
}

static ulna_time add_time(ulna_time sum, ulna_time step) {
    return step < ULNA_MAX_STEP - sum ? sum + step : ULNA_MAX_STEP;
}

static void advance(ulna_character *character, ulna_time step) {
    step = add_time(character->progress.unplayed, step > 0 ? step : 0);
    if (character->skip) {
        character->progress.unplayed = step;
        if (character->step) {
            /* The last step's events must not be acted on twice. */
            *character->step = (ulna_step){.events = character->step->events,
                                           .capacity = character->step->capacity};
        }
        return;
    }
    if (character->animator && character->logic) {
        ulna_animator_advance(character->animator, character->logic, step, character->step);
    }
    character->progress.unplayed = 0;
    character->progress.unprocessed = add_time(character->progress.unprocessed, step);
    character->progress.kept = NULL;
}

static void pose_clips(const workbench *bench, const ulna_character *character, ulna_pose *pose) {
    const ulna_clip_time *clips = character->clips;
    const float blend = clips[1].binding ? character->blend : 0;
    const ulna_clip_time *base = &clips[blend >= 1];
    ulna_binding_sample(base->binding, base->time, pose);
    if (blend > 0 && blend < 1) {
        ulna_binding_sample(clips[1].binding, clips[1].time, bench->spare);
        ulna_pose_override(bench->skeleton, &(ulna_pose_layer){bench->spare, blend, NULL}, pose);
    }
}

static void pose_source(const workbench *bench, const ulna_character *character, ulna_pose *pose) {
    if (character->animator) {
        const ulna_animator *poser = ulna_character_poser(character);
        const ulna_pose_job job = {bench->spare, character->history, character->inputs,
                                   character->input_count};
        if (character->tween) {
            ulna_animator_pose_every(poser, character->logic, character->interval, character->tween,
                                     &job, pose);
        } else {
            ulna_animator_pose(poser, character->logic, &job, pose);
        }
    } else if (character->clips[0].binding) {
        pose_clips(bench, character, pose);
    } else {
        ulna_pose_copy(character->own_pose ? character->own_pose
                                           : ulna_skeleton_rest_pose(bench->skeleton),
                       pose);
    }
}

static bool has_place(const ulna_frame *frame, const ulna_drawable *object) {
    return object->upload.frame == frame->number;
}

static bool is_drawn(const ulna_frame *frame, const ulna_character *character) {
    bool drawn = has_place(frame, &character->object);
    for (uint32_t i = 0; i < character->attachment_count && !drawn; i++) {
        drawn = has_place(frame, &character->attachments[i]);
    }
    return drawn;
}

static void upload(const workbench *bench, const ulna_drawable *object, const ulna_pose *pose) {
    if (has_place(bench->frame, object)) {
        ulna_matrix *ring = bench->frame->desc.ring;
        ulna_figure_upload(object->figure, pose, bench->model, ring + object->upload.palette);
    }
}

static void update_character(workbench *bench, ulna_character *character, uint32_t systems) {
    const bool drawn = systems & ULNA_SYSTEM_SKIN && is_drawn(bench->frame, character);
    const ulna_skeleton *skeleton = ulna_character_skeleton(character);
    /* The join has checked whatever is drawn. */
    const bool wanted =
        drawn || (character->kept_pose && skeleton && !ulna_character_fault(character, skeleton));
    if (!wanted || !set_up(bench, skeleton)) {
        return;
    }
    ulna_pose *pose = character->kept_pose ? character->kept_pose : bench->pose;
    if (character->progress.kept != pose || character->progress.kept_for != skeleton) {
        pose_source(bench, character, pose);
        character->progress.kept = character->kept_pose;
        character->progress.kept_for = skeleton;
        character->progress.processed = false;
    }
    bool has_model = false;
    if (systems & (ULNA_SYSTEM_PROCESS | ULNA_SYSTEM_SKIN) && !character->progress.processed) {
        has_model = character->processor_count > 0;
        if (has_model) {
            ulna_pose_process(character->processors, character->processor_count,
                              &(ulna_posing){skeleton, pose, bench->model, character->world,
                                             character->progress.unprocessed});
        }
        character->progress.processed = true;
        character->progress.unprocessed = 0;
    }
    if (drawn) {
        if (!has_model) {
            ulna_pose_to_model(skeleton, pose, bench->model);
        }
        upload(bench, &character->object, pose);
        for (uint32_t i = 0; i < character->attachment_count; i++) {
            upload(bench, &character->attachments[i], pose);
        }
    }
}

void ulna_characters_update(const ulna_update *update, uint32_t first, uint32_t end,
                            uint32_t worker) {
    const ulna_frame *frame = update->frame;
    const uint32_t systems = ulna_update_systems(update);
    workbench bench = {.frame = frame,
                       .scratch = frame->scratch + worker * frame->desc.scratch_size};
    for (uint32_t i = first; i < end; i++) {
        if (systems & ULNA_SYSTEM_ANIMATE) {
            advance(&update->characters[i], update->step);
        }
        update_character(&bench, &update->characters[i], systems);
    }
}
