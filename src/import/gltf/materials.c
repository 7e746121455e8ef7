/* Materials, lights and cameras. What a clip can animate is read by the table of pointers. */
#include "import/base/json.h"
#include "import/gltf/format.h"
#include "import/gltf/pointer.h"
#include "import/gltf/steps.h"
#include "runtime/base/blob.h"

#define UNLIT "KHR_materials_unlit"
#define TEXTURE_TRANSFORM "/extensions/KHR_texture_transform"

void ulna_gltf_read_properties(gltf_document *doc, const json_t *json, uint64_t schema,
                               void *object) {
    const ulna_schema *table = ulna_schema_builtin(schema);
    const bool orthographic =
        schema == ULNA_SCHEMA_CAMERA && ((const ulna_camera *)object)->orthographic;
    for (uint32_t i = 0; i < table->property_count; i++) {
        const ulna_property *property = &table->properties[i];
        const char *path = ulna_gltf_property_path(schema, property->id, orthographic);
        if (property->type == ULNA_BOOL) {
            bool *flag = ULNA_AT(bool, object, property->offset);
            *flag = ulna_gltf_flag(doc, json, path, *flag);
        } else {
            ulna_gltf_floats(doc, json, path, ULNA_AT(float, object, property->offset),
                             ulna_value_components(property->type));
        }
    }
}

static void read_texture_use(gltf_document *doc, const json_t *json, const char *material,
                             ulna_texture_use *use) {
    use->texture = ulna_gltf_reference(doc, json, "index", "textures", false);
    use->uv_set = ulna_gltf_integer(doc, json, TEXTURE_TRANSFORM "/texCoord",
                                    ulna_gltf_integer(doc, json, "texCoord", 0));
    if (use->uv_set >= ULNA_MAX_UV_SETS) {
        ulna_gltf_warn(doc, "material \"%s\": a texture on UV set %u is left out; %d sets are kept",
                       material, use->uv_set, ULNA_MAX_UV_SETS);
        use->texture = ULNA_NONE;
        use->uv_set = 0;
    }
}

/* Older exports have this model alone, and would otherwise come out white. */
static void read_specular_glossiness(gltf_document *doc, const json_t *json,
                                     ulna_material *material) {
    float glossiness = 1;
    ulna_gltf_floats(doc, json, "glossinessFactor", &glossiness, 1);
    ulna_gltf_floats(doc, json, "diffuseFactor", material->base_color, 4);
    material->metallic = 0;
    material->roughness = 1 - glossiness;
    const json_t *texture = ulna_gltf_object(doc, json, "diffuseTexture");
    ulna_texture_use *use = &material->textures[ULNA_TEXTURE_BASE_COLOR];
    read_texture_use(doc, texture, material->name, use);
    ulna_gltf_floats(doc, texture, TEXTURE_TRANSFORM "/offset", use->offset, 2);
    ulna_gltf_floats(doc, texture, TEXTURE_TRANSFORM "/rotation", &use->rotation, 1);
    ulna_gltf_floats(doc, texture, TEXTURE_TRANSFORM "/scale", use->scale, 2);
}

static const char *other_extensions(gltf_document *doc, const json_t *json) {
    json_t *all = ulna_gltf_object(doc, json, "extensions"), *others = json_copy(all);
    if (json_object_size(others) != json_object_size(all)) {
        ulna_gltf_fail(doc, ULNA_ERROR_MEMORY, "out of memory");
    }
    json_object_del(others, UNLIT);
    json_object_del(others, "KHR_materials_emissive_strength");
    const char *text = json_object_size(others)
                           ? ulna_json_text(others, doc->model->arena, doc->source->error)
                           : "";
    json_decref(others);
    ulna_gltf_take(doc, text ? ULNA_OK : ulna_failure(doc->source->error));
    return text;
}

static void read_material(gltf_document *doc, const json_t *json, void *item) {
    static const char *const alpha_modes[] = {GLTF_ALPHA_MODE_NAMES, NULL};
    ulna_material *material = item;
    *material = ulna_default_material();
    material->name = ulna_gltf_copy_name(doc, ulna_gltf_find(json, "name"));
    material->alpha_mode = ulna_gltf_choice(doc, json, "alphaMode", alpha_modes, ULNA_ALPHA_OPAQUE);
    material->double_sided = ulna_gltf_flag(doc, json, "doubleSided", false);
    material->unlit = ulna_gltf_find(json, "/extensions/" UNLIT) != NULL;
    material->extensions = other_extensions(doc, json);
    ulna_gltf_read_properties(doc, json, ULNA_SCHEMA_MATERIAL, material);
    for (ulna_texture_slot slot = 0; slot < ULNA_TEXTURE_SLOT_COUNT; slot++) {
        read_texture_use(doc, ulna_gltf_object(doc, json, ulna_gltf_texture_path(slot)),
                         material->name, &material->textures[slot]);
    }
    const json_t *older = ulna_gltf_find(json, "/extensions/KHR_materials_pbrSpecularGlossiness");
    if (older && !ulna_gltf_find(json, "pbrMetallicRoughness")) {
        read_specular_glossiness(doc, older, material);
    }
}

static void read_light(gltf_document *doc, const json_t *json, void *item) {
    static const char *const types[] = {GLTF_LIGHT_TYPE_NAMES, NULL};
    ulna_light *light = item;
    *light = ulna_default_light();
    light->name = ulna_gltf_copy_name(doc, ulna_gltf_find(json, "name"));
    light->type = ulna_gltf_choice(doc, json, "type", types, ULNA_POINT_LIGHT);
    ulna_gltf_read_properties(doc, json, ULNA_SCHEMA_LIGHT, light);
}

static void read_camera(gltf_document *doc, const json_t *json, void *item) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    ulna_camera *camera = item;
    *camera = ulna_default_camera();
    camera->name = ulna_gltf_copy_name(doc, ulna_gltf_find(json, "name"));
    camera->orthographic = ulna_gltf_choice(doc, json, "type", types, 0) == 1;
    ulna_gltf_read_properties(doc, json, ULNA_SCHEMA_CAMERA, camera);
}

void ulna_gltf_read_appearance(gltf_document *doc) {
    ulna_model *model = doc->model;
    model->materials = ulna_gltf_read_table(doc, "materials", "material", sizeof(ulna_material),
                                            read_material, &model->material_count);
    model->lights = ulna_gltf_read_table(doc, ulna_gltf_schema_table(ULNA_SCHEMA_LIGHT), "light",
                                         sizeof(ulna_light), read_light, &model->light_count);
    model->cameras = ulna_gltf_read_table(doc, "cameras", "camera", sizeof(ulna_camera),
                                          read_camera, &model->camera_count);
}
