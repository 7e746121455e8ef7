/* One clip on its way through the compressor. docs/compression.md gives the steps. */
#ifndef ULNA_COMPRESS_JOB_H
#define ULNA_COMPRESS_JOB_H

#include "import/compress/quantized.h"
#include "import/model/budget.h"
#include "runtime/clip/create.h"
#include "runtime/packed/joints.h"

/* A joint's three tracks, in the order of their properties. */
enum { ULNA_TRANSLATION, ULNA_ROTATION, ULNA_SCALE, ULNA_TRACKS };

typedef struct ulna_track {
    const ulna_sampler *sampler; /* NULL if the clip leaves it at rest. */
    float lever;                 /* The most that a unit, or a radian, moves any point in metres. */
    bool still;                  /* Its keys barely differ. */
    bool kept;                   /* As exact keys. Its kind is then ULNA_KIND_ABSENT. */
    ulna_track_kind kind;
    ulna_track_record record;
    ulna_track_frame frame;
    ulna_quat *values; /* On each frame, if it is animated. Vectors leave w unused. */
    ulna_vec3 *params; /* The same, as its lanes should be. */
} ulna_track;

/* A joint that the clip moves, or that carries one. */
typedef struct ulna_member {
    uint32_t joint;
    uint32_t parent; /* Among the members, or ULNA_NONE. */
    float radius;    /* Of its shell, in its own space. */
    float stretch;   /* The most that its model matrix lengthens anything during the clip. */
    /* What its squared shift, and the squared turn of its shell, count for among all members'. */
    float shift_weight, turn_weight;
    ulna_transform rest;
    ulna_track tracks[ULNA_TRACKS];
} ulna_member;

/* One moving component of a track. */
typedef struct ulna_lane {
    const ulna_vec3 *params; /* Its track's. */
    uint8_t track, component;
    float step, max_step;
    float busyness;  /* Its fields against the mean lane's in the same frame, in bits. */
    float bits;      /* An estimate, for the whole clip. */
    uint32_t leader; /* The lane that it is linked to, or ULNA_NONE. */
    int32_t share;   /* Of the leader, as a link holds it. */
} ulna_lane;

static inline float ulna_lane_value(const ulna_lane *lane, uint32_t frame) {
    return ((const float *)&lane->params[frame])[lane->component];
}

/* How far a lane lies off the chord over `span` frames to either side. */
static inline float ulna_lane_bend(const ulna_lane *lane, uint32_t frame, uint32_t span) {
    const float chord = ulna_lane_value(lane, frame - span) + ulna_lane_value(lane, frame + span);
    return ulna_lane_value(lane, frame) - chord / 2;
}

typedef struct ulna_job {
    const ulna_model *model;
    const ulna_skeleton *skeleton;
    const ulna_budget *budget;
    const ulna_model_clip *clip;
    ulna_arena *arena;
    ulna_error *error;
    void (*progress)(void *context, double share); /* Of this clip, 0 to 1. */
    void *context;

    float *stretches; /* As in a member, for every joint. */
    uint32_t *member_of;
    ulna_member *members; /* Parents first. */
    uint32_t member_count;

    float bound;   /* Metres that the joints may stray. */
    float between; /* The same between keys, in multiples of that. */
    float caution; /* 1 at first, and less after each attempt that missed the bound. */
    ulna_frames frames;
    int8_t quantum_exponents[ULNA_TRACKS];
    ulna_lane *lanes; /* From the root down at first, and in the end as they are stored. */
    uint32_t lane_count;
    float roughness;
    ulna_quantized quantized;
} ulna_job;

/* Whether a channel is one of a joint's three tracks. */
static inline bool ulna_channel_is_track(const ulna_clip_desc *desc, const ulna_channel *channel) {
    return desc->targets[channel->target].schema == ULNA_SCHEMA_NODE &&
           channel->property <= ULNA_NODE_SCALE;
}

/* Whether the tighter bound holds at a time where some track has a key. */
static inline bool ulna_is_source_key(const ulna_model_clip *clip, ulna_time time) {
    return !clip->refined || clip->frame_time <= 0 || time % clip->frame_time == 0 ||
           time == clip->desc.duration;
}

/* members.c: finds the members, and how far each track's error carries. */
bool ulna_find_members(ulna_job *job);

/* members.c: a track's exact value, and how far two values lie apart in units or radians. */
ulna_quat ulna_track_value(const ulna_member *member, int track, ulna_time time);
float ulna_track_distance(int track, ulna_quat a, ulna_quat b);

/*
 * members.c: whether working through every member at that many times is in proportion to the
 * clip's keys. If not, as where one track moves a whole city, the clip stays as keys.
 */
bool ulna_is_affordable(const ulna_job *job, size_t time_count);

/* grid.c: chooses the frames, and the tracks that are still or must be kept, if affordable. */
bool ulna_choose_grid(ulna_job *job);

/* grid.c: frames of a length, over a duration. None if the format cannot count them. */
ulna_frames ulna_frames_over(ulna_time duration, ulna_time frame_time);

/* grid.c: the length of the source's frames, or a fair one if it has none. */
ulna_time ulna_source_frame_time(const ulna_model_clip *clip);

/* plan.c: gives each packed track its centre, axes and lanes, with a first guess at their steps. */
bool ulna_plan_tracks(ulna_job *job);

/* balance.c: the members' weights and the lanes' steps that make all joints err about alike. */
bool ulna_balance_steps(ulna_job *job);

/* links.c: links lanes that move together. */
bool ulna_link_lanes(ulna_job *job);

/* forecast.c: the clip's roughness, and how busy each lane is. */
bool ulna_forecast_fields(ulna_job *job);

/* groups.c: sorts the lanes into groups, and makes an empty `quantized` of them. */
bool ulna_group_lanes(ulna_job *job);

/* search.c: fills `quantized`, frame by frame. */
bool ulna_quantize_joints(ulna_job *job);

/* write_joints.c */
bool ulna_write_joints(const ulna_job *job, ulna_packed_blob *blob);

typedef struct ulna_measurement {
    bool holds;
    bool hopeless; /* No other attempt would do better. */
    float error;   /* The largest at a frame or a key, in metres. */
} ulna_measurement;

/* measure.c: plays both clips and compares them. Marks the intervals of `packed` that turn far. */
bool ulna_measure_joints(const ulna_job *job, const ulna_clip *exact, ulna_clip *packed,
                         ulna_measurement *measurement);

/* weights.c: a stream for each sampler of morph weights that packs within `bound`. */
bool ulna_pack_weights(const ulna_job *job, float bound, ulna_packed_blob *streams, float *error);

#endif
