/* What the parts of reading a scene file share. */
#ifndef ULNA_PS1_SCENE_READER_H
#define ULNA_PS1_SCENE_READER_H

#include "ps1/scene/loaded.h"
#include "ps1/scene/values.h"

typedef struct ulna_ps1_reader {
    ulna_ps1_stage *stage;
    ulna_key_context keys;
    const ulna_destination *targets;
    ulna_time shown_until; /* The default duration, as far as it is known. */
} ulna_ps1_reader;

/* Puts `"key": ` before the message of a failure, and passes the result on. */
static inline ulna_result ulna_ps1_under(ulna_ps1_reader *reader, const char *key,
                                         ulna_result result) {
    if (result) {
        ulna_error_prefix(reader->keys.error, "\"%s\"", key);
    }
    return result;
}

static inline ulna_result ulna_ps1_needs(ulna_ps1_reader *reader, const char *key) {
    return ULNA_FAIL(reader->keys.error, ULNA_ERROR_ARGUMENT, "it needs \"%s\"", key);
}

static inline void ulna_ps1_show_until(ulna_ps1_reader *reader, ulna_time time) {
    reader->shown_until = time > reader->shown_until ? time : reader->shown_until;
}

/* files.c. Messages begin with the file's path. */

ulna_result ulna_ps1_add_file(ulna_ps1_reader *reader, const char *path);
ulna_result ulna_ps1_add_warning(ulna_ps1_reader *reader, const char *warning);
ulna_result ulna_ps1_load_json(ulna_ps1_reader *reader, const char *path, json_t **root);

/* A .skn or .msh, which is loaded once however it is named. */
ulna_result ulna_ps1_load_asset(ulna_ps1_reader *reader, const char *path, uint32_t *asset);

/* The sheet of an asset's own texture, or ULNA_NONE. */
uint32_t ulna_ps1_own_sheet(ulna_ps1_stage *stage, uint32_t asset);

/* A PNG or JPEG file as a texture for `model`. */
ulna_result ulna_ps1_load_sheet(ulna_ps1_reader *reader, const char *path,
                                const ulna_psx_model *model, uint32_t *sheet);

/* `owner` may be NULL. */
ulna_result ulna_ps1_load_script(ulna_ps1_reader *reader, json_t *path, const char *owner);

/* objects.c */

ulna_ps1_entry_reader ulna_ps1_read_object;
ulna_result ulna_ps1_add_lone_model(ulna_ps1_reader *reader, const char *path, const char *clip);
ulna_result ulna_ps1_find_clip(const ulna_psx_model *skin, const char *name, uint32_t *clip,
                               ulna_error *error);

/* attach.c. Needs every object. */

ulna_result ulna_ps1_read_attachment(ulna_ps1_reader *reader, json_t *value, uint32_t prop);

/* sequences.c. `owner` is the object of a standalone clip, or ULNA_NONE for a timeline. */

ulna_result ulna_ps1_read_sequence(ulna_ps1_reader *reader, json_t *value, uint32_t owner);

/* tracks.c. Fills the clip, and how long it takes to show it and the clips that it starts. */

ulna_result ulna_ps1_read_tracks(ulna_ps1_reader *reader, json_t *tracks, uint32_t owner,
                                 ulna_clip_desc *desc, ulna_time *shown_until);

#endif
