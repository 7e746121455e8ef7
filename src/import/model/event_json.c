#include "import/model/event_json.h"

#include "import/base/json.h"
#include "import/model/frame_grid.h"

#include <stdlib.h>
#include <string.h>

static ulna_result read_marker(const json_t *entry, ulna_arena *arena, ulna_marker *marker,
                               ulna_error *error) {
    const json_t *time = json_object_get(entry, "time");
    const char *name = json_string_value(json_object_get(entry, "name"));
    if (!json_is_number(time) || json_number_value(time) < 0 || !name) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "it needs a \"time\" of 0 or more seconds, and a \"name\"");
    }
    marker->time = ulna_time_snap(json_number_value(time), 0);
    marker->name = ulna_arena_text(arena, name, strlen(name), error);
    return marker->name ? ULNA_OK : ulna_failure(error);
}

static ulna_result read_list(const json_t *list, const char *what, ulna_arena *arena,
                             const ulna_marker **markers, uint32_t *count, ulna_error *error) {
    *markers = NULL;
    *count = 0;
    if (list && !json_is_array(list)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "\"%s\" must be a list", what);
    }
    const uint32_t size = (uint32_t)json_array_size(list);
    ulna_marker *items = size ? ULNA_NEW(arena, size, ulna_marker, error) : NULL;
    if (size && !items) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < size; i++) {
        const ulna_result result = read_marker(json_array_get(list, i), arena, &items[i], error);
        if (result != ULNA_OK) {
            ulna_error_prefix(error, "%s[%u]", what, i);
            return result;
        }
    }
    *markers = items;
    *count = size;
    return ULNA_OK;
}

ulna_result ulna_markers_from_json(const json_t *list, ulna_arena *arena,
                                   const ulna_marker **markers, uint32_t *count,
                                   ulna_error *error) {
    return read_list(list, "markers", arena, markers, count, error);
}

ulna_result ulna_events_from_json(const json_t *list, ulna_arena *arena, const ulna_event **events,
                                  uint32_t *count, ulna_error *error) {
    *events = NULL;
    const ulna_marker *moments = NULL;
    const ulna_result result = read_list(list, "events", arena, &moments, count, error);
    if (result != ULNA_OK || !moments) {
        return result;
    }
    ulna_event *items = ULNA_NEW(arena, *count, ulna_event, error);
    for (uint32_t i = 0; items && i < *count; i++) {
        const json_t *payload = json_object_get(json_array_get(list, i), "payload");
        const char *text = payload ? ulna_json_text(payload, arena, error) : NULL;
        if (payload && !text) {
            return ulna_failure(error);
        }
        items[i] =
            (ulna_event){moments[i].time, moments[i].name, text, text ? (uint32_t)strlen(text) : 0};
    }
    *events = items;
    return items ? ULNA_OK : ulna_failure(error);
}
