/* Writing the blob of runtime/packed/joints.h. */
#include "import/compress/job.h"

enum { MAX_RECORD_SIZE = 9 * ULNA_MAX_VARINT_SIZE };

static uint8_t *write_varint(uint8_t *at, uint64_t value) {
    for (; value >= 128; value >>= 7) {
        *at++ = (uint8_t)(value | 128);
    }
    *at++ = (uint8_t)value;
    return at;
}

static uint8_t *write_signed(uint8_t *at, const int64_t values[3]) {
    for (int i = 0; i < 3; i++) {
        at = write_varint(at,
                          values[i] < 0 ? 2 * ~(uint64_t)values[i] + 1 : 2 * (uint64_t)values[i]);
    }
    return at;
}

static uint8_t *write_member(uint8_t *at, const ulna_member *member, uint32_t *track_count) {
    uint8_t *kinds = at++;
    for (int index = 0; index < ULNA_TRACKS; index++) {
        const ulna_track *track = &member->tracks[index];
        const ulna_track_record *record = &track->record;
        *kinds |= (uint8_t)(track->kind << 2 * index);
        *track_count += track->kind != ULNA_KIND_ABSENT;
        if (track->kind >= ULNA_KIND_CONSTANT) {
            at = write_signed(at, record->centre);
        }
        if (track->kind != ULNA_KIND_ANIMATED) {
            continue;
        }
        if (record->axes[0] || record->axes[1] || record->axes[2]) {
            *kinds |= ULNA_KIND_HAS_AXES;
            at = write_signed(at, record->axes);
        }
        for (int i = 0; i < 3; i++) {
            at = write_varint(at, record->lanes[i] + 1U);
        }
    }
    return at;
}

bool ulna_write_joints(const ulna_job *job, ulna_packed_blob *blob) {
    const uint32_t joint_count = job->model->node_count;
    const size_t room = sizeof(ulna_joints_tail) + job->lane_count * sizeof(ulna_link) +
                        joint_count + (size_t)job->member_count * 3 * MAX_RECORD_SIZE;
    ulna_joints_tail *tail = ulna_arena_allocate(job->arena, 1, room, job->error);
    if (!tail) {
        return false;
    }
    tail->joint_count = (uint16_t)joint_count;
    memcpy(tail->quantum_exponents, job->quantum_exponents, sizeof tail->quantum_exponents);
    for (uint32_t index = 0; index < job->lane_count; index++) {
        const ulna_lane *lane = &job->lanes[index];
        if (lane->leader != ULNA_NONE) {
            tail->links[tail->link_count++] = ulna_link_make(index, lane->leader, lane->share);
        }
    }
    uint8_t *at = (uint8_t *)(tail->links + tail->link_count);
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        const uint32_t member = job->member_of[joint];
        at = member == ULNA_NONE ? at + 1
                                 : write_member(at, &job->members[member], &tail->track_count);
    }
    *blob = (ulna_packed_blob){0};
    if (tail->track_count == 0) {
        return true;
    }
    const size_t size = ulna_round_up((uint64_t)(at - (uint8_t *)tail), _Alignof(ulna_joints_tail));
    ulna_lanes *lanes = ulna_quantized_write(&job->quantized, size, job->arena, job->error);
    if (!lanes) {
        return false;
    }
    memcpy(ulna_at(lanes, lanes->tail), tail, size);
    *blob = (ulna_packed_blob){lanes, lanes->size};
    return true;
}
