/* Timelines and standalone clips: written in the scene, in a JSON file, or in a model file. */
#include "ps1/scene/reader.h"

#include "import/base/letters.h"
#include "import/settings/steps.h"
#include "ps1/scene/targets.h"
#include "runtime/base/suggest.h"

#include <string.h>

#define SHORTEST_LOOP (ULNA_SECOND / 50)

typedef struct fields {
    const char *name, *file, *clip;
    ulna_time start, duration;
    bool loop;
    json_t *tracks;
} fields;

static const ulna_key keys[] = {
    ULNA_KEY("file", ulna_key_read_path, fields, file),
    ULNA_KEY("clip", ulna_key_read_name, fields, clip),
    /* A clip's own file takes those from here on. */
    ULNA_KEY("name", ulna_key_read_name, fields, name),
    ULNA_KEY("start", ulna_ps1_read_seconds, fields, start),
    ULNA_KEY("duration", ulna_ps1_read_seconds, fields, duration),
    ULNA_KEY("loop", ulna_key_read_switch, fields, loop),
    ULNA_KEY("tracks", ulna_ps1_read_json, fields, tracks),
    ULNA_COMMENT_KEY,
    {0},
};

enum { FIRST_KEY_OF_A_FILE = 2 };

static const char *model_clip_name(const void *model, uint32_t clip) {
    return ((const ulna_model *)model)->clips[clip].desc.name;
}

static ulna_result read_model(ulna_ps1_reader *reader, const char *path, ulna_model **model) {
    ulna_error *error = reader->keys.error;
    ulna_settings *settings = ulna_settings_create(path);
    if (!settings) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    ulna_result result = ulna_settings_read(settings, NULL, error);
    result = result ? result : ulna_import_gather(settings, true, model, error);
    ulna_settings_destroy(settings);
    for (uint32_t i = 0; !result && i < (*model)->file_count; i++) {
        result = ulna_ps1_add_file(reader, (*model)->files[i]);
    }
    return result;
}

/* Nodes go to the objects of their names; the only node of a standalone clip goes to its owner. */
static ulna_result retarget(ulna_ps1_reader *reader, uint32_t owner, ulna_ps1_sequence *sequence) {
    ulna_clip_desc *desc = &sequence->desc;
    ulna_error *error = reader->keys.error;
    ulna_target *targets = ULNA_NEW(reader->keys.arena, desc->target_count, ulna_target, error);
    if (!targets) {
        return ulna_failure(error);
    }
    const ulna_name_list objects = {"object", ulna_ps1_target_name, reader->stage,
                                    reader->stage->info.object_count + 1};
    const char *stray = NULL;
    uint32_t matched = 0;
    for (uint32_t i = 0; i < desc->target_count; i++) {
        const char *name = ulna_model_target_name(sequence->source, &desc->targets[i]);
        uint32_t object = ULNA_NONE;
        if (desc->targets[i].schema == ULNA_SCHEMA_NODE) {
            object = desc->target_count == 1 && owner != ULNA_NONE
                         ? owner
                         : ulna_name_find(objects, name, NULL);
        }
        matched += object != ULNA_NONE;
        stray = object == ULNA_NONE && !stray ? name : stray;
        targets[i] = (ulna_target){desc->targets[i].schema,
                                   object == ULNA_NONE ? (uint64_t)ULNA_NONE + i : object, NULL};
    }
    desc->targets = targets;
    if (!matched) {
        return ULNA_FAIL(error, ULNA_ERROR_BIND_NO_MATCH,
                         "the clip \"%s\" moves no node that is named as an object is; to play a "
                         "character's own clip, use a \"play\" track",
                         desc->name);
    }
    return !stray ? ULNA_OK
                  : ulna_ps1_add_warning(
                        reader, ulna_arena_format(reader->keys.arena, error,
                                                  "%u targets of the clip \"%s\", such as \"%s\", "
                                                  "are not objects of the scene, and are left out",
                                                  desc->target_count - matched, desc->name, stray));
}

static ulna_result from_model(ulna_ps1_reader *reader, const fields *given, uint32_t owner,
                              ulna_ps1_sequence *sequence) {
    ulna_error *error = reader->keys.error;
    ulna_result result = read_model(reader, given->file, &sequence->source);
    if (result) {
        return result;
    }
    const ulna_model *model = sequence->source;
    const ulna_name_list clips = {"clip", model_clip_name, model, model->clip_count};
    const uint32_t clip = given->clip ? ulna_name_find(clips, given->clip, error) : 0;
    if (clip >= model->clip_count) {
        result = given->clip ? ULNA_ERROR_NOT_FOUND
                             : ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "it has no clip");
    } else {
        sequence->desc = model->clips[clip].desc;
        result = retarget(reader, owner, sequence);
    }
    if (result) {
        ulna_error_prefix(error, "%s", given->file);
    }
    return result;
}

/* What the scene says of the clip goes over what its file does. */
static ulna_result from_json_file(ulna_ps1_reader *reader, json_t *value, fields *given,
                                  uint32_t owner, ulna_ps1_sequence *sequence, ulna_time *shown) {
    json_t *root;
    ulna_result result = ulna_ps1_load_json(reader, given->file, &root);
    if (result) {
        return result;
    }
    result = ulna_keys_read(&reader->keys, keys + FIRST_KEY_OF_A_FILE, root, given);
    result = result ? result
                    : ulna_ps1_read_tracks(reader, given->tracks, owner, &sequence->desc, shown);
    json_decref(root);
    if (result) {
        ulna_error_prefix(reader->keys.error, "%s", given->file);
        return result;
    }
    return json_is_object(value) ? ulna_keys_read(&reader->keys, keys, value, given) : ULNA_OK;
}

static ulna_result bind(ulna_ps1_reader *reader, ulna_ps1_sequence *sequence) {
    ulna_error *error = reader->keys.error;
    size_t size = ulna_clip_size(&sequence->desc);
    void *memory = ulna_arena_allocate(reader->keys.arena, 1, size, error);
    const ulna_clip *clip;
    if (!memory || ulna_clip_create(&sequence->desc, memory, size, &clip, error)) {
        if (error->code == ULNA_ERROR_CHANNEL_OVERLAP) {
            ulna_error_prefix(error, "two tracks set one property of one object; join them");
        }
        return ulna_failure(error);
    }
    size = ulna_property_binding_size(clip, reader->targets);
    memory = ulna_arena_allocate(reader->keys.arena, 1, size, error);
    return memory ? ulna_property_binding_create(clip, reader->targets, memory, size,
                                                 &sequence->binding, NULL, error)
                  : ulna_failure(error);
}

static ulna_result set_timing(ulna_ps1_reader *reader, const fields *given, ulna_time shown,
                              ulna_ps1_sequence *sequence) {
    ulna_time *duration = &sequence->desc.duration;
    /* The flick that withdraws a last order does not count. */
    if (given->duration && given->duration + 1 < *duration) {
        return ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT,
                         "its \"duration\" is %g s, but its last key is at %g s",
                         ulna_time_to_seconds(given->duration), ulna_time_to_seconds(*duration));
    }
    *duration = given->duration > *duration ? given->duration : *duration;
    if (given->loop && *duration < SHORTEST_LOOP) {
        return ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT,
                         "a loop lasts at least 0.02 s; give it a \"duration\"");
    }
    sequence->start = given->start;
    sequence->loop = given->loop;
    /* One frame more shows how a one-shot ends. */
    const ulna_time once = (shown > *duration ? shown : *duration) + ULNA_SECOND / 45;
    ulna_ps1_show_until(reader, given->start + (given->loop ? *duration : once));
    return ULNA_OK;
}

ulna_result ulna_ps1_read_sequence(ulna_ps1_reader *reader, json_t *value, uint32_t owner) {
    ulna_ps1_sequence *sequence = &reader->stage->sequences[reader->stage->sequence_count++];
    fields given = {0};
    ulna_result result = json_is_string(value)
                             ? ulna_key_read_path(&reader->keys, value, &given.file)
                             : ulna_keys_read(&reader->keys, keys, value, &given);
    if (result) {
        return result;
    }
    ulna_time shown = 0;
    const char *suffix = given.file ? strrchr(given.file, '.') : NULL;
    if (!given.file == !given.tracks) {
        result = ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT,
                           "it needs either \"tracks\" or a \"file\"");
    } else if (!given.file) {
        result = ulna_ps1_read_tracks(reader, given.tracks, owner, &sequence->desc, &shown);
    } else if (suffix && ulna_is_word(suffix, ".json")) {
        result = from_json_file(reader, value, &given, owner, sequence, &shown);
    } else {
        result = from_model(reader, &given, owner, sequence);
    }
    result = result ? result : set_timing(reader, &given, shown, sequence);
    return result ? result : bind(reader, sequence);
}
