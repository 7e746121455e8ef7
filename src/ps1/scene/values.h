/* Readers for the values of a scene file, to be listed in tables of keys. */
#ifndef ULNA_PS1_SCENE_VALUES_H
#define ULNA_PS1_SCENE_VALUES_H

#include "import/base/keys.h"

ulna_key_reader ulna_ps1_read_json;     /* json_t *, to be read later */
ulna_key_reader ulna_ps1_read_number;   /* float */
ulna_key_reader ulna_ps1_read_seconds;  /* ulna_time */
ulna_key_reader ulna_ps1_read_vector;   /* ulna_vec3 */
ulna_key_reader ulna_ps1_read_scale;    /* ulna_vec3, from one number or three */
ulna_key_reader ulna_ps1_read_rotation; /* ulna_quat, from three angles or a quaternion */
ulna_key_reader ulna_ps1_read_color;    /* ulna_vec3, 0 to 1 */

/* The index of the value among `words`, which end with NULL. Letter case does not count. */
ulna_result ulna_ps1_read_word(const ulna_key_context *context, json_t *value,
                               const char *const *words, uint32_t *index);

typedef ulna_result ulna_ps1_entry_reader(void *user, json_t *entry);

/* Reads each of up to `limit` entries of the list under `key`. NULL is an empty list. */
ulna_result ulna_ps1_read_each(const ulna_key_context *context, const char *key, json_t *list,
                               uint32_t limit, ulna_ps1_entry_reader *read, void *user);

/* Degrees about X, then about Y, then about Z, all the world's. */
ulna_quat ulna_ps1_rotation_from_degrees(ulna_vec3 degrees);

#endif
