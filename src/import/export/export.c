#include "import/export/steps.h"
#include "import/model/text.h"

ulna_result ulna_model_export_glb(ulna_model *model, ulna_bytes *glb, ulna_error *error) {
    static void (*const steps[])(ulna_document *) = {ulna_export_materials, ulna_export_nodes,
                                                     ulna_export_meshes, ulna_export_scene,
                                                     ulna_export_animations};
    *glb = (ulna_bytes){0};
    ulna_result result = ulna_model_check(model, error);
    result = result == ULNA_OK ? ulna_model_make_text_valid(model, error) : result;
    if (result != ULNA_OK) {
        return result;
    }
    ulna_error failure = {0};
    ulna_document document = {.model = model,
                              .root = json_object(),
                              .extensions_used = json_object(),
                              .extensions_required = json_object(),
                              .accessors_by_content = json_object(),
                              .error = &failure};
    ulna_document_set(&document, document.root, "/asset",
                      json_pack("{s:s,s:s}", "version", "2.0", "generator", "ulna " ULNA_VERSION));
    for (size_t i = 0; i < sizeof steps / sizeof *steps && ulna_document_ok(&document); i++) {
        steps[i](&document);
        ulna_arena_release(&document.scratch);
    }
    result = ulna_document_finish(&document, glb);
    if (result != ULNA_OK && error) {
        *error = failure;
    }
    return result;
}
