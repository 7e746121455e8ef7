#include "runtime/packed/joints.h"

#include "runtime/base/trig.h"

static const ulna_joints_tail *tail_of(const ulna_packed_joints *joints) {
    return ULNA_CONST_AT(ulna_joints_tail, joints, joints->lanes.tail);
}

ulna_links ulna_packed_joints_links(const ulna_packed_joints *joints) {
    return (ulna_links){tail_of(joints)->links, tail_of(joints)->link_count};
}

/* Reading past the end yields zeros, and leaves `at` past the end for validation to see. */
typedef struct record_reader {
    const uint8_t *bytes;
    size_t at, size;
} record_reader;

static record_reader reader_at(const ulna_packed_joints *joints, uint32_t at) {
    const ulna_links links = ulna_packed_joints_links(joints);
    const uint8_t *records = (const uint8_t *)(links.items + links.count);
    const uint8_t *end = ULNA_CONST_AT(uint8_t, joints, joints->lanes.size);
    return (record_reader){records, at, (size_t)(end - records)};
}

static uint32_t read_byte(record_reader *reader) {
    const size_t at = reader->at;
    reader->at += at <= reader->size;
    return at < reader->size ? reader->bytes[at] : 0;
}

static uint64_t read_varint(record_reader *reader) {
    uint64_t value = 0;
    for (int i = 0; i < ULNA_MAX_VARINT_SIZE; i++) {
        const uint64_t byte = read_byte(reader);
        value |= (byte & 127) << 7 * i;
        if (byte < 128) {
            break;
        }
    }
    return value;
}

static void read_signed(record_reader *reader, int64_t values[3]) {
    for (int i = 0; i < 3; i++) {
        const uint64_t folded = read_varint(reader);
        values[i] = (int64_t)(folded >> 1) ^ -(int64_t)(folded & 1);
    }
}

static ulna_track_kind kind_of(const ulna_packed_track *track) {
    return (ulna_track_kind)(track->kinds >> 2 * (track->property - 1) & 3);
}

static ulna_track_record read_record(record_reader *reader, const ulna_packed_track *track) {
    ulna_track_record record = {.lanes = {ULNA_NONE, ULNA_NONE, ULNA_NONE}};
    if (kind_of(track) >= ULNA_KIND_CONSTANT) {
        read_signed(reader, record.centre);
    }
    if (kind_of(track) == ULNA_KIND_ANIMATED) {
        if (track->property == ULNA_NODE_ROTATION && track->kinds & ULNA_KIND_HAS_AXES) {
            read_signed(reader, record.axes);
        }
        for (int i = 0; i < 3; i++) {
            record.lanes[i] = (uint32_t)read_varint(reader) - 1;
        }
    }
    return record;
}

static bool step(const ulna_packed_joints *joints, ulna_packed_track *track,
                 ulna_track_record *record) {
    record_reader reader = reader_at(joints, track->next);
    do {
        if (track->property == 0 || track->property == ULNA_NODE_SCALE) {
            const uint32_t joint = track->joint + (track->property != 0);
            if (joint >= tail_of(joints)->joint_count) {
                return false;
            }
            *track = (ulna_packed_track){.joint = joint, .kinds = read_byte(&reader)};
        }
        track->property++;
    } while (kind_of(track) == ULNA_KIND_ABSENT);
    track->storage =
        kind_of(track) == ULNA_KIND_ANIMATED ? ULNA_STORED_PACKED : ULNA_STORED_CONSTANT;
    track->record = (uint32_t)reader.at;
    *record = read_record(&reader, track);
    track->next = (uint32_t)reader.at;
    return true;
}

bool ulna_packed_joints_next(const ulna_packed_joints *joints, ulna_packed_track *track) {
    ulna_track_record record;
    return step(joints, track, &record);
}

ulna_track_record ulna_packed_track_record(const ulna_packed_joints *joints,
                                           const ulna_packed_track *track) {
    record_reader reader = reader_at(joints, track->record);
    return read_record(&reader, track);
}

static bool links_are_valid(const ulna_packed_joints *joints) {
    const ulna_lanes *lanes = &joints->lanes;
    const ulna_links links = ulna_packed_joints_links(joints);
    if (links.count == 0) {
        return true;
    }
    bool linked[ULNA_LINKED_LANES] = {false};
    bool valid = lanes->lane_count <= ULNA_LINKED_LANES &&
                 ulna_blob_holds(lanes->size, lanes->tail,
                                 sizeof(ulna_joints_tail) + links.count * sizeof(ulna_link), 1, 1);
    for (uint32_t i = 0; valid && i < links.count; i++) {
        const uint32_t lane = ulna_link_lane(links.items[i]);
        valid = lane < lanes->lane_count && !linked[lane];
        linked[lane] = true;
    }
    for (uint32_t i = 0; valid && i < links.count; i++) {
        const uint32_t leader = ulna_link_leader(links.items[i]);
        valid = leader < lanes->lane_count && !linked[leader];
    }
    return valid;
}

static bool records_are_valid(const ulna_packed_joints *joints, const ulna_skeleton *skeleton) {
    const ulna_joints_tail *tail = tail_of(joints);
    const size_t size = reader_at(joints, 0).size;
    bool valid = tail->joint_count == ulna_skeleton_joint_count(skeleton) &&
                 tail->joint_count <= size && joints->lanes.lane_count <= 9U * tail->joint_count;
    for (int i = 0; i < 3; i++) {
        valid = valid && tail->quantum_exponents[i] <= ULNA_MAX_QUANTUM_EXPONENT;
    }
    ulna_packed_track track = {0};
    ulna_track_record record;
    uint32_t count = 0;
    for (; valid && step(joints, &track, &record); count++) {
        valid = track.next <= size;
        for (int i = 0; i < 3; i++) {
            valid = valid && record.lanes[i] + 1 <= joints->lanes.lane_count;
        }
    }
    return valid && count == tail->track_count;
}

ulna_result ulna_packed_joints_validate(const ulna_packed_joints *joints, size_t size,
                                        const ulna_skeleton *skeleton, ulna_error *error) {
    const ulna_result result =
        ulna_lanes_validate(&joints->lanes, size, sizeof(ulna_joints_tail), error);
    if (result == ULNA_OK && !(links_are_valid(joints) && records_are_valid(joints, skeleton))) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its table of packed tracks is damaged");
    }
    return result;
}

ulna_frames ulna_packed_joints_frames(const ulna_packed_joints *joints) {
    return ulna_lanes_frames(&joints->lanes);
}

uint32_t ulna_packed_joints_track_count(const ulna_packed_joints *joints) {
    return tail_of(joints)->track_count;
}

static ulna_vec3 in_quanta(const int64_t values[3], int exponent) {
    const float quantum = ldexpf(1, exponent);
    return (ulna_vec3){(float)values[0] * quantum, (float)values[1] * quantum,
                       (float)values[2] * quantum};
}

ulna_track_frame ulna_track_frame_from(const ulna_track_record *record, uint32_t property,
                                       const ulna_transform *rest, int quantum_exponent) {
    const ulna_vec3 difference = in_quanta(record->centre, quantum_exponent);
    if (property != ULNA_NODE_ROTATION) {
        const ulna_vec3 centre =
            vec3_add(property == ULNA_NODE_SCALE ? rest->scale : rest->translation, difference);
        return (ulna_track_frame){{centre.x, centre.y, centre.z, 0}, ULNA_QUAT_IDENTITY};
    }
    const ulna_quat centre = quat_mul(rest->rotation, ulna_quat_from_parameters(difference));
    const ulna_quat axes = ulna_quat_from_parameters(in_quanta(record->axes, quantum_exponent));
    return (ulna_track_frame){quat_tidy(quat_mul(centre, quat_conjugate(axes))), axes};
}

ulna_track_frame ulna_packed_track_frame(const ulna_packed_joints *joints,
                                         const ulna_skeleton *skeleton,
                                         const ulna_packed_track *track,
                                         const ulna_track_record *record) {
    const ulna_transform rest = ulna_skeleton_joint(skeleton, track->joint).rest;
    return ulna_track_frame_from(record, track->property, &rest,
                                 tail_of(joints)->quantum_exponents[track->property - 1]);
}

ulna_chart ulna_chart_from(const ulna_track_frame *frame) {
    static const ulna_quat units[3] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    ulna_chart chart = {.centre = quat_tidy(quat_mul(frame->left, frame->right))};
    for (int i = 0; i < 3; i++) {
        chart.axes[i] = quat_tidy(quat_mul(quat_mul(frame->left, units[i]), frame->right));
    }
    return chart;
}

static ulna_quat rotation_on(const ulna_chart *chart, ulna_vec3 p) {
    const ulna_quat xy = quat_add(quat_scale(chart->axes[0], p.x), quat_scale(chart->axes[1], p.y));
    const ulna_quat zw = quat_add(quat_scale(chart->axes[2], p.z), chart->centre);
    return quat_sub(quat_scale(quat_add(xy, zw), 2 / (1 + vec3_dot(p, p))), chart->centre);
}

/* `centre` plus the track's lanes. */
static ulna_vec3 sample_lanes(const ulna_lanes *lanes, const ulna_track_record *record,
                              ulna_moment moment, ulna_vec3 centre) {
    float values[3] = {centre.x, centre.y, centre.z};
    for (int i = 0; i < 3; i++) {
        if (record->lanes[i] != ULNA_NONE) {
            values[i] += ulna_lanes_sample_one(lanes, moment, record->lanes[i]);
        }
    }
    return (ulna_vec3){values[0], values[1], values[2]};
}

static ulna_quat sample_rotation(const ulna_packed_joints *joints, const ulna_track_record *record,
                                 const ulna_track_frame *frame, ulna_moment moment) {
    const ulna_vec3 own = sample_lanes(&joints->lanes, record, moment, (ulna_vec3){0, 0, 0});
    float values[3] = {own.x, own.y, own.z};
    const ulna_links links = ulna_packed_joints_links(joints);
    for (const ulna_link *link = links.items; link < links.items + links.count; link++) {
        for (int i = 0; i < 3; i++) {
            if (record->lanes[i] == ulna_link_lane(*link)) {
                const uint32_t leader = ulna_link_leader(*link);
                /* The kernels add a centre of zero, which a negative zero does not survive. */
                values[i] += ulna_link_share(*link) *
                             (0 + ulna_lanes_sample_one(&joints->lanes, moment, leader));
            }
        }
    }
    const ulna_chart chart = ulna_chart_from(frame);
    return rotation_on(&chart, (ulna_vec3){values[0], values[1], values[2]});
}

static ulna_quat slerp_unless_still(ulna_quat from, ulna_quat to, float share) {
    const ulna_quat change = quat_sub(from, to);
    return quat_dot(change, change) == 0 ? from : ulna_quat_slerp(from, to, share);
}

void ulna_packed_track_sample(const ulna_packed_joints *joints, const ulna_skeleton *skeleton,
                              const ulna_packed_track *track, ulna_time time, float *value) {
    const ulna_lanes *lanes = &joints->lanes;
    const ulna_track_record record = ulna_packed_track_record(joints, track);
    const ulna_track_frame frame = ulna_packed_track_frame(joints, skeleton, track, &record);
    const ulna_moment moment = ulna_lanes_moment(lanes, time);
    if (track->property != ULNA_NODE_ROTATION) {
        const ulna_vec3 centre = {frame.left.x, frame.left.y, frame.left.z};
        const ulna_vec3 vector = sample_lanes(lanes, &record, moment, centre);
        memcpy(value, &vector, sizeof vector);
        return;
    }
    ulna_quat rotation = frame.left;
    if (track->storage == ULNA_STORED_PACKED && ulna_lanes_turn_far(lanes, moment)) {
        const ulna_moment start = {moment.frame, 0}, end = {moment.frame, 1};
        rotation = slerp_unless_still(sample_rotation(joints, &record, &frame, start),
                                      sample_rotation(joints, &record, &frame, end), moment.share);
    } else if (track->storage == ULNA_STORED_PACKED) {
        rotation = sample_rotation(joints, &record, &frame, moment);
    }
    memcpy(value, &rotation, sizeof rotation);
}
