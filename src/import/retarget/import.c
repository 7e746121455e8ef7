/* An import of one file's rig with another's clips. */
#include "import/model/model.h"
#include "import/settings/steps.h"
#include "ulna/retarget_import.h"

ulna_result ulna_retarget_import_run(const ulna_settings *source, const ulna_settings *target,
                                     const ulna_retarget_options *options, ulna_import *import,
                                     ulna_retarget_report *report, ulna_error *error) {
    /* What the target's settings say of clips is about its own, which go. */
    ulna_settings rig = *target;
    rig.clip_file_count = rig.clip_count = rig.pick.count = 0;
    rig.build.without_clips = false;
    rig.graph = NULL;

    *import = (ulna_import){0};
    ulna_model *moving = NULL;
    ulna_error cause = {0};
    ulna_result result = ulna_import_arranged(source, &moving, &cause);
    result = result ? result : ulna_import_gather(&rig, true, &import->model, &cause);
    result =
        result ? result
               : ulna_model_retarget(import->model, moving, source->model, options, report, &cause);
    ulna_model_destroy(moving);
    if (!result && target->graph) {
        result = ulna_model_warn(import->model, &cause,
                                 "%s: this graph is left out with the target's own clips; `ulna "
                                 "import --graph` adds one",
                                 target->graph);
    }
    result = result ? result : ulna_import_finish(&rig, import, &cause);
    if (result) {
        ulna_import_release(import);
        ulna_error_set(error, result, "%s", cause.message);
    }
    return result;
}
