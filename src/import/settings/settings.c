/* Making settings, and loading their file. */
#include "import/base/file.h"
#include "import/base/json.h"
#include "import/settings/keys.h"

#include <stdlib.h>
#include <string.h>

typedef struct owned_settings {
    ulna_settings settings;
    ulna_arena arena;
} owned_settings;

ulna_settings *ulna_settings_create(const char *model) {
    owned_settings *owned = calloc(1, sizeof *owned);
    const char *copy = owned ? ulna_arena_format(&owned->arena, NULL, "%s", model) : NULL;
    if (!copy) {
        free(owned);
        return NULL;
    }
    owned->settings = (ulna_settings){.model = copy, .arena = &owned->arena};
    return &owned->settings;
}

void ulna_settings_destroy(ulna_settings *settings) {
    if (settings) {
        ulna_arena_release(settings->arena);
        free(settings);
    }
}

static ulna_result parse(ulna_settings *settings, const char *text, size_t size,
                         ulna_error *error) {
    const char *slash = strrchr(settings->file, '/');
    const size_t folder_length = slash ? (size_t)(slash - settings->file) + 1 : 0;
    const ulna_key_context context = {
        settings->arena, ulna_arena_text(settings->arena, settings->file, folder_length, error),
        error};
    if (!context.folder) {
        return ulna_failure(error);
    }
    json_t *root;
    ulna_result result = ulna_json_parse(text, size, &root, error);
    result = result ? result : ulna_keys_read(&context, ulna_settings_keys, root, settings);
    json_decref(root);
    return result ? result : ulna_settings_check(settings, error);
}

ulna_result ulna_settings_read(ulna_settings *settings, const char *path, ulna_error *error) {
    const char *file =
        ulna_arena_format(settings->arena, error, "%s%s", path ? path : settings->model,
                          path ? "" : ULNA_SETTINGS_SUFFIX);
    if (!file) {
        return ulna_failure(error);
    }
    char resolved[ULNA_PATH_SIZE];
    const unsigned char *text;
    size_t size;
    ulna_error cause = {0};
    ulna_result result = ulna_file_load(ulna_path_resolve(file, resolved) ? resolved : file,
                                        settings->arena, &text, &size, &cause);
    if (result == ULNA_ERROR_NOT_FOUND && !path) {
        return ULNA_OK;
    }
    settings->file = file;
    result = result ? result : parse(settings, (const char *)text, size, &cause);
    if (result) {
        ulna_error_set(error, result, "%s", cause.message);
        ulna_error_prefix(error, "%s", file);
    }
    return result;
}

ulna_result ulna_settings_add_clip_files(ulna_settings *settings, const char *const *paths,
                                         uint32_t path_count, ulna_error *error) {
    const uint32_t listed = settings->clip_file_count;
    ulna_clip_file *files =
        ULNA_NEW(settings->arena, (size_t)listed + path_count, ulna_clip_file, error);
    const char **known = ULNA_NEW(settings->arena, listed, const char *, error);
    if (!files || !known) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < listed; i++) {
        files[i] = settings->clip_files[i];
        known[i] = files[i].path;
    }
    settings->clip_files = files;
    for (uint32_t i = 0; i < path_count; i++) {
        const char *copy = ulna_arena_format(settings->arena, error, "%s", paths[i]);
        if (!copy) {
            return ulna_failure(error);
        }
        if (ulna_file_check_not_input(copy, known, listed, NULL) == ULNA_OK) {
            files[settings->clip_file_count++].path = copy;
        }
    }
    return ULNA_OK;
}
