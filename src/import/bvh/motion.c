/* The frames of a BVH file. Each row goes straight into keys, so only one is ever held. */
#include "import/base/limits.h"
#include "import/bvh/bvh.h"
#include "import/model/clip_builder.h"
#include "import/model/frame_grid.h"
#include "runtime/base/trig.h"

#include <string.h>

/* In seconds: how seven decimals round, and how far snapping may otherwise move the last frame. */
#define SEVEN_DECIMALS 5.1e-8
#define LARGEST_DRIFT 1e-4

static const struct {
    uint32_t property;
    ulna_value_type type;
} kinds[BVH_KIND_COUNT] = {[BVH_POSITION] = {ULNA_NODE_TRANSLATION, ULNA_FLOAT3},
                           [BVH_ROTATION] = {ULNA_NODE_ROTATION, ULNA_FLOAT4},
                           [BVH_SCALE] = {ULNA_NODE_SCALE, ULNA_FLOAT3}};

static ulna_result read_frame_count(bvh_file *file, uint32_t *count) {
    bvh_scanner *scan = &file->scan;
    ulna_result result = ulna_bvh_expect(scan, "MOTION");
    result = result ? result : ulna_bvh_expect(scan, "Frames");
    ulna_bvh_accept(scan, ":");
    result = result ? result : ulna_bvh_count(scan, "frames", ULNA_MAX_KEYS, count);
    /* A number takes two characters at the least, so a false count cannot claim much memory. */
    if (!result && 2 * (uint64_t)*count * file->column_count > (uint64_t)(scan->end - scan->at)) {
        return ULNA_FAIL(scan->error, ULNA_ERROR_FORMAT,
                         "the file is too short for %u frames of %u numbers; it may have been cut "
                         "short",
                         *count, file->column_count);
    }
    return result;
}

static ulna_result read_frame_time(bvh_scanner *scan, uint32_t count, ulna_time *frame_time) {
    double seconds = 0;
    ulna_result result = ULNA_OK;
    if (!ulna_bvh_accept(scan, "FrameTime")) {
        result = ulna_bvh_accept(scan, "Frame") ? ulna_bvh_expect(scan, "Time")
                                                : ulna_bvh_unexpected(scan, "Frame Time");
    }
    ulna_bvh_accept(scan, ":");
    result = result ? result : ulna_bvh_number(scan, &seconds);
    if (result || (count <= 1 && seconds == 0)) {
        return result;
    }
    if (seconds < 1e-6 || seconds * count > ulna_time_to_seconds(ULNA_MAX_DURATION)) {
        return ULNA_FAIL(scan->error, seconds < 1e-6 ? ULNA_ERROR_FORMAT : ULNA_ERROR_LIMIT,
                         "a Frame Time of %g s: frames must last a microsecond or more, and all "
                         "of them no more than the limit of 7 days",
                         seconds);
    }
    const double uncertainty = fmin(LARGEST_DRIFT / (count + 1), seconds / 2000);
    *frame_time = ulna_frame_time_snap(seconds, fmax(uncertainty, SEVEN_DECIMALS));
    return ULNA_OK;
}

/* A frame may be wrapped over lines, but must end where one does. */
static ulna_result read_row(bvh_file *file, double *row) {
    bvh_scanner *scan = &file->scan;
    const char *start = scan->at;
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < file->column_count && !result; i++) {
        result = ulna_bvh_number(scan, &row[i]);
    }
    if (result || ulna_bvh_at_line_end(scan)) {
        return result;
    }
    size_t found = 0;
    for (scan->at = start; !ulna_bvh_at_line_end(scan) && !result; found++) {
        result = ulna_bvh_number(scan, row);
    }
    if (result) {
        return result;
    }
    return ULNA_FAIL(scan->error, ULNA_ERROR_FORMAT,
                     "this frame has %zu numbers, but the joints have %u channels", found,
                     file->column_count);
}

static ulna_quat turn_about(uint8_t axis, double degrees) {
    /* Whole turns go first, while the angle is still a double. */
    const double within = fabs(degrees) <= 360 ? degrees : fmod(degrees, 360);
    const float half = (float)(within * (ULNA_PI / 360));
    const float sine = ulna_sin(half);
    return (ulna_quat){axis == 0 ? sine : 0, axis == 1 ? sine : 0, axis == 2 ? sine : 0,
                       ulna_cos(half)};
}

/* Rotations multiply in the channels' order. A position replaces that part of the OFFSET. */
static void store_keys(const bvh_file *file, uint32_t node, const double *row, size_t frame) {
    const bvh_joint *joint = &file->joints[node];
    const ulna_vec3 offset = file->source->model->nodes[node].rest.translation;
    float position[3] = {offset.x, offset.y, offset.z};
    float scale[3] = {1, 1, 1};
    ulna_quat rotation = ULNA_QUAT_IDENTITY;
    for (uint32_t i = 0; i < joint->channel_count; i++) {
        const bvh_channel channel = joint->channels[i];
        const double value = row[joint->first_column + i];
        if (channel.kind == BVH_POSITION) {
            position[channel.axis] = (float)(value * file->unit);
        } else if (channel.kind == BVH_SCALE) {
            scale[channel.axis] = (float)value;
        } else if (value != 0) {
            rotation = quat_mul(rotation, turn_about(channel.axis, value));
        }
    }
    if (joint->keys[BVH_POSITION]) {
        memcpy(joint->keys[BVH_POSITION] + 3 * frame, position, sizeof position);
    }
    if (joint->keys[BVH_ROTATION]) {
        memcpy(joint->keys[BVH_ROTATION] + 4 * frame, &rotation, sizeof rotation);
    }
    if (joint->keys[BVH_SCALE]) {
        memcpy(joint->keys[BVH_SCALE] + 3 * frame, scale, sizeof scale);
    }
}

static ulna_result read_frames(bvh_file *file, uint32_t count) {
    ulna_model *model = file->source->model;
    ulna_arena *scratch = file->source->scratch;
    ulna_error *error = file->scan.error;
    double *row = ULNA_NEW(scratch, file->column_count, double, error);
    uint32_t *moving = ULNA_NEW(scratch, model->node_count, uint32_t, error);
    if (!row || !moving) {
        return ulna_failure(error);
    }
    uint32_t moving_count = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        moving[moving_count] = node;
        moving_count += file->joints[node].channel_count > 0;
    }
    for (uint32_t frame = 0; frame < count; frame++) {
        if (!ulna_bvh_skip_space(&file->scan)) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "the file ends after %u of its %u frames; export it again, or correct "
                             "its Frames line",
                             frame, count);
        }
        const ulna_result result = read_row(file, row);
        if (result) {
            return result;
        }
        for (uint32_t i = 0; i < moving_count; i++) {
            store_keys(file, moving[i], row, frame);
        }
    }
    return ULNA_OK;
}

/* Adds a joint's channels, with room for the keys that are still to be read. */
static ulna_result add_channels(ulna_clip_builder *builder, bvh_joint *joint, uint32_t node,
                                const ulna_time *times, uint32_t count) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < joint->channel_count && !result; i++) {
        const uint8_t kind = joint->channels[i].kind;
        if (joint->keys[kind]) {
            continue;
        }
        joint->keys[kind] = ulna_model_allocate(builder->model, count,
                                                ulna_value_size(kinds[kind].type), builder->error);
        const ulna_channel_address address = {ULNA_SCHEMA_NODE, node, kinds[kind].property, 0};
        const ulna_sampler keys = {kinds[kind].type,  1, ULNA_LINEAR, count, times,
                                   joint->keys[kind], 0};
        result = keys.values ? ulna_clip_builder_add(builder, address, &keys)
                             : ulna_failure(builder->error);
    }
    return result;
}

static ulna_result read_clip(bvh_file *file, uint32_t count, ulna_time frame_time) {
    ulna_model *model = file->source->model;
    ulna_error *error = file->scan.error;
    const uint32_t key_count = file->column_count ? count : 0;
    ulna_time *times = ULNA_NEW(model->arena, key_count, ulna_time, error);
    model->clips = ULNA_NEW(model->arena, 1, ulna_model_clip, error);
    if (!times || !model->clips) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < key_count; i++) {
        times[i] = i * frame_time;
    }
    model->clip_count = 1;
    model->clips->frame_time = frame_time;
    ulna_clip_builder builder = {.model = model, .scratch = file->source->scratch, .error = error};
    ulna_result result = ULNA_OK;
    for (uint32_t node = 0; node < model->node_count && !result; node++) {
        result = add_channels(&builder, &file->joints[node], node, times, key_count);
    }
    result = result ? result : read_frames(file, key_count);
    return result ? result
                  : ulna_clip_builder_finish(&builder, "", (count - 1) * frame_time, model->clips);
}

ulna_result ulna_bvh_read_motion(bvh_file *file) {
    uint32_t count = 0;
    ulna_time frame_time = 0;
    ulna_result result = read_frame_count(file, &count);
    result = result ? result : read_frame_time(&file->scan, count, &frame_time);
    if (!result && count > 0) {
        result = read_clip(file, count, frame_time);
    }
    if (result || !ulna_bvh_skip_space(&file->scan)) {
        return result;
    }
    return ulna_model_warn(
        file->source->model, file->scan.error,
        "line %zu: what follows the %u frames that the file announces is ignored",
        ulna_bvh_line(&file->scan), count);
}
