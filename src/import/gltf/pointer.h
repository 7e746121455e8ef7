/* Where glTF keeps each property of the built-in schemas, as JSON pointers, in both directions. */
#ifndef ULNA_GLTF_POINTER_H
#define ULNA_GLTF_POINTER_H

#include "import/base/arena.h"
#include "ulna/model.h"
#include "ulna/schema.h"

/*
 * A pointer is a table, an index and a path: "/materials", 3 and "/emissiveFactor". These two
 * give NULL where glTF has no such thing. `orthographic` matters for a camera's planes alone.
 */
const char *ulna_gltf_schema_table(uint64_t schema);
const char *ulna_gltf_property_path(uint64_t schema, uint32_t property, bool orthographic);

/* The path of a texture's object within a material, such as "/normalTexture". */
const char *ulna_gltf_texture_path(ulna_texture_slot slot);

typedef struct ulna_gltf_pointer {
    uint64_t schema;
    uint32_t object; /* As the document numbers it. */
    uint32_t property;
    uint32_t element; /* One morph weight, or ULNA_NONE for the whole property. */
    bool of_mesh;     /* Morph weights whose `object` is a mesh rather than a node. */
} ulna_gltf_pointer;

/* False if the pointer names no property of a built-in schema. */
bool ulna_gltf_pointer_parse(const char *text, ulna_gltf_pointer *pointer);

/*
 * A generic value's name once the nodes of `model` have moved to `places`: "/nodes/N/..." follows
 * its node, or takes the node's name if that has no place. Others stay. NULL without memory.
 */
const char *ulna_gltf_pointer_renumber(const char *name, const ulna_model *model,
                                       const uint32_t *places, ulna_arena *arena,
                                       ulna_error *error);

/* Reads an array index from the start of `text`, and returns where it ends, or NULL. */
const char *ulna_gltf_pointer_index(const char *text, uint32_t *index);

#endif
