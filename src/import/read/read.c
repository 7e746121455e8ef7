/* From a file's bytes to a checked model, by whichever reader knows them. */
#include "import/base/limits.h"
#include "import/base/system.h"
#include "import/model/text.h"
#include "import/read/foreign.h"
#include "import/read/proportion.h"
#include "import/read/source.h"

#include <stdlib.h>
#include <string.h>

static const ulna_reader *const readers[] = {
    &ulna_gltf_reader, &ulna_fbx_reader, &ulna_bvh_reader, &ulna_obj_reader, NULL,
};

static ulna_result run_reader(const void *context) {
    const ulna_source *source = context;
    if (source->size > ULNA_MAX_FILE_SIZE) {
        return ULNA_FAIL(source->error, ULNA_ERROR_LIMIT, "larger than the limit of %d GiB",
                         (int)(ULNA_MAX_FILE_SIZE >> 30));
    }
    const char *advice = ulna_foreign_file_advice(source->data, source->size);
    for (const ulna_reader *const *reader = readers; *reader && !advice; reader++) {
        if ((*reader)->recognize(source->data, source->size)) {
            return (*reader)->read(source);
        }
    }
    return ULNA_FAIL(source->error, ULNA_ERROR_FORMAT, "%s",
                     advice ? advice : "this is not a glTF, FBX, BVH or OBJ file");
}

static ulna_result fill_model(const ulna_source *source, bool from_file) {
    if (!source->model) {
        return ULNA_FAIL(source->error, ULNA_ERROR_MEMORY, "out of memory");
    }
    ulna_result result = from_file ? ulna_source_note_file(source, source->path) : ULNA_OK;
    if (result == ULNA_OK) {
        /* A host's locale must not turn the decimal point into a comma. */
        result = ulna_in_plain_locale(run_reader, source, source->error);
    }
    ulna_arena_release(source->scratch);
    if (result == ULNA_OK) {
        result = ulna_model_make_text_valid(source->model, source->error);
    }
    result = result ? result : ulna_model_check(source->model, source->error);
    return result ? result
                  : ulna_check_proportion(source->model, ulna_source_total_size(source),
                                          source->error);
}

static ulna_result parse(const unsigned char *data, size_t size, const char *path, bool from_file,
                         const ulna_read_options *options, ulna_model **model, ulna_error *error) {
    static const ulna_read_options defaults;
    if (size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0) {
        data += 3;
        size -= 3;
    }
    ulna_arena scratch = {0};
    ulna_error cause = {0};
    const ulna_source source = {.path = path,
                                .data = data,
                                .size = size,
                                .options = options ? options : &defaults,
                                .model = ulna_model_create(),
                                .scratch = &scratch,
                                .side_files = &(ulna_side_files){0},
                                .error = &cause};
    const ulna_result result = fill_model(&source, from_file);
    *model = result == ULNA_OK ? source.model : NULL;
    if (result != ULNA_OK) {
        ulna_model_destroy(source.model);
        ulna_error_set(error, result, "%s", cause.message);
        ulna_error_prefix(error, "%s", path);
    }
    return result;
}

ulna_result ulna_model_parse(const void *data, size_t size, const char *path,
                             const ulna_read_options *options, ulna_model **model,
                             ulna_error *error) {
    return parse(data, size, path ? path : "(memory)", false, options, model, error);
}

ulna_result ulna_model_read(const char *path, const ulna_read_options *options, ulna_model **model,
                            ulna_error *error) {
    *model = NULL;
    ulna_bytes bytes;
    ulna_result result = ulna_file_read(path, &bytes, error);
    if (result == ULNA_OK) {
        result = parse(bytes.data, bytes.size, path, true, options, model, error);
    }
    free(bytes.data);
    return result;
}
