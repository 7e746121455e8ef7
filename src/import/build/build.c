/* From a model to an asset: the steps in order. */
#include "import/build/fields.h"
#include "import/build/write.h"
#include "import/compress/compress.h"

#include <stdlib.h>

typedef struct builder {
    ulna_model *model;
    const ulna_build_options *options;
    ulna_arena arena;
    ulna_budget budget;
    ulna_asset_parts parts;
    ulna_error *error;
} builder;

static ulna_result check_model(builder *build) {
    return ulna_model_check(build->model, build->error);
}

static ulna_result make_budget(builder *build) {
    return ulna_budget_create(build->model, build->options->tolerance, &build->arena,
                              &build->budget, build->error);
}

static ulna_result make_skeleton(builder *build) {
    const ulna_destination *properties;
    const ulna_result result =
        ulna_fields_create(build->model, &build->arena, &properties, build->error);
    return result ? result
                  : ulna_model_skeleton(build->model, properties, &build->arena,
                                        &build->parts.skeleton, build->error);
}

static ulna_result make_meshes(builder *build) {
    if (build->options->without_meshes) {
        return ULNA_OK;
    }
    return ulna_meshes_build(build->model, &build->arena, &build->parts.meshes, build->error);
}

static ulna_result make_meshlets(builder *build) {
    if (build->options->without_meshlets) {
        return ULNA_OK;
    }
    return ulna_meshlets_build(build->model, &build->parts.meshes, build->options->thread_count,
                               &build->arena, &build->parts.meshlets, build->error);
}

static ulna_result make_clips(builder *build) {
    const ulna_model *model = build->model;
    if (build->options->without_clips || model->clip_count == 0) {
        return ULNA_OK;
    }
    build->parts.clips = ULNA_NEW(&build->arena, model->clip_count, ulna_bytes, build->error);
    if (!build->parts.clips) {
        return ulna_failure(build->error);
    }
    build->parts.clip_count = model->clip_count;
    return ulna_compress_clips(model, build->parts.skeleton, &build->budget, build->options,
                               build->parts.clips, build->error);
}

static bool animates_materials(const ulna_skeleton *skeleton) {
    const ulna_destination *fields = ulna_skeleton_properties(skeleton);
    for (uint32_t i = 0; i < ulna_destination_field_count(fields); i++) {
        if (ulna_destination_field(fields, i).target.schema == ULNA_SCHEMA_MATERIAL) {
            return true;
        }
    }
    return false;
}

/* An asset without meshes has no use for image files, nor for materials that no clip animates. */
static ulna_result list_materials(builder *build) {
    const ulna_model *model = build->model;
    ulna_image *images = model->images;
    if (build->options->without_meshes) {
        if (!animates_materials(build->parts.skeleton)) {
            return ULNA_OK;
        }
        images = ulna_arena_copy(&build->arena, images, model->image_count, sizeof *images,
                                 build->error);
        if (!images) {
            return ulna_failure(build->error);
        }
        for (uint32_t i = 0; i < model->image_count; i++) {
            images[i].bytes = NULL;
        }
    }
    ulna_record_table *records = build->parts.records;
    records[ULNA_SECTION_MATERIALS] = (ulna_record_table){model->materials, model->material_count};
    records[ULNA_SECTION_TEXTURES] = (ulna_record_table){model->textures, model->texture_count};
    records[ULNA_SECTION_IMAGES] = (ulna_record_table){images, model->image_count};
    return ULNA_OK;
}

static ulna_result list_attachments(builder *build) {
    const ulna_model *model = build->model;
    ulna_joint_attachments *listed =
        ULNA_NEW(&build->arena, model->node_count, ulna_joint_attachments, build->error);
    if (!listed) {
        return ulna_failure(build->error);
    }
    uint32_t count = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        const ulna_attachments on = model->nodes[node].attachments;
        if (on.light != ULNA_NONE || on.camera != ULNA_NONE || on.hidden) {
            listed[count++] = (ulna_joint_attachments){node, on};
        }
    }
    ulna_record_table *records = build->parts.records;
    records[ULNA_SECTION_LIGHTS] = (ulna_record_table){model->lights, model->light_count};
    records[ULNA_SECTION_CAMERAS] = (ulna_record_table){model->cameras, model->camera_count};
    records[ULNA_SECTION_ATTACHMENTS] = (ulna_record_table){listed, count};
    return ULNA_OK;
}

/* Opens what it wrote, so that no fault of the importer ever ships. */
static ulna_result write_checked(const ulna_asset_parts *parts, ulna_bytes *asset,
                                 ulna_error *error) {
    ulna_bytes written;
    ulna_result result = ulna_asset_write(parts, &written, error);
    if (result != ULNA_OK) {
        return result;
    }
    const ulna_asset *opened;
    result = ulna_asset_open(written.data, written.size, &opened, error);
    if (result != ULNA_OK) {
        ulna_error_prefix(error, "the asset that was built does not open");
        free(written.data);
        return result;
    }
    *asset = written;
    return ULNA_OK;
}

ulna_result ulna_model_build(ulna_model *model, const ulna_build_options *options,
                             ulna_bytes *asset, ulna_build_report *report, ulna_error *error) {
    static ulna_result (*const steps[])(builder *) = {
        check_model,   make_budget, make_skeleton,  make_meshes,
        make_meshlets, make_clips,  list_materials, list_attachments};
    static const ulna_build_options defaults = {0};
    ulna_error unread = {0};
    builder build = {
        .model = model, .options = options ? options : &defaults, .error = error ? error : &unread};
    build.parts.graph = build.options->graph;
    *asset = (ulna_bytes){0};

    ulna_result result = ULNA_OK;
    for (size_t i = 0; i < sizeof steps / sizeof *steps && result == ULNA_OK; i++) {
        result = steps[i](&build);
    }
    if (result == ULNA_OK) {
        result = write_checked(&build.parts, asset, build.error);
    }
    if (result == ULNA_OK && report) {
        *report = (ulna_build_report){build.budget.model_size, build.budget.error,
                                      build.parts.meshlets.classic_reasons};
    }
    for (uint32_t i = 0; i < build.parts.clip_count; i++) {
        free(build.parts.clips[i].data);
    }
    ulna_arena_release(&build.arena);
    return result;
}
