/**
 * Playing any channel of a clip into your own structs.
 *
 * A destination describes one block of memory by offsets, so a destination and its bindings serve
 * any number of blocks and threads. Every pose holds such a block too (ulna_pose_properties), for
 * morph weights and whatever else its asset animates.
 */
#ifndef ULNA_PROPERTY_H
#define ULNA_PROPERTY_H

#include "ulna/schema.h"

typedef struct ulna_destination ulna_destination;
typedef struct ulna_property_binding ulna_property_binding;

/** One struct within the block. */
typedef struct ulna_object {
    const ulna_schema *schema;
    uint64_t id;      /**< Meets a target's `object`. */
    const char *name; /**< Meets a target's `name`. May be NULL. */
    uint32_t offset;  /**< Of the struct within the block, in bytes. */
    uint32_t joint;   /**< The entry of a blend mask that governs it, or ULNA_NONE. */
} ulna_object;

typedef struct ulna_destination_desc {
    const ulna_object *objects;
    uint32_t object_count;
    uint32_t block_size;
    const void *defaults; /**< A block of values at rest. NULL means zeros and no rotation. */
} ulna_destination_desc;

/** One property of one object, with its offset in the block. */
typedef struct ulna_field {
    ulna_target target;
    const char *schema_name;
    ulna_property property;
    uint32_t joint;
} ulna_field;

/** Bytes that ulna_destination_create needs. */
ULNA_API size_t ulna_destination_size(const ulna_destination_desc *desc);

/**
 * Checks a description and copies all of it into `memory`. Fields may share bytes if they blend
 * alike: as floats, quaternions, integers or Booleans.
 */
ULNA_API ulna_result ulna_destination_create(const ulna_destination_desc *desc, void *memory,
                                             size_t size, const ulna_destination **destination,
                                             ulna_error *error);

ULNA_API uint32_t ulna_destination_block_size(const ulna_destination *destination);
ULNA_API uint32_t ulna_destination_field_count(const ulna_destination *destination);
ULNA_API ulna_field ulna_destination_field(const ulna_destination *destination, uint32_t index);

/** The index of an object's property, or ULNA_NONE. */
ULNA_API uint32_t ulna_destination_find_field(const ulna_destination *destination, uint64_t schema,
                                              uint64_t object, uint32_t property);

/** Sets every field of `block` to its default. Bytes outside the fields stay. */
ULNA_API void ulna_properties_reset(const ulna_destination *destination, void *block);

typedef enum ulna_unbound_reason { ULNA_NO_SUCH_OBJECT, ULNA_NO_SUCH_PROPERTY } ulna_unbound_reason;

/** A channel that found nothing to write to. It is not an error. */
typedef struct ulna_unbound {
    ulna_target target;
    uint32_t property;
    ulna_unbound_reason reason;
} ulna_unbound;

/** What a binding took and what it left. Every `ulna_bind_report *` argument may be NULL. */
typedef struct ulna_bind_report {
    ulna_unbound *unbound;  /**< In: where to list them, or NULL. */
    uint32_t capacity;      /**< In: the room in `unbound`. */
    uint32_t unbound_count; /**< Out: all of them, even those past the capacity. */
    uint32_t bound_count;   /**< Out. */
} ulna_bind_report;

/** Bytes that ulna_property_binding_create needs. */
ULNA_API size_t ulna_property_binding_size(const ulna_clip *clip,
                                           const ulna_destination *destination);

/**
 * Resolves every channel once, checking its type and range.
 *
 * A target finds the object of its schema that has its number, unless both have names and those
 * differ; then it finds the object of its name. Nodes and morphs then also match without their
 * rig's prefix. No object is found twice: those that share a name go to its targets in the order
 * of their numbers. The clip must outlive the binding.
 */
ULNA_API ulna_result ulna_property_binding_create(const ulna_clip *clip,
                                                  const ulna_destination *destination, void *memory,
                                                  size_t size,
                                                  const ulna_property_binding **binding,
                                                  ulna_bind_report *report, ulna_error *error);

/** Writes the bound ranges of `block` and nothing else. Outside its keys a channel holds. */
ULNA_API void ulna_properties_sample(const ulna_property_binding *binding, ulna_time time,
                                     void *block);

/** An input to a blend. A field weighs `weight` times its joint's entry of `mask`. */
typedef struct ulna_property_layer {
    const void *block;
    float weight;
    const float *mask; /**< NULL is all ones. A field without a joint ignores the mask. */
} ulna_property_layer;

/**
 * The weighted mean of the layers. Floats mix, quaternions mix as rotations, and integers and
 * Booleans take the heaviest layer (the first of equals). Where no layer has a positive weight,
 * the default stands. `block` may be one of the layers.
 */
ULNA_API void ulna_properties_blend(const ulna_destination *destination,
                                    const ulna_property_layer *layers, uint32_t layer_count,
                                    void *block);

/** Moves `block` towards a layer by its weight, 0 to 1. Integers switch above one half. */
ULNA_API void ulna_properties_override(const ulna_destination *destination,
                                       const ulna_property_layer *layer, void *block);

/**
 * What must be added to `reference` to give `source`. Floats subtract, and a rotation is in its
 * own frame; integers and Booleans are the source's. `difference` may be either input.
 */
ULNA_API void ulna_properties_difference(const ulna_destination *destination, const void *source,
                                         const void *reference, void *difference);

/** Adds a weighted difference to `block`. Integers and Booleans stay as they are. */
ULNA_API void ulna_properties_add(const ulna_destination *destination,
                                  const ulna_property_layer *difference, void *block);

#endif
