#include "runtime/property/bind.h"

#include "runtime/base/sort.h"
#include "runtime/clip/check.h"
#include "runtime/clip/program.h"
#include "runtime/clip/stored.h"
#include "runtime/property/destination.h"
#include "runtime/property/match.h"

#include <inttypes.h>

typedef struct bound_track {
    ulna_packed_track track;
    uint32_t offset;
} bound_track;

/* The program and the scratch of binding follow the tracks. */
struct ulna_property_binding {
    const ulna_clip *clip;
    uint32_t program;
    uint32_t track_count;
    bound_track tracks[];
};

/* The bytes that a channel writes. */
typedef struct extent {
    uint32_t offset, size;
    uint32_t channel, property;
    uint32_t target;
} extent;

typedef struct binding_plan {
    uint32_t target_count, object_count; /* Each packed track is a target, after the clip's own. */
    uint32_t program, targets, objects, target_order, object_order, writes, extents;
    uint64_t size;
} binding_plan;

typedef struct binder {
    const ulna_clip *clip;
    const ulna_destination *destination;
    ulna_joint_finder finder; /* With one, channels that move joints are skipped. */
    ulna_bind_report *report;
    ulna_candidates targets, objects;
    extent *extents;
    uint32_t extent_count;
} binder;

void ulna_report_bound(ulna_bind_report *report) {
    if (report) {
        report->bound_count++;
    }
}

void ulna_report_unbound(ulna_bind_report *report, const ulna_channel_info *channel,
                         ulna_unbound_reason reason) {
    if (!report) {
        return;
    }
    if (report->unbound && report->unbound_count < report->capacity) {
        report->unbound[report->unbound_count] =
            (ulna_unbound){channel->target, channel->property, reason};
    }
    report->unbound_count++;
}

ulna_result ulna_check_fit(const ulna_channel_info *channel, uint32_t index,
                           const ulna_property *property, ulna_error *error) {
    ulna_result result = ULNA_OK;
    const uint32_t end = channel->first + channel->array_size;
    if (channel->type != property->type) {
        result = ULNA_FAIL(error, ULNA_ERROR_BIND_TYPE, "it writes %s, but \"%.100s\" is %s",
                           ulna_value_name(channel->type), property->name,
                           ulna_value_name(property->type));
    } else if (end > property->count) {
        result =
            ULNA_FAIL(error, ULNA_ERROR_BIND_RANGE,
                      "it writes elements [%" PRIu32 ", %" PRIu32 "), but \"%.100s\" has %" PRIu32,
                      channel->first, end, property->name, property->count);
    }
    if (result != ULNA_OK) {
        ulna_error_name_channel(error, index, &channel->target, channel->property);
    }
    return result;
}

static binding_plan plan_memory(const ulna_clip *clip, const ulna_destination *destination,
                                bool with_joints) {
    const uint32_t keyed = ulna_clip_keyed_count(clip);
    const uint32_t tracks = with_joints ? ulna_clip_channel_count(clip) - keyed : 0;
    binding_plan plan = {.target_count = ulna_clip_target_count(clip) + tracks,
                         .size = sizeof(ulna_property_binding)};
    plan.object_count = plan.target_count > 0 ? destination->objects.count : 0;
    const uint32_t channels = keyed + tracks;
    const uint32_t longer = channels > plan.target_count ? channels : plan.target_count;
    ULNA_RESERVE(&plan.size, tracks, bound_track);
    plan.program = ulna_blob_reserve(&plan.size, ulna_program_size(clip), 1, ULNA_BLOB_ALIGNMENT);
    plan.targets = ULNA_RESERVE(&plan.size, plan.target_count, ulna_candidate);
    plan.objects = ULNA_RESERVE(&plan.size, plan.object_count, ulna_candidate);
    plan.target_order = ULNA_RESERVE(&plan.size, longer, uint32_t); /* Later it sorts extents. */
    plan.object_order = ULNA_RESERVE(&plan.size, plan.object_count, uint32_t);
    plan.writes = ULNA_RESERVE(&plan.size, keyed, ulna_write);
    plan.extents = ULNA_RESERVE(&plan.size, channels, extent);
    plan.size = ulna_round_up(plan.size, ULNA_BLOB_ALIGNMENT);
    return plan;
}

static ulna_target wanted_object(const binder *state, uint32_t index) {
    const ulna_target target = ulna_clip_target(state->clip, index);
    const uint32_t joint = state->finder.find && ulna_schema_targets_joints(target.schema)
                               ? state->finder.find(state->finder.context, &target)
                               : ULNA_NONE;
    return joint == ULNA_NONE ? target : (ulna_target){target.schema, joint, ""};
}

static void match_objects(const binder *state) {
    const ulna_destination *destination = state->destination;
    const ulna_stored_object *objects =
        ULNA_DESTINATION_TABLE(ulna_stored_object, destination, objects);
    for (uint32_t i = 0; i < state->objects.count; i++) {
        const char *name = ulna_strings_get(destination, destination->strings, objects[i].name);
        state->objects.items[i] =
            (ulna_candidate){{objects[i].schema, objects[i].id, name}, ULNA_NONE};
    }
    uint32_t count = 0;
    for (; count < ulna_clip_target_count(state->clip); count++) {
        state->targets.items[count] = (ulna_candidate){wanted_object(state, count), ULNA_NONE};
    }
    for (ulna_packed_track track = {0}; count < state->targets.count; count++) {
        ulna_packed_joints_next(ulna_clip_packed_joints(state->clip), &track);
        state->targets.items[count] =
            (ulna_candidate){ulna_clip_track_info(state->clip, &track).target, ULNA_NONE};
    }
    ulna_match_targets(&state->targets, &state->objects);
}

/* Fills in `write` for its channel, or sets its offset to ULNA_NONE if that is left unbound. */
static ulna_result place_channel(binder *state, const ulna_channel_info *channel, uint32_t target,
                                 ulna_write *write, ulna_error *error) {
    const uint32_t partner = state->targets.items[target].partner;
    const ulna_target *object =
        partner == ULNA_NONE ? NULL : &state->objects.items[partner].identity;
    const uint32_t field = object ? ulna_destination_find_field(state->destination, object->schema,
                                                                object->object, channel->property)
                                  : ULNA_NONE;
    write->offset = ULNA_NONE;
    if (field == ULNA_NONE) {
        ulna_report_unbound(state->report, channel,
                            object ? ULNA_NO_SUCH_PROPERTY : ULNA_NO_SUCH_OBJECT);
        return ULNA_OK;
    }
    const ulna_property property = ulna_destination_field(state->destination, field).property;
    const ulna_result result = ulna_check_fit(channel, write->channel, &property, error);
    if (result == ULNA_OK) {
        const uint32_t size = ulna_value_size(property.type);
        write->offset = property.offset + channel->first * size;
        write->quaternion = property.quaternion;
        state->extents[state->extent_count++] = (extent){write->offset, channel->array_size * size,
                                                         write->channel, property.id, target};
        ulna_report_bound(state->report);
    }
    return result;
}

static ulna_result place_keyed(binder *state, ulna_write *writes, uint32_t *count,
                               ulna_error *error) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < ulna_clip_keyed_count(state->clip) && !result; i++) {
        const ulna_channel_info channel = ulna_clip_keyed_info(state->clip, i);
        if (!state->finder.find || !ulna_moves_joint(channel.target.schema, channel.property)) {
            const uint32_t target = ulna_clip_keyed_channels(state->clip)[i].target;
            writes[*count] = (ulna_write){.channel = i};
            result = place_channel(state, &channel, target, &writes[*count], error);
            *count += writes[*count].offset != ULNA_NONE;
        }
    }
    return result;
}

static ulna_result place_tracks(binder *state, ulna_property_binding *binding, ulna_error *error) {
    const uint32_t first_target = ulna_clip_target_count(state->clip);
    ulna_packed_track track = {0};
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; first_target + i < state->targets.count && !result; i++) {
        ulna_packed_joints_next(ulna_clip_packed_joints(state->clip), &track);
        const ulna_channel_info channel = ulna_clip_track_info(state->clip, &track);
        ulna_write write = {.channel = ulna_clip_keyed_count(state->clip) + i};
        result = place_channel(state, &channel, first_target + i, &write, error);
        if (write.offset != ULNA_NONE) {
            binding->tracks[binding->track_count++] = (bound_track){track, write.offset};
        }
    }
    return result;
}

static int by_offset(const void *context, uint32_t a, uint32_t b) {
    const extent *extents = context;
    return ULNA_COMPARE(extents[a].offset, extents[b].offset);
}

static ulna_result check_overlaps(const binder *state, uint32_t *order, ulna_error *error) {
    ulna_sort_indices(order, state->extent_count, by_offset, state->extents);
    for (uint32_t i = 1; i < state->extent_count; i++) {
        const extent *left = &state->extents[order[i - 1]], *right = &state->extents[order[i]];
        if (left->offset + left->size > right->offset) {
            ulna_error_set(error, ULNA_ERROR_BIND_OVERLAP,
                           "it would write byte %" PRIu32 " of the block, as channel %" PRIu32
                           " does",
                           right->offset, left->channel);
            ulna_error_name_channel(error, right->channel,
                                    &state->targets.items[right->target].identity, right->property);
            return ULNA_ERROR_BIND_OVERLAP;
        }
    }
    return ULNA_OK;
}

/* Without a finder, this binds every channel. */
ulna_result ulna_pose_properties_bind(const ulna_clip *clip, const ulna_destination *destination,
                                      ulna_joint_finder finder, void *memory,
                                      ulna_bind_report *report, ulna_error *error) {
    const binding_plan plan = plan_memory(clip, destination, !finder.find);
    binder state = {.clip = clip,
                    .destination = destination,
                    .finder = finder,
                    .report = report,
                    .targets = {ulna_at(memory, plan.targets), ulna_at(memory, plan.target_order),
                                plan.target_count},
                    .objects = {ulna_at(memory, plan.objects), ulna_at(memory, plan.object_order),
                                plan.object_count},
                    .extents = ulna_at(memory, plan.extents)};
    ulna_property_binding *binding = memory;
    *binding = (ulna_property_binding){.clip = clip, .program = plan.program};
    ulna_write *writes = ulna_at(memory, plan.writes);
    uint32_t write_count = 0;

    match_objects(&state);
    ulna_result result = place_keyed(&state, writes, &write_count, error);
    result = result ? result : place_tracks(&state, binding, error);
    result = result ? result : check_overlaps(&state, state.targets.order, error);
    if (result == ULNA_OK) {
        ulna_program_create(clip, writes, write_count, ulna_at(memory, plan.program));
    }
    return result;
}

uint64_t ulna_pose_properties_binding_size(const ulna_clip *clip,
                                           const ulna_destination *destination) {
    return plan_memory(clip, destination, false).size;
}

size_t ulna_property_binding_size(const ulna_clip *clip, const ulna_destination *destination) {
    const uint64_t size = plan_memory(clip, destination, true).size;
    return size <= UINT32_MAX ? (size_t)size : sizeof(ulna_property_binding);
}

ulna_result ulna_property_binding_create(const ulna_clip *clip, const ulna_destination *destination,
                                         void *memory, size_t size,
                                         const ulna_property_binding **binding,
                                         ulna_bind_report *report, ulna_error *error) {
    if (report) {
        report->bound_count = report->unbound_count = 0;
    }
    const uint64_t needed = plan_memory(clip, destination, true).size;
    ulna_result result = ulna_check_memory("binding", memory, size, needed, error);
    if (result == ULNA_OK) {
        result = ulna_pose_properties_bind(clip, destination, (ulna_joint_finder){0}, memory,
                                           report, error);
    }
    *binding = result == ULNA_OK ? memory : NULL;
    return result;
}

void ulna_properties_sample(const ulna_property_binding *binding, ulna_time time, void *block) {
    ulna_program_run(ulna_const_at(binding, binding->program), time, block);
    for (uint32_t i = 0; i < binding->track_count; i++) {
        const bound_track *bound = &binding->tracks[i];
        ulna_packed_track_sample(ulna_clip_packed_joints(binding->clip),
                                 ulna_clip_skeleton(binding->clip), &bound->track, time,
                                 ulna_at(block, bound->offset));
    }
}
