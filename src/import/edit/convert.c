/* Scaling and turning a whole model. Arrays may be shared, so each is copied as it changes. */
#include "import/edit/axes.h"
#include "import/edit/editor.h"
#include "runtime/base/algebra.h"

typedef struct converter {
    ulna_model *model;
    float scale;
    ulna_quat turn;
    ulna_error *error;
} converter;

static ulna_reframing node_reframing(const converter *convert, uint64_t node) {
    const bool is_root = convert->model->nodes[node].parent == ULNA_NONE;
    const float scale = convert->scale;
    return (ulna_reframing){.before = {.rotation = is_root ? convert->turn : ULNA_QUAT_IDENTITY,
                                       .scale = {scale, scale, scale}},
                            .after = {ULNA_QUAT_IDENTITY, 1 / scale}};
}

static bool scale_points(const converter *convert, ulna_vec3 **points, uint32_t count) {
    ulna_vec3 *scaled = ULNA_NEW(convert->model->arena, count, ulna_vec3, convert->error);
    for (uint32_t i = 0; scaled && i < count; i++) {
        scaled[i] = vec3_scale((*points)[i], convert->scale);
    }
    *points = scaled;
    return scaled != NULL;
}

static bool scale_mesh(const converter *convert, ulna_model_mesh *mesh) {
    mesh->morphs = ulna_arena_copy(convert->model->arena, mesh->morphs, mesh->morph_count,
                                   sizeof *mesh->morphs, convert->error);
    bool ok = mesh->morphs && scale_points(convert, &mesh->positions, mesh->vertex_count);
    for (uint32_t i = 0; ok && i < mesh->morph_count; i++) {
        ok = scale_points(convert, &mesh->morphs[i].positions, mesh->morphs[i].count);
    }
    return ok;
}

static bool scale_skin(const converter *convert, ulna_model_skin *skin) {
    skin->inverse_binds = ulna_arena_copy(convert->model->arena, skin->inverse_binds,
                                          skin->slot_count, sizeof(ulna_matrix), convert->error);
    for (uint32_t slot = 0; skin->inverse_binds && slot < skin->slot_count; slot++) {
        for (int row = 0; row < 3; row++) {
            skin->inverse_binds[slot].m[row][3] *= convert->scale;
        }
    }
    return skin->inverse_binds != NULL;
}

static bool scale_scene(const converter *convert) {
    ulna_model *model = convert->model;
    for (uint32_t i = 0; i < model->light_count; i++) {
        model->lights[i].range *= convert->scale;
    }
    for (uint32_t i = 0; i < model->camera_count; i++) {
        ulna_camera *camera = &model->cameras[i];
        camera->xmag *= convert->scale;
        camera->ymag *= convert->scale;
        camera->znear *= convert->scale;
        camera->zfar *= convert->scale;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        ok = scale_mesh(convert, &model->meshes[i]);
    }
    for (uint32_t i = 0; ok && i < model->skin_count; i++) {
        ok = scale_skin(convert, &model->skins[i]);
    }
    return ok;
}

static bool is_length(ulna_channel_address address) {
    if (address.schema == ULNA_SCHEMA_CAMERA) {
        return address.property != ULNA_CAMERA_YFOV && address.property != ULNA_CAMERA_ASPECT_RATIO;
    }
    return address.schema == ULNA_SCHEMA_LIGHT && address.property == ULNA_LIGHT_RANGE;
}

static ulna_result convert_clip(const converter *convert, ulna_model_clip *clip) {
    ulna_arena scratch = {0};
    ulna_editor editor = ulna_editor_begin(convert->model, clip, &scratch, convert->error);
    editor.from.baked_error *= convert->scale;
    for (uint32_t i = 0; i < clip->desc.channel_count; i++) {
        const ulna_channel_address address = ulna_channel_address_of(&clip->desc, i);
        ulna_key_map map = ulna_key_map_scaling(is_length(address) ? convert->scale : 1);
        if (address.schema == ULNA_SCHEMA_NODE) {
            const ulna_reframing reframing = node_reframing(convert, address.object);
            map = ulna_key_map_reframing(&reframing, address.property);
        }
        ulna_editor_map(&editor, address, i, &map);
    }
    const ulna_result result = ulna_editor_finish(&editor, clip);
    ulna_arena_release(&scratch);
    return result;
}

ulna_result ulna_model_convert(ulna_model *model, const ulna_conversion *conversion,
                               ulna_error *error) {
    converter convert = {
        .model = model, .scale = conversion->scale == 0 ? 1 : conversion->scale, .error = error};
    ulna_result result = ulna_conversion_turn(conversion, &convert.turn, error);
    if (result || (convert.scale == 1 && convert.turn.w == 1)) {
        return result;
    }
    if (convert.scale != 1 && !scale_scene(&convert)) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ulna_reframing reframing = node_reframing(&convert, i);
        model->nodes[i].rest = ulna_reframe(&reframing, &model->nodes[i].rest);
    }
    for (uint32_t i = 0; i < model->clip_count && !result; i++) {
        result = convert_clip(&convert, &model->clips[i]);
    }
    /* A large scale can push a number past what a float holds. */
    return result ? result : ulna_model_check(model, error);
}
