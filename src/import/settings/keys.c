#include "import/settings/keys.h"

#include "import/base/letters.h"
#include "import/base/number.h"
#include "import/edit/axes.h"
#include "import/edit/match.h"
#include "import/model/event_json.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define MAX_THREADS 1024

static ulna_result read_opposite(const ulna_key_context *context, json_t *value, void *field) {
    const ulna_result result = ulna_key_read_switch(context, value, field);
    *(bool *)field = json_is_false(value);
    return result;
}

/* Metres, or a negative number if the value is no length. */
static double parse_length(json_t *value) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"um", 1e-6}, {"mm", 1e-3}, {"cm", 1e-2}, {"m", 1}, {"in", 0.0254}};
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    double number;
    const char *unit = ulna_parse_number(text, strchr(text, '\0'), &number);
    for (size_t i = 0; unit && i < sizeof units / sizeof *units; i++) {
        if (ulna_is_word(unit + strspn(unit, " "), units[i].name) && number <= FLT_MAX) {
            return number * units[i].metres;
        }
    }
    return -1;
}

static ulna_result read_error(const ulna_key_context *context, json_t *value, void *field) {
    const double metres = parse_length(value);
    if (metres < FLT_MIN) {
        return ulna_key_refuse(context, "a length above zero with its unit, such as 0.1mm", value);
    }
    *(float *)field = (float)metres;
    return ULNA_OK;
}

/* In a tolerance 0 means the default, so a shell of no length becomes a nanometre. */
static ulna_result read_shell(const ulna_key_context *context, json_t *value, void *field) {
    const double metres = parse_length(value);
    *(float *)field = (float)fmax(metres, 1e-9);
    return metres >= 0 ? ULNA_OK
                       : ulna_key_refuse(context, "a length with its unit, such as 3cm", value);
}

/* A number, bare or as text, or else 0. */
static double parse_amount(json_t *value) {
    const char *text = json_string_value(value);
    const char *end = text ? strchr(text, '\0') : NULL;
    double number;
    return text && ulna_parse_number(text, end, &number) == end ? number : json_number_value(value);
}

static ulna_result read_rate(const ulna_key_context *context, json_t *value, void *field) {
    const double number = parse_amount(value);
    *(double *)field = number;
    return number >= 1e-9 && number <= 1e9
               ? ULNA_OK
               : ulna_key_refuse(context, "a number from 1e-9 to 1e9", value);
}

static ulna_result read_scale(const ulna_key_context *context, json_t *value, void *field) {
    double number;
    const ulna_result result = read_rate(context, value, &number);
    *(float *)field = result ? 0 : (float)number;
    return result;
}

static ulna_result read_threads(const ulna_key_context *context, json_t *value, void *field) {
    const double number = parse_amount(value);
    if (number < 1 || number > MAX_THREADS || number != floor(number)) {
        return ulna_key_refuse(context, "a whole number from 1 to 1024", value);
    }
    *(uint32_t *)field = (uint32_t)number;
    return ULNA_OK;
}

static ulna_result read_axis(const ulna_key_context *context, json_t *value, void *field) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    const bool negative = *text == '-';
    text += negative || *text == '+';
    const int axis = ulna_lower_case(*text) - 'x';
    if (axis < 0 || axis > 2 || text[1]) {
        return ulna_key_refuse(context, "x, -x, y, -y, z or -z", value);
    }
    *(ulna_axis *)field = (ulna_axis)(ULNA_AXIS_POSITIVE_X + 2 * axis + negative);
    return ULNA_OK;
}

static ulna_result read_names(const ulna_key_context *context, json_t *value, void *field) {
    ulna_text_list *list = field;
    list->items =
        ulna_key_read_list(context, value, ulna_key_read_name, sizeof *list->items, &list->count);
    return list->items ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_paths(const ulna_key_context *context, json_t *value, void *field) {
    ulna_text_list *list = field;
    list->items =
        ulna_key_read_list(context, value, ulna_key_read_path, sizeof *list->items, &list->count);
    return list->items ? ULNA_OK : ulna_failure(context->error);
}

#define SPACE_KEYS(type)                                                                           \
    {ULNA_KEY_FIELDS("scale", read_scale, type, space.conversion.scale), .flag = "scale"},         \
        {ULNA_KEY_FIELDS("up", read_axis, type, space.conversion.up), .flag = "up"},               \
        {ULNA_KEY_FIELDS("forward", read_axis, type, space.conversion.forward),                    \
         .flag = "forward"},                                                                       \
    {                                                                                              \
        ULNA_KEY_FIELDS("unit_scale", read_opposite, type, space.ignore_unit_scale),               \
            .flag = "no-unit-scale"                                                                \
    }

static ulna_result read_clip_file(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {ULNA_KEY("path", ulna_key_read_path, ulna_clip_file, path),
                                    SPACE_KEYS(ulna_clip_file),
                                    {0}};
    ulna_clip_file *file = field;
    if (!json_is_object(value)) {
        return ulna_key_read_path(context, value, &file->path);
    }
    file->has_own_space = json_object_size(value) > 1;
    ulna_result result = ulna_keys_read(context, keys, value, file);
    if (!result && !file->path) {
        result = ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT, "it needs a \"path\"");
    }
    ulna_quat turn;
    return result ? result : ulna_conversion_turn(&file->space.conversion, &turn, context->error);
}

static ulna_result read_clip_files(const ulna_key_context *context, json_t *value, void *field) {
    ulna_settings *settings = field;
    settings->clip_files = ulna_key_read_list(context, value, read_clip_file,
                                              sizeof(ulna_clip_file), &settings->clip_file_count);
    return settings->clip_files ? ULNA_OK : ulna_failure(context->error);
}

static ulna_result read_frames(const ulna_key_context *context, json_t *value, void *field) {
    ulna_clip_settings *clip = field;
    json_t *first = json_array_get(value, 0);
    json_t *last = json_array_get(value, 1);
    clip->is_cut = true;
    clip->frames[0] = json_number_value(first);
    clip->frames[1] = json_number_value(last);
    return json_array_size(value) == 2 && json_is_number(first) && json_is_number(last) &&
                   clip->frames[0] <= clip->frames[1]
               ? ULNA_OK
               : ulna_key_refuse(context, "the first frame and the last, such as [10, 42]", value);
}

static ulna_result check_moments(const ulna_key_context *context, json_t *list,
                                 const ulna_key *keys) {
    ulna_result result = ULNA_OK;
    for (size_t i = 0; i < json_array_size(list) && !result; i++) {
        result = ulna_keys_read(context, keys, json_array_get(list, i), &result);
    }
    return result;
}

static const ulna_key event_keys[] = {{.name = "payload", .read = ulna_key_pass_over},
                                      {.name = "time", .read = ulna_key_pass_over},
                                      {.name = "name", .read = ulna_key_pass_over},
                                      {0}};

static ulna_result read_events(const ulna_key_context *context, json_t *value, void *field) {
    ulna_clip_settings *clip = field;
    const ulna_result result = check_moments(context, value, event_keys);
    return result ? result
                  : ulna_events_from_json(value, context->arena, &clip->events, &clip->event_count,
                                          context->error);
}

static ulna_result read_markers(const ulna_key_context *context, json_t *value, void *field) {
    ulna_clip_settings *clip = field;
    const ulna_key *without_payload = event_keys + 1;
    const ulna_result result = check_moments(context, value, without_payload);
    return result ? result
                  : ulna_markers_from_json(value, context->arena, &clip->markers,
                                           &clip->marker_count, context->error);
}

static ulna_result read_clip(const ulna_key_context *context, json_t *value, void *field) {
    static const ulna_key keys[] = {ULNA_KEY("name", ulna_key_read_name, ulna_clip_settings, name),
                                    ULNA_KEY("from", ulna_key_read_name, ulna_clip_settings, from),
                                    {.name = "frames", .read = read_frames},
                                    {.name = "events", .read = read_events},
                                    {.name = "markers", .read = read_markers},
                                    {0}};
    const ulna_result result = ulna_keys_read(context, keys, value, field);
    if (!result && !((ulna_clip_settings *)field)->name) {
        return ULNA_FAIL(context->error, ULNA_ERROR_ARGUMENT, "it needs a \"name\"");
    }
    return result;
}

static ulna_result read_clips(const ulna_key_context *context, json_t *value, void *field) {
    ulna_settings *settings = field;
    settings->clips = ulna_key_read_list(context, value, read_clip, sizeof(ulna_clip_settings),
                                         &settings->clip_count);
    return settings->clips ? ULNA_OK : ulna_failure(context->error);
}

const ulna_key ulna_settings_keys[] = {
    {ULNA_KEY_FIELDS("error", read_error, ulna_settings, build.tolerance.error), .flag = "error"},
    {ULNA_KEY_FIELDS("shell", read_shell, ulna_settings, build.tolerance.shell), .flag = "shell"},
    {ULNA_KEY_FIELDS("lossless", ulna_key_read_switch, ulna_settings, build.lossless),
     .flag = "lossless"},
    {ULNA_KEY_FIELDS("clips_only", ulna_key_read_switch, ulna_settings, build.without_meshes),
     .flag = "clips-only"},
    {ULNA_KEY_FIELDS("meshes_only", ulna_key_read_switch, ulna_settings, build.without_clips),
     .flag = "meshes-only"},
    {ULNA_KEY_FIELDS("meshlets", read_opposite, ulna_settings, build.without_meshlets),
     .flag = "no-meshlets"},
    {ULNA_KEY_FIELDS("threads", read_threads, ulna_settings, build.thread_count),
     .flag = "threads"},
    {ULNA_KEY_FIELDS("strip", ulna_key_read_switch, ulna_settings, strip), .flag = "strip"},
    {ULNA_KEY_FIELDS("keep", read_names, ulna_settings, keep), .flag = "keep", .is_list = true},
    {ULNA_KEY_FIELDS("pick", read_names, ulna_settings, pick), .flag = "clip", .is_list = true},
    {ULNA_KEY_FIELDS("allow_folders", read_paths, ulna_settings, allowed_folders),
     .flag = "allow-folder", .is_list = true},
    {ULNA_KEY_FIELDS("frame_rate", read_rate, ulna_settings, frame_rate), .flag = "frame-rate"},
    {ULNA_KEY_FIELDS("graph", ulna_key_read_path, ulna_settings, graph), .flag = "graph"},
    SPACE_KEYS(ulna_settings),
    {.name = "clip_files", .read = read_clip_files},
    {.name = "clips", .read = read_clips},
    ULNA_COMMENT_KEY,
    {0},
};

ulna_result ulna_settings_check(const ulna_settings *settings, ulna_error *error) {
    if (settings->build.without_clips && settings->build.without_meshes) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "choose clips only or meshes only, not both");
    }
    ulna_quat turn;
    return ulna_conversion_turn(&settings->space.conversion, &turn, error);
}
