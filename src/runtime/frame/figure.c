#include "runtime/frame/figure.h"

#include "runtime/base/blob.h"

#include <assert.h>

typedef struct layout {
    const ulna_skeleton *skeleton;
    uint32_t mesh_count;
    bool attaches; /* The asset's skin must be joined to another skeleton. */
    uint32_t binds, joints;
    uint64_t size;
} layout;

static layout lay_out(const ulna_figure_desc *desc) {
    layout at = {.skeleton = desc->skeleton, .size = sizeof(ulna_figure)};
    if (desc->asset) {
        const ulna_skeleton *own = ulna_asset_skeleton(desc->asset);
        at.skeleton = desc->skeleton ? desc->skeleton : own;
        at.mesh_count = ulna_asset_mesh_count(desc->asset);
        at.attaches = at.skeleton != own && !desc->skin.slot_count;
    }
    const uint32_t slots = at.attaches ? ulna_asset_skin(desc->asset).slot_count : 0;
    ULNA_RESERVE(&at.size, at.mesh_count, ulna_weight_run);
    at.binds = ulna_blob_reserve(&at.size, slots, sizeof(ulna_matrix), ULNA_ALIGNMENT);
    at.joints = ULNA_RESERVE(&at.size, slots, uint16_t);
    return at;
}

size_t ulna_figure_size(const ulna_figure_desc *desc) {
    return (size_t)lay_out(desc).size;
}

static ulna_result choose_skin(const ulna_figure_desc *desc, const layout *at, ulna_figure *figure,
                               ulna_error *error) {
    if (at->attaches) {
        return ulna_asset_attach_skin(desc->asset, at->skeleton, ulna_at(figure, at->joints),
                                      ulna_at(figure, at->binds), &figure->skin, error);
    }
    const ulna_skin own = desc->asset ? ulna_asset_skin(desc->asset) : desc->skin;
    figure->skin = desc->skin.slot_count ? desc->skin : own;
    if (figure->skin.slot_count != own.slot_count) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "the skin has %u slots, but the asset's meshes use %u",
                         figure->skin.slot_count, own.slot_count);
    }
    for (uint32_t slot = 0; slot < own.slot_count; slot++) {
        if (figure->skin.joints[slot] >= ulna_skeleton_joint_count(at->skeleton)) {
            return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "the skin is for another skeleton");
        }
    }
    return ULNA_OK;
}

static ulna_weight_run find_weights(const ulna_asset *asset, uint32_t index,
                                    const ulna_figure *figure) {
    const ulna_mesh *mesh = ulna_asset_mesh(asset, index);
    const ulna_skeleton *own = ulna_asset_skeleton(asset);
    const ulna_pose *rest = ulna_skeleton_rest_pose(figure->skeleton);
    const char *posed = (const char *)ulna_mesh_morph_weights(mesh, figure->skeleton, rest);
    return (ulna_weight_run){
        .first = figure->weight_count,
        .count = ulna_mesh_describe(mesh).morph_count,
        .offset = posed ? (uint32_t)(posed - (const char *)ulna_pose_properties(rest)) : ULNA_NONE,
        .defaults = ulna_mesh_morph_weights(mesh, own, ulna_skeleton_rest_pose(own))};
}

ulna_result ulna_figure_create(const ulna_figure_desc *desc, void *memory, size_t size,
                               const ulna_figure **figure, ulna_error *error) {
    *figure = NULL;
    const layout at = lay_out(desc);
    if (!at.skeleton) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "a figure needs an asset or a skeleton");
    }
    ulna_result result = ulna_check_memory("figure", memory, size, at.size, error);
    if (result) {
        return result;
    }
    ulna_figure *made = memory;
    *made = (ulna_figure){.skeleton = at.skeleton, .mesh_count = at.mesh_count};
    result = choose_skin(desc, &at, made, error);
    if (result) {
        return result;
    }
    for (uint32_t mesh = 0; mesh < at.mesh_count; mesh++) {
        made->runs[mesh] = find_weights(desc->asset, mesh, made);
        made->weight_count += made->runs[mesh].count;
    }
    made->stride =
        made->skin.slot_count + (made->weight_count + ULNA_MATRIX_FLOATS - 1) / ULNA_MATRIX_FLOATS;
    *figure = made;
    return ULNA_OK;
}

size_t ulna_figure_upload_size(const ulna_figure *figure) {
    return figure->stride * sizeof(ulna_matrix);
}

uint32_t ulna_figure_first_weight(const ulna_figure *figure, uint32_t mesh) {
    assert(mesh < figure->mesh_count);
    return figure->runs[mesh].first;
}

static void upload_weights(const ulna_figure *figure, const ulna_pose *pose, float *weights) {
    const void *properties = ulna_pose_properties(pose);
    const size_t room = (size_t)(figure->stride - figure->skin.slot_count) * ULNA_MATRIX_FLOATS;
    /* The padding lies within the last matrix. A size that is fixed takes no call. */
    memset(weights + room - ULNA_MATRIX_FLOATS, 0, sizeof(ulna_matrix));
    for (const ulna_weight_run *run = figure->runs; run < figure->runs + figure->mesh_count;
         run++) {
        const float *from = run->offset == ULNA_NONE
                                ? run->defaults
                                : ULNA_CONST_AT(float, properties, run->offset);
        for (uint32_t i = 0; i < run->count; i++) {
            weights[run->first + i] = from ? from[i] : 0;
        }
    }
}

void ulna_figure_upload(const ulna_figure *figure, const ulna_pose *pose, const ulna_matrix *model,
                        ulna_matrix *upload) {
    ulna_palette_compute(&figure->skin, model, upload);
    if (figure->weight_count) {
        upload_weights(figure, pose, (float *)(upload + figure->skin.slot_count));
    }
}
