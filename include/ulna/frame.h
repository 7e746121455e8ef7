/**
 * The frame: from a set of characters to the palettes that a renderer draws them with.
 *
 *     ulna_frame_begin(frame);
 *     ulna_frame_run(&update);    // or ulna_frame_schedule, and wait for its handle
 *     ulna_frame_end(frame, &counters, &error);
 *
 * Palettes go straight into a ring of buffers in the host's memory. It is only ever written, so it
 * can be mapped from a GPU. Results do not depend on the number of threads.
 */
#ifndef ULNA_FRAME_H
#define ULNA_FRAME_H

#include "ulna/binding.h"
#include "ulna/detail.h"
#include "ulna/figure.h"
#include "ulna/jobs.h"
#include "ulna/processor.h"

typedef struct ulna_frame ulna_frame;

/**
 * Where an object's upload will lie once the update is done. It holds for this frame only.
 *
 * Offsets count from the start of the ring. Objects lie end to end in the order of the characters,
 * so a run of one figure can be drawn instanced, `stride` apart.
 */
typedef struct ulna_offer {
    uint64_t handle;
    const ulna_figure *figure;
    uint32_t palette;          /**< In matrices. */
    uint32_t previous_palette; /**< The last frame's; or `palette`, if it had none. */
    uint32_t weights;          /**< In floats. */
    uint32_t previous_weights;
    uint32_t slot_count;
    uint32_t weight_count;
    uint32_t stride; /**< In matrices: the palette and the padded weights. */
} ulna_offer;

/** A part of the renderer that draws skinned objects. All zero is one that is absent. */
typedef struct ulna_feature {
    /** Forgets every offer: what is not offered again is not skinned. May be NULL. */
    void (*begin)(void *user);
    /** Whether the object is its own. Calls come one at a time, in the characters' order. */
    bool (*take)(void *user, const ulna_offer *offer);
    void *user;
} ulna_feature;

/** Zero selects each default. */
typedef struct ulna_frame_desc {
    void *ring;       /**< Aligned to ULNA_ALIGNMENT. It outlives the frame. */
    size_t ring_size; /**< See ulna_frame_ring_size. At most 16 GiB of it is used. */
    /** Frames begun but not yet drawn, the newest included. Default: 2. */
    uint32_t frames_in_flight;
    ulna_feature meshlets; /**< Is asked first. */
    ulna_feature classic;
    ulna_scheduler scheduler; /**< Default: none; ulna_frame_schedule then works on the spot. */
    /** The largest ulna_frame_scratch_size of any character. Default: 512 KiB, for 1,500 joints. */
    size_t scratch_size;
} ulna_frame_desc;

/**
 * The ring for `upload_size` bytes a frame: the sum of ulna_figure_upload_size over all objects.
 * It has one buffer more than there are frames in flight, for the oldest one's previous palettes.
 */
ULNA_API size_t ulna_frame_ring_size(size_t upload_size, uint32_t frames_in_flight);

/** The scratch that a character of this skeleton needs: see ulna_frame_desc's `scratch_size`. */
ULNA_API size_t ulna_frame_scratch_size(const ulna_skeleton *skeleton);

/** Bytes that ulna_frame_create needs. */
ULNA_API size_t ulna_frame_size(const ulna_frame_desc *desc);

/** The frame must not be moved. */
ULNA_API ulna_result ulna_frame_create(const ulna_frame_desc *desc, void *memory, size_t size,
                                       ulna_frame **frame, ulna_error *error);

/** Something that the renderer draws with one palette. */
typedef struct ulna_drawable {
    uint64_t handle; /**< The renderer's own name for it. 0 is none. */
    const ulna_figure *figure;
    /** The frame's own, and zero at first. Zero it again for a frame without motion, at a cut. */
    struct {
        uint64_t handle, frame;
        uint32_t palette, previous_palette, slot_count, weight_count;
    } upload;
} ulna_drawable;

typedef struct ulna_clip_time {
    const ulna_binding *binding;
    ulna_time time; /**< The host moves it on. */
} ulna_clip_time;

/**
 * Start from zero, and set one source: `animator` and `logic`, `clips`, or `own_pose`. Without any,
 * it stands at rest. Between updates a character may be changed, or moved to another address.
 */
typedef struct ulna_character {
    ulna_drawable object;
    ulna_drawable *attachments; /**< More objects on the same pose, such as armour. */
    uint32_t attachment_count;

    float blend; /**< From the first of `clips` to the second, if there is one: 0 to 1. */
    ulna_clip_time clips[2];

    const ulna_pose *own_pose; /**< Only read. It is for the skeleton of the object's figure. */

    const ulna_animator *animator;
    const ulna_animator *detail; /**< Poses in place of `animator`: see ulna/detail.h. */
    ulna_logic *logic;
    ulna_history *history;
    ulna_step *step;    /**< Gets the events and root motion of each advance. */
    ulna_tween *tween;  /**< With it, clips are sampled once in each `interval`. */
    ulna_time interval; /**< As in ulna_animator_pose_every. */
    const ulna_pose *const *inputs;
    uint32_t input_count;

    uint32_t processor_count;
    const ulna_processor *processors;
    const ulna_matrix *world; /**< For the processors. Palettes are in model space. */

    /**
     * ulna_pose_size bytes that keep the local pose, for the host to read and for frames without
     * animation. Without them, posing and processing wait for ULNA_SYSTEM_SKIN, and happen in
     * scratch.
     */
    ulna_pose *kept_pose;
    /** Leaves it out of ULNA_SYSTEM_ANIMATE. The time is made up when it is next animated. */
    bool skip;

    /** The frame's own, and zero at first. */
    struct {
        bool processed;
        const ulna_pose *kept;
        const ulna_skeleton *kept_for;
        ulna_time unplayed, unprocessed;
    } progress;
} ulna_character;

/** The systems, in their order. Combine them with `|`. A later one poses what is not yet posed. */
enum {
    ULNA_SYSTEM_ANIMATE = 1, /**< Advances the logic, and makes the local pose. */
    ULNA_SYSTEM_PROCESS = 2, /**< Runs the processors, once on each pose. */
    ULNA_SYSTEM_SKIN =
        4, /**< Offers each object to the features; writes its weights and palette. */
    ULNA_SYSTEM_ALL = ULNA_SYSTEM_ANIMATE | ULNA_SYSTEM_PROCESS | ULNA_SYSTEM_SKIN
};

/** The bits of a system's ulna_access. All but the last are parts of the update's characters. */
enum {
    ULNA_DATA_SOURCES = 1,  /**< Clips and times, own poses, inputs, and the choice among them. */
    ULNA_DATA_LOGIC = 2,    /**< Logic and steps. */
    ULNA_DATA_POSES = 4,    /**< Kept poses, histories, tweens, progress, processors' own state. */
    ULNA_DATA_TARGETS = 8,  /**< Processors' jobs, and world matrices. */
    ULNA_DATA_OBJECTS = 16, /**< Handles, figures and uploads. */
    ULNA_DATA_RENDERER = 32 /**< The ring, the features and the counters. */
};

/** What an update of these systems reads and writes, for a scheduler that orders jobs by that. */
ULNA_API ulna_access ulna_systems_access(uint32_t systems);

/** Systems that run together take each character through all of them while it is in the cache. */
typedef struct ulna_update {
    ulna_frame *frame;
    uint32_t systems; /**< Default: all. */
    uint32_t character_count;
    ulna_character *characters;
    ulna_time step; /**< For ULNA_SYSTEM_ANIMATE: 0 to ULNA_MAX_STEP. */
} ulna_update;

/**
 * Takes the ring's next buffer, empties it, and has the features forget their offers. The last
 * frame's jobs must be done, and the GPU done with the frame `frames_in_flight` before this one.
 */
ULNA_API void ulna_frame_begin(ulna_frame *frame);

/**
 * Does an update on this thread, for one caller at a time. A frame may have any number of updates;
 * two of them may overlap in time unless one writes what the other touches.
 */
ULNA_API void ulna_frame_run(const ulna_update *update);

/** The same as jobs that follow `dependency`. `update` must last until the last one is done. */
ULNA_API ulna_job_handle ulna_frame_schedule(const ulna_update *update, ulna_job_handle dependency);

/** What ULNA_SYSTEM_SKIN did in one frame. Each object is skinned, unjoined, dropped or refused. */
typedef struct ulna_frame_counters {
    uint32_t skinned;
    uint32_t virtualized; /**< Those of `skinned` that the meshlet feature took. */
    uint32_t unjoined;    /**< Animated, but without a handle, a figure or a feature to take it. */
    uint32_t dropped;     /**< The buffer had no room. */
    uint32_t refused;     /**< Its character contradicts itself, or needs more scratch. */
    size_t offset, size;  /**< The bytes of the ring that were written, to flush or to copy. */
    uint64_t needed_size; /**< What `size` would be with nothing dropped. */
} ulna_frame_counters;

/**
 * Call it when the frame's jobs are done. Fails if any object was dropped (ULNA_ERROR_LIMIT) or
 * refused; the others are skinned all the same. `counters` may be NULL.
 */
ULNA_API ulna_result ulna_frame_end(const ulna_frame *frame, ulna_frame_counters *counters,
                                    ulna_error *error);

#endif
