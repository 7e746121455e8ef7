/* Animations become clips. Where channels write the same element, the later one stands. */
#include "import/base/limits.h"
#include "import/gltf/animation.h"
#include "import/gltf/steps.h"
#include "import/model/event_json.h"
#include "runtime/base/sort.h"

#include <string.h>

/* An event this near the end was meant to be at the end. */
#define END_SLACK (ULNA_SECOND / 1000)

static int by_property(const void *context, uint32_t a, uint32_t b) {
    const gltf_write *writes = context;
    const ulna_channel_address *left = &writes[a].address, *right = &writes[b].address;
    if (left->schema != right->schema) {
        return ULNA_COMPARE(left->schema, right->schema);
    }
    return left->object != right->object ? ULNA_COMPARE(left->object, right->object)
                                         : ULNA_COMPARE(left->property, right->property);
}

static void warn_of_overlap(gltf_animation_reader *reader, const gltf_write *write) {
    const ulna_channel_address *address = &write->address;
    const ulna_schema *schema = ulna_schema_builtin(address->schema);
    const ulna_target target = {address->schema, address->object, NULL};
    ulna_gltf_warn(reader->doc,
                   "animation \"%s\" animates the %s of %s \"%s\" twice; the later channel is kept",
                   reader->name, ulna_schema_property(schema, address->property)->name,
                   schema->name, ulna_model_target_name(reader->doc->model, &target));
}

/* `order` lists the writes to one property, earliest first. */
static void add_property(gltf_animation_reader *reader, const uint32_t *order, uint32_t count,
                         ulna_clip_builder *builder) {
    uint32_t size = 0;
    uint64_t written = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gltf_write *write = &reader->writes[order[i]];
        const uint32_t end = write->address.first + write->count;
        size = end > size ? end : size;
        written += write->count;
    }
    /* For each element, the number of the last write to it, from 1. */
    uint32_t *owners = GLTF_NEW(reader->doc, &reader->doc->temporary, size, uint32_t);
    if (!ulna_gltf_spend(reader->doc, written)) {
        return;
    }
    bool overlaps = false;
    for (uint32_t i = 0; i < count; i++) {
        const gltf_write *write = &reader->writes[order[i]];
        for (uint32_t k = write->address.first; k < write->address.first + write->count; k++) {
            overlaps |= owners[k] != 0;
            owners[k] = order[i] + 1;
        }
    }
    if (overlaps) {
        warn_of_overlap(reader, &reader->writes[order[0]]);
    }
    for (uint32_t first = 0, end = 0; first < size && ulna_gltf_ok(reader->doc); first = end) {
        while (end < size && owners[end] == owners[first]) {
            end++;
        }
        if (owners[first]) {
            ulna_gltf_add_keys(reader, &reader->writes[owners[first] - 1], first, end - first,
                               builder);
        }
    }
}

static void add_writes(gltf_animation_reader *reader, ulna_clip_builder *builder) {
    const uint32_t count = reader->write_count;
    uint32_t *order = GLTF_NEW(reader->doc, &reader->doc->temporary, count, uint32_t);
    if (!order) {
        return;
    }
    ulna_sort_indices(order, count, by_property, reader->writes);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_property(reader->writes, order[first], order[end]) == 0) {
            end++;
        }
        add_property(reader, order + first, end - first, builder);
    }
}

/* Extras belong to whoever wrote the file, so another shape under these names is no failure. */
static void excuse_extras(gltf_animation_reader *reader, ulna_result result) {
    if (result == ULNA_ERROR_FORMAT) {
        ulna_gltf_warn(reader->doc, "animation \"%s\": a list in its extras is ignored: %s",
                       reader->name, reader->doc->source->error->message);
    } else {
        ulna_gltf_take(reader->doc, result);
    }
}

static bool fit_into_clip(gltf_animation_reader *reader, const char *name, ulna_time *time,
                          ulna_time duration) {
    if (*time > duration + END_SLACK) {
        ulna_gltf_warn(reader->doc,
                       "animation \"%s\": \"%s\" at %g s is left out, since the clip ends at %g s",
                       reader->name, name, ulna_time_to_seconds(*time),
                       ulna_time_to_seconds(duration));
        return false;
    }
    *time = *time < duration ? *time : duration;
    return true;
}

static void add_extras(gltf_animation_reader *reader, ulna_time duration,
                       ulna_clip_builder *builder) {
    gltf_document *doc = reader->doc;
    const json_t *extras = json_object_get(reader->json, "extras");
    ulna_clip_desc found = {0};
    if (ulna_gltf_ok(doc)) {
        excuse_extras(reader,
                      ulna_events_from_json(ulna_gltf_find(extras, "events"), doc->model->arena,
                                            &found.events, &found.event_count, builder->error));
    }
    if (ulna_gltf_ok(doc)) {
        excuse_extras(reader,
                      ulna_markers_from_json(ulna_gltf_find(extras, "markers"), doc->model->arena,
                                             &found.markers, &found.marker_count, builder->error));
    }
    for (uint32_t i = 0; i < found.event_count && ulna_gltf_ok(doc); i++) {
        ulna_event event = found.events[i];
        if (fit_into_clip(reader, event.name, &event.time, duration)) {
            ulna_gltf_take(doc, ulna_clip_builder_add_event(builder, event));
        }
    }
    for (uint32_t i = 0; i < found.marker_count && ulna_gltf_ok(doc); i++) {
        ulna_marker marker = found.markers[i];
        if (fit_into_clip(reader, marker.name, &marker.time, duration)) {
            ulna_gltf_take(doc, ulna_clip_builder_add_marker(builder, marker));
        }
    }
}

/* ulna's exports state a clip's length. Other tools' "duration" may be in any unit. */
static ulna_time stated_duration(const gltf_animation_reader *reader) {
    const char *tool = json_string_value(ulna_gltf_find(reader->doc->root, "/asset/generator"));
    const json_t *seconds = ulna_gltf_find(reader->json, "/extras/duration");
    return tool && strncmp(tool, "ulna ", strlen("ulna ")) == 0
               ? ulna_time_from_seconds(json_number_value(seconds))
               : 0;
}

static void read_animation(gltf_animation_reader *reader, uint32_t index, ulna_model_clip *clip) {
    gltf_document *doc = reader->doc;
    reader->name = ulna_gltf_copy_name(doc, ulna_gltf_find(reader->json, "name"));
    ulna_gltf_list(doc, reader->json, "samplers", &reader->sampler_count);
    reader->samplers = GLTF_NEW(doc, &doc->temporary, reader->sampler_count, gltf_sampler);
    reader->writes = NULL;
    reader->write_count = 0;

    uint32_t count = 0;
    const json_t *channels = ulna_gltf_list(doc, reader->json, "channels", &count);
    for (uint32_t i = 0; i < count && ulna_gltf_ok(doc); i++) {
        ulna_gltf_read_channel(reader, ulna_gltf_entry(doc, channels, i), i);
        ulna_gltf_leave(doc, "channel", i, NULL);
    }
    ulna_gltf_read_timelines(reader, index, clip);
    const ulna_time stated = stated_duration(reader);
    const ulna_time duration = stated > clip->desc.duration ? stated : clip->desc.duration;

    ulna_clip_builder builder = {
        .model = doc->model, .scratch = &doc->temporary, .error = doc->source->error};
    add_writes(reader, &builder);
    add_extras(reader, duration, &builder);
    if (ulna_gltf_ok(doc)) {
        ulna_gltf_take(doc, ulna_clip_builder_finish(&builder, reader->name, duration, clip));
    }
}

static void list_mesh_holders(gltf_animation_reader *reader) {
    gltf_document *doc = reader->doc;
    const ulna_model *model = doc->model;
    const json_t *nodes = json_object_get(doc->root, "nodes");
    reader->first_holders = GLTF_NEW(doc, doc->source->scratch, model->mesh_count, uint32_t);
    reader->next_holders = GLTF_NEW(doc, doc->source->scratch, model->node_count, uint32_t);
    for (uint32_t i = 0; i < model->node_count && ulna_gltf_ok(doc); i++) {
        const uint32_t node = doc->node_places[i], mesh = model->nodes[node].mesh;
        if (mesh != ULNA_NONE && model->meshes[mesh].morph_count > 0 &&
            !ulna_gltf_find(json_array_get(nodes, i), "weights")) {
            reader->next_holders[node] = reader->first_holders[mesh];
            reader->first_holders[mesh] = node + 1;
        }
    }
}

void ulna_gltf_read_animations(gltf_document *doc) {
    ulna_model *model = doc->model;
    const json_t *list = ulna_gltf_list(doc, doc->root, "animations", &model->clip_count);
    if (model->clip_count > ULNA_MAX_CLIPS) {
        ulna_gltf_fail(doc, ULNA_ERROR_LIMIT, "%u animations are past the limit of %d",
                       model->clip_count, ULNA_MAX_CLIPS);
    }
    model->clips = GLTF_NEW(doc, model->arena, model->clip_count, ulna_model_clip);
    const size_t accessor_count = json_array_size(json_object_get(doc->root, "accessors"));
    gltf_animation_reader reader = {.doc = doc};
    reader.timelines = GLTF_NEW(doc, doc->source->scratch, accessor_count, gltf_timeline);
    reader.value_indices = ulna_gltf_map_create(doc);
    list_mesh_holders(&reader);
    for (uint32_t i = 0; i < model->clip_count && ulna_gltf_ok(doc); i++) {
        reader.json = ulna_gltf_entry(doc, list, i);
        read_animation(&reader, i, &model->clips[i]);
        ulna_arena_release(&doc->temporary);
        ulna_gltf_leave(doc, "animation", i, reader.json);
    }
    json_decref(reader.value_indices);
}
