#include "import/model/text.h"
#include "import/settings/clips.h"

#include <string.h>

/* Compares letters alone and without their case, so "Take 001" is "take". */
static bool spells(const char *text, size_t length, const char *word) {
    for (size_t i = 0; i < length; i++) {
        const int letter = (unsigned char)text[i] | ('a' ^ 'A');
        if (((letter >= 'a' && letter <= 'z') || letter > 127) && letter != *word++) {
            return false;
        }
    }
    return *word == '\0';
}

static bool is_stock_word(const char *text, size_t length) {
    static const char *const words[] = {
        "action",    "anim",        "animation", "animstack",   "armature", "armatureaction",
        "baselayer", "defaulttake", "layer",     "mixamocom",   "scene",    "take",
        "unnamed",   "unrealtake",  "untitled",  "cinemadmain", "motion"};
    bool found = false;
    for (size_t i = 0; i < sizeof words / sizeof *words && !found; i++) {
        found = spells(text, length, words[i]);
    }
    return found;
}

/* Blender joins the names of the object, the action and the layer with bars. */
static bool is_stock_name(const char *name) {
    const char *bar = strchr(name, '|');
    for (const char *part = bar ? bar + 1 : name;; part++) {
        const size_t length = strcspn(part, "|");
        if (!is_stock_word(part, length)) {
            return false;
        }
        part += length;
        if (!*part) {
            return true;
        }
    }
}

/* The file's name without its folder and extension. */
static const char *file_title(const char *path, ulna_arena *arena, ulna_error *error) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *title = ulna_arena_text(
        arena, name, dot && dot > name ? (size_t)(dot - name) : strlen(name), error);
    return title ? ulna_text_make_valid(arena, title, error) : NULL;
}

/* A name that is taken gives way to the file's, and if that is taken too, it gets a number. */
static const char *free_name(ulna_model *model, const char *title, const char *wanted,
                             const json_t *taken, ulna_error *error) {
    const char *stem = model->clip_count > 1
                           ? ulna_arena_format(model->arena, error, "%s_%s", title, wanted)
                           : title;
    const char *name = stem;
    for (uint32_t number = 2; name && json_object_get(taken, name); number++) {
        name = ulna_arena_format(model->arena, error, "%s_%u", stem, number);
    }
    const bool warned =
        name &&
        !ulna_model_warn(model, error, "there is a clip \"%s\" already, so this one is \"%s\"",
                         wanted, name);
    return warned ? name : NULL;
}

ulna_result ulna_name_clips(ulna_model *model, const char *path, bool stock_names, json_t *taken,
                            ulna_error *error) {
    const char *title = file_title(path, model->arena, error);
    if (!title) {
        return ulna_failure(error);
    }
    uint32_t named = 0;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char **name = &model->clips[i].desc.name;
        if (!*name || !**name || (stock_names && is_stock_name(*name))) {
            *name = named++ ? ulna_arena_format(model->arena, error, "%s_%u", title, named) : title;
        }
        if (*name && json_object_get(taken, *name)) {
            *name = free_name(model, title, *name, taken, error);
        }
        if (!*name) {
            return ulna_failure(error);
        }
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        if (json_object_set_new_nocheck(taken, model->clips[i].desc.name, json_true()) != 0) {
            return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
        }
    }
    return ULNA_OK;
}
