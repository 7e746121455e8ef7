/**
 * Results, time and the small value types that every other header uses.
 *
 * Unless a declaration says otherwise:
 *
 * - What is made in your memory has a pair of calls: X_size gives the bytes, aligned to
 *   ULNA_ALIGNMENT, that X_create needs. There is nothing to destroy. X_size never fails; for a
 *   bad description it may give 0, and X_create says what is wrong.
 * - What ulna allocates has an X_destroy, which accepts NULL. The runtime allocates nothing.
 * - A `_desc` describes an object to make, and `_options` steer one call. An `_info` comes from
 *   X_describe, and a `_report` tells what a call did.
 * - Inputs come first, then outputs, then the ulna_error.
 * - A `_count` is of items and a `_size` is of bytes. Names are UTF-8.
 * - Bad data gives a result. A NULL pointer or an index past its count is the caller's mistake,
 *   which at most an assert catches.
 */
#ifndef ULNA_BASE_H
#define ULNA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The build of a shared library defines this. Its users need not. */
#ifndef ULNA_EXPORT
#define ULNA_EXPORT
#endif

#ifdef __cplusplus
#define ULNA_API extern "C" ULNA_EXPORT
#else
#define ULNA_API extern ULNA_EXPORT
#endif

#define ULNA_VERSION "0.1.0"

/** Memory handed to ulna is aligned to this, as malloc's is. */
#define ULNA_ALIGNMENT 16

/** Assets, poses and skinned vertices are fastest at this, where no vector spans cache lines. */
#define ULNA_BEST_ALIGNMENT 64

/** An index that refers to nothing: no parent, no material, not found. */
#define ULNA_NONE UINT32_MAX

typedef enum ulna_result {
    ULNA_OK = 0,
    ULNA_ERROR_ARGUMENT,    /**< A description or an option contradicts itself. */
    ULNA_ERROR_MEMORY,      /**< Memory is too small, misaligned or exhausted. */
    ULNA_ERROR_FILE,        /**< A file cannot be read or written. */
    ULNA_ERROR_FORMAT,      /**< The bytes are damaged, or of another kind. */
    ULNA_ERROR_VERSION,     /**< The format's version is not one that ulna reads. */
    ULNA_ERROR_UNSUPPORTED, /**< The input is valid, but needs a feature that ulna lacks. */
    ULNA_ERROR_LIMIT,       /**< The input is past a stated limit. */
    ULNA_ERROR_NOT_FOUND,   /**< A name or an index refers to nothing. */

    /* Why a clip's description was refused, in the order of the checks. */
    ULNA_ERROR_CLIP_DURATION = 32,    /**< Negative, or past ULNA_MAX_DURATION. */
    ULNA_ERROR_CLIP_TABLE,            /**< A table's pointer and count disagree. */
    ULNA_ERROR_CLIP_INCOMPLETE,       /**< Some of the three tables are empty, but not all. */
    ULNA_ERROR_TARGET_SCHEMA,         /**< The schema is zero. */
    ULNA_ERROR_TARGET_OBJECT,         /**< The object is all ones. */
    ULNA_ERROR_TARGET_REPEATED,       /**< Two targets have one schema and object. */
    ULNA_ERROR_SAMPLER_TYPE,          /**< Not a ulna_value_type. */
    ULNA_ERROR_SAMPLER_ARRAY_SIZE,    /**< The array size is zero. */
    ULNA_ERROR_SAMPLER_INTERPOLATION, /**< Not a ulna_interpolation. */
    ULNA_ERROR_SAMPLER_NOT_STEP,      /**< Booleans and integers take step keys only. */
    ULNA_ERROR_SAMPLER_NO_KEYS,       /**< No keys, or null times or values. */
    ULNA_ERROR_SAMPLER_SIZE,          /**< The values' size is wrong, or overflows. */
    ULNA_ERROR_SAMPLER_TIME_RANGE,    /**< A key lies outside the clip. */
    ULNA_ERROR_SAMPLER_TIME_ORDER,    /**< Key times do not strictly rise. */
    ULNA_ERROR_SAMPLER_VALUE,         /**< A float is not finite, or a Boolean not 0 or 1. */
    ULNA_ERROR_CHANNEL_TARGET,        /**< The target index is out of range. */
    ULNA_ERROR_CHANNEL_SAMPLER,       /**< The sampler index is out of range. */
    ULNA_ERROR_CHANNEL_PROPERTY,      /**< The property is zero. */
    ULNA_ERROR_CHANNEL_RANGE,         /**< The end of the range does not fit in 32 bits. */
    ULNA_ERROR_TARGET_UNUSED,         /**< No channel uses a target. */
    ULNA_ERROR_SAMPLER_UNUSED,        /**< No channel uses a sampler. */
    ULNA_ERROR_CHANNEL_TYPE,          /**< Channels on one property differ in type. */
    ULNA_ERROR_CHANNEL_OVERLAP,       /**< Channels on one property overlap. */
    ULNA_ERROR_CLIP_EVENT,            /**< An event or marker is outside the clip, or malformed. */

    /* Why a destination or a binding was refused. */
    ULNA_ERROR_BIND_TYPE = 64, /**< The property exists, with another type. */
    ULNA_ERROR_BIND_RANGE,     /**< The channel runs past the end of the property. */
    ULNA_ERROR_BIND_OVERLAP,   /**< Two channels would write the same bytes. */
    ULNA_ERROR_BIND_MEANING,   /**< Quaternion meaning on another type, or two meanings. */
    ULNA_ERROR_BIND_REPEATED,  /**< A destination lists an object or a property twice. */
    ULNA_ERROR_BIND_NO_MATCH   /**< The skeleton has nothing that the clip moves. */
} ulna_result;

/** Filled in by a call that fails. Every `ulna_error *` argument may be NULL. */
typedef struct ulna_error {
    ulna_result code;
    char message[508];
} ulna_error;

/** Flicks: 1/705,600,000 s, which counts every common frame rate exactly and never drifts. */
typedef int64_t ulna_time;

#define ULNA_SECOND INT64_C(705600000)

/** The nearest time. Saturates at 100 years either way; NaN gives 0. */
ULNA_API ulna_time ulna_time_from_seconds(double seconds);

/** The way back, in double precision. */
ULNA_API double ulna_time_to_seconds(ulna_time time);

/* Space is right-handed and Y-up, in metres. */

typedef struct ulna_vec3 {
    float x, y, z;
} ulna_vec3;

typedef struct ulna_quat {
    float x, y, z, w;
} ulna_quat;

/** Scales, then rotates, then translates. */
typedef struct ulna_transform {
    ulna_vec3 translation;
    ulna_quat rotation;
    ulna_vec3 scale;
} ulna_transform;

/** Row-major and affine: `m[row][3]` is the translation. It may shear and mirror. */
typedef struct ulna_matrix {
    float m[3][4];
} ulna_matrix;

#endif
