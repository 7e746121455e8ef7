/* An asset as a model again. */
#include "import/unpack/unpack.h"

#include "runtime/base/blob.h"
#include "ulna/graph.h"

typedef struct unpacker {
    const ulna_asset *asset;
    const ulna_skeleton *skeleton;
    ulna_model *model;
    uint32_t *field_values;
    ulna_error *error;
} unpacker;

bool ulna_unpack_text(ulna_arena *arena, const char **text, ulna_error *error) {
    *text = ulna_arena_text(arena, *text, strlen(*text), error);
    return *text;
}

static bool keep_text(unpacker *from, const char **text) {
    return ulna_unpack_text(from->model->arena, text, from->error);
}

static void *keep(unpacker *from, const void *items, size_t count, size_t size) {
    return ulna_arena_copy(from->model->arena, items, count, size, from->error);
}

#define NEW_TABLE(from, count, type) ULNA_NEW((from)->model->arena, count, type, (from)->error)

/* Any field may need a value, or a mesh to hold its weights. */
static bool make_tables(unpacker *from) {
    const ulna_asset *asset = from->asset;
    ulna_model *model = from->model;
    const size_t fields = ulna_destination_field_count(ulna_skeleton_properties(from->skeleton));
    model->node_count = ulna_skeleton_joint_count(from->skeleton);
    model->mesh_count = ulna_asset_mesh_count(asset);
    model->clip_count = ulna_asset_clip_count(asset);
    model->material_count = ulna_asset_material_count(asset);
    model->texture_count = ulna_asset_texture_count(asset);
    model->image_count = ulna_asset_image_count(asset);
    model->light_count = ulna_asset_light_count(asset);
    model->camera_count = ulna_asset_camera_count(asset);
    model->nodes = NEW_TABLE(from, model->node_count, ulna_model_node);
    model->meshes = NEW_TABLE(from, model->mesh_count + fields, ulna_model_mesh);
    model->clips = NEW_TABLE(from, model->clip_count, ulna_model_clip);
    model->materials = NEW_TABLE(from, model->material_count, ulna_material);
    model->textures = NEW_TABLE(from, model->texture_count, ulna_texture);
    model->images = NEW_TABLE(from, model->image_count, ulna_image);
    model->lights = NEW_TABLE(from, model->light_count, ulna_light);
    model->cameras = NEW_TABLE(from, model->camera_count, ulna_camera);
    model->skins = NEW_TABLE(from, 1, ulna_model_skin);
    model->values = NEW_TABLE(from, fields, ulna_model_value);
    from->field_values = NEW_TABLE(from, fields, uint32_t);
    return from->error->code == ULNA_OK;
}

static bool unpack_nodes(unpacker *from) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < from->model->node_count; i++) {
        const ulna_joint joint = ulna_skeleton_joint(from->skeleton, i);
        ulna_model_node *node = &from->model->nodes[i];
        *node = ulna_default_node();
        node->name = joint.name;
        node->parent = joint.parent;
        node->rest = joint.rest;
        node->attachments = ulna_asset_attachments(from->asset, i);
        ok = keep_text(from, &node->name);
    }
    return ok;
}

static bool unpack_lights_and_cameras(unpacker *from) {
    ulna_model *model = from->model;
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->light_count; i++) {
        model->lights[i] = ulna_asset_light(from->asset, i);
        ok = keep_text(from, &model->lights[i].name);
    }
    for (uint32_t i = 0; ok && i < model->camera_count; i++) {
        model->cameras[i] = ulna_asset_camera(from->asset, i);
        ok = keep_text(from, &model->cameras[i].name);
    }
    return ok;
}

static bool unpack_materials(unpacker *from) {
    ulna_model *model = from->model;
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->material_count; i++) {
        ulna_material *material = &model->materials[i];
        *material = ulna_asset_material(from->asset, i);
        ok = keep_text(from, &material->name) && keep_text(from, &material->extensions);
    }
    for (uint32_t i = 0; i < model->texture_count; i++) {
        model->textures[i] = ulna_asset_texture(from->asset, i);
    }
    for (uint32_t i = 0; ok && i < model->image_count; i++) {
        ulna_image *image = &model->images[i];
        *image = ulna_asset_image(from->asset, i);
        if (image->bytes) {
            image->bytes = keep(from, image->bytes, image->size, 1);
            ok = image->bytes;
        }
        ok = ok && keep_text(from, &image->name) && keep_text(from, &image->media_type);
    }
    return ok;
}

static bool unpack_skin(unpacker *from) {
    const ulna_skin skin = ulna_asset_skin(from->asset);
    ulna_model_skin *unpacked = from->model->skins;
    unpacked->slot_count = skin.slot_count;
    unpacked->inverse_binds = keep(from, skin.inverse_binds, skin.slot_count, sizeof(ulna_matrix));
    unpacked->nodes = NEW_TABLE(from, skin.slot_count, uint32_t);
    for (uint32_t slot = 0; unpacked->nodes && slot < skin.slot_count; slot++) {
        unpacked->nodes[slot] = skin.joints[slot];
    }
    return unpacked->nodes && unpacked->inverse_binds;
}

static bool unpack_meshes(unpacker *from) {
    ulna_model *model = from->model;
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        const ulna_mesh *mesh = ulna_asset_mesh(from->asset, i);
        const ulna_mesh_info info = ulna_mesh_describe(mesh);
        model->nodes[info.joint].mesh = i;
        model->nodes[info.joint].skin = info.rigid ? ULNA_NONE : 0;
        model->skin_count |= !info.rigid;
        ok = ulna_unpack_mesh(mesh, model->arena, &model->meshes[i], from->error);
    }
    return ok;
}

/* A model has morph weights only on meshes, so an asset without them gets empty ones. */
static bool add_empty_mesh(unpacker *from, ulna_model_node *node, uint32_t morph_count) {
    ulna_model_morph *morphs = NEW_TABLE(from, morph_count, ulna_model_morph);
    for (uint32_t i = 0; morphs && i < morph_count; i++) {
        morphs[i].name = "";
    }
    node->mesh = from->model->mesh_count++;
    from->model->meshes[node->mesh] =
        (ulna_model_mesh){.name = node->name, .morph_count = morph_count, .morphs = morphs};
    return morphs;
}

static bool unpack_weights(unpacker *from, const ulna_field *field, const void *rest) {
    ulna_model *model = from->model;
    if (field->target.object >= model->node_count || field->property.type != ULNA_FLOAT) {
        return true;
    }
    ulna_model_node *node = &model->nodes[field->target.object];
    const uint32_t count = field->property.count;
    if (node->mesh == ULNA_NONE && !add_empty_mesh(from, node, count)) {
        return false;
    }
    if (count < model->meshes[node->mesh].morph_count) {
        return true;
    }
    node->morph_weights = keep(from, rest, count, sizeof(float));
    return node->morph_weights;
}

static bool unpack_value(unpacker *from, const ulna_field *field, const void *rest) {
    const ulna_property *property = &field->property;
    ulna_model_value *value = &from->model->values[from->model->value_count++];
    *value = (ulna_model_value){field->target.name ? field->target.name : "", property->type,
                                property->count,
                                keep(from, rest, property->count, ulna_value_size(property->type))};
    return value->rest && keep_text(from, &value->name);
}

/* The other schemas' rest values are in the asset's tables. */
static bool unpack_fields(unpacker *from) {
    const ulna_destination *fields = ulna_skeleton_properties(from->skeleton);
    const void *block = ulna_pose_properties(ulna_skeleton_rest_pose(from->skeleton));
    bool ok = true;
    for (uint32_t i = 0; ok && i < ulna_destination_field_count(fields); i++) {
        const ulna_field field = ulna_destination_field(fields, i);
        const void *rest = ulna_const_at(block, field.property.offset);
        if (field.target.schema == ULNA_SCHEMA_MORPH) {
            ok = unpack_weights(from, &field, rest);
        } else if (field.target.schema == ULNA_SCHEMA_GENERIC) {
            from->field_values[i] = from->model->value_count;
            ok = unpack_value(from, &field, rest);
        }
    }
    return ok;
}

static bool unpack_clips(unpacker *from) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < from->model->clip_count; i++) {
        ok = ulna_unpack_clip(from->asset, i, from->field_values, from->model, from->error);
    }
    return ok;
}

static bool warn_of_graph(const unpacker *from) {
    return !ulna_asset_graph(from->asset) ||
           !ulna_model_warn(from->model, from->error,
                            "the asset's graph is left out; `ulna import --graph` adds one");
}

ulna_result ulna_model_from_asset(const ulna_asset *asset, ulna_model **model, ulna_error *error) {
    *model = NULL;
    ulna_error failure = {0};
    unpacker from = {asset, ulna_asset_skeleton(asset), ulna_model_create(), NULL, &failure};
    if (!from.model) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    if (make_tables(&from) && unpack_nodes(&from) && unpack_lights_and_cameras(&from) &&
        unpack_materials(&from) && unpack_skin(&from) && unpack_meshes(&from) &&
        unpack_fields(&from) && unpack_clips(&from) && warn_of_graph(&from) &&
        ulna_model_check(from.model, &failure) == ULNA_OK) {
        *model = from.model;
        return ULNA_OK;
    }
    ulna_model_destroy(from.model);
    return ULNA_FAIL(error, ulna_failure(&failure), "%s", failure.message);
}
