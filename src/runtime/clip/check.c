#include "runtime/clip/check.h"

#include "runtime/base/sort.h"
#include "runtime/clip/format.h"
#include "ulna/schema.h"

#include <inttypes.h>

void ulna_error_name_channel(ulna_error *error, uint32_t channel, const ulna_target *target,
                             uint32_t property) {
    const ulna_schema *schema = ulna_schema_builtin(target->schema);
    const ulna_property *known = schema ? ulna_schema_property(schema, property) : NULL;
    const char *name = target->name ? target->name : "";
    if (known) {
        ulna_error_prefix(error, "channel %" PRIu32 " (%s of %s %" PRIu64 " \"%.100s\")", channel,
                          known->name, schema->name, target->object, name);
    } else {
        ulna_error_prefix(
            error, "channel %" PRIu32 " (property %" PRIu32 " of object %" PRIu64 " \"%.100s\")",
            channel, property, target->object, name);
    }
}

static void blame_channel(const ulna_clip_desc *desc, uint32_t index, ulna_error *error) {
    const ulna_channel *channel = &desc->channels[index];
    if (channel->target < desc->target_count) {
        ulna_error_name_channel(error, index, &desc->targets[channel->target], channel->property);
    } else {
        ulna_error_prefix(error, "channel %" PRIu32, index);
    }
}

/* A fault of a target or a sampler is named with the first channel that uses it. */
static void blame_user(const ulna_clip_desc *desc, bool is_target, uint32_t index,
                       ulna_error *error) {
    ulna_error_prefix(error, "%s %" PRIu32, is_target ? "target" : "sampler", index);
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        if ((is_target ? desc->channels[i].target : desc->channels[i].sampler) == index) {
            blame_channel(desc, i, error);
            return;
        }
    }
}

ulna_result ulna_clip_check_tables(const ulna_clip_desc *desc, ulna_error *error) {
    if (!desc) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "the clip's description is NULL");
    }
    if (desc->duration < 0 || desc->duration > ULNA_MAX_DURATION) {
        return ULNA_FAIL(error, ULNA_ERROR_CLIP_DURATION,
                         "a duration of %g s is not between 0 and the limit of %g s",
                         ulna_time_to_seconds(desc->duration),
                         ulna_time_to_seconds(ULNA_MAX_DURATION));
    }
    const struct {
        const char *name;
        const void *items;
        uint32_t count;
    } tables[] = {{"targets", desc->targets, desc->target_count},
                  {"samplers", desc->samplers, desc->sampler_count},
                  {"channels", desc->channels, desc->channel_count},
                  {"events", desc->events, desc->event_count},
                  {"markers", desc->markers, desc->marker_count}};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (!tables[i].items != !tables[i].count) {
            return ULNA_FAIL(error, ULNA_ERROR_CLIP_TABLE,
                             "there are %" PRIu32 " %s, but their pointer is %s", tables[i].count,
                             tables[i].name, tables[i].items ? "not NULL" : "NULL");
        }
    }
    if (!desc->targets != !desc->channels || !desc->samplers != !desc->channels) {
        return ULNA_FAIL(error, ULNA_ERROR_CLIP_INCOMPLETE,
                         "there are %" PRIu32 " targets, %" PRIu32 " samplers and %" PRIu32
                         " channels; a clip needs some of each, or none of any",
                         desc->target_count, desc->sampler_count, desc->channel_count);
    }
    return ULNA_OK;
}

static int by_identity(const void *context, uint32_t a, uint32_t b) {
    const ulna_target *targets = context;
    const int order = ULNA_COMPARE(targets[a].schema, targets[b].schema);
    return order ? order : ULNA_COMPARE(targets[a].object, targets[b].object);
}

static ulna_result find_bad_target(const ulna_clip_desc *desc, uint32_t *order, uint32_t *culprit,
                                   ulna_error *error) {
    for (uint32_t i = 0; i < desc->target_count; i++) {
        *culprit = i;
        if (desc->targets[i].schema == 0) {
            return ULNA_FAIL(error, ULNA_ERROR_TARGET_SCHEMA, "the schema is zero");
        }
        if (desc->targets[i].object == UINT64_MAX) {
            return ULNA_FAIL(error, ULNA_ERROR_TARGET_OBJECT, "the object is all ones");
        }
    }
    ulna_sort_indices(order, desc->target_count, by_identity, desc->targets);
    for (uint32_t i = 1; i < desc->target_count; i++) {
        *culprit = order[i];
        if (by_identity(desc->targets, order[i - 1], order[i]) == 0) {
            return ULNA_FAIL(error, ULNA_ERROR_TARGET_REPEATED,
                             "target %" PRIu32 " has the same schema and object", order[i - 1]);
        }
    }
    return ULNA_OK;
}

static ulna_result check_targets(const ulna_clip_desc *desc, uint32_t *order, ulna_error *error) {
    uint32_t culprit = 0;
    const ulna_result result = find_bad_target(desc, order, &culprit, error);
    if (result != ULNA_OK) {
        blame_user(desc, true, culprit, error);
    }
    return result;
}

ulna_result ulna_sampler_check_shape(const ulna_sampler *sampler, ulna_error *error) {
    if (!ulna_value_known(sampler->type)) {
        return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_TYPE, "%d is not a value type",
                         (int)sampler->type);
    }
    if (sampler->array_size == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_ARRAY_SIZE,
                         "the array size is zero; a single value has size 1");
    }
    if ((unsigned)sampler->interpolation > ULNA_CUBIC) {
        return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_INTERPOLATION, "%d is not an interpolation",
                         (int)sampler->interpolation);
    }
    if (!ulna_value_is_float(sampler->type) && sampler->interpolation != ULNA_STEP) {
        return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_NOT_STEP, "%s values take step keys only",
                         ulna_value_name(sampler->type));
    }
    if (sampler->key_count == 0 || !sampler->times || !sampler->values) {
        return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_NO_KEYS, "%s",
                         sampler->key_count ? "the times or values are NULL" : "there are no keys");
    }
    const uint64_t key_size =
        ulna_key_size(sampler->type, sampler->array_size, sampler->interpolation);
    if (sampler->values_size / sampler->key_count != key_size ||
        sampler->values_size % sampler->key_count != 0) {
        return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_SIZE,
                         "the values have %zu bytes, which is not %" PRIu32 " keys of %" PRIu64,
                         sampler->values_size, sampler->key_count, key_size);
    }
    return ULNA_OK;
}

static ulna_result check_times(const ulna_sampler *sampler, ulna_time duration, ulna_error *error) {
    const ulna_time *times = sampler->times;
    for (uint32_t key = 0; key < sampler->key_count; key++) {
        if (times[key] < 0 || times[key] > duration) {
            return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_TIME_RANGE,
                             "key %" PRIu32 " is at %.9g s, outside the clip's %.9g s", key,
                             ulna_time_to_seconds(times[key]), ulna_time_to_seconds(duration));
        }
        if (key > 0 && times[key] <= times[key - 1]) {
            return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_TIME_ORDER,
                             "key %" PRIu32 " is at %.9g s, no later than the one before", key,
                             ulna_time_to_seconds(times[key]));
        }
    }
    return ULNA_OK;
}

static ulna_result check_values(const ulna_sampler *sampler, ulna_error *error) {
    if (ulna_values_legal(sampler->type, sampler->values, sampler->values_size)) {
        return ULNA_OK;
    }
    const size_t key_size = sampler->values_size / sampler->key_count;
    size_t key = 0;
    while (ulna_values_legal(sampler->type, ulna_const_at(sampler->values, key * key_size),
                             key_size)) {
        key++;
    }
    return ULNA_FAIL(error, ULNA_ERROR_SAMPLER_VALUE, "key %zu holds %s", key,
                     sampler->type == ULNA_BOOL ? "a Boolean other than 0 and 1"
                                                : "a NaN or an infinity");
}

static ulna_result check_sampler(const ulna_sampler *sampler, ulna_time duration,
                                 ulna_error *error) {
    ulna_result result = ulna_sampler_check_shape(sampler, error);
    result = result ? result : check_times(sampler, duration, error);
    return result ? result : check_values(sampler, error);
}

static ulna_result check_samplers(const ulna_clip_desc *desc, ulna_error *error) {
    for (uint32_t i = 0; i < desc->sampler_count; i++) {
        const ulna_result result = check_sampler(&desc->samplers[i], desc->duration, error);
        if (result != ULNA_OK) {
            blame_user(desc, false, i, error);
            return result;
        }
    }
    return ULNA_OK;
}

static uint64_t channel_end(const ulna_clip_desc *desc, const ulna_channel *channel) {
    return (uint64_t)channel->first + desc->samplers[channel->sampler].array_size;
}

static ulna_result check_channel(const ulna_clip_desc *desc, const ulna_channel *channel,
                                 ulna_error *error) {
    if (channel->target >= desc->target_count) {
        return ULNA_FAIL(error, ULNA_ERROR_CHANNEL_TARGET,
                         "there is no target %" PRIu32 "; the clip has %" PRIu32, channel->target,
                         desc->target_count);
    }
    if (channel->sampler >= desc->sampler_count) {
        return ULNA_FAIL(error, ULNA_ERROR_CHANNEL_SAMPLER,
                         "there is no sampler %" PRIu32 "; the clip has %" PRIu32, channel->sampler,
                         desc->sampler_count);
    }
    if (channel->property == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_CHANNEL_PROPERTY, "the property is zero");
    }
    if (channel_end(desc, channel) > UINT32_MAX) {
        return ULNA_FAIL(error, ULNA_ERROR_CHANNEL_RANGE,
                         "the range [%" PRIu32 ", %" PRIu64 ") does not fit in 32 bits",
                         channel->first, channel_end(desc, channel));
    }
    return ULNA_OK;
}

static ulna_result check_channels(const ulna_clip_desc *desc, ulna_error *error) {
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        const ulna_result result = check_channel(desc, &desc->channels[i], error);
        if (result != ULNA_OK) {
            blame_channel(desc, i, error);
            return result;
        }
    }
    return ULNA_OK;
}

static ulna_result check_used(const ulna_clip_desc *desc, bool targets, uint32_t *used,
                              ulna_error *error) {
    const uint32_t count = targets ? desc->target_count : desc->sampler_count;
    memset(used, 0, count * sizeof *used);
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        used[targets ? desc->channels[i].target : desc->channels[i].sampler] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!used[i]) {
            return ULNA_FAIL(error, targets ? ULNA_ERROR_TARGET_UNUSED : ULNA_ERROR_SAMPLER_UNUSED,
                             "no channel uses %s %" PRIu32, targets ? "target" : "sampler", i);
        }
    }
    return ULNA_OK;
}

static int by_place(const void *context, uint32_t a, uint32_t b) {
    const ulna_channel *left = (const ulna_channel *)context + a;
    const ulna_channel *right = (const ulna_channel *)context + b;
    if (left->target != right->target) {
        return ULNA_COMPARE(left->target, right->target);
    }
    const int order = ULNA_COMPARE(left->property, right->property);
    return order ? order : ULNA_COMPARE(left->first, right->first);
}

static ulna_result check_neighbours(const ulna_clip_desc *desc, uint32_t before, uint32_t after,
                                    ulna_error *error) {
    const ulna_channel *left = &desc->channels[before], *right = &desc->channels[after];
    if (left->target != right->target || left->property != right->property) {
        return ULNA_OK;
    }
    const ulna_value_type left_type = desc->samplers[left->sampler].type;
    const ulna_value_type right_type = desc->samplers[right->sampler].type;
    if (left_type != right_type) {
        return ULNA_FAIL(error, ULNA_ERROR_CHANNEL_TYPE,
                         "it writes %s where channel %" PRIu32 " writes %s",
                         ulna_value_name(right_type), before, ulna_value_name(left_type));
    }
    if (channel_end(desc, left) > right->first) {
        return ULNA_FAIL(error, ULNA_ERROR_CHANNEL_OVERLAP,
                         "its range [%" PRIu32 ", %" PRIu64 ") overlaps [%" PRIu32 ", %" PRIu64
                         ") of channel %" PRIu32,
                         right->first, channel_end(desc, right), left->first,
                         channel_end(desc, left), before);
    }
    return ULNA_OK;
}

static ulna_result check_ranges(const ulna_clip_desc *desc, uint32_t *order, ulna_error *error) {
    ulna_sort_indices(order, desc->channel_count, by_place, desc->channels);
    for (uint32_t i = 1; i < desc->channel_count; i++) {
        const ulna_result result = check_neighbours(desc, order[i - 1], order[i], error);
        if (result != ULNA_OK) {
            blame_channel(desc, order[i], error);
            return result;
        }
    }
    return ULNA_OK;
}

static ulna_result check_event(const ulna_clip_desc *desc, const char *kind, uint32_t index,
                               ulna_event event, ulna_error *error) {
    if (!event.name || (!event.payload && event.payload_size > 0)) {
        return ULNA_FAIL(error, ULNA_ERROR_CLIP_EVENT, "%s %" PRIu32 ": its %s is NULL", kind,
                         index, event.name ? "payload" : "name");
    }
    if (event.time < 0 || event.time > desc->duration) {
        return ULNA_FAIL(error, ULNA_ERROR_CLIP_EVENT,
                         "%s %" PRIu32 " (\"%.100s\") is at %.9g s, outside the clip's %.9g s",
                         kind, index, event.name, ulna_time_to_seconds(event.time),
                         ulna_time_to_seconds(desc->duration));
    }
    return ULNA_OK;
}

static ulna_result check_events(const ulna_clip_desc *desc, ulna_error *error) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < desc->event_count && !result; i++) {
        result = check_event(desc, "event", i, desc->events[i], error);
    }
    for (uint32_t i = 0; i < desc->marker_count && !result; i++) {
        const ulna_event event = {.time = desc->markers[i].time, .name = desc->markers[i].name};
        result = check_event(desc, "marker", i, event, error);
    }
    return result;
}

uint32_t ulna_clip_check_scratch(const ulna_clip_desc *desc) {
    uint32_t most = 1;
    if (ulna_clip_check_tables(desc, NULL) == ULNA_OK) {
        const uint32_t counts[] = {desc->target_count, desc->sampler_count, desc->channel_count,
                                   desc->event_count, desc->marker_count};
        for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
            most = counts[i] > most ? counts[i] : most;
        }
    }
    return most;
}

ulna_result ulna_clip_check(const ulna_clip_desc *desc, uint32_t *scratch, ulna_error *error) {
    ulna_result result = ulna_clip_check_tables(desc, error);
    result = result ? result : check_targets(desc, scratch, error);
    result = result ? result : check_samplers(desc, error);
    result = result ? result : check_channels(desc, error);
    result = result ? result : check_used(desc, true, scratch, error);
    result = result ? result : check_used(desc, false, scratch, error);
    result = result ? result : check_ranges(desc, scratch, error);
    return result ? result : check_events(desc, error);
}
