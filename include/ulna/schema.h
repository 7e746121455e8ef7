/**
 * Schemas: families of properties that a clip can animate.
 *
 * The built-in ones use glTF's properties and units, and write into the structs of ulna/scene.h.
 * Your own is a table of the same kind, with an id of ULNA_SCHEMA_USER or more.
 */
#ifndef ULNA_SCHEMA_H
#define ULNA_SCHEMA_H

#include "ulna/clip.h"

typedef struct ulna_property {
    uint32_t id; /**< Not zero, and unique within the schema. */
    const char *name;
    ulna_value_type type;
    uint32_t count;  /**< Elements in the array; 1 for a single value. */
    uint32_t offset; /**< Of the first element within the object's struct, in bytes. */
    bool quaternion; /**< A ULNA_FLOAT4 that is a rotation: it slerps, and has length 1. */
} ulna_property;

typedef struct ulna_schema {
    uint64_t id;
    const char *name;
    const ulna_property *properties;
    uint32_t property_count;
} ulna_schema;

enum {
    ULNA_SCHEMA_NODE = 1, /**< The object is a joint. Writes a ulna_node. */
    ULNA_SCHEMA_MORPH,    /**< The object is the joint that holds the mesh. Writes floats. */
    ULNA_SCHEMA_LIGHT,    /**< Writes a ulna_light. */
    ULNA_SCHEMA_CAMERA,   /**< Writes a ulna_camera. */
    ULNA_SCHEMA_MATERIAL, /**< Writes a ulna_material. */
    /**
     * Any other value that a model animates. The target's name says which: a glTF pointer, or
     * "node/property" for an FBX user property. Objects are numbered from 0 within an asset.
     */
    ULNA_SCHEMA_GENERIC,
    ULNA_SCHEMA_USER = 256
};

enum { ULNA_NODE_TRANSLATION = 1, ULNA_NODE_ROTATION, ULNA_NODE_SCALE, ULNA_NODE_VISIBLE };

enum { ULNA_MORPH_WEIGHTS = 1 };

enum {
    ULNA_LIGHT_COLOR = 1,
    ULNA_LIGHT_INTENSITY,
    ULNA_LIGHT_RANGE,
    ULNA_LIGHT_INNER_CONE_ANGLE,
    ULNA_LIGHT_OUTER_CONE_ANGLE
};

enum {
    ULNA_CAMERA_YFOV = 1,
    ULNA_CAMERA_ASPECT_RATIO,
    ULNA_CAMERA_XMAG,
    ULNA_CAMERA_YMAG,
    ULNA_CAMERA_ZNEAR,
    ULNA_CAMERA_ZFAR
};

enum {
    ULNA_MATERIAL_BASE_COLOR = 1,
    ULNA_MATERIAL_METALLIC,
    ULNA_MATERIAL_ROUGHNESS,
    ULNA_MATERIAL_EMISSIVE,
    ULNA_MATERIAL_EMISSIVE_STRENGTH,
    ULNA_MATERIAL_ALPHA_CUTOFF,
    ULNA_MATERIAL_NORMAL_SCALE,
    ULNA_MATERIAL_OCCLUSION_STRENGTH,
    /* Texture transforms. Add the ulna_texture_slot to each of these three. */
    ULNA_MATERIAL_UV_OFFSET = 16,
    ULNA_MATERIAL_UV_ROTATION = 24,
    ULNA_MATERIAL_UV_SCALE = 32
};

enum { ULNA_GENERIC_VALUE = 1 };

/**
 * A built-in schema, or NULL. The morph and generic schemas list one float; to bind to more, or
 * to another type, copy the property and change it.
 */
ULNA_API const ulna_schema *ulna_schema_builtin(uint64_t id);

/** A schema's property by id, or NULL. */
ULNA_API const ulna_property *ulna_schema_property(const ulna_schema *schema, uint32_t id);

#endif
