#include "animator.h"

#include "fixed.h"

static const ulna_psx_clip *clip_of(const ulna_psx_animator *animator,
                                    const ulna_psx_playhead *head) {
    return &ulna_psx_model_clips(animator->skin)[head->clip];
}

static bool is_fading(const ulna_psx_animator *animator) {
    return animator->fade_elapsed < animator->fade_duration;
}

void ulna_psx_animator_start(ulna_psx_animator *animator, const ulna_psx_model *skin,
                             const ulna_psx_animator_desc *desc) {
    static const ulna_psx_animator_desc defaults = {
        .speed = ULNA_PSX_UNIT, .enabled = 1, .loop = 1, .play_on_start = 1};
    desc = desc ? desc : &defaults;
    *animator = (ulna_psx_animator){.skin = skin, .enabled = desc->enabled};
    ulna_psx_animator_set_speed(animator, desc->speed);
    if (ulna_psx_animator_play(animator, desc->default_clip, desc->loop, 0) &&
        !desc->play_on_start) {
        ulna_psx_animator_stop(animator);
    }
}

bool ulna_psx_animator_play(ulna_psx_animator *animator, uint32_t clip, bool loop,
                            ulna_psx_time fade) {
    if (clip >= animator->skin->clip_count) {
        return false;
    }
    /* Only two clips are blended, so a fade that is cut short leaves from its stronger one. */
    if (!is_fading(animator) || animator->fade_elapsed >= animator->fade_duration / 2) {
        animator->fading = animator->current;
        animator->fading_is_held = animator->state != ULNA_PSX_PLAYING;
    }
    animator->current = (ulna_psx_playhead){.clip = clip, .loop = loop};
    animator->fade_elapsed = 0;
    animator->fade_duration = fade;
    animator->remainder = 0;
    animator->state = ULNA_PSX_PLAYING;
    return true;
}

void ulna_psx_animator_stop(ulna_psx_animator *animator) {
    ulna_psx_animator_seek(animator, 0);
    animator->fade_duration = 0;
    animator->state = ULNA_PSX_STOPPED;
}

void ulna_psx_animator_pause(ulna_psx_animator *animator) {
    if (animator->state == ULNA_PSX_PLAYING) {
        animator->state = ULNA_PSX_PAUSED;
    }
}

void ulna_psx_animator_resume(ulna_psx_animator *animator) {
    if (animator->state != ULNA_PSX_FINISHED) {
        animator->state = ULNA_PSX_PLAYING;
    }
}

void ulna_psx_animator_set_speed(ulna_psx_animator *animator, int32_t speed) {
    animator->speed = psx_clamp(speed, ULNA_PSX_MIN_SPEED, ULNA_PSX_MAX_SPEED);
}

void ulna_psx_animator_seek(ulna_psx_animator *animator, ulna_psx_time time) {
    const ulna_psx_time duration = clip_of(animator, &animator->current)->duration;
    animator->current.time = time < duration ? time : duration;
    animator->remainder = 0;
    if (animator->state == ULNA_PSX_FINISHED ||
        (animator->state == ULNA_PSX_STOPPED && animator->current.time)) {
        animator->state = ULNA_PSX_PAUSED;
    }
}

/* Returns whether a one-shot is at its end. */
static bool move_playhead(const ulna_psx_animator *animator, ulna_psx_playhead *head,
                          ulna_psx_time step) {
    const ulna_psx_time duration = clip_of(animator, head)->duration;
    head->time += step;
    if (head->time < duration) {
        return false;
    }
    head->time = head->loop && duration ? head->time % duration : duration;
    return !head->loop;
}

void ulna_psx_animator_advance(ulna_psx_animator *animator, ulna_psx_time elapsed) {
    const bool runs = animator->state == ULNA_PSX_PLAYING || animator->state == ULNA_PSX_FINISHED;
    if (!animator->enabled || !runs || !elapsed) {
        return;
    }
    const uint64_t scaled = (uint64_t)elapsed * (uint32_t)animator->speed + animator->remainder;
    const ulna_psx_time step = (ulna_psx_time)(scaled >> 16);
    animator->remainder = scaled & 0xFFFF;

    if (is_fading(animator)) {
        animator->fade_elapsed =
            psx_count_up(animator->fade_elapsed, elapsed, animator->fade_duration);
        move_playhead(animator, &animator->fading, animator->fading_is_held ? 0 : step);
    }
    if (animator->state == ULNA_PSX_PLAYING && move_playhead(animator, &animator->current, step)) {
        animator->state = ULNA_PSX_FINISHED;
    }
}

/* The baked frames on either side of a playhead. */
typedef struct frame_pair {
    const ulna_psx_matrix *before, *after;
    uint32_t weight;
} frame_pair;

static frame_pair frames_at(const ulna_psx_animator *animator, const ulna_psx_playhead *head) {
    const ulna_psx_clip *clip = clip_of(animator, head);
    const uint64_t place = (uint64_t)head->time * clip->frame_rate;
    const uint32_t last = clip->frame_count - 1;
    const bool ended = head->time >= clip->duration || place >> 32 >= last;
    const uint32_t frame = clip->first_frame + (ended ? last : (uint32_t)(place >> 32));
    return (frame_pair){ulna_psx_model_frame(animator->skin, frame),
                        ulna_psx_model_frame(animator->skin, frame + !ended),
                        (uint32_t)place >> 16};
}

static void pose_bones(const ulna_psx_animator *animator, uint32_t first, uint32_t count,
                       ulna_psx_matrix *pose) {
    const frame_pair now = frames_at(animator, &animator->current);
    ulna_psx_matrix_blend(pose, now.before + first, now.after + first, now.weight, count);
    if (!is_fading(animator)) {
        return;
    }
    const frame_pair old = frames_at(animator, &animator->fading);
    const uint32_t weight = ulna_psx_fraction(animator->fade_elapsed, animator->fade_duration);
    for (uint32_t i = 0; i < count; i++) {
        ulna_psx_matrix leaving;
        ulna_psx_matrix_blend(&leaving, old.before + first + i, old.after + first + i, old.weight,
                              1);
        ulna_psx_matrix_blend(&pose[i], &leaving, &pose[i], weight, 1);
    }
}

void ulna_psx_animator_pose(const ulna_psx_animator *animator, ulna_psx_matrix *pose) {
    pose_bones(animator, 0, animator->skin->bone_count, pose);
}

ulna_psx_matrix ulna_psx_animator_bone(const ulna_psx_animator *animator, uint32_t bone) {
    ulna_psx_matrix posed;
    pose_bones(animator, bone, 1, &posed);
    return ulna_psx_matrix_multiply(&posed, &ulna_psx_model_bones(animator->skin)[bone].bind);
}
