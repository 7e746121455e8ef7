/* A curve of one number over time. */
#ifndef ULNA_FBX_CURVE_H
#define ULNA_FBX_CURVE_H

#include "import/fbx/scene.h"

/* Rising in how much sampling it takes to follow them. */
typedef enum fbx_segment { FBX_HOLD, FBX_HOLD_NEXT, FBX_LINEAR, FBX_CUBIC } fbx_segment;

/* A key, and the segment after it. Slopes are per second; weights are shares of the segment. */
typedef struct fbx_key {
    ulna_time time;
    float value;
    fbx_segment segment;
    float out_slope, next_in_slope;
    float out_weight, next_in_weight;
} fbx_key;

#define FBX_PLAIN_WEIGHT (1.0F / 3)

typedef enum fbx_beyond {
    FBX_STAY,
    FBX_KEEP_SLOPE,
    FBX_REPEAT,
    FBX_MIRROR,
    FBX_REPEAT_RELATIVE
} fbx_beyond;

typedef struct fbx_extrapolation {
    fbx_beyond mode;
    int32_t cycles; /* Negative is endless. */
} fbx_extrapolation;

typedef struct fbx_curve {
    fbx_key *keys;
    uint32_t count;        /* 1 if the curve is constant. */
    uint32_t cursor;       /* The segment last used, where a search starts. */
    ulna_time first, last; /* Of the keys in the file. */
    fbx_extrapolation before, after;
    fbx_segment roughest;
} fbx_curve;

/* How a key's tangents come about, as version 7000 stores it. */
typedef struct fbx_key_style {
    uint32_t flags;
    float data[3]; /* Two slopes, two biases, or tension, continuity and bias. */
    float out_weight, next_in_weight;
} fbx_key_style;

enum {
    FBX_KEY_CONSTANT = 0x2,
    FBX_KEY_LINEAR = 0x4,
    FBX_KEY_CUBIC = 0x8,
    FBX_KEY_NEXT = 0x100, /* Only with FBX_KEY_CONSTANT. */
    FBX_KEY_TCB = 0x200,
    FBX_KEY_USER = 0x400,
    FBX_KEY_FLAT_BESIDE_EQUAL = 0x1000,
    FBX_KEY_TIME_INDEPENDENT = 0x2000,
    FBX_KEY_NO_OVERSHOOT = 0x4000,
    FBX_KEY_OUT_WEIGHT = 0x1000000,
    FBX_KEY_NEXT_IN_WEIGHT = 0x2000000
};

/* Sets a key's segment and tangents. All times and values are in place, and keys come in order. */
void ulna_fbx_style_key(fbx_curve *curve, uint32_t index, const fbx_key_style *style);

/* Checks a curve whose keys are styled, and reads its extrapolation from `record`. */
bool ulna_fbx_finish_curve(fbx_scene *scene, const fbx_record *record, fbx_curve *curve);

/* Reads an AnimationCurve. One without keys yields a count of 0. */
bool ulna_fbx_read_curve(fbx_scene *scene, const fbx_record *record, fbx_curve *curve);

double ulna_fbx_curve_value(fbx_curve *curve, ulna_time time);

/* The same for many times, which is fastest if they rise. */
void ulna_fbx_curve_values(fbx_curve *curve, const ulna_time *times, size_t count, double *values);

#endif
