#include "import/gltf/pointer.h"

#include <string.h>

#define BASE_COLOR_TEXTURE "/pbrMetallicRoughness/baseColorTexture"
#define METALLIC_ROUGHNESS_TEXTURE "/pbrMetallicRoughness/metallicRoughnessTexture"
#define NORMAL_TEXTURE "/normalTexture"
#define OCCLUSION_TEXTURE "/occlusionTexture"
#define EMISSIVE_TEXTURE "/emissiveTexture"

#define UV_PROPERTY(property, slot, name)                                                          \
    {                                                                                              \
        ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_UV_##property + ULNA_TEXTURE_##slot,                   \
            slot##_TEXTURE "/extensions/KHR_texture_transform/" name                               \
    }
#define UV_PROPERTIES(slot)                                                                        \
    UV_PROPERTY(OFFSET, slot, "offset"), UV_PROPERTY(ROTATION, slot, "rotation"),                  \
        UV_PROPERTY(SCALE, slot, "scale")

/* Where a camera's property is listed twice, the orthographic one is second. */
static const struct {
    uint64_t schema;
    uint32_t property;
    const char *path;
} properties[] = {
    {ULNA_SCHEMA_NODE, ULNA_NODE_TRANSLATION, "/translation"},
    {ULNA_SCHEMA_NODE, ULNA_NODE_ROTATION, "/rotation"},
    {ULNA_SCHEMA_NODE, ULNA_NODE_SCALE, "/scale"},
    {ULNA_SCHEMA_NODE, ULNA_NODE_VISIBLE, "/extensions/KHR_node_visibility/visible"},
    {ULNA_SCHEMA_MORPH, ULNA_MORPH_WEIGHTS, "/weights"},
    {ULNA_SCHEMA_LIGHT, ULNA_LIGHT_COLOR, "/color"},
    {ULNA_SCHEMA_LIGHT, ULNA_LIGHT_INTENSITY, "/intensity"},
    {ULNA_SCHEMA_LIGHT, ULNA_LIGHT_RANGE, "/range"},
    {ULNA_SCHEMA_LIGHT, ULNA_LIGHT_INNER_CONE_ANGLE, "/spot/innerConeAngle"},
    {ULNA_SCHEMA_LIGHT, ULNA_LIGHT_OUTER_CONE_ANGLE, "/spot/outerConeAngle"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_YFOV, "/perspective/yfov"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_ASPECT_RATIO, "/perspective/aspectRatio"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_ZNEAR, "/perspective/znear"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_ZFAR, "/perspective/zfar"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_XMAG, "/orthographic/xmag"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_YMAG, "/orthographic/ymag"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_ZNEAR, "/orthographic/znear"},
    {ULNA_SCHEMA_CAMERA, ULNA_CAMERA_ZFAR, "/orthographic/zfar"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_BASE_COLOR, "/pbrMetallicRoughness/baseColorFactor"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_METALLIC, "/pbrMetallicRoughness/metallicFactor"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_ROUGHNESS, "/pbrMetallicRoughness/roughnessFactor"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_EMISSIVE, "/emissiveFactor"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_EMISSIVE_STRENGTH,
     "/extensions/KHR_materials_emissive_strength/emissiveStrength"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_ALPHA_CUTOFF, "/alphaCutoff"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_NORMAL_SCALE, NORMAL_TEXTURE "/scale"},
    {ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_OCCLUSION_STRENGTH, OCCLUSION_TEXTURE "/strength"},
    UV_PROPERTIES(BASE_COLOR),
    UV_PROPERTIES(METALLIC_ROUGHNESS),
    UV_PROPERTIES(NORMAL),
    UV_PROPERTIES(OCCLUSION),
    UV_PROPERTIES(EMISSIVE),
};

enum { PROPERTY_COUNT = sizeof properties / sizeof properties[0] };

const char *ulna_gltf_schema_table(uint64_t schema) {
    static const char *const tables[] = {[ULNA_SCHEMA_NODE] = "/nodes",
                                         [ULNA_SCHEMA_MORPH] = "/nodes",
                                         [ULNA_SCHEMA_LIGHT] =
                                             "/extensions/KHR_lights_punctual/lights",
                                         [ULNA_SCHEMA_CAMERA] = "/cameras",
                                         [ULNA_SCHEMA_MATERIAL] = "/materials"};
    return schema <= ULNA_SCHEMA_MATERIAL ? tables[schema] : NULL;
}

const char *ulna_gltf_property_path(uint64_t schema, uint32_t property, bool orthographic) {
    const char *path = NULL;
    for (int i = 0; i < PROPERTY_COUNT && (!path || orthographic); i++) {
        if (properties[i].schema == schema && properties[i].property == property) {
            path = properties[i].path;
        }
    }
    return path;
}

const char *ulna_gltf_texture_path(ulna_texture_slot slot) {
    static const char *const paths[] = {BASE_COLOR_TEXTURE, METALLIC_ROUGHNESS_TEXTURE,
                                        NORMAL_TEXTURE, OCCLUSION_TEXTURE, EMISSIVE_TEXTURE};
    return paths[slot];
}

const char *ulna_gltf_pointer_index(const char *text, uint32_t *index) {
    const size_t length = strspn(text, "0123456789");
    if (length == 0 || length > 9) {
        return NULL;
    }
    *index = 0;
    for (size_t i = 0; i < length; i++) {
        *index = *index * 10 + (uint32_t)(text[i] - '0');
    }
    return text + length;
}

/* What follows `prefix`, a slash and an index, or NULL. */
static const char *skip_indexed(const char *text, const char *prefix, uint32_t *index) {
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 && text[length] == '/'
               ? ulna_gltf_pointer_index(text + length + 1, index)
               : NULL;
}

const char *ulna_gltf_pointer_renumber(const char *name, const ulna_model *model,
                                       const uint32_t *places, ulna_arena *arena,
                                       ulna_error *error) {
    name = name ? name : "";
    uint32_t node = 0;
    const char *path = skip_indexed(name, "/nodes", &node);
    if (!path || *path != '/' || node >= model->node_count) {
        return name;
    }
    if (places[node] != ULNA_NONE) {
        return ulna_arena_format(arena, error, "/nodes/%u%s", places[node], path);
    }
    const char *owner = model->nodes[node].name;
    return owner && *owner ? ulna_arena_format(arena, error, "%s%s", owner, path)
                           : ulna_arena_format(arena, error, "node %u%s", node, path);
}

bool ulna_gltf_pointer_parse(const char *text, ulna_gltf_pointer *pointer) {
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        const uint64_t schema = properties[i].schema;
        *pointer = (ulna_gltf_pointer){schema, 0, properties[i].property, ULNA_NONE, false};
        const char *path = skip_indexed(text, ulna_gltf_schema_table(schema), &pointer->object);
        if (!path && schema == ULNA_SCHEMA_MORPH) {
            path = skip_indexed(text, "/meshes", &pointer->object);
            pointer->of_mesh = true;
        }
        if (path && strcmp(path, properties[i].path) == 0) {
            return true;
        }
        if (path && schema == ULNA_SCHEMA_MORPH) {
            const char *end = skip_indexed(path, properties[i].path, &pointer->element);
            if (end && !*end) {
                return true;
            }
        }
    }
    return false;
}
