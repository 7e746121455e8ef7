/* The destination blob, which a skeleton stores as it is. */
#ifndef ULNA_DESTINATION_H
#define ULNA_DESTINATION_H

#include "runtime/clip/format.h"
#include "ulna/property.h"

struct ulna_destination {
    uint32_t size;
    uint32_t block_size;
    uint32_t defaults;  /* A block, with zeros outside the fields. */
    ulna_table objects; /* ulna_stored_object */
    ulna_table fields;  /* ulna_stored_field, in the description's order */
    uint32_t index;     /* The fields' indices, by schema, object and property. */
    ulna_table runs;    /* ulna_field_run */
    ulna_strings strings;
};

typedef struct ulna_stored_object {
    uint64_t schema;
    uint64_t id;
    uint32_t name;
    uint32_t schema_name;
    uint32_t joint;
    uint32_t unused;
} ulna_stored_object;

typedef struct ulna_stored_field {
    uint32_t object;
    uint32_t property;
    uint32_t name;
    uint32_t count;
    uint32_t offset;
    uint16_t type;
    uint16_t quaternion;
} ulna_stored_field;

typedef enum ulna_run_kind {
    ULNA_RUN_FLOATS,
    ULNA_RUN_ROTATIONS,
    ULNA_RUN_INTEGERS,
    ULNA_RUN_BOOLEANS
} ulna_run_kind;

/* Neighbouring bytes of the block that blend alike. Runs rise, and cover each field's bytes once.
 */
typedef struct ulna_field_run {
    uint32_t offset;
    uint32_t size;
    uint32_t joint;
    uint32_t kind;
} ulna_field_run;

#define ULNA_DESTINATION_TABLE(type, destination, table)                                           \
    ULNA_CONST_AT(type, destination, (destination)->table.offset)

/* Orders a field against a schema, an object and a property, as the index does. */
int ulna_destination_order(const ulna_destination *destination, uint32_t field, uint64_t schema,
                           uint64_t object, uint32_t property);

/* Whether a run of a block holds only finite floats, or only Booleans of 0 and 1. */
bool ulna_run_legal(const ulna_field_run *run, const void *block);

/* A multiple of ULNA_BLOB_ALIGNMENT. That many bytes, copied anywhere, are the destination. */
size_t ulna_destination_stored_size(const ulna_destination *destination);

/*
 * Checks, in linear time, a blob that may take `room` bytes. Objects must name no joint at or past
 * `joint_count`, since blending reads their entries of a mask.
 */
ulna_result ulna_destination_validate(const ulna_destination *destination, size_t room,
                                      uint32_t joint_count, ulna_error *error);

#endif
