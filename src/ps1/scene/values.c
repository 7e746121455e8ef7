#include "ps1/scene/values.h"

#include "import/base/letters.h"
#include "ps1/bake/limit.h"
#include "ps1/scene/loaded.h"

#include <stdlib.h>
#include <string.h>

/* Far past any use, and far from where floats overflow. */
#define LARGEST 1e6

static ulna_result require(const ulna_key_context *context, json_t *value, bool holds,
                           const char *wanted) {
    return holds ? ULNA_OK : ulna_key_refuse(context, wanted, value);
}

ulna_result ulna_ps1_read_json(const ulna_key_context *context, json_t *value, void *field) {
    (void)context;
    *(json_t **)field = value;
    return ULNA_OK;
}

static bool to_float(const json_t *value, float *number) {
    const bool valid = json_is_number(value) && fabs(json_number_value(value)) <= LARGEST;
    *number = valid ? (float)json_number_value(value) : 0;
    return valid;
}

/* The first three of a list of `count` numbers. */
static bool to_vector(const json_t *list, size_t count, ulna_vec3 *vector) {
    return json_array_size(list) == count && to_float(json_array_get(list, 0), &vector->x) &&
           to_float(json_array_get(list, 1), &vector->y) &&
           to_float(json_array_get(list, 2), &vector->z);
}

ulna_result ulna_ps1_read_number(const ulna_key_context *context, json_t *value, void *field) {
    return require(context, value, to_float(value, field), "a number up to a million");
}

ulna_result ulna_ps1_read_seconds(const ulna_key_context *context, json_t *value, void *field) {
    const double seconds = json_number_value(value);
    *(ulna_time *)field = ulna_time_from_seconds(seconds);
    return require(context, value,
                   json_is_number(value) && seconds >= 0 && seconds <= ULNA_PS1_MAX_SECONDS,
                   "0 to 600 seconds");
}

ulna_result ulna_ps1_read_vector(const ulna_key_context *context, json_t *value, void *field) {
    return require(context, value, to_vector(value, 3, field),
                   "three numbers up to a million, such as [0, 1.5, 0]");
}

ulna_result ulna_ps1_read_scale(const ulna_key_context *context, json_t *value, void *field) {
    ulna_vec3 *scale = field;
    if (to_float(value, &scale->x)) {
        scale->y = scale->z = scale->x;
        return ULNA_OK;
    }
    return require(context, value, to_vector(value, 3, scale), "one number or three");
}

ulna_quat ulna_ps1_rotation_from_degrees(ulna_vec3 degrees) {
    const ulna_vec3 half = vec3_scale(degrees, (float)(ULNA_PI / 360));
    const ulna_quat x = {ulna_sin(half.x), 0, 0, ulna_cos(half.x)};
    const ulna_quat y = {0, ulna_sin(half.y), 0, ulna_cos(half.y)};
    const ulna_quat z = {0, 0, ulna_sin(half.z), ulna_cos(half.z)};
    return quat_mul(z, quat_mul(y, x));
}

ulna_result ulna_ps1_read_rotation(const ulna_key_context *context, json_t *value, void *field) {
    ulna_vec3 v;
    float w;
    if (to_vector(value, 3, &v)) {
        *(ulna_quat *)field = ulna_ps1_rotation_from_degrees(v);
    } else if (to_vector(value, 4, &v) && to_float(json_array_get(value, 3), &w)) {
        *(ulna_quat *)field = quat_normalize((ulna_quat){v.x, v.y, v.z, w});
    } else {
        return ulna_key_refuse(context, "three angles in degrees, or a quaternion", value);
    }
    return ULNA_OK;
}

ulna_result ulna_ps1_read_color(const ulna_key_context *context, json_t *value, void *field) {
    ulna_vec3 *color = field;
    const char *text = json_string_length(value) == 7 ? json_string_value(value) : "";
    if (*text == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
        const unsigned long bits = strtoul(text + 1, NULL, 16);
        const ulna_vec3 bytes = {(float)(bits >> 16), (float)(bits >> 8 & 255),
                                 (float)(bits & 255)};
        *color = vec3_scale(bytes, 1.0F / 255);
        return ULNA_OK;
    }
    return require(context, value,
                   to_vector(value, 3, color) && fminf(color->x, fminf(color->y, color->z)) >= 0 &&
                       fmaxf(color->x, fmaxf(color->y, color->z)) <= 1,
                   "three numbers from 0 to 1, or a colour such as \"#ff8000\"");
}

ulna_result ulna_ps1_read_word(const ulna_key_context *context, json_t *value,
                               const char *const *words, uint32_t *index) {
    const char *wanted = "";
    for (*index = 0; words[*index]; ++*index) {
        if (json_is_string(value) && ulna_is_word(json_string_value(value), words[*index])) {
            return ULNA_OK;
        }
    }
    for (const char *const *word = words; *word && wanted; word++) {
        const char *joint = word[1] ? ", " : " or ";
        wanted = ulna_arena_format(context->arena, context->error, "%s%s\"%s\"", wanted,
                                   word == words ? "" : joint, *word);
    }
    *index = 0;
    return wanted ? ulna_key_refuse(context, wanted, value) : ulna_failure(context->error);
}

static ulna_result read_entries(const ulna_key_context *context, json_t *list,
                                ulna_ps1_entry_reader *read, void *user) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        const ulna_result result = read(user, entry);
        if (result) {
            const char *name = json_string_value(json_object_get(entry, "name"));
            ulna_error_prefix(context->error, "entry %zu%s%.60s%s", i + 1, name ? " (\"" : "",
                              name ? name : "", name ? "\")" : "");
            return result;
        }
    }
    return ULNA_OK;
}

ulna_result ulna_ps1_read_each(const ulna_key_context *context, const char *key, json_t *list,
                               uint32_t limit, ulna_ps1_entry_reader *read, void *user) {
    ulna_result result =
        require(context, list, !list || json_is_array(list), "a list in square brackets");
    result = result ? result
                    : ulna_ps1_check_limit(json_array_size(list), "entries", limit, "use fewer",
                                           context->error);
    result = result ? result : read_entries(context, list, read, user);
    if (result) {
        ulna_error_prefix(context->error, "\"%s\"", key);
    }
    return result;
}
