/* The logic block: a header, a mixer for each layer, and the parameters. It has no padding. */
#ifndef ULNA_LOGIC_H
#define ULNA_LOGIC_H

#include "runtime/animator/bound.h"

enum { ULNA_MAX_VOICES = 4 };

/* A parameter no larger becomes 0, so that flushing denormals to zero changes nothing. */
#define ULNA_LEAST_NUMBER 1e-20F

enum {
    ULNA_VOICE_FRESH = 1,     /* It has not moved yet, so events right here are still to fire. */
    ULNA_VOICE_RETURNING = 2, /* On the way back of a ping-pong. */
    ULNA_VOICE_FINISHED = 4,
    ULNA_VOICE_MIRRORED = 8,
    ULNA_VOICE_FOLLOWS = 16, /* It keeps step with the voice that replaced it. */
    ULNA_VOICE_SPEAKS = 32   /* It is the second, and still fires the events. */
};

/*
 * A state that is playing. Its clock counts flicks within a segment whose length is the weighted
 * mean of its clips'. So the clock is exact while the weights hold, and always for a single clip.
 */
typedef struct ulna_voice {
    ulna_time offset;
    ulna_time length;
    double speed;
    uint32_t remainder; /* Of a flick, in 2^-32. */
    float weight;
    float shares[ULNA_MAX_SOURCES - 1]; /* Of the second and third point, falling. */
    uint16_t state;
    uint8_t points[ULNA_MAX_SOURCES]; /* The heaviest is first. */
    uint8_t segment;
    uint8_t mode;
    uint8_t flags;
} ulna_voice;

/* The first voice is the current state. The others fade out, and the oldest is last. */
typedef struct ulna_mixer {
    ulna_time fade_left;
    uint16_t starts; /* These two count, so that a history notices. */
    uint16_t cuts;
    uint8_t voice_count;
    uint8_t paused;
    uint8_t inertial;
    uint8_t speaker; /* The point that fires the events, in the speaking voice. */
    ulna_voice voices[ULNA_MAX_VOICES];
} ulna_mixer;

/* The cosine and sine of a yaw. */
typedef struct ulna_heading {
    double cos, sin;
} ulna_heading;

struct ulna_logic {
    uint64_t clock;
    double x, y, z;
    ulna_heading heading;
    ulna_mixer mixers[];
};

_Static_assert(sizeof(ulna_mixer) == 16 + ULNA_MAX_VOICES * 48, "no padding");

static inline float *ulna_edit_parameters(const ulna_animator *animator, ulna_logic *logic) {
    return (float *)(void *)(logic->mixers + animator->layer_count);
}

static inline const float *ulna_parameters(const ulna_animator *animator, const ulna_logic *logic) {
    return (const float *)(const void *)(logic->mixers + animator->layer_count);
}

static inline uint32_t ulna_speaking_voice(const ulna_mixer *mixer) {
    return mixer->voice_count > 1 && mixer->voices[1].flags & ULNA_VOICE_SPEAKS;
}

/* From now on, the current state's heaviest clip fires the events. */
static inline void ulna_mixer_reset_speaker(ulna_mixer *mixer) {
    mixer->speaker = mixer->voices[0].points[0];
    mixer->voices[1].flags &= (uint8_t)~ULNA_VOICE_SPEAKS;
}

static inline uint32_t ulna_source_count(const ulna_voice *voice) {
    return 1U + (voice->shares[0] > 0) + (voice->shares[1] > 0);
}

static inline float ulna_source_weight(const ulna_voice *voice, uint32_t source) {
    return source ? voice->shares[source - 1] : 1 - voice->shares[0] - voice->shares[1];
}

static inline bool ulna_is_mirrored(const ulna_voice *voice, const ulna_bound_point *point) {
    return point->mirror != ((voice->flags & ULNA_VOICE_MIRRORED) != 0);
}

/* Up to 1. At 0 or below, the layer does not show. */
static inline float ulna_layer_weight(const ulna_bound_layer *layer, const float *parameters) {
    const uint32_t parameter = layer->stored.weight_parameter;
    const float factor = parameter == ULNA_NONE ? 1 : parameters[parameter];
    return layer->stored.weight * (factor < 1 ? factor : 1);
}

#endif
