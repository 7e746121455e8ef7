/* The steps of an import, in order. */
#include "import/graph/fit.h"
#include "import/model/budget.h"
#include "import/model/text.h"
#include "import/read/source.h"
#include "import/settings/clips.h"
#include "import/settings/keys.h"
#include "import/settings/steps.h"
#include "ulna/graph_file.h"

#include <math.h>
#include <stdlib.h>

/* `tolerance` is in the asset's lengths, and the reader needs it in the file's. */
static ulna_result read_converted(const ulna_settings *settings, const char *path,
                                  const ulna_file_space *space, ulna_tolerance tolerance,
                                  bool for_clips, ulna_model **model, ulna_error *error) {
    const float scale = space->conversion.scale > 0 ? space->conversion.scale : 1;
    const ulna_read_options options = {
        .tolerance = {tolerance.error / scale, tolerance.shell / scale},
        .ignore_unit_scale = space->ignore_unit_scale,
        .skip_image_files = for_clips,
        .allowed_folders = settings->allowed_folders.items,
        .allowed_folder_count = settings->allowed_folders.count};
    ulna_result result = ulna_model_read(path, &options, model, error);
    if (result) {
        return result;
    }
    result = ulna_model_convert(*model, &space->conversion, error);
    if (result) {
        ulna_error_prefix(error, "%s: after scaling", path);
    }
    return result;
}

/* Leaves `model` as it is if the file is something else. */
static ulna_result unpack_if_asset(const ulna_settings *settings, ulna_model **model,
                                   ulna_error *error) {
    ulna_bytes bytes = {0};
    ulna_result result = ulna_file_read(settings->model, &bytes, error);
    if (!result && ulna_asset_recognize(bytes.data, bytes.size)) {
        const ulna_asset *asset;
        result = ulna_asset_open(bytes.data, bytes.size, &asset, error);
        result = result ? result : ulna_model_from_asset(asset, model, error);
        result = result ? result : ulna_model_convert(*model, &settings->space.conversion, error);
        result = result ? result
                        : ulna_source_note_file(&(ulna_source){.model = *model, .error = error},
                                                settings->model);
        if (result) {
            ulna_error_prefix(error, "%s", settings->model);
        }
    }
    free(bytes.data);
    return result;
}

/* A clip file has no mesh to take defaults from, so its curves are baked to the model's. */
static ulna_result settle_tolerance(const ulna_model *model, ulna_tolerance *tolerance,
                                    ulna_error *error) {
    ulna_arena scratch = {0};
    ulna_budget budget;
    const ulna_result result = ulna_budget_create(model, *tolerance, &scratch, &budget, error);
    for (uint32_t i = 0; !result && i < model->node_count; i++) {
        *tolerance = (ulna_tolerance){budget.error, fmaxf(tolerance->shell, budget.shells[i])};
    }
    ulna_arena_release(&scratch);
    return result;
}

/* A join copies the model's list of clips, so thousands of files gather theirs apart from it. */
typedef struct gathered_clips {
    ulna_model_clip *clips;
    uint32_t count;
    json_t *names;
} gathered_clips;

static ulna_result gather_clips(ulna_model *model, gathered_clips *all, ulna_error *error) {
    for (uint32_t i = 0; i < model->clip_count; i++) {
        all->clips =
            ulna_arena_grow(model->arena, all->clips, all->count, sizeof *all->clips, error);
        if (!all->clips) {
            return ulna_failure(error);
        }
        all->clips[all->count++] = model->clips[i];
    }
    model->clip_count = 0;
    return ULNA_OK;
}

static ulna_result join_file(const ulna_settings *settings, const ulna_clip_file *file,
                             ulna_tolerance tolerance, ulna_model *model, gathered_clips *all,
                             ulna_error *error) {
    const ulna_file_space *space = file->has_own_space ? &file->space : &settings->space;
    ulna_model *source = NULL;
    ulna_result result =
        read_converted(settings, file->path, space, tolerance, true, &source, error);
    result = result ? result : ulna_name_clips(source, file->path, true, all->names, error);
    result = result ? result : ulna_model_join(model, source, file->path, error);
    ulna_model_destroy(source);
    return result ? result : gather_clips(model, all, error);
}

static ulna_result name_and_join(const ulna_settings *settings, ulna_model *model,
                                 ulna_error *error) {
    /* Among clips from several files, a take's stock name tells nothing apart. */
    const bool among_others = settings->clip_file_count > 0 || settings->build.without_meshes;
    gathered_clips all = {.names = json_object()};
    ulna_tolerance tolerance = settings->build.tolerance;
    ulna_result result = ulna_name_clips(model, settings->model, among_others, all.names, error);
    result = result ? result : gather_clips(model, &all, error);
    if (!result && settings->clip_file_count) {
        result = settle_tolerance(model, &tolerance, error);
    }
    for (uint32_t i = 0; i < settings->clip_file_count && !result; i++) {
        result = join_file(settings, &settings->clip_files[i], tolerance, model, &all, error);
    }
    model->clips = all.clips;
    model->clip_count = all.count;
    json_decref(all.names);
    return result;
}

ulna_result ulna_import_gather(const ulna_settings *settings, bool allow_asset, ulna_model **model,
                               ulna_error *error) {
    ulna_result result = ulna_settings_check(settings, error);
    if (!result && allow_asset) {
        result = unpack_if_asset(settings, model, error);
    }
    if (!result && !*model) {
        result = read_converted(settings, settings->model, &settings->space,
                                settings->build.tolerance, false, model, error);
    }
    return result ? result : name_and_join(settings, *model, error);
}

ulna_result ulna_import_arranged(const ulna_settings *settings, ulna_model **model,
                                 ulna_error *error) {
    ulna_result result = ulna_import_gather(settings, true, model, error);
    if (result) {
        return result;
    }
    result = ulna_arrange_clips(*model, settings, error);
    if (result) {
        ulna_error_prefix(error, "%s", settings->model);
    }
    return result || !settings->file
               ? result
               : ulna_source_note_file(&(ulna_source){.model = *model, .error = error},
                                       settings->file);
}

static ulna_result edit_and_build(const ulna_settings *settings, const ulna_build_options *options,
                                  ulna_import *import, ulna_error *error) {
    ulna_model *model = import->model;
    ulna_result result = ulna_arrange_clips(model, settings, error);
    if (!result && settings->strip) {
        result = ulna_model_strip(model, settings->keep.items, settings->keep.count, error);
    }
    if (!result && settings->file) {
        result =
            ulna_source_note_file(&(ulna_source){.model = model, .error = error}, settings->file);
    }
    /* Names and warnings now hold text from paths and flags, and again after building. */
    result = result ? result : ulna_model_make_text_valid(model, error);
    result =
        result ? result : ulna_model_build(model, options, &import->asset, &import->report, error);
    result = result ? result : ulna_model_make_text_valid(model, error);
    if (result) {
        ulna_error_prefix(error, "%s", settings->model);
    }
    return result;
}

ulna_result ulna_import_finish(const ulna_settings *settings, ulna_import *import,
                               ulna_error *error) {
    ulna_build_options options = settings->build;
    if (!settings->graph) {
        return edit_and_build(settings, &options, import, error);
    }
    ulna_bytes graph;
    ulna_result result = ulna_graph_read(settings->graph, &graph, error);
    options.graph = graph.data;
    const ulna_source source = {.model = import->model, .error = error};
    result = result ? result : ulna_source_note_file(&source, settings->graph);
    result = result ? result : edit_and_build(settings, &options, import, error);
    free(graph.data);
    /* The clips of a mesh-only asset are elsewhere. */
    if (!result && !options.without_clips) {
        result = ulna_graph_check_fit(import->asset.data, error);
        if (result) {
            ulna_error_prefix(error, "%s", settings->graph);
        }
    }
    return result;
}

ulna_result ulna_import_run(const ulna_settings *settings, ulna_import *import, ulna_error *error) {
    *import = (ulna_import){0};
    ulna_error cause = {0};
    ulna_result result = ulna_import_gather(settings, false, &import->model, &cause);
    result = result ? result : ulna_import_finish(settings, import, &cause);
    if (result) {
        ulna_import_release(import);
        ulna_error_set(error, result, "%s", cause.message);
    }
    return result;
}

void ulna_import_release(ulna_import *import) {
    free(import->asset.data);
    ulna_model_destroy(import->model);
    *import = (ulna_import){0};
}
