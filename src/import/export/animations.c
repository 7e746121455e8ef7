/* Clips, with their events and markers. */
#include "import/base/json.h"
#include "import/export/accessors.h"
#include "import/export/steps.h"
#include "import/export/targets.h"
#include "import/export/track.h"
#include "import/model/rest.h"
#include "runtime/base/sort.h"

typedef struct clip_writer {
    ulna_document *document;
    const ulna_clip_desc *clip;
    json_t *animation;
} clip_writer;

static json_t *write_keys(ulna_document *document, const ulna_property *property,
                          const ulna_track *track) {
    const size_t count =
        (size_t)track->key_count * (track->interpolation == ULNA_CUBIC ? 3 : 1) * property->count;
    ulna_accessor_data data = ulna_float_data(ULNA_USE_KEYS, property->type, count, track->values);
    uint8_t *flags = property->type == ULNA_BOOL ? ULNA_SCRATCH(document, count, uint8_t) : NULL;
    if (flags) {
        for (size_t i = 0; i < count; i++) {
            flags[i] = track->values[i] != 0;
        }
        data.component_type = GLTF_UNSIGNED_BYTE;
        data.data = flags;
    }
    return ulna_export_accessor(document, data);
}

static uint32_t write_sampler(clip_writer *writer, const ulna_track_source *source) {
    static const char *const interpolations[] = {GLTF_INTERPOLATION_NAMES};
    ulna_document *document = writer->document;
    ulna_track track;
    if (!ulna_track_merge(document, source, &track)) {
        return 0;
    }
    json_t *input = ulna_export_accessor(
        document, ulna_float_data(ULNA_USE_TIMES, ULNA_FLOAT, track.key_count, track.seconds));
    json_t *output = write_keys(document, &source->property, &track);
    return ulna_document_push(document, writer->animation, "/samplers",
                              json_pack("{s:o,s:o,s:s}", "input", input, "output", output,
                                        "interpolation", interpolations[track.interpolation]));
}

/* Viewers end a clip at its last key, so the first channel is made to last as long as the clip. */
static bool write_channel(clip_writer *writer, const ulna_target *target, uint32_t property,
                          const ulna_track_piece *pieces, uint32_t piece_count) {
    ulna_document *document = writer->document;
    const bool is_first = !json_object_get(writer->animation, "channels");
    ulna_track_source source = {.property = ulna_model_property(document->model, target, property),
                                .pieces = pieces,
                                .piece_count = piece_count,
                                .end = is_first ? writer->clip->duration : 0};
    void *rest = ulna_arena_allocate(&document->scratch, source.property.count,
                                     ulna_value_size(source.property.type), document->error);
    if (!rest) {
        return false;
    }
    ulna_model_rest_value(document->model, target, property, rest);
    source.rest = rest;
    json_t *written = ulna_export_target(document, target, &source.property, rest);
    if (!written) {
        return false;
    }
    const json_int_t sampler = write_sampler(writer, &source);
    ulna_document_push(document, writer->animation, "/channels",
                       json_pack("{s:I,s:o}", "sampler", sampler, "target", written));
    return true;
}

static int by_property(const void *context, uint32_t a, uint32_t b) {
    const ulna_channel *channels = context;
    return channels[a].target != channels[b].target
               ? ULNA_COMPARE(channels[a].target, channels[b].target)
               : ULNA_COMPARE(channels[a].property, channels[b].property);
}

/* All channels on one property become one. `order` and `pieces` have room for every channel. */
static void write_channels(clip_writer *writer, uint32_t *order, ulna_track_piece *pieces) {
    ulna_document *document = writer->document;
    const ulna_clip_desc *clip = writer->clip;
    ulna_sort_indices(order, clip->channel_count, by_property, clip->channels);
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->channel_count && ulna_document_ok(document); i++) {
        const ulna_channel *channel = &clip->channels[order[i]];
        pieces[count++] = (ulna_track_piece){&clip->samplers[channel->sampler], channel->first};
        if (i + 1 < clip->channel_count && !by_property(clip->channels, order[i], order[i + 1])) {
            continue;
        }
        const ulna_target *target = &clip->targets[channel->target];
        if (target->schema >= ULNA_SCHEMA_USER ||
            !write_channel(writer, target, channel->property, pieces, count)) {
            const char *name = ulna_model_target_name(document->model, target);
            ULNA_DOCUMENT_WARN(document,
                               "clip \"%s\": a channel on \"%s\" is left out, as the file has no "
                               "place for its property",
                               clip->name, name ? name : "");
        }
        count = 0;
        ulna_arena_release(&document->scratch);
    }
}

static json_t *json_moment(ulna_time time, const char *name) {
    return json_pack("{s:f,s:s}", "time", ulna_time_to_seconds(time), "name", name);
}

static void write_event(clip_writer *writer, const ulna_event *event) {
    json_t *object = json_moment(event->time, event->name);
    json_t *payload;
    ulna_json_load(event->payload, event->payload_size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &payload,
                   NULL, writer->document->error);
    if (payload) {
        ulna_document_set(writer->document, object, "/payload", payload);
    } else if (event->payload_size > 0) {
        ULNA_DOCUMENT_WARN(
            writer->document,
            "clip \"%s\": the payload of event \"%s\" is left out, as it is not JSON",
            writer->clip->name, event->name);
    }
    ulna_document_push(writer->document, writer->animation, "/extras/events", object);
}

static void write_animation(ulna_document *document, const ulna_clip_desc *clip) {
    clip_writer writer = {document, clip, ulna_document_add(document, "/animations", clip->name)};
    ulna_arena arena = {0};
    uint32_t *order = ULNA_NEW(&arena, clip->channel_count, uint32_t, document->error);
    ulna_track_piece *pieces =
        ULNA_NEW(&arena, clip->channel_count, ulna_track_piece, document->error);
    if (order && pieces) {
        write_channels(&writer, order, pieces);
    }
    ulna_arena_release(&arena);
    if (!json_object_get(writer.animation, "channels") && document->model->node_count == 0) {
        ULNA_DOCUMENT_WARN(document, "clip \"%s\" is left out, as it has nothing to animate",
                           clip->name);
        json_t *animations = json_object_get(document->root, "animations");
        json_array_remove(animations, json_array_size(animations) - 1);
        return;
    }
    if (!json_object_get(writer.animation, "channels")) {
        /* glTF has no empty animation; this one holds the first node at rest. */
        write_channel(&writer, &(ulna_target){ULNA_SCHEMA_NODE, 0, NULL}, ULNA_NODE_TRANSLATION,
                      NULL, 0);
    }
    ulna_document_set(document, writer.animation, "/extras/duration",
                      json_real(ulna_time_to_seconds(clip->duration)));
    for (uint32_t i = 0; i < clip->event_count; i++) {
        write_event(&writer, &clip->events[i]);
    }
    for (uint32_t i = 0; i < clip->marker_count; i++) {
        ulna_document_push(document, writer.animation, "/extras/markers",
                           json_moment(clip->markers[i].time, clip->markers[i].name));
    }
}

void ulna_export_animations(ulna_document *document) {
    ulna_model *model = document->model;
    document->value_pointers =
        ULNA_NEW(model->arena, model->value_count, const char *, document->error);
    for (uint32_t i = 0; i < model->clip_count && ulna_document_ok(document); i++) {
        write_animation(document, &model->clips[i].desc);
    }
    if (json_array_size(json_object_get(document->root, "animations")) == 0) {
        json_object_del(document->root, "animations");
    }
}
