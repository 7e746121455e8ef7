/*
 * Events and markers as JSON, the same in a glTF animation's extras and in a settings file:
 *
 *     {"events": [{"time": 0.5, "name": "step", "payload": {"foot": "left"}}],
 *      "markers": [{"time": 0.5, "name": "left"}]}
 */
#ifndef ULNA_EVENT_JSON_H
#define ULNA_EVENT_JSON_H

#include "import/model/model.h"

#include <jansson.h>

/*
 * Each reads a list, which may be NULL, into `arena`; an empty one yields NULL. Another shape is
 * a format error that names the entry. Times snap to common frame rates and are not negative, but
 * may lie past the clip's end. A payload is any JSON, and is kept as compact text.
 */
ulna_result ulna_events_from_json(const json_t *list, ulna_arena *arena, const ulna_event **events,
                                  uint32_t *count, ulna_error *error);
ulna_result ulna_markers_from_json(const json_t *list, ulna_arena *arena,
                                   const ulna_marker **markers, uint32_t *count, ulna_error *error);

#endif
