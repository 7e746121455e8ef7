#include "runtime/binding/binding.h"

#include "runtime/clip/stored.h"
#include "runtime/packed/decoder.h"
#include "runtime/property/bind.h"
#include "runtime/skeleton/skeleton.h"

enum { CACHE_LINE = 64 };

/* Offsets from the first cache line after the binding's header. */
typedef struct layout {
    ulna_decoder_layout decoder;
    uint32_t base, program, properties, sources, writes;
    uint64_t size;
} layout;

static layout lay_out(const ulna_clip *clip, const ulna_skeleton *skeleton) {
    const uint64_t properties =
        ulna_pose_properties_binding_size(clip, ulna_skeleton_properties(skeleton));
    layout at = {0};
    at.base = ulna_blob_reserve(&at.size, ulna_pose_size(skeleton), 1, CACHE_LINE);
    at.decoder =
        ulna_decoder_lay_out(ulna_clip_packed_joints(clip), skeleton->joint_count, &at.size);
    at.program = ulna_blob_reserve(&at.size, ulna_program_size(clip), 1, ULNA_BLOB_ALIGNMENT);
    at.properties = ulna_blob_reserve(&at.size, properties, 1, ULNA_BLOB_ALIGNMENT);
    at.sources = ULNA_RESERVE(&at.size, 3 * (uint64_t)skeleton->joint_count, ulna_track_source);
    at.writes = ULNA_RESERVE(&at.size, ulna_clip_keyed_count(clip), ulna_write);
    return at;
}

static uint64_t size_of(const layout *at) {
    return ulna_round_up(sizeof(ulna_binding) + CACHE_LINE + at->size, ULNA_ALIGNMENT);
}

size_t ulna_binding_size(const ulna_clip *clip, const ulna_skeleton *skeleton) {
    const layout at = lay_out(clip, skeleton);
    return size_of(&at) <= UINT32_MAX ? (size_t)size_of(&at) : 0;
}

typedef struct binder {
    const ulna_clip *clip;
    const ulna_skeleton *skeleton;
    ulna_bind_report *report;
    ulna_decoder_draft decoder;
    ulna_track_source *sources;
} binder;

static uint32_t find_joint(const void *context, const ulna_target *target) {
    const binder *bind = context;
    const ulna_skeleton *own = ulna_clip_skeleton(bind->clip);
    if (own && target->object < own->joint_count) {
        return ulna_skeleton_match(own, (uint32_t)target->object, bind->skeleton);
    }
    return ulna_skeleton_find_target(bind->skeleton, target);
}

static void bind_packed_track(const binder *bind, const ulna_packed_track *track, uint32_t joint) {
    const ulna_packed_joints *joints = ulna_clip_packed_joints(bind->clip);
    const ulna_track_record record = ulna_packed_track_record(joints, track);
    const ulna_track_frame frame =
        ulna_packed_track_frame(joints, ulna_clip_skeleton(bind->clip), track, &record);
    const bool moves = ulna_decoder_add(&bind->decoder, track, &record, &frame, joint);
    bind->sources[3 * joint + track->property - 1] =
        (ulna_track_source){track->record, (uint16_t)track->joint, (uint8_t)track->kinds,
                            moves ? ULNA_SOURCE_PACKED : ULNA_SOURCE_CONSTANT};
}

static void bind_packed(const binder *bind) {
    const ulna_packed_joints *joints = ulna_clip_packed_joints(bind->clip);
    for (ulna_packed_track track = {0}; joints && ulna_packed_joints_next(joints, &track);) {
        const ulna_channel_info channel = ulna_clip_track_info(bind->clip, &track);
        const uint32_t joint = find_joint(bind, &channel.target);
        if (joint == ULNA_NONE) {
            ulna_report_unbound(bind->report, &channel, ULNA_NO_SUCH_OBJECT);
        } else {
            ulna_report_bound(bind->report);
            bind_packed_track(bind, &track, joint);
        }
    }
}

static ulna_result bind_keyed(const binder *bind, ulna_write *writes, uint32_t *count,
                              ulna_error *error) {
    const ulna_schema *schema = ulna_schema_builtin(ULNA_SCHEMA_NODE);
    for (uint32_t index = 0; index < ulna_clip_keyed_count(bind->clip); index++) {
        const ulna_channel_info channel = ulna_clip_keyed_info(bind->clip, index);
        if (!ulna_moves_joint(channel.target.schema, channel.property)) {
            continue;
        }
        const uint32_t joint = find_joint(bind, &channel.target);
        if (joint == ULNA_NONE) {
            ulna_report_unbound(bind->report, &channel, ULNA_NO_SUCH_OBJECT);
            continue;
        }
        const ulna_property *property = ulna_schema_property(schema, channel.property);
        const ulna_result result = ulna_check_fit(&channel, index, property, error);
        if (result != ULNA_OK) {
            return result;
        }
        ulna_track_source *source = &bind->sources[3 * joint + channel.property - 1];
        if (source->kind != ULNA_SOURCE_NONE) {
            return ULNA_FAIL(error, ULNA_ERROR_BIND_OVERLAP,
                             "channel %u and an earlier one both write the %s of joint '%s'", index,
                             property->name, ulna_skeleton_name(bind->skeleton, joint));
        }
        *source = (ulna_track_source){.index = index, .kind = ULNA_SOURCE_KEYS};
        const uint32_t place =
            ULNA_FIRST_PLACE + ulna_joint_lane(joint) + ulna_group_part(channel.property);
        writes[(*count)++] =
            (ulna_write){index, place * (uint32_t)sizeof(float), true, property->quaternion};
        ulna_report_bound(bind->report);
    }
    return ULNA_OK;
}

/* Fills everything that `binding` points to, in the tables after it. */
static ulna_result resolve(ulna_binding *binding, const layout *at, ulna_bind_report *report,
                           ulna_error *error) {
    const ulna_clip *clip = binding->clip;
    const uintptr_t end = (uintptr_t)(binding + 1);
    void *tables = ulna_at(binding + 1, ulna_round_up(end, CACHE_LINE) - end);
    ulna_pose *base = ulna_pose_create(binding->skeleton, ulna_at(tables, at->base));
    const binder bind = {clip, binding->skeleton, report,
                         ulna_decoder_begin(ulna_clip_packed_joints(clip), base, &at->decoder,
                                            tables, &binding->decoder),
                         ULNA_AT(ulna_track_source, tables, at->sources)};
    bind_packed(&bind);
    binding->sources = bind.sources;

    ulna_write *writes = ULNA_AT(ulna_write, tables, at->writes);
    uint32_t write_count = 0;
    ulna_result result = bind_keyed(&bind, writes, &write_count, error);
    if (result != ULNA_OK) {
        return result;
    }
    if (write_count > 0) {
        binding->keyed_joints =
            ulna_program_create(clip, writes, write_count, ulna_at(tables, at->program));
    }

    const uint32_t tracks = report->bound_count;
    void *properties = ulna_at(tables, at->properties);
    result = ulna_pose_properties_bind(clip, ulna_skeleton_properties(binding->skeleton),
                                       (ulna_joint_finder){find_joint, &bind}, properties, report,
                                       error);
    binding->properties = report->bound_count > tracks ? properties : NULL;
    return result;
}

ulna_result ulna_binding_create(const ulna_clip *clip, const ulna_skeleton *skeleton, void *memory,
                                size_t size, const ulna_binding **binding, ulna_bind_report *report,
                                ulna_error *error) {
    ulna_bind_report counts = {0};
    report = report ? report : &counts;
    report->bound_count = report->unbound_count = 0;
    *binding = NULL;
    const layout at = lay_out(clip, skeleton);
    ulna_result result = ulna_check_memory("binding", memory, size, size_of(&at), error);
    if (result != ULNA_OK) {
        return result;
    }
    ulna_binding *made = memset(memory, 0, (size_t)size_of(&at));
    *made = (ulna_binding){.clip = clip, .skeleton = skeleton};
    result = resolve(made, &at, report, error);
    if (result == ULNA_OK && report->bound_count == 0 && report->unbound_count > 0) {
        return ULNA_FAIL(error, ULNA_ERROR_BIND_NO_MATCH,
                         "none of the %u channels of clip '%s' finds its joint or property in the "
                         "skeleton; is it for another rig?",
                         report->unbound_count, ulna_clip_name(clip));
    }
    *binding = result == ULNA_OK ? made : NULL;
    return result;
}
