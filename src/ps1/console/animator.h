/** Plays the clips of one skin. The caller owns the struct, and may read any field. */
#ifndef ULNA_PSX_ANIMATOR_H
#define ULNA_PSX_ANIMATOR_H

#include "model.h"

/** Speeds are clamped to 0.01 .. 8. */
enum { ULNA_PSX_MIN_SPEED = 655, ULNA_PSX_MAX_SPEED = 8 * ULNA_PSX_UNIT };

/** The component's settings. */
typedef struct ulna_psx_animator_desc {
    int32_t speed; /**< ULNA_PSX_UNIT is the clip's own. */
    uint8_t default_clip;
    uint8_t enabled, loop, play_on_start; /**< 0 or 1. */
} ulna_psx_animator_desc;

typedef enum ulna_psx_state {
    ULNA_PSX_STOPPED, /**< Holds the clip's first frame. */
    ULNA_PSX_PLAYING,
    ULNA_PSX_PAUSED,
    ULNA_PSX_FINISHED /**< A one-shot has ended, and holds its last frame. */
} ulna_psx_state;

typedef struct ulna_psx_playhead {
    uint32_t clip;
    ulna_psx_time time;
    bool loop;
} ulna_psx_playhead;

typedef struct ulna_psx_animator {
    const ulna_psx_model *skin;
    bool enabled; /**< May be set. A disabled animator is neither advanced nor drawn. */
    ulna_psx_state state;
    int32_t speed;
    uint32_t remainder; /**< Of scaled time. */
    ulna_psx_playhead current, fading;
    bool fading_is_held; /**< The fade began from a pose that stood still. */
    ulna_psx_time fade_elapsed, fade_duration;
} ulna_psx_animator;

/** NULL settings mean enabled, the first clip, its own speed, looping and playing. */
ULNA_PSX_API void ulna_psx_animator_start(ulna_psx_animator *animator, const ulna_psx_model *skin,
                                          const ulna_psx_animator_desc *desc);

/**
 * Plays a clip from its start, fading from the present one over `fade`, which speed does not
 * scale; 0 cuts. Returns false, and changes nothing, if there is no such clip.
 */
ULNA_PSX_API bool ulna_psx_animator_play(ulna_psx_animator *animator, uint32_t clip, bool loop,
                                         ulna_psx_time fade);
ULNA_PSX_API void ulna_psx_animator_stop(ulna_psx_animator *animator);
ULNA_PSX_API void ulna_psx_animator_pause(ulna_psx_animator *animator);
/** Plays on, if paused or stopped. */
ULNA_PSX_API void ulna_psx_animator_resume(ulna_psx_animator *animator);
ULNA_PSX_API void ulna_psx_animator_set_speed(ulna_psx_animator *animator, int32_t speed);
/** Moves to a time in the present clip, clamped. An animator that was not playing waits there. */
ULNA_PSX_API void ulna_psx_animator_seek(ulna_psx_animator *animator, ulna_psx_time time);

/** `elapsed` is under an hour. Several short steps give exactly what one long step does. */
ULNA_PSX_API void ulna_psx_animator_advance(ulna_psx_animator *animator, ulna_psx_time elapsed);

static inline bool ulna_psx_animator_is_playing(const ulna_psx_animator *animator) {
    return animator->enabled && animator->state == ULNA_PSX_PLAYING;
}

static inline bool ulna_psx_animator_is_finished(const ulna_psx_animator *animator) {
    return animator->state == ULNA_PSX_FINISHED;
}

/** Interpolates one matrix for each of the skin's bones. */
ULNA_PSX_API void ulna_psx_animator_pose(const ulna_psx_animator *animator, ulna_psx_matrix *pose);

/** From a bone's own space to the model's, for attachments. */
ULNA_PSX_API ulna_psx_matrix ulna_psx_animator_bone(const ulna_psx_animator *animator,
                                                    uint32_t bone);

#endif
