#include "import/graph/values.h"

#include "import/base/number.h"
#include "runtime/base/suggest.h"

#include <float.h>
#include <math.h>
#include <string.h>

static ulna_result read_number(const ulna_key_context *context, json_t *value, float *number) {
    *number = ulna_narrow(json_number_value(value));
    return json_is_number(value) ? ULNA_OK : ulna_key_refuse(context, "a number", value);
}

ulna_result ulna_read_place(const ulna_key_context *context, json_t *value, void *field) {
    float *at = field;
    if (json_array_size(value) != 2) {
        return json_is_number(value)
                   ? read_number(context, value, at)
                   : ulna_key_refuse(context, "a number, or a list of two", value);
    }
    const ulna_result result = read_number(context, json_array_get(value, 0), &at[0]);
    return result ? result : read_number(context, json_array_get(value, 1), &at[1]);
}

ulna_result ulna_read_input(const ulna_key_context *context, json_t *value, void *field) {
    const double number = json_number_value(value);
    if (number < 1 || number > ULNA_MAX_INPUTS || number != floor(number)) {
        return ulna_key_refuse(context, "a whole number from 1 to 16", value);
    }
    *(uint32_t *)field = (uint32_t)number;
    return ULNA_OK;
}

static const char *mode_name(const void *names, uint32_t index) {
    return ((const char *const *)names)[index];
}

ulna_result ulna_read_mode(const ulna_key_context *context, json_t *value, void *field) {
    static const char *const names[] = {"loop", "once", "ping-pong"};
    if (!json_is_string(value)) {
        return ulna_key_refuse(context, "\"loop\", \"once\" or \"ping-pong\"", value);
    }
    const ulna_name_list list = {"mode", mode_name, names, sizeof names / sizeof *names};
    const uint32_t mode = ulna_name_find(list, json_string_value(value), context->error);
    *(ulna_play_mode *)field = (ulna_play_mode)mode;
    return mode == ULNA_NONE ? ULNA_ERROR_NOT_FOUND : ULNA_OK;
}

ulna_result ulna_read_exit(const ulna_key_context *context, json_t *value, void *field) {
    const float share = *(float *)field = ulna_narrow(json_number_value(value));
    return share > 0 && share <= 1
               ? ULNA_OK
               : ulna_key_refuse(context, "a share of the cycle, above 0 and up to 1", value);
}

ulna_result ulna_read_seconds(const ulna_key_context *context, json_t *value, void *field) {
    *(ulna_time *)field = ulna_time_from_seconds(json_number_value(value));
    return json_is_number(value) ? ULNA_OK : ulna_key_refuse(context, "a number of seconds", value);
}

ulna_result ulna_read_factor(const ulna_key_context *context, json_t *value, float *number,
                             const char **parameter) {
    if (json_is_string(value)) {
        return ulna_key_read_name(context, value, parameter);
    }
    *number = ulna_narrow(json_number_value(value));
    return *number != 0
               ? ULNA_OK
               : ulna_key_refuse(context, "a number other than 0, or a parameter's name", value);
}

/* Reads what follows a condition's name: nothing, or a comparison with a number. */
static bool parse_comparison(const char *text, ulna_condition *condition) {
    static const struct {
        const char *sign;
        ulna_comparison comparison;
    } signs[] = {{"==", ULNA_IS},      {"!=", ULNA_IS_NOT}, {">=", ULNA_AT_LEAST},
                 {"<=", ULNA_AT_MOST}, {">", ULNA_ABOVE},   {"<", ULNA_BELOW}};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        const size_t length = strlen(signs[i].sign);
        if (strncmp(text, signs[i].sign, length) == 0) {
            double number = 0;
            const char *start = text + length + strspn(text + length, " ");
            const char *end = ulna_parse_number(start, strchr(start, '\0'), &number);
            condition->comparison = signs[i].comparison;
            condition->value = ulna_narrow(number);
            return end && !end[strspn(end, " ")];
        }
    }
    return !*text;
}

ulna_result ulna_read_condition(const ulna_key_context *context, json_t *value, void *field) {
    ulna_condition *condition = field;
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    text += strspn(text, " ");
    const bool negated = *text == '!';
    text += negated + strspn(text + negated, " ");
    const char *rest = text + strcspn(text, "<>=!");
    size_t length = (size_t)(rest - text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    condition->comparison = negated ? ULNA_IS : ULNA_IS_NOT;
    if (length == 0 || (negated && *rest) || !parse_comparison(rest, condition)) {
        return ulna_key_refuse(
            context, "a condition such as \"jump\", \"!grounded\" or \"speed >= 0.5\"", value);
    }
    condition->parameter = ulna_arena_text(context->arena, text, length, context->error);
    return condition->parameter ? ULNA_OK : ulna_failure(context->error);
}

void *ulna_read_named(const ulna_key_context *context, json_t *object, ulna_key_reader *read,
                      size_t size, uint32_t *count) {
    if (!json_is_object(object)) {
        ulna_key_refuse(context, "names and values in braces", object);
        return NULL;
    }
    char *items =
        ulna_arena_allocate(context->arena, json_object_size(object), size, context->error);
    for (void *at = json_object_iter(object); at && items; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        char *item = items + (*count)++ * size;
        memcpy(item, &name, sizeof name);
        if (read(context, json_object_iter_value(at), item)) {
            ulna_error_prefix(context->error, "\"%.60s\"", name);
            return NULL;
        }
    }
    return items;
}

ulna_result ulna_read_parameter(const ulna_key_context *context, json_t *value, void *field) {
    ulna_parameter *parameter = field;
    if (json_is_boolean(value)) {
        parameter->type = ULNA_PARAMETER_SWITCH;
        parameter->value = json_is_true(value);
        return ULNA_OK;
    }
    if (json_is_string(value) && strcmp(json_string_value(value), "trigger") == 0) {
        parameter->type = ULNA_PARAMETER_TRIGGER;
        return ULNA_OK;
    }
    return json_is_number(value)
               ? read_number(context, value, &parameter->value)
               : ulna_key_refuse(context, "a number, true, false or \"trigger\"", value);
}

ulna_result ulna_read_mask_entry(const ulna_key_context *context, json_t *value, void *field) {
    return read_number(context, value, &((ulna_mask_entry *)field)->weight);
}
