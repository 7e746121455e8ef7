/* The files that a scene refers to. */
#include "ps1/scene/reader.h"

#include "import/base/file.h"
#include "import/base/json.h"
#include "ps1/bake/limit.h"
#include "ps1/bake/open.h"
#include "ps1/scene/sheet.h"

#include <string.h>

static ulna_result add_text(ulna_ps1_reader *reader, const char ***list, uint32_t *count,
                            const char *text) {
    const char **grown =
        text ? ulna_arena_grow(reader->keys.arena, *list, *count, sizeof text, reader->keys.error)
             : NULL;
    if (!grown) {
        return ulna_failure(reader->keys.error);
    }
    grown[(*count)++] = text;
    *list = grown;
    return ULNA_OK;
}

ulna_result ulna_ps1_add_file(ulna_ps1_reader *reader, const char *path) {
    return add_text(reader, &reader->stage->files, &reader->stage->info.file_count,
                    ulna_arena_format(reader->keys.arena, reader->keys.error, "%s", path));
}

ulna_result ulna_ps1_add_warning(ulna_ps1_reader *reader, const char *warning) {
    return add_text(reader, &reader->stage->warnings, &reader->stage->info.warning_count, warning);
}

static ulna_result in_file(ulna_ps1_reader *reader, const char *path, ulna_result result) {
    if (result) {
        ulna_error_prefix(reader->keys.error, "%s", path);
    }
    return result;
}

typedef struct file {
    char identity[ULNA_PATH_SIZE];
    const unsigned char *data;
    size_t size;
} file;

static ulna_result identify(ulna_ps1_reader *reader, const char *path, file *found) {
    return ulna_path_resolve(path, found->identity)
               ? ULNA_OK
               : ULNA_FAIL(reader->keys.error, ULNA_ERROR_FILE,
                           "the path is too long, or its links go round in a circle");
}

static ulna_result load(ulna_ps1_reader *reader, const char *path, file *found) {
    ulna_result result = identify(reader, path, found);
    result = result ? result
                    : ulna_file_load(found->identity, reader->keys.arena, &found->data,
                                     &found->size, reader->keys.error);
    return result ? result : ulna_ps1_add_file(reader, path);
}

static ulna_result keep_identity(ulna_ps1_reader *reader, const file *found, const char **kept) {
    *kept = ulna_arena_format(reader->keys.arena, reader->keys.error, "%s", found->identity);
    return *kept ? ULNA_OK : ulna_failure(reader->keys.error);
}

ulna_result ulna_ps1_load_json(ulna_ps1_reader *reader, const char *path, json_t **root) {
    file found;
    *root = NULL;
    const ulna_result result = load(reader, path, &found);
    return in_file(
        reader, path,
        result ? result
               : ulna_json_parse((const char *)found.data, found.size, root, reader->keys.error));
}

static ulna_result add_asset(ulna_ps1_reader *reader, const char *path) {
    ulna_ps1_scene_asset *asset = &reader->stage->assets[reader->stage->asset_count];
    file found;
    ulna_result result = load(reader, path, &found);
    result = result ? result : ulna_ps1_check_file(found.data, found.size, reader->keys.error);
    if (result) {
        return result;
    }
    asset->model = (const ulna_psx_model *)found.data;
    reader->stage->asset_count++;
    return keep_identity(reader, &found, &asset->identity);
}

ulna_result ulna_ps1_load_asset(ulna_ps1_reader *reader, const char *path, uint32_t *asset) {
    const ulna_ps1_stage *stage = reader->stage;
    file found;
    const ulna_result result = identify(reader, path, &found);
    for (*asset = 0; !result && *asset < stage->asset_count; ++*asset) {
        if (strcmp(stage->assets[*asset].identity, found.identity) == 0) {
            return ULNA_OK;
        }
    }
    return in_file(reader, path, result ? result : add_asset(reader, path));
}

/* False if it is new, and `sheet` is then the next free number. */
static bool find_sheet(const ulna_ps1_stage *stage, const char *identity,
                       const ulna_psx_model *model, uint32_t *sheet) {
    for (*sheet = 0; *sheet < stage->sheet_count; ++*sheet) {
        const ulna_ps1_sheet *known = &stage->sheets[*sheet];
        if (strcmp(known->identity, identity) == 0 && known->width == model->texture_width &&
            known->height == model->texture_height) {
            return true;
        }
    }
    return false;
}

uint32_t ulna_ps1_own_sheet(ulna_ps1_stage *stage, uint32_t asset) {
    const ulna_psx_model *model = stage->assets[asset].model;
    const char *identity = stage->assets[asset].identity;
    uint32_t sheet = ULNA_NONE;
    if (model->texture_bits && !find_sheet(stage, identity, model, &sheet)) {
        stage->sheets[stage->sheet_count++] =
            (ulna_ps1_sheet){.identity = identity,
                             .width = model->texture_width,
                             .height = model->texture_height,
                             .bits = model->texture_bits,
                             .texels = ulna_psx_at(model, model->texels),
                             .palette = ulna_psx_at(model, model->palette),
                             .holder = model};
    }
    return sheet;
}

ulna_result ulna_ps1_load_sheet(ulna_ps1_reader *reader, const char *path,
                                const ulna_psx_model *model, uint32_t *sheet) {
    ulna_ps1_stage *stage = reader->stage;
    file found;
    ulna_result result = identify(reader, path, &found);
    if (result || find_sheet(stage, found.identity, model, sheet)) {
        return in_file(reader, path, result);
    }
    ulna_ps1_sheet *made = &stage->sheets[stage->sheet_count++];
    result = load(reader, path, &found);
    result = result ? result
                    : ulna_ps1_sheet_from_picture(found.data, found.size, model, reader->keys.arena,
                                                  made, reader->keys.error);
    return in_file(reader, path, result ? result : keep_identity(reader, &found, &made->identity));
}

ulna_result ulna_ps1_load_script(ulna_ps1_reader *reader, json_t *path, const char *owner) {
    ulna_ps1_stage *stage = reader->stage;
    ulna_script_source source = {.owner = owner};
    ulna_result result =
        ulna_ps1_check_limit(stage->info.script_count + 1, "scripts", ULNA_PS1_MAX_SCRIPTS,
                             "join some", reader->keys.error);
    result = result ? result : ulna_key_read_path(&reader->keys, path, &source.path);
    if (result) {
        return result;
    }
    file found;
    result = in_file(reader, source.path, load(reader, source.path, &found));
    if (!result) {
        source.text = (const char *)found.data;
        source.size = found.size;
        stage->scripts[stage->info.script_count++] = source;
    }
    return result;
}
