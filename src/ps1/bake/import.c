/* A whole import, from settings to the bytes of a .skn or .msh. */
#include "import/model/text.h"
#include "import/read/source.h"
#include "import/settings/steps.h"
#include "ps1/bake/unbake.h"
#include "ulna/ps1_import.h"

#include <stdlib.h>

static ulna_result read_baked(const ulna_settings *settings, const ulna_bytes *bytes,
                              ulna_model **model, ulna_error *error) {
    *model = ulna_model_create();
    if (!*model) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    ulna_result result = ulna_ps1_unbake(bytes, *model, error);
    result = result ? result : ulna_model_convert(*model, &settings->space.conversion, error);
    if (result) {
        ulna_error_prefix(error, "%s", settings->model);
        return result;
    }
    return ulna_source_note_file(&(ulna_source){.model = *model, .error = error}, settings->model);
}

static ulna_result read_model(const ulna_settings *settings, ulna_model **model,
                              ulna_error *error) {
    ulna_bytes bytes = {0};
    ulna_result result = ulna_file_read(settings->model, &bytes, error);
    if (!result && ulna_ps1_is_baked(&bytes)) {
        result = read_baked(settings, &bytes, model, error);
    }
    free(bytes.data);
    return result || *model ? result : ulna_import_arranged(settings, model, error);
}

static ulna_result bake(const ulna_settings *settings, ulna_ps1_bake_options options,
                        ulna_import *import, ulna_ps1_bake_report *report, ulna_error *error) {
    ulna_model *model = import->model;
    options.keep = options.keep.count ? options.keep : settings->keep;
    /* Names and warnings now hold text from paths and flags, and again after baking. */
    ulna_result result = ulna_model_make_text_valid(model, error);
    result = result ? result : ulna_ps1_bake(model, &options, &import->asset, report, error);
    result = result ? result : ulna_model_make_text_valid(model, error);
    if (result) {
        ulna_error_prefix(error, "%s", settings->model);
    }
    return result;
}

ulna_result ulna_ps1_import_run(const ulna_settings *settings, const ulna_ps1_bake_options *options,
                                ulna_import *import, ulna_ps1_bake_report *report,
                                ulna_error *error) {
    *import = (ulna_import){0};
    ulna_error cause = {0};
    ulna_result result = read_model(settings, &import->model, &cause);
    if (!result) {
        result =
            bake(settings, options ? *options : (ulna_ps1_bake_options){0}, import, report, &cause);
    }
    if (result) {
        ulna_import_release(import);
        ulna_error_set(error, result, "%s", cause.message);
    }
    return result;
}
