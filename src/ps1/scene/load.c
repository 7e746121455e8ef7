/* A scene file's own keys, and the order of loading. */
#include "ps1/scene/reader.h"

#include "ps1/scene/steps.h"
#include "ps1/scene/targets.h"

#include <stdlib.h>
#include <string.h>

/* How long scripts are run in a scene that gives no duration. */
#define SCRIPT_DURATION (10 * ULNA_SECOND)

typedef struct fields {
    uint32_t video;
    bool dither, repeat;
    ulna_time duration;
    ulna_vec3 background, ambient;
    ulna_ps1_camera camera;
    json_t *objects, *timelines, *scripts, *lights;
} fields;

static const fields defaults = {.dither = true,
                                .background = {0.13F, 0.16F, 0.22F},
                                .ambient = {0.36F, 0.36F, 0.38F},
                                .camera = {.position.x = NAN, .target.x = NAN, .fov = 40}};

static ulna_result read_video(const ulna_key_context *context, json_t *value, void *field) {
    static const char *const words[] = {[ULNA_PSX_NTSC] = "ntsc", [ULNA_PSX_PAL] = "pal", NULL};
    return ulna_ps1_read_word(context, value, words, field);
}

static ulna_result read_fov(const ulna_key_context *context, json_t *value, void *field) {
    const double degrees = json_number_value(value);
    return degrees >= 10 && degrees <= 120 ? ulna_ps1_read_number(context, value, field)
                                           : ulna_key_refuse(context, "10 to 120 degrees", value);
}

static ulna_result read_camera(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {
        ULNA_KEY("position", ulna_ps1_read_vector, ulna_ps1_camera, position),
        ULNA_KEY("target", ulna_ps1_read_vector, ulna_ps1_camera, target),
        {.name = "fov", .read = read_fov, .offset = offsetof(ulna_ps1_camera, fov)},
        ULNA_COMMENT_KEY,
        {0}};
    return ulna_keys_read(context, keys, value, field);
}

static const ulna_key scene_keys[] = {
    {.name = "video", .read = read_video, .offset = offsetof(fields, video)},
    {.name = "camera", .read = read_camera, .offset = offsetof(fields, camera)},
    ULNA_KEY("objects", ulna_ps1_read_json, fields, objects),
    ULNA_KEY("timelines", ulna_ps1_read_json, fields, timelines),
    ULNA_KEY("scripts", ulna_ps1_read_json, fields, scripts),
    ULNA_KEY("lights", ulna_ps1_read_json, fields, lights),
    ULNA_KEY("ambient", ulna_ps1_read_color, fields, ambient),
    ULNA_KEY("background", ulna_ps1_read_color, fields, background),
    ULNA_KEY("dither", ulna_key_read_switch, fields, dither),
    ULNA_KEY("duration", ulna_ps1_read_seconds, fields, duration),
    ULNA_KEY("repeat", ulna_key_read_switch, fields, repeat),
    ULNA_COMMENT_KEY,
    {0},
};

static ulna_result read_light(void *user, json_t *entry) {
    static const ulna_key keys[] = {ULNA_KEY("from", ulna_ps1_read_vector, ulna_ps1_light, from),
                                    ULNA_KEY("color", ulna_ps1_read_color, ulna_ps1_light, color),
                                    ULNA_COMMENT_KEY,
                                    {0}};
    ulna_ps1_reader *reader = user;
    ulna_ps1_light *light = &reader->stage->lights[reader->stage->light_count++];
    *light = (ulna_ps1_light){{0, 1, 0}, {0.7F, 0.7F, 0.7F}};
    return ulna_keys_read(&reader->keys, keys, entry, light);
}

static ulna_result read_script(void *reader, json_t *entry) {
    return ulna_ps1_load_script(reader, entry, NULL);
}

static ulna_result read_timeline(void *reader, json_t *entry) {
    return ulna_ps1_read_sequence(reader, entry, ULNA_NONE);
}

typedef struct second_pass {
    ulna_ps1_reader *reader;
    uint32_t object;
} second_pass;

static ulna_result read_references(void *user, json_t *entry) {
    second_pass *pass = user;
    json_t *animation = json_object_get(entry, "animation");
    json_t *attach = json_object_get(entry, "attach");
    const uint32_t owner = pass->object++;
    const ulna_result result =
        attach ? ulna_ps1_read_attachment(pass->reader, attach, owner) : ULNA_OK;
    if (result) {
        return ulna_ps1_under(pass->reader, "attach", result);
    }
    return animation ? ulna_ps1_under(pass->reader, "animation",
                                      ulna_ps1_read_sequence(pass->reader, animation, owner))
                     : ULNA_OK;
}

static ulna_result read_lists(ulna_ps1_reader *reader, const fields *given) {
    const ulna_key_context *keys = &reader->keys;
    reader->stage->light_count = given->lights ? 0 : ULNA_NONE;
    ulna_result result =
        ulna_ps1_read_each(keys, "lights", given->lights, ULNA_PS1_MAX_LIGHTS, read_light, reader);
    result = result ? result
                    : ulna_ps1_read_each(keys, "scripts", given->scripts, ULNA_PS1_MAX_SCRIPTS,
                                         read_script, reader);
    result = result ? result
                    : ulna_ps1_read_each(keys, "objects", given->objects, ULNA_PS1_MAX_OBJECTS,
                                         ulna_ps1_read_object, reader);
    result =
        result ? result : ulna_ps1_targets_describe(reader->stage, &reader->targets, keys->error);
    result = result ? result
                    : ulna_ps1_read_each(keys, "objects", given->objects, ULNA_PS1_MAX_OBJECTS,
                                         read_references, &(second_pass){reader, 0});
    return result ? result
                  : ulna_ps1_read_each(keys, "timelines", given->timelines, ULNA_PS1_MAX_TIMELINES,
                                       read_timeline, reader);
}

/* By default the cues repeat if nothing in them is meant to happen only once. */
static ulna_result choose_repeat(ulna_ps1_reader *reader, fields *given, bool is_stated) {
    const ulna_ps1_stage *stage = reader->stage;
    uint32_t loops = 0, from_start = 0;
    for (uint32_t i = 0; i < stage->sequence_count; i++) {
        loops += stage->sequences[i].loop;
        from_start += stage->sequences[i].loop && stage->sequences[i].start == 0;
    }
    if (is_stated || !loops) {
        return ULNA_OK;
    }
    given->repeat = from_start == stage->sequence_count && !stage->info.script_count;
    return given->repeat
               ? ULNA_OK
               : ulna_ps1_add_warning(reader,
                                      "looping timelines and standalone clips stop when the "
                                      "scene's \"duration\" is over; set \"repeat\" to choose");
}

static ulna_result choose_duration(ulna_ps1_reader *reader, const fields *given) {
    ulna_ps1_stage *stage = reader->stage;
    const ulna_time frame =
        ulna_psx_cycles_per_frame(given->video) * ULNA_SECOND / ULNA_PSX_CYCLES_PER_SECOND;
    const ulna_time longest = ULNA_PS1_MAX_SECONDS * ULNA_SECOND;
    ulna_ps1_show_until(reader, stage->info.script_count ? SCRIPT_DURATION : 0);
    ulna_time duration = reader->shown_until;
    /* A whole number of the longest loop's cycles, so that it does not jump when they repeat. */
    ulna_time cycle = 0;
    for (uint32_t i = 0; given->repeat && i < stage->sequence_count; i++) {
        const ulna_ps1_sequence *sequence = &stage->sequences[i];
        cycle = sequence->loop && sequence->desc.duration > cycle ? sequence->desc.duration : cycle;
    }
    duration = cycle ? (duration + cycle - 1) / cycle * cycle : duration;
    duration = given->duration ? given->duration : duration;
    stage->duration = duration < frame ? frame : duration < longest ? duration : longest;
    stage->info.frame_count = (uint32_t)((stage->duration + frame - 1) / frame);
    return duration > longest && stage->sequence_count
               ? ulna_ps1_add_warning(reader, "timelines and clips stop after 600 s, the longest "
                                              "that a scene lasts")
               : ULNA_OK;
}

static ulna_result finish(ulna_ps1_reader *reader, const fields *given) {
    ulna_ps1_stage *stage = reader->stage;
    ulna_error *error = reader->keys.error;
    stage->info.pal = given->video == ULNA_PSX_PAL;
    stage->dither = given->dither;
    stage->repeat = given->repeat;
    stage->background = given->background;
    stage->ambient = given->ambient;
    stage->camera = given->camera;
    stage->video_ram = ulna_ps1_place_sheets(stage->sheets, stage->sheet_count);
    ulna_result result = choose_duration(reader, given);
    result = result ? result : ulna_ps1_bake_cues(stage, false, error);
    result = result ? result : ulna_ps1_measure_shown(stage, error);
    if (result) {
        return result;
    }
    ulna_ps1_choose_camera_and_lights(stage);
    result = ulna_ps1_bake_cues(stage, true, error);
    return result ? result : ulna_ps1_choose_units(stage, error);
}

static ulna_result read_scene(ulna_ps1_reader *reader, const char *path) {
    json_t *root;
    ulna_result result = ulna_ps1_load_json(reader, path, &root);
    if (result) {
        return result;
    }
    fields given = defaults;
    result = ulna_keys_read(&reader->keys, scene_keys, root, &given);
    result = result ? result : read_lists(reader, &given);
    result = result ? result : choose_repeat(reader, &given, json_object_get(root, "repeat"));
    result = result ? result : finish(reader, &given);
    json_decref(root);
    if (result) {
        ulna_error_prefix(reader->keys.error, "%s", path);
    }
    return result;
}

static ulna_result begin(const char *path, ulna_ps1_reader *reader, ulna_error *error) {
    ulna_ps1_stage *stage = calloc(1, sizeof *stage);
    *reader = (ulna_ps1_reader){.stage = stage};
    if (!stage) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    stage->light_count = ULNA_NONE;
    const char *slash = strrchr(path, '/');
    const char *folder =
        ulna_arena_text(&stage->arena, path, slash ? (size_t)(slash + 1 - path) : 0, error);
    reader->keys = (ulna_key_context){&stage->arena, folder, error};
    return folder ? ULNA_OK : ulna_failure(error);
}

static ulna_result end(ulna_ps1_reader *reader, ulna_result result, const ulna_error *cause,
                       ulna_ps1_stage **stage, ulna_error *error) {
    if (result) {
        ulna_ps1_stage_destroy(reader->stage);
        ulna_error_set(error, result, "%s", cause->message);
    }
    *stage = result ? NULL : reader->stage;
    return result;
}

ulna_result ulna_ps1_stage_read(const char *path, ulna_ps1_stage **stage, ulna_error *error) {
    ulna_error cause = {0};
    ulna_ps1_reader reader;
    const ulna_result result = begin(path, &reader, &cause);
    return end(&reader, result ? result : read_scene(&reader, path), &cause, stage, error);
}

ulna_result ulna_ps1_stage_from_model(const char *path, const char *clip, bool pal,
                                      ulna_ps1_stage **stage, ulna_error *error) {
    ulna_error cause = {0};
    ulna_ps1_reader reader;
    fields given = defaults;
    given.video = pal ? ULNA_PSX_PAL : ULNA_PSX_NTSC;
    ulna_result result = begin(path, &reader, &cause);
    result = result ? result : ulna_ps1_add_lone_model(&reader, path, clip);
    return end(&reader, result ? result : finish(&reader, &given), &cause, stage, error);
}

void ulna_ps1_stage_destroy(ulna_ps1_stage *stage) {
    if (stage) {
        for (uint32_t i = 0; i < stage->sequence_count; i++) {
            ulna_model_destroy(stage->sequences[i].source);
        }
        ulna_arena_release(&stage->arena);
        free(stage);
    }
}

ulna_ps1_stage_info ulna_ps1_stage_describe(const ulna_ps1_stage *stage) {
    ulna_ps1_stage_info info = stage->info;
    info.files = stage->files;
    info.warnings = stage->warnings;
    return info;
}
