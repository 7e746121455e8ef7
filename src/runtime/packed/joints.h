/*
 * The packed joints blob: lanes whose tail says which track each one belongs to.
 *
 * After the tail's links, which join lanes of rotations, each joint has a byte of kinds (two bits
 * each for translation, rotation and scale, and ULNA_KIND_HAS_AXES) and then a record for each
 * track. Records are varints:
 *     constant     3: the difference from the rest value, in quanta
 *     animated     the same for its centre; 3 for a rotation's axes, if it has them;
 *                  3 lanes, each plus one, or 0 for a component that stays at the centre
 *
 * A rotation is centre * axes^-1 * R(p) * axes, where p is three modified Rodrigues parameters.
 * Rotations in records are such parameters too.
 */
#ifndef ULNA_PACKED_JOINTS_H
#define ULNA_PACKED_JOINTS_H

#include "runtime/base/algebra.h"
#include "runtime/packed/lanes.h"
#include "runtime/packed/links.h"

typedef enum ulna_track_kind {
    ULNA_KIND_ABSENT,
    ULNA_KIND_REST,
    ULNA_KIND_CONSTANT,
    ULNA_KIND_ANIMATED
} ulna_track_kind;

enum { ULNA_KIND_HAS_AXES = 64, ULNA_MAX_VARINT_SIZE = 6, ULNA_MAX_QUANTUM_EXPONENT = 20 };

struct ulna_packed_joints {
    ulna_lanes lanes;
};

typedef struct ulna_joints_tail {
    uint32_t track_count;
    uint16_t joint_count;
    uint16_t link_count;
    int8_t quantum_exponents[3]; /* A quantum is a power of two, so round values stay round. */
    uint8_t unused;
    ulna_link links[];
} ulna_joints_tail;

ulna_links ulna_packed_joints_links(const ulna_packed_joints *joints);

/* A record's numbers. */
typedef struct ulna_track_record {
    int64_t centre[3];
    int64_t axes[3];
    uint32_t lanes[3]; /* Or ULNA_NONE. */
} ulna_track_record;

/* A translation or scale is `left` plus the lanes. A rotation is left * R(lanes) * right. */
typedef struct ulna_track_frame {
    ulna_quat left, right;
} ulna_track_frame;

ulna_track_record ulna_packed_track_record(const ulna_packed_joints *joints,
                                           const ulna_packed_track *track);

ulna_track_frame ulna_track_frame_from(const ulna_track_record *record, uint32_t property,
                                       const ulna_transform *rest, int quantum_exponent);

ulna_track_frame ulna_packed_track_frame(const ulna_packed_joints *joints,
                                         const ulna_skeleton *skeleton,
                                         const ulna_packed_track *track,
                                         const ulna_track_record *record);

/* It has length 1 whatever the parameters, and takes no square root. */
static inline ulna_quat ulna_quat_from_parameters(ulna_vec3 p) {
    const float factor = 2 / (1 + vec3_dot(p, p));
    return (ulna_quat){p.x * factor, p.y * factor, p.z * factor, factor - 1};
}

/* left * R(p) * right, multiplied out: (centre + axes * p) * 2 / (1 + |p|^2) - centre. */
typedef struct ulna_chart {
    ulna_quat centre, axes[3];
} ulna_chart;

ulna_chart ulna_chart_from(const ulna_track_frame *frame);

#endif
