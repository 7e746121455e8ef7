/* Turns the tracks of a timeline or a standalone clip, as JSON, into an ordinary clip. */
#include "ps1/scene/reader.h"

#include "import/model/clip_builder.h"
#include "ps1/scene/targets.h"
#include "runtime/base/suggest.h"

enum { MAX_TRACKS = 4096, MAX_KEYS = 65536 };

#define MILLISECOND (ULNA_SECOND / 1000)

typedef struct track {
    ulna_ps1_reader *reader;
    ulna_clip_builder builder;
    uint32_t owner;
    ulna_time shown_until;

    /* Of the track being read. */
    const struct property *property;
    const ulna_psx_model *skin;
    ulna_time *times;
    unsigned char *values;
    uint32_t key_count;
    ulna_time time; /* Of the last key that the file has. */
} track;

typedef struct property {
    const char *name;
    uint64_t schema;
    uint32_t id;
    ulna_value_type type;
    ulna_key_reader *read; /* NULL for an order. */
} property;

static const property properties[] = {
    {"play", ULNA_PS1_SCHEMA_ANIMATOR, ULNA_PS1_ANIMATOR_PLAY, ULNA_UINT4, NULL},
    {"control", ULNA_PS1_SCHEMA_ANIMATOR, ULNA_PS1_ANIMATOR_CONTROL, ULNA_UINT4, NULL},
    {"speed", ULNA_PS1_SCHEMA_ANIMATOR, ULNA_PS1_ANIMATOR_SPEED, ULNA_FLOAT, ulna_ps1_read_number},
    {"position", ULNA_SCHEMA_NODE, ULNA_NODE_TRANSLATION, ULNA_FLOAT3, ulna_ps1_read_vector},
    {"rotation", ULNA_SCHEMA_NODE, ULNA_NODE_ROTATION, ULNA_FLOAT4, ulna_ps1_read_rotation},
    {"scale", ULNA_SCHEMA_NODE, ULNA_NODE_SCALE, ULNA_FLOAT3, ulna_ps1_read_scale},
    {"visible", ULNA_SCHEMA_NODE, ULNA_NODE_VISIBLE, ULNA_BOOL, ulna_key_read_switch},
    {"target", ULNA_PS1_SCHEMA_AIM, ULNA_PS1_AIM_TARGET, ULNA_FLOAT3, ulna_ps1_read_vector},
};

/* A rotation whose first key has three numbers. */
static const property degrees = {"rotation", ULNA_PS1_SCHEMA_AIM, ULNA_PS1_AIM_DEGREES, ULNA_FLOAT3,
                                 ulna_ps1_read_vector};

static ulna_result read_play(track *t, json_t *value, ulna_ps1_order *order) {
    struct play {
        const char *clip;
        bool loop;
        ulna_time fade;
    } fields = {.loop = true};
    static const ulna_key keys[] = {ULNA_KEY("clip", ulna_key_read_name, struct play, clip),
                                    ULNA_KEY("loop", ulna_key_read_switch, struct play, loop),
                                    ULNA_KEY("fade", ulna_ps1_read_seconds, struct play, fade),
                                    {0}};
    const ulna_key_context *context = &t->reader->keys;
    ulna_result result = json_is_object(value) ? ulna_keys_read(context, keys, value, &fields)
                                               : ulna_key_read_name(context, value, &fields.clip);
    if (result || !fields.clip) {
        return result ? result : ulna_ps1_needs(t->reader, "clip");
    }
    *order = (ulna_ps1_order){.given = 1 + ULNA_PSX_CUE_PLAY,
                              .loop = fields.loop,
                              .fade_milliseconds = (uint32_t)(fields.fade / MILLISECOND)};
    result = ulna_ps1_find_clip(t->skin, fields.clip, &order->clip, context->error);
    const ulna_time end = result ? 0 : t->time + ulna_ps1_clip_duration(t->skin, order->clip);
    t->shown_until = end > t->shown_until ? end : t->shown_until;
    return result;
}

static ulna_result read_control(track *t, json_t *value, ulna_ps1_order *order) {
    static const char *const words[] = {"stop", "pause", "resume", NULL};
    static const uint32_t kinds[] = {ULNA_PSX_CUE_STOP, ULNA_PSX_CUE_PAUSE, ULNA_PSX_CUE_RESUME};
    uint32_t word;
    const ulna_result result = ulna_ps1_read_word(&t->reader->keys, value, words, &word);
    order->given = 1 + kinds[word];
    return result;
}

/* Returns its value, which is zeros. */
static void *add_key(track *t, ulna_time time) {
    t->times[t->key_count] = time;
    return t->values + t->key_count++ * ulna_value_size(t->property->type);
}

static ulna_result read_key(void *user, json_t *entry) {
    track *t = user;
    const ulna_key_context *context = &t->reader->keys;
    if (json_array_size(entry) != 2) {
        return ulna_key_refuse(context, "a time and a value, such as [0.5, \"Walk\"]", entry);
    }
    const ulna_time previous = t->time;
    const ulna_result result = ulna_ps1_read_seconds(context, json_array_get(entry, 0), &t->time);
    if (result) {
        return result;
    }
    if (t->key_count && t->time <= previous + 1) {
        return ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT,
                         "its time must be later than that of the key before, which is %g",
                         ulna_time_to_seconds(previous));
    }
    json_t *value = json_array_get(entry, 1);
    if (t->property->read) {
        return t->property->read(context, value, add_key(t, t->time));
    }
    /* An order is withdrawn a flick after it is given; at first there is none. */
    if (t->key_count || t->time > 0) {
        add_key(t, t->key_count ? previous + 1 : 0);
    }
    ulna_ps1_order *order = add_key(t, t->time);
    return t->property->id == ULNA_PS1_ANIMATOR_PLAY ? read_play(t, value, order)
                                                     : read_control(t, value, order);
}

static ulna_result read_keys(track *t, json_t *keys, uint32_t object,
                             ulna_interpolation interpolation) {
    const ulna_key_context *context = &t->reader->keys;
    const size_t room = json_array_size(keys) * 2 + 1;
    t->times = ULNA_NEW(context->arena, room, ulna_time, context->error);
    t->values = ulna_arena_allocate(context->arena, room, ulna_value_size(t->property->type),
                                    context->error);
    t->key_count = 0;
    if (!t->times || !t->values) {
        return ulna_failure(context->error);
    }
    const ulna_result result = ulna_ps1_read_each(context, "keys", keys, MAX_KEYS, read_key, t);
    if (result || !t->key_count) {
        return result ? result : ulna_ps1_needs(t->reader, "keys");
    }
    if (!t->property->read) {
        add_key(t, t->time + 1);
    }
    const bool can_blend = t->property->read && t->property->type != ULNA_BOOL;
    const ulna_sampler sampler = {.type = t->property->type,
                                  .array_size = 1,
                                  .interpolation = can_blend ? interpolation : ULNA_STEP,
                                  .key_count = t->key_count,
                                  .times = t->times,
                                  .values = t->values};
    const ulna_channel_address address = {t->property->schema, object, t->property->id, 0};
    return ulna_clip_builder_add(&t->builder, address, &sampler);
}

static const char *property_name(const void *table, uint32_t index) {
    return ((const property *)table)[index].name;
}

static ulna_result find_target(track *t, const char *object_name, const char *name,
                               uint32_t *object) {
    const ulna_ps1_stage *stage = t->reader->stage;
    ulna_error *error = t->reader->keys.error;
    const ulna_name_list objects = {"object", ulna_ps1_target_name, stage,
                                    stage->info.object_count + 1};
    const ulna_name_list names = {"property", property_name, properties,
                                  sizeof properties / sizeof *properties};
    *object = object_name ? ulna_name_find(objects, object_name, error) : t->owner;
    const uint32_t found = *object == ULNA_NONE ? ULNA_NONE : ulna_name_find(names, name, error);
    if (found == ULNA_NONE) {
        return ULNA_ERROR_NOT_FOUND;
    }
    t->property = &properties[found];
    t->skin = ulna_ps1_skin_of(stage, *object);
    if (t->property->schema == ULNA_PS1_SCHEMA_ANIMATOR && !t->skin) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "\"%s\" needs an animator, and \"%s\" has none", name,
                         ulna_ps1_target_name(stage, *object));
    }
    return ULNA_OK;
}

static ulna_result read_interpolation(const ulna_key_context *context, json_t *value, void *field) {
    static const char *const words[] = {[ULNA_STEP] = "step", [ULNA_LINEAR] = "linear", NULL};
    return ulna_ps1_read_word(context, value, words, field);
}

static ulna_result read_track(void *user, json_t *entry) {
    struct fields {
        const char *object, *property;
        uint32_t interpolation;
        json_t *keys;
    } fields = {.interpolation = ULNA_LINEAR};
    static const ulna_key keys[] = {
        ULNA_KEY("object", ulna_key_read_name, struct fields, object),
        ULNA_KEY("property", ulna_key_read_name, struct fields, property),
        ULNA_KEY("keys", ulna_ps1_read_json, struct fields, keys),
        {.name = "interpolation",
         .read = read_interpolation,
         .offset = offsetof(struct fields, interpolation)},
        ULNA_COMMENT_KEY,
        {0}};
    track *t = user;
    ulna_result result = ulna_keys_read(&t->reader->keys, keys, entry, &fields);
    if (result) {
        return result;
    }
    if (!fields.property || (!fields.object && t->owner == ULNA_NONE)) {
        return ulna_ps1_needs(t->reader, fields.property ? "object" : "property");
    }
    uint32_t object;
    result = find_target(t, fields.object, fields.property, &object);
    if (result) {
        return result;
    }
    const json_t *first_value = json_array_get(json_array_get(fields.keys, 0), 1);
    if (t->property->read == ulna_ps1_read_rotation && json_array_size(first_value) == 3) {
        t->property = &degrees;
    }
    return read_keys(t, fields.keys, object, (ulna_interpolation)fields.interpolation);
}

ulna_result ulna_ps1_read_tracks(ulna_ps1_reader *reader, json_t *tracks, uint32_t owner,
                                 ulna_clip_desc *desc, ulna_time *shown_until) {
    ulna_model model = {.arena = reader->keys.arena};
    track t = {.reader = reader,
               .builder = {&model, reader->keys.arena, reader->keys.error},
               .owner = owner};
    ulna_model_clip clip = {0};
    ulna_result result =
        ulna_ps1_read_each(&reader->keys, "tracks", tracks, MAX_TRACKS, read_track, &t);
    result = result ? result : ulna_clip_builder_finish(&t.builder, NULL, 0, &clip);
    *desc = clip.desc;
    *shown_until = t.shown_until;
    return result;
}
