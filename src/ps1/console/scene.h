/**
 * A packed scene: one block that holds its models, textures, objects and cues. Offsets count from
 * its start and are multiples of four. The runtime trusts it.
 */
#ifndef ULNA_PSX_SCENE_H
#define ULNA_PSX_SCENE_H

#include "animator.h"
#include "clock.h"
#include "draw.h"

enum {
    ULNA_PSX_SCENE_MAGIC = 0x4E435350, /**< "PSCN" */
    ULNA_PSX_TABLE_LENGTH = 2048,      /**< Entries in a scene's ordering table. */
    ULNA_PSX_CAMERA = 0xFFFF           /**< As a cue's object; it can only be moved. */
};

/** A rectangle of 16-bit cells to copy to video RAM before the first frame. */
typedef struct ulna_psx_upload {
    uint16_t x, y, width, height;
    uint32_t cells; /**< Offset of the rows, which may be a model's own texels or palette. */
} ulna_psx_upload;

typedef struct ulna_psx_object {
    uint32_t model; /**< Offset of a ulna_psx_model; 0 draws nothing. Objects may share one. */
    ulna_psx_transform transform;
    ulna_psx_material material;
    ulna_psx_animator_desc animator; /**< Of a static mesh, only `enabled` is read. */
    /**
     * If `is_attached`, the transform is an offset from a bone, as ulna_psx_attach() takes it. The
     * holder has a skin, and is not attached itself.
     */
    uint16_t holder;
    uint8_t bone, is_attached;
} ulna_psx_object;

/** Only ENABLE and MOVE act on an object that has no skin. */
typedef enum ulna_psx_cue_kind {
    ULNA_PSX_CUE_PLAY, /**< Clip `value`, with `loop`, fading in over `duration`. */
    ULNA_PSX_CUE_STOP,
    ULNA_PSX_CUE_PAUSE,
    ULNA_PSX_CUE_RESUME,
    ULNA_PSX_CUE_SPEED,  /**< To `value`. */
    ULNA_PSX_CUE_SEEK,   /**< To the time `value`. */
    ULNA_PSX_CUE_LOOP,   /**< The present clip loops if `loop` is set. */
    ULNA_PSX_CUE_ENABLE, /**< Enabled and shown if `value` is not 0. */
    /** From where it is to the scene's transform `value`, evenly over `duration`; 0 jumps. */
    ULNA_PSX_CUE_MOVE
} ulna_psx_cue_kind;

/** Takes effect at exactly its time, even between frames. */
typedef struct ulna_psx_cue {
    ulna_psx_time time;
    uint16_t object;
    uint8_t kind;
    uint8_t loop;
    uint32_t value;
    ulna_psx_time duration;
} ulna_psx_cue;

typedef struct ulna_psx_scene {
    uint32_t magic;
    uint32_t size; /**< Of the whole block; a multiple of four. */
    /**
     * Both 0 to play for ever. Otherwise the player is under test: it prints `trace_count` frames,
     * the first at time 0 and the others `trace_step` vertical blanks apart, and stops. With
     * a step of 0 it plays that many frames in real time, and prints only the last.
     */
    uint32_t trace_count, trace_step;

    uint32_t video;        /**< A ulna_psx_video. */
    uint8_t background[3]; /**< The screen is filled with this, undithered, before each frame. */
    uint8_t dither;        /**< 0 or 1: the GPU's dithering of triangles. */
    ulna_psx_view view;

    uint32_t object_count, objects;       /**< ulna_psx_object */
    uint32_t upload_count, uploads;       /**< ulna_psx_upload */
    uint32_t cue_count, cues;             /**< ulna_psx_cue, by rising time */
    uint32_t transform_count, transforms; /**< ulna_psx_transform, for cues */
    /** If not 0, the cues start again this often, and none is later. Nothing else is reset. */
    ulna_psx_time cue_period;
} ulna_psx_scene;

#endif
