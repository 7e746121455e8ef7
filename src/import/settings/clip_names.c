#include "import/edit/match.h"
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

/* For each clip, ULNA_NONE unless `earlier` has its name. NULL without memory. */
static const uint32_t *find_clashes(const ulna_model *model, const ulna_model *earlier,
                                    ulna_error *error) {
    const ulna_model *models[2] = {model, earlier};
    ulna_match_side sides[2];
    for (int i = 0; i < 2; i++) {
        if (!ulna_match_side_create(&sides[i], models[i]->clip_count, model->arena, error)) {
            return NULL;
        }
        for (uint32_t clip = 0; clip < sides[i].count; clip++) {
            sides[i].names[clip] = models[i]->clips[clip].desc.name;
        }
    }
    return ulna_match_exactly(&sides[0], &sides[1], model->arena, error) ? sides[0].partners : NULL;
}

/* A name that is taken gives way to the file's, and if that is taken too, it gets a number. */
static ulna_result resolve_clashes(ulna_model *model, const char *title, const ulna_model *earlier,
                                   bool with_number, ulna_error *error) {
    const uint32_t *clashes = find_clashes(model, earlier, error);
    ulna_result result = clashes ? ULNA_OK : ulna_failure(error);
    for (uint32_t i = 0; clashes && i < model->clip_count && !result; i++) {
        const char *taken = model->clips[i].desc.name;
        if (clashes[i] == ULNA_NONE || (!with_number && strcmp(taken, title) == 0)) {
            continue;
        }
        const char *name = with_number ? ulna_arena_format(model->arena, error, "%s_%u", taken,
                                                           earlier->clip_count + i + 1)
                           : model->clip_count > 1
                               ? ulna_arena_format(model->arena, error, "%s_%s", title, taken)
                               : title;
        model->clips[i].desc.name = name;
        result = name ? ulna_model_warn(model, error,
                                        "there is a clip \"%s\" already, so this one is \"%s\"",
                                        taken, name)
                      : ulna_failure(error);
    }
    return result;
}

ulna_result ulna_name_clips(ulna_model *model, const char *path, bool stock_names,
                            const ulna_model *earlier, ulna_error *error) {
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
        if (!*name) {
            return ulna_failure(error);
        }
    }
    const ulna_result result =
        earlier ? resolve_clashes(model, title, earlier, false, error) : ULNA_OK;
    return result || !earlier ? result : resolve_clashes(model, title, earlier, true, error);
}
