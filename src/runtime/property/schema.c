#include "ulna/schema.h"

#include "ulna/scene.h"

#define PROPERTY(id, name, type, object, member)                                                   \
    { id, name, type, 1, offsetof(object, member), false }

static const ulna_property node[] = {
    PROPERTY(ULNA_NODE_TRANSLATION, "translation", ULNA_FLOAT3, ulna_node, transform.translation),
    {ULNA_NODE_ROTATION, "rotation", ULNA_FLOAT4, 1, offsetof(ulna_node, transform.rotation), true},
    PROPERTY(ULNA_NODE_SCALE, "scale", ULNA_FLOAT3, ulna_node, transform.scale),
    PROPERTY(ULNA_NODE_VISIBLE, "visible", ULNA_BOOL, ulna_node, visible),
};

static const ulna_property morph[] = {{ULNA_MORPH_WEIGHTS, "weights", ULNA_FLOAT, 1, 0, false}};

#define LIGHT(id, name, type, member) PROPERTY(ULNA_LIGHT_##id, name, type, ulna_light, member)

static const ulna_property light[] = {
    LIGHT(COLOR, "color", ULNA_FLOAT3, color),
    LIGHT(INTENSITY, "intensity", ULNA_FLOAT, intensity),
    LIGHT(RANGE, "range", ULNA_FLOAT, range),
    LIGHT(INNER_CONE_ANGLE, "innerConeAngle", ULNA_FLOAT, inner_cone_angle),
    LIGHT(OUTER_CONE_ANGLE, "outerConeAngle", ULNA_FLOAT, outer_cone_angle),
};

#define CAMERA(id, name, member) PROPERTY(ULNA_CAMERA_##id, name, ULNA_FLOAT, ulna_camera, member)

static const ulna_property camera[] = {
    CAMERA(YFOV, "yfov", yfov),    CAMERA(ASPECT_RATIO, "aspectRatio", aspect_ratio),
    CAMERA(XMAG, "xmag", xmag),    CAMERA(YMAG, "ymag", ymag),
    CAMERA(ZNEAR, "znear", znear), CAMERA(ZFAR, "zfar", zfar),
};

#define MATERIAL(id, name, type, member)                                                           \
    PROPERTY(ULNA_MATERIAL_##id, name, type, ulna_material, member)

#define TEXTURE_TRANSFORM(slot, name)                                                              \
    MATERIAL(UV_OFFSET + (slot), name "/offset", ULNA_FLOAT2, textures[slot].offset),              \
        MATERIAL(UV_ROTATION + (slot), name "/rotation", ULNA_FLOAT, textures[slot].rotation),     \
        MATERIAL(UV_SCALE + (slot), name "/scale", ULNA_FLOAT2, textures[slot].scale)

static const ulna_property material[] = {
    MATERIAL(BASE_COLOR, "baseColorFactor", ULNA_FLOAT4, base_color),
    MATERIAL(METALLIC, "metallicFactor", ULNA_FLOAT, metallic),
    MATERIAL(ROUGHNESS, "roughnessFactor", ULNA_FLOAT, roughness),
    MATERIAL(EMISSIVE, "emissiveFactor", ULNA_FLOAT3, emissive),
    MATERIAL(EMISSIVE_STRENGTH, "emissiveStrength", ULNA_FLOAT, emissive_strength),
    MATERIAL(ALPHA_CUTOFF, "alphaCutoff", ULNA_FLOAT, alpha_cutoff),
    MATERIAL(NORMAL_SCALE, "normalScale", ULNA_FLOAT, normal_scale),
    MATERIAL(OCCLUSION_STRENGTH, "occlusionStrength", ULNA_FLOAT, occlusion_strength),
    TEXTURE_TRANSFORM(ULNA_TEXTURE_BASE_COLOR, "baseColorTexture"),
    TEXTURE_TRANSFORM(ULNA_TEXTURE_METALLIC_ROUGHNESS, "metallicRoughnessTexture"),
    TEXTURE_TRANSFORM(ULNA_TEXTURE_NORMAL, "normalTexture"),
    TEXTURE_TRANSFORM(ULNA_TEXTURE_OCCLUSION, "occlusionTexture"),
    TEXTURE_TRANSFORM(ULNA_TEXTURE_EMISSIVE, "emissiveTexture"),
};

static const ulna_property generic[] = {{ULNA_GENERIC_VALUE, "value", ULNA_FLOAT, 1, 0, false}};

#define SCHEMA(id, table)                                                                          \
    { id, #table, table, sizeof(table) / sizeof(ulna_property) }

static const ulna_schema schemas[] = {
    SCHEMA(ULNA_SCHEMA_NODE, node),         SCHEMA(ULNA_SCHEMA_MORPH, morph),
    SCHEMA(ULNA_SCHEMA_LIGHT, light),       SCHEMA(ULNA_SCHEMA_CAMERA, camera),
    SCHEMA(ULNA_SCHEMA_MATERIAL, material), SCHEMA(ULNA_SCHEMA_GENERIC, generic),
};

const ulna_schema *ulna_schema_builtin(uint64_t id) {
    return id >= ULNA_SCHEMA_NODE && id <= ULNA_SCHEMA_GENERIC ? &schemas[id - ULNA_SCHEMA_NODE]
                                                               : NULL;
}

const ulna_property *ulna_schema_property(const ulna_schema *schema, uint32_t id) {
    for (uint32_t i = 0; schema && i < schema->property_count; i++) {
        if (schema->properties[i].id == id) {
            return &schema->properties[i];
        }
    }
    return NULL;
}
