#include "runtime/property/destination.h"

#include "runtime/base/sort.h"

#include <inttypes.h>

size_t ulna_destination_stored_size(const ulna_destination *destination) {
    return destination->size;
}

uint32_t ulna_destination_block_size(const ulna_destination *destination) {
    return destination->block_size;
}

uint32_t ulna_destination_field_count(const ulna_destination *destination) {
    return destination->fields.count;
}

static const ulna_stored_field *field_at(const ulna_destination *destination, uint32_t index) {
    return ULNA_DESTINATION_TABLE(ulna_stored_field, destination, fields) + index;
}

static const ulna_stored_object *object_at(const ulna_destination *destination, uint32_t index) {
    return ULNA_DESTINATION_TABLE(ulna_stored_object, destination, objects) + index;
}

ulna_field ulna_destination_field(const ulna_destination *destination, uint32_t index) {
    const ulna_stored_field *field = field_at(destination, index);
    const ulna_stored_object *object = object_at(destination, field->object);
    const char *strings = ulna_strings_get(destination, destination->strings, 0);
    return (ulna_field){.target = {object->schema, object->id, strings + object->name},
                        .schema_name = strings + object->schema_name,
                        .property = {field->property, strings + field->name, field->type,
                                     field->count, field->offset, field->quaternion != 0},
                        .joint = object->joint};
}

int ulna_destination_order(const ulna_destination *destination, uint32_t field, uint64_t schema,
                           uint64_t object, uint32_t property) {
    const ulna_stored_field *stored = field_at(destination, field);
    const ulna_stored_object *owner = object_at(destination, stored->object);
    if (owner->schema != schema) {
        return ULNA_COMPARE(owner->schema, schema);
    }
    return owner->id != object ? ULNA_COMPARE(owner->id, object)
                               : ULNA_COMPARE(stored->property, property);
}

uint32_t ulna_destination_find_field(const ulna_destination *destination, uint64_t schema,
                                     uint64_t object, uint32_t property) {
    const uint32_t *index = ulna_const_at(destination, destination->index);
    uint32_t low = 0, high = destination->fields.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const int order =
            ulna_destination_order(destination, index[middle], schema, object, property);
        if (order == 0) {
            return index[middle];
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return ULNA_NONE;
}

void ulna_properties_reset(const ulna_destination *destination, void *block) {
    const ulna_field_run *runs = ULNA_DESTINATION_TABLE(ulna_field_run, destination, runs);
    const void *defaults = ulna_const_at(destination, destination->defaults);
    for (uint32_t i = 0; i < destination->runs.count; i++) {
        memcpy(ulna_at(block, runs[i].offset), ulna_const_at(defaults, runs[i].offset),
               runs[i].size);
    }
}

bool ulna_run_legal(const ulna_field_run *run, const void *block) {
    static const ulna_value_type types[] = {ULNA_FLOAT, ULNA_FLOAT, ULNA_INT, ULNA_BOOL};
    return ulna_values_legal(types[run->kind], ulna_const_at(block, run->offset), run->size);
}

static bool header_valid(const ulna_destination *blob, size_t room) {
    return (uintptr_t)blob % ULNA_BLOB_ALIGNMENT == 0 && room >= sizeof *blob &&
           blob->size <= room && blob->size >= sizeof *blob &&
           blob->size % ULNA_BLOB_ALIGNMENT == 0 &&
           ulna_blob_holds(blob->size, blob->defaults, blob->block_size, 1, sizeof(float)) &&
           ULNA_HOLDS(blob->size, blob->objects.offset, blob->objects.count, ulna_stored_object) &&
           ULNA_HOLDS(blob->size, blob->fields.offset, blob->fields.count, ulna_stored_field) &&
           ULNA_HOLDS(blob->size, blob->index, blob->fields.count, uint32_t) &&
           ULNA_HOLDS(blob->size, blob->runs.offset, blob->runs.count, ulna_field_run) &&
           ulna_strings_valid(blob, blob->size, blob->strings);
}

static bool joint_valid(uint32_t joint, uint32_t joint_count) {
    return joint == ULNA_NONE || joint < joint_count;
}

static bool field_valid(const ulna_destination *destination, uint32_t index) {
    const ulna_stored_field *field = field_at(destination, index);
    return field->object < destination->objects.count && field->name < destination->strings.size &&
           ulna_value_known(field->type) && (!field->quaternion || field->type == ULNA_FLOAT4) &&
           field->count > 0 &&
           ulna_blob_holds(destination->block_size, field->offset, field->count,
                           ulna_value_size(field->type), ulna_value_alignment(field->type)) &&
           ULNA_CONST_AT(uint32_t, destination, destination->index)[index] <
               destination->fields.count;
}

static bool runs_valid(const ulna_destination *destination, uint32_t joint_count) {
    static const uint32_t units[] = {sizeof(float), sizeof(ulna_quat), sizeof(int32_t), 1};
    const ulna_field_run *runs = ULNA_DESTINATION_TABLE(ulna_field_run, destination, runs);
    uint32_t end = 0;
    for (uint32_t i = 0; i < destination->runs.count; i++) {
        const ulna_field_run *run = &runs[i];
        if (run->kind > ULNA_RUN_BOOLEANS || run->size % units[run->kind] != 0 ||
            run->offset < end || !joint_valid(run->joint, joint_count) ||
            !ulna_blob_holds(destination->block_size, run->offset, run->size, 1,
                             run->kind == ULNA_RUN_BOOLEANS ? 1 : sizeof(float)) ||
            !ulna_run_legal(run, ulna_const_at(destination, destination->defaults))) {
            return false;
        }
        end = run->offset + run->size;
    }
    return true;
}

ulna_result ulna_destination_validate(const ulna_destination *destination, size_t room,
                                      uint32_t joint_count, ulna_error *error) {
    bool valid = header_valid(destination, room);
    for (uint32_t i = 0; valid && i < destination->objects.count; i++) {
        const ulna_stored_object *object = object_at(destination, i);
        if (!joint_valid(object->joint, joint_count)) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "object %" PRIu32 " of the properties names joint %" PRIu32
                             ", and there are %" PRIu32,
                             i, object->joint, joint_count);
        }
        valid = object->name < destination->strings.size &&
                object->schema_name < destination->strings.size;
    }
    for (uint32_t i = 0; valid && i < destination->fields.count; i++) {
        valid = field_valid(destination, i);
    }
    if (!valid || !runs_valid(destination, joint_count)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the table of properties is damaged");
    }
    return ULNA_OK;
}
