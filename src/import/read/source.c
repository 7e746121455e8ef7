#include "import/read/source.h"

#include "import/base/file.h"
#include "import/read/foreign.h"

#include <string.h>

static bool lies_under(const char *resolved, const char *folder) {
    char root[ULNA_PATH_SIZE];
    if (!ulna_path_resolve(folder, root)) {
        return false;
    }
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(resolved, root, length) == 0 &&
           (resolved[length] == '/' || resolved[length] == '\0');
}

static bool is_allowed(const ulna_source *source, const char *resolved, const char *own_folder) {
    bool allowed = lies_under(resolved, own_folder) || lies_under(resolved, ".");
    for (uint32_t i = 0; i < source->options->allowed_folder_count && !allowed; i++) {
        allowed = lies_under(resolved, source->options->allowed_folders[i]);
    }
    return allowed;
}

ulna_result ulna_source_note_file(const ulna_source *source, const char *path) {
    ulna_model *model = source->model;
    const char *copy = ulna_arena_format(model->arena, source->error, "%s", path);
    const char **files = ulna_arena_grow(model->arena, model->files, model->file_count,
                                         sizeof *files, source->error);
    if (!copy || !files) {
        return ulna_failure(source->error);
    }
    model->files = files;
    files[model->file_count++] = copy;
    return ULNA_OK;
}

typedef struct ulna_side_file {
    const char *resolved;
    const ulna_arena *arena; /* Where its bytes are, or NULL. */
    const unsigned char *data;
    size_t size;
} ulna_side_file;

/* Finds a file's entry, or adds one and notes the file in the model. */
static ulna_side_file *meet(const ulna_source *source, const char *reference) {
    ulna_error *error = source->error;
    const char *slash = strrchr(source->path, '/');
    const size_t folder_length = slash ? (size_t)(slash - source->path) + 1 : 0;
    const char *folder = ulna_arena_text(source->scratch, source->path, folder_length, error);
    const char *path = folder ? ulna_arena_format(source->scratch, error, "%s%s",
                                                  reference[0] == '/' ? "" : folder, reference)
                              : NULL;
    if (!path) {
        return NULL;
    }
    char resolved[ULNA_PATH_SIZE];
    if (!ulna_path_resolve(path, resolved) || !is_allowed(source, resolved, folder)) {
        ulna_error_set(error, ULNA_ERROR_FILE,
                       "\"%.160s\" is outside the model's folder and the working directory; to "
                       "read it, name its folder with --allow-folder DIR",
                       reference);
        return NULL;
    }
    if (ulna_file_look_for(resolved, error) != ULNA_OK) {
        ulna_error_prefix(error, "\"%.160s\"", reference);
        return NULL;
    }
    ulna_side_files *known = source->side_files;
    for (uint32_t i = 0; i < known->count; i++) {
        if (strcmp(known->items[i].resolved, resolved) == 0) {
            return &known->items[i];
        }
    }
    const char *copy = ulna_arena_text(source->scratch, resolved, strlen(resolved), error);
    ulna_side_file *items =
        ulna_arena_grow(source->scratch, known->items, known->count, sizeof *items, error);
    if (!copy || !items || ulna_source_note_file(source, path) != ULNA_OK) {
        return NULL;
    }
    known->items = items;
    items[known->count] = (ulna_side_file){.resolved = copy};
    return &items[known->count++];
}

ulna_result ulna_source_mention(const ulna_source *source, const char *reference) {
    return meet(source, reference) ? ULNA_OK : ulna_failure(source->error);
}

ulna_result ulna_source_load(const ulna_source *source, const char *reference, ulna_arena *arena,
                             const unsigned char **data, size_t *size) {
    ulna_error *error = source->error;
    ulna_side_file *file = meet(source, reference);
    if (!file) {
        return ulna_failure(error);
    }
    ulna_result result = ULNA_OK;
    if (file->arena != arena && file->arena != source->model->arena) {
        result = ulna_file_load(file->resolved, arena, &file->data, &file->size, error);
        source->side_files->size += result || file->arena ? 0 : file->size;
        file->arena = result ? NULL : arena;
    }
    const char *advice = result ? NULL : ulna_placeholder_advice(file->data, file->size);
    if (advice) {
        result = ULNA_FAIL(error, ULNA_ERROR_FILE, "%s", advice);
    }
    if (result != ULNA_OK) {
        ulna_error_prefix(error, "\"%.160s\"", reference);
        return result;
    }
    *data = file->data;
    *size = file->size;
    return ULNA_OK;
}
