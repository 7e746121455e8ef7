#include "import/model/check.h"

#include "import/base/limits.h"
#include "runtime/base/algebra.h"
#include "runtime/base/blob.h"

ulna_result ulna_result_at(ulna_result result, ulna_error *error, const char *kind, uint32_t index,
                           const char *name) {
    if (result != ULNA_OK && name && *name) {
        ulna_error_prefix(error, "%s %u \"%.60s\"", kind, index, name);
    } else if (result != ULNA_OK) {
        ulna_error_prefix(error, "%s %u", kind, index);
    }
    return result;
}

ulna_result ulna_check_reference(const char *kind, uint32_t index, uint32_t count,
                                 ulna_error *error) {
    if (index != ULNA_NONE && index >= count) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s %u is out of range (there are %u)", kind,
                         index, count);
    }
    return ULNA_OK;
}

ulna_result ulna_check_finite(const void *values, size_t count, size_t components, const char *what,
                              ulna_error *error) {
    if (!values || ulna_all_finite(values, count * components)) {
        return ULNA_OK;
    }
    size_t i = 0;
    while (ulna_all_finite((const float *)values + i * components, components)) {
        i++;
    }
    return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s %zu holds a NaN or an infinity", what, i);
}

static ulna_result check_numbers(const void *floats, size_t size, const char *what,
                                 ulna_error *error) {
    return ulna_all_finite(floats, size / sizeof(float))
               ? ULNA_OK
               : ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s holds a NaN or an infinity", what);
}

static ulna_result check_node(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_model_node *node = &model->nodes[index];
    if (node->parent != ULNA_NONE && node->parent >= index) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its parent, node %u, does not come before it",
                         node->parent);
    }
    if (check_numbers(&node->rest, sizeof node->rest, "its transform", error) ||
        ulna_check_reference("mesh", node->mesh, model->mesh_count, error) ||
        ulna_check_reference("skin", node->skin, model->skin_count, error) ||
        ulna_check_reference("light", node->attachments.light, model->light_count, error) ||
        ulna_check_reference("camera", node->attachments.camera, model->camera_count, error)) {
        return ULNA_ERROR_FORMAT;
    }
    return ULNA_OK;
}

static ulna_result check_skin(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_model_skin *skin = &model->skins[index];
    if (skin->slot_count > UINT16_MAX) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%u joints are past the limit of %d",
                         skin->slot_count, UINT16_MAX);
    }
    if (skin->slot_count > 0 && (!skin->nodes || !skin->inverse_binds)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "it lacks its nodes or inverse bind matrices");
    }
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        if (skin->nodes[slot] >= model->node_count) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "node %u is out of range (there are %u)",
                             skin->nodes[slot], model->node_count);
        }
    }
    return check_numbers(skin->inverse_binds, skin->slot_count * sizeof(ulna_matrix),
                         "an inverse bind matrix", error);
}

static ulna_result check_material(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_material *material = &model->materials[index];
    if ((unsigned)material->alpha_mode > ULNA_ALPHA_BLEND) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its alpha mode is unknown");
    }
    for (int slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        const ulna_texture_use *use = &material->textures[slot];
        const float numbers[] = {use->offset[0], use->offset[1], use->rotation, use->scale[0],
                                 use->scale[1]};
        if (use->uv_set >= ULNA_MAX_UV_SETS) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "UV set %u is out of range", use->uv_set);
        }
        if (ulna_check_reference("texture", use->texture, model->texture_count, error) ||
            check_numbers(numbers, sizeof numbers, "a texture transform", error)) {
            return ULNA_ERROR_FORMAT;
        }
    }
    const float factors[] = {material->metallic,          material->roughness,
                             material->emissive_strength, material->alpha_cutoff,
                             material->normal_scale,      material->occlusion_strength};
    if (check_numbers(factors, sizeof factors, "a factor", error) ||
        check_numbers(material->base_color, sizeof material->base_color, "its colour", error) ||
        check_numbers(material->emissive, sizeof material->emissive, "its emission", error)) {
        return ULNA_ERROR_FORMAT;
    }
    return ULNA_OK;
}

static ulna_result check_texture(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_texture *texture = &model->textures[index];
    if ((unsigned)texture->wrap_u > ULNA_WRAP_MIRROR ||
        (unsigned)texture->wrap_v > ULNA_WRAP_MIRROR) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its wrap mode is unknown");
    }
    return ulna_check_reference("image", texture->image, model->image_count, error);
}

static ulna_result check_image(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_image *image = &model->images[index];
    return image->bytes || image->size == 0
               ? ULNA_OK
               : ULNA_FAIL(error, ULNA_ERROR_FORMAT, "it has a size but no bytes");
}

static ulna_result check_light(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_light *light = &model->lights[index];
    if ((unsigned)light->type > ULNA_SPOT_LIGHT) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its type is unknown");
    }
    const float numbers[] = {light->color[0],        light->color[1], light->color[2],
                             light->intensity,       light->range,    light->inner_cone_angle,
                             light->outer_cone_angle};
    return check_numbers(numbers, sizeof numbers, "it", error);
}

static ulna_result check_camera(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_camera *camera = &model->cameras[index];
    const float numbers[] = {camera->yfov, camera->aspect_ratio, camera->xmag,
                             camera->ymag, camera->znear,        camera->zfar};
    return check_numbers(numbers, sizeof numbers, "it", error);
}

static ulna_result check_value(const ulna_model *model, uint32_t index, ulna_error *error) {
    const ulna_model_value *value = &model->values[index];
    if (value->type < ULNA_BOOL || value->type > ULNA_FLOAT4X4 || value->count == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its type is unknown, or its count is 0");
    }
    const size_t size = value->rest ? (size_t)ulna_value_size(value->type) * value->count : 0;
    for (size_t i = 0; value->type == ULNA_BOOL && i < size; i++) {
        if (((const uint8_t *)value->rest)[i] > 1) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "a Boolean is neither 0 nor 1");
        }
    }
    return value->type >= ULNA_FLOAT ? check_numbers(value->rest, size, "its rest value", error)
                                     : ULNA_OK;
}

typedef struct table {
    const char *kind;
    const void *items;
    uint32_t count, limit;
    /* NULL for a table whose items are checked elsewhere. */
    ulna_result (*check)(const ulna_model *model, uint32_t index, ulna_error *error);
    /* For items that begin with their name, their size; else 0. */
    size_t named_size;
} table;

static ulna_result check_table(const ulna_model *model, const table *items, ulna_error *error) {
    if (items->count > items->limit) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "the %s count of %u is past the limit of %u",
                         items->kind, items->count, items->limit);
    }
    if (items->count > 0 && !items->items) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the %s table is missing", items->kind);
    }
    for (uint32_t i = 0; items->check && i < items->count; i++) {
        const ulna_result result = items->check(model, i, error);
        if (result != ULNA_OK) {
            const char *const *name = ulna_const_at(items->items, i * items->named_size);
            return ulna_result_at(result, error, items->kind, i, items->named_size ? *name : NULL);
        }
    }
    return ULNA_OK;
}

ulna_result ulna_model_check(const ulna_model *model, ulna_error *error) {
    const uint32_t most = ULNA_MAX_OBJECTS;
    const table tables[] = {
        {"node", model->nodes, model->node_count, ULNA_MAX_JOINTS, check_node,
         sizeof(ulna_model_node)},
        {"skin", model->skins, model->skin_count, most, check_skin, 0},
        {"material", model->materials, model->material_count, most, check_material,
         sizeof(ulna_material)},
        {"texture", model->textures, model->texture_count, most, check_texture, 0},
        {"image", model->images, model->image_count, most, check_image, sizeof(ulna_image)},
        {"light", model->lights, model->light_count, most, check_light, sizeof(ulna_light)},
        {"camera", model->cameras, model->camera_count, most, check_camera, sizeof(ulna_camera)},
        {"value", model->values, model->value_count, most, check_value, sizeof(ulna_model_value)},
        {"mesh", model->meshes, model->mesh_count, most, NULL, 0},
        {"clip", model->clips, model->clip_count, ULNA_MAX_CLIPS, NULL, 0}};
    ulna_result result = ULNA_OK;
    for (size_t i = 0; i < sizeof tables / sizeof tables[0] && result == ULNA_OK; i++) {
        result = check_table(model, &tables[i], error);
    }
    result = result == ULNA_OK ? ulna_model_check_meshes(model, error) : result;
    return result == ULNA_OK ? ulna_model_check_clips(model, error) : result;
}
