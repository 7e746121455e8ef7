#include "runtime/clip/create.h"

#include "runtime/base/sort.h"
#include "runtime/clip/check.h"
#include "runtime/clip/format.h"

/* The caller's memory: the blob as if no times were shared, then scratch. */
typedef struct clip_plan {
    uint32_t order, leaders;
    uint64_t size;
    bool too_large; /* Then there is room for the checks alone, which may find a better reason. */
} clip_plan;

typedef struct clip_writer {
    const ulna_clip_desc *desc;
    const ulna_clip_packing *packing;
    ulna_clip *clip;
    ulna_clip_directory tables;
    ulna_strings strings;
    uint64_t size;
    uint32_t *order;
    uint32_t *leaders; /* For each sampler, the first that has the same times. */
} clip_writer;

static ulna_packed_blob stream_of(const ulna_clip_packing *packing, uint32_t sampler) {
    return packing->streams ? packing->streams[sampler] : (ulna_packed_blob){0};
}

/* The step between evenly spaced times, or 0. The times need not have been checked. */
static ulna_time even_step(const ulna_sampler *sampler) {
    const ulna_time *times = sampler->times;
    const uint64_t step = sampler->key_count > 1 ? (uint64_t)times[1] - (uint64_t)times[0] : 1;
    for (uint32_t key = 2; key < sampler->key_count; key++) {
        if ((uint64_t)times[key] - (uint64_t)times[key - 1] != step) {
            return 0;
        }
    }
    return (ulna_time)step;
}

static uint64_t strings_size(const ulna_clip_desc *desc) {
    uint64_t size = 2 + (desc->name ? strlen(desc->name) : 0);
    for (uint32_t i = 0; i < desc->target_count; i++) {
        size += ulna_strings_cost(desc->targets[i].name);
    }
    for (uint32_t i = 0; i < desc->event_count; i++) {
        size += ulna_strings_cost(desc->events[i].name);
    }
    for (uint32_t i = 0; i < desc->marker_count; i++) {
        size += ulna_strings_cost(desc->markers[i].name);
    }
    return size;
}

/* Lays out everything before the keys, and returns where the directory is, if there is one. */
static uint32_t reserve_tables(const ulna_clip_desc *desc, uint32_t timeline_count,
                               ulna_clip_directory *tables, uint64_t *size) {
    *size = sizeof(ulna_clip) + strings_size(desc);
    if (!desc->channels && !desc->events && !desc->markers) {
        return 0;
    }
    const uint32_t directory = ULNA_RESERVE(size, 1, ulna_clip_directory);
#define TABLE(count, type) ((ulna_table){ULNA_RESERVE(size, count, type), count})
    tables->targets = TABLE(desc->target_count, ulna_stored_target);
    tables->timelines = TABLE(timeline_count, ulna_timeline);
    tables->samplers = TABLE(desc->sampler_count, ulna_stored_sampler);
    tables->channels = TABLE(desc->channel_count, ulna_channel);
    tables->events = TABLE(desc->event_count, ulna_stored_event);
    tables->markers = TABLE(desc->marker_count, ulna_stored_event);
#undef TABLE
    return directory;
}

static uint64_t largest_blob(const ulna_clip_desc *desc, const ulna_clip_packing *packing) {
    uint64_t size = 0;
    reserve_tables(desc, desc->sampler_count, &(ulna_clip_directory){0}, &size);
    for (uint32_t i = 0; i < desc->sampler_count && size <= UINT32_MAX; i++) {
        const ulna_sampler *sampler = &desc->samplers[i];
        const size_t stream_size = stream_of(packing, i).size;
        if (ulna_sampler_check_shape(sampler, NULL) == ULNA_OK) {
            ulna_blob_reserve(&size, stream_size ? stream_size : sampler->values_size, 1,
                              ULNA_BLOB_ALIGNMENT);
            ULNA_RESERVE(&size, stream_size || even_step(sampler) ? 0 : sampler->key_count,
                         ulna_time);
        }
    }
    for (uint32_t i = 0; i < desc->event_count; i++) {
        const ulna_event *event = &desc->events[i];
        ulna_blob_reserve(&size, event->payload ? event->payload_size : 0, 1, ULNA_BLOB_ALIGNMENT);
    }
    ulna_blob_reserve(&size, packing->joints.size, 1, ULNA_BLOB_ALIGNMENT);
    return ulna_round_up(size, ULNA_BLOB_ALIGNMENT);
}

static clip_plan plan_memory(const ulna_clip_desc *desc, const ulna_clip_packing *packing) {
    const bool readable = ulna_clip_check_tables(desc, NULL) == ULNA_OK;
    clip_plan plan = {.size = readable ? largest_blob(desc, packing) : 0};
    plan.too_large = plan.size > UINT32_MAX;
    plan.size = plan.too_large ? 0 : plan.size;
    plan.order = ULNA_RESERVE(&plan.size, ulna_clip_check_scratch(desc), uint32_t);
    plan.leaders = ULNA_RESERVE(&plan.size, readable ? desc->sampler_count : 0, uint32_t);
    return plan;
}

static uint32_t append(clip_writer *writer, const void *bytes, size_t size, uint32_t alignment) {
    if (size == 0) {
        return 0;
    }
    const uint64_t end = writer->size;
    const uint32_t offset = ulna_blob_reserve(&writer->size, size, 1, alignment);
    memset(ulna_at(writer->clip, end), 0, (size_t)(offset - end));
    memcpy(ulna_at(writer->clip, offset), bytes, size);
    return offset;
}

static uint32_t stored_key_count(const clip_writer *writer, uint32_t sampler) {
    return stream_of(writer->packing, sampler).size ? 0 : writer->desc->samplers[sampler].key_count;
}

static int by_times(const void *context, uint32_t a, uint32_t b) {
    const clip_writer *writer = context;
    const uint32_t count = stored_key_count(writer, a), other = stored_key_count(writer, b);
    const ulna_time *left = writer->desc->samplers[a].times;
    const ulna_time *right = writer->desc->samplers[b].times;
    if (count != other || left == right) {
        return ULNA_COMPARE(count, other);
    }
    return memcmp(left, right, count * sizeof *left);
}

/* Returns the number of distinct timelines. */
static uint32_t find_leaders(const clip_writer *writer) {
    const uint32_t *order = writer->order;
    ulna_sort_indices(writer->order, writer->desc->sampler_count, by_times, writer);
    uint32_t count = 0;
    for (uint32_t i = 0; i < writer->desc->sampler_count; i++) {
        const bool leads = i == 0 || by_times(writer, order[i - 1], order[i]) != 0;
        writer->leaders[order[i]] = leads ? order[i] : writer->leaders[order[i - 1]];
        count += leads && stored_key_count(writer, order[i]) > 0;
    }
    return count;
}

static void write_timelines(clip_writer *writer, ulna_stored_sampler *stored) {
    ulna_timeline *timelines = ulna_at(writer->clip, writer->tables.timelines.offset);
    uint32_t count = 0;
    for (uint32_t i = 0; i < writer->desc->sampler_count; i++) {
        const ulna_sampler *sampler = &writer->desc->samplers[i];
        if (writer->leaders[i] != i) {
            stored[i].timeline = stored[writer->leaders[i]].timeline;
        } else if (stored_key_count(writer, i) > 0) {
            const ulna_time step = even_step(sampler);
            const size_t size = step ? 0 : sampler->key_count * sizeof(ulna_time);
            const uint32_t times = append(writer, sampler->times, size, sizeof(ulna_time));
            timelines[count] = (ulna_timeline){sampler->times[0], step, sampler->key_count, times};
            stored[i].timeline = count++;
        }
    }
}

static void write_samplers(clip_writer *writer) {
    ulna_stored_sampler *stored = ulna_at(writer->clip, writer->tables.samplers.offset);
    write_timelines(writer, stored);
    for (uint32_t i = 0; i < writer->desc->sampler_count; i++) {
        const ulna_sampler *sampler = &writer->desc->samplers[i];
        const ulna_packed_blob stream = stream_of(writer->packing, i);
        stored[i].type = (uint8_t)sampler->type;
        stored[i].array_size = sampler->array_size;
        stored[i].is_stream = stream.size > 0;
        if (stored[i].is_stream) {
            stored[i].interpolation = ULNA_LINEAR;
            stored[i].stream_size = (uint32_t)stream.size;
            stored[i].values = append(writer, stream.bytes, stream.size, ULNA_BLOB_ALIGNMENT);
        } else {
            stored[i].interpolation = (uint8_t)sampler->interpolation;
            stored[i].values = append(writer, sampler->values, sampler->values_size,
                                      ulna_value_alignment(sampler->type));
        }
    }
}

static void write_channels(clip_writer *writer) {
    const ulna_clip_desc *desc = writer->desc;
    ulna_stored_target *targets = ulna_at(writer->clip, writer->tables.targets.offset);
    for (uint32_t i = 0; i < desc->target_count; i++) {
        targets[i].schema = desc->targets[i].schema;
        targets[i].object = desc->targets[i].object;
        targets[i].name = ulna_strings_add(writer->clip, &writer->strings, desc->targets[i].name);
    }
    ulna_channel *channels = ulna_at(writer->clip, writer->tables.channels.offset);
    for (uint32_t i = 0; i < desc->channel_count; i++) {
        channels[i] = desc->channels[i];
    }
}

static int by_event_time(const void *context, uint32_t a, uint32_t b) {
    const ulna_event *events = context;
    return ULNA_COMPARE(events[a].time, events[b].time);
}

static int by_marker_time(const void *context, uint32_t a, uint32_t b) {
    const ulna_marker *markers = context;
    return ULNA_COMPARE(markers[a].time, markers[b].time);
}

static void write_events(clip_writer *writer) {
    const ulna_clip_desc *desc = writer->desc;
    ulna_stored_event *stored = ulna_at(writer->clip, writer->tables.events.offset);
    ulna_sort_indices(writer->order, desc->event_count, by_event_time, desc->events);
    for (uint32_t i = 0; i < desc->event_count; i++) {
        const ulna_event *event = &desc->events[writer->order[i]];
        stored[i].time = event->time;
        stored[i].name = ulna_strings_add(writer->clip, &writer->strings, event->name);
        stored[i].payload =
            append(writer, event->payload, event->payload_size, ULNA_BLOB_ALIGNMENT);
        stored[i].payload_size = event->payload_size;
    }
}

static void write_markers(clip_writer *writer) {
    const ulna_clip_desc *desc = writer->desc;
    ulna_stored_event *stored = ulna_at(writer->clip, writer->tables.markers.offset);
    ulna_sort_indices(writer->order, desc->marker_count, by_marker_time, desc->markers);
    for (uint32_t i = 0; i < desc->marker_count; i++) {
        const ulna_marker *marker = &desc->markers[writer->order[i]];
        stored[i].time = marker->time;
        stored[i].name = ulna_strings_add(writer->clip, &writer->strings, marker->name);
    }
}

static void write_clip(clip_writer *writer) {
    const ulna_clip_desc *desc = writer->desc;
    ulna_clip *clip = writer->clip;
    const uint32_t directory =
        reserve_tables(desc, find_leaders(writer), &writer->tables, &writer->size);
    memset(clip, 0, (size_t)writer->size);
    if (directory) {
        *ULNA_AT(ulna_clip_directory, clip, directory) = writer->tables;
    }
    writer->strings = (ulna_strings){sizeof *clip, 1};
    if (!ulna_strings_add(clip, &writer->strings, desc->name)) {
        writer->strings.size++;
    }
    write_channels(writer);
    write_samplers(writer);
    write_events(writer);
    write_markers(writer);

    const ulna_packed_blob joints = writer->packing->joints;
    clip->packed_joints = append(writer, joints.bytes, joints.size, ULNA_BLOB_ALIGNMENT);
    clip->size = (uint32_t)ulna_round_up(writer->size, ULNA_BLOB_ALIGNMENT);
    memset(ulna_at(clip, writer->size), 0, (size_t)(clip->size - writer->size));
    clip->duration = desc->duration;
    clip->max_error = writer->packing->max_error;
    clip->directory = directory;
    clip->strings_size = writer->strings.size;
}

size_t ulna_clip_packed_size(const ulna_clip_desc *desc, const ulna_clip_packing *packing) {
    return (size_t)plan_memory(desc, packing).size;
}

ulna_result ulna_clip_create_packed(const ulna_clip_desc *desc, const ulna_clip_packing *packing,
                                    void *memory, size_t size, const ulna_clip **clip,
                                    ulna_error *error) {
    *clip = NULL;
    const clip_plan plan = plan_memory(desc, packing);
    ulna_result result = ulna_clip_check_tables(desc, error);
    result = result ? result : ulna_check_memory("clip", memory, size, plan.size, error);
    result = result ? result : ulna_clip_check(desc, ulna_at(memory, plan.order), error);
    if (result != ULNA_OK) {
        return result;
    }
    if (plan.too_large) {
        return ulna_check_memory("clip", memory, size, UINT64_MAX, error);
    }
    write_clip(&(clip_writer){.desc = desc,
                              .packing = packing,
                              .clip = memory,
                              .order = ulna_at(memory, plan.order),
                              .leaders = ulna_at(memory, plan.leaders)});
    *clip = memory;
    return ULNA_OK;
}

size_t ulna_clip_size(const ulna_clip_desc *desc) {
    return ulna_clip_packed_size(desc, &(ulna_clip_packing){0});
}

ulna_result ulna_clip_create(const ulna_clip_desc *desc, void *memory, size_t size,
                             const ulna_clip **clip, ulna_error *error) {
    return ulna_clip_create_packed(desc, &(ulna_clip_packing){0}, memory, size, clip, error);
}

void ulna_clip_link_skeleton(ulna_clip *clip, const ulna_skeleton *skeleton) {
    clip->skeleton = (int32_t)(((const char *)skeleton - (char *)clip) / ULNA_BLOB_ALIGNMENT);
}
