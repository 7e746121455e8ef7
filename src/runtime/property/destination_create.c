#include "runtime/base/algebra.h"
#include "runtime/base/sort.h"
#include "runtime/property/destination.h"

#include <inttypes.h>

/* Runs come last in the blob, so that the room which merging them saves is not stored. */
typedef struct destination_plan {
    ulna_destination header;
    uint32_t order;
    uint64_t size;
} destination_plan;

static ulna_result check_property(const ulna_destination_desc *desc, const ulna_object *object,
                                  const ulna_property *property, ulna_error *error) {
    if (property->id == 0 || property->count == 0 || !ulna_value_known(property->type)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "it needs an id and a count above zero, and a value type");
    }
    if (property->quaternion && property->type != ULNA_FLOAT4) {
        return ULNA_FAIL(error, ULNA_ERROR_BIND_MEANING, "a quaternion is a float4, not %s",
                         ulna_value_name(property->type));
    }
    const uint64_t offset = (uint64_t)object->offset + property->offset;
    if (offset % ulna_value_alignment(property->type) != 0) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT, "offset %" PRIu64 " is not a multiple of 4",
                         offset);
    }
    if (!ulna_blob_holds(desc->block_size, offset, property->count, ulna_value_size(property->type),
                         1)) {
        return ULNA_FAIL(
            error, ULNA_ERROR_BIND_RANGE,
            "%s[%" PRIu32 "] at offset %" PRIu64 " runs past the block's %" PRIu32 " bytes",
            ulna_value_name(property->type), property->count, offset, desc->block_size);
    }
    return ULNA_OK;
}

static void name_property(ulna_error *error, uint32_t object, uint32_t property) {
    ulna_error_prefix(error, "property %" PRIu32 " of object %" PRIu32, property, object);
}

static ulna_result check_object(const ulna_destination_desc *desc, uint32_t index,
                                ulna_error *error) {
    const ulna_object *object = &desc->objects[index];
    const ulna_schema *schema = object->schema;
    if (!schema || (!schema->properties && schema->property_count > 0)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "object %" PRIu32 ": the schema, or its table of properties, is NULL",
                         index);
    }
    if (schema->id == 0) {
        return ULNA_FAIL(error, ULNA_ERROR_TARGET_SCHEMA,
                         "object %" PRIu32 ": the schema's id is zero", index);
    }
    if (object->id == UINT64_MAX) {
        return ULNA_FAIL(error, ULNA_ERROR_TARGET_OBJECT, "object %" PRIu32 ": the id is all ones",
                         index);
    }
    for (uint32_t i = 0; i < schema->property_count; i++) {
        const ulna_result result = check_property(desc, object, &schema->properties[i], error);
        if (result != ULNA_OK) {
            name_property(error, index, schema->properties[i].id);
            return result;
        }
    }
    return ULNA_OK;
}

static ulna_result check_objects(const ulna_destination_desc *desc, ulna_error *error) {
    if (!desc || (!desc->objects && desc->object_count > 0)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "the destination's description, or its table of objects, is NULL");
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < desc->object_count && !result; i++) {
        result = check_object(desc, i, error);
    }
    return result;
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Objects of a kind tend to come together, and then share their schema's names. */
static bool repeats_names(const ulna_destination_desc *desc, uint32_t index) {
    if (index == 0) {
        return false;
    }
    const ulna_schema *a = desc->objects[index - 1].schema, *b = desc->objects[index].schema;
    bool same = a->property_count == b->property_count && same_text(a->name, b->name);
    for (uint32_t i = 0; same && i < a->property_count; i++) {
        same = same_text(a->properties[i].name, b->properties[i].name);
    }
    return same;
}

static destination_plan plan_memory(const ulna_destination_desc *desc) {
    uint64_t fields = 0, text = 1;
    for (uint32_t i = 0; i < desc->object_count; i++) {
        const ulna_schema *schema = desc->objects[i].schema;
        fields += schema->property_count;
        text += ulna_strings_cost(desc->objects[i].name);
        if (!repeats_names(desc, i)) {
            text += ulna_strings_cost(schema->name);
            for (uint32_t j = 0; j < schema->property_count; j++) {
                text += ulna_strings_cost(schema->properties[j].name);
            }
        }
    }
    destination_plan plan = {.header.block_size = desc->block_size, .size = sizeof plan.header};
    ulna_destination *header = &plan.header;
    header->objects.offset = ULNA_RESERVE(&plan.size, desc->object_count, ulna_stored_object);
    header->fields.offset = ULNA_RESERVE(&plan.size, fields, ulna_stored_field);
    header->index = ULNA_RESERVE(&plan.size, fields, uint32_t);
    header->defaults = ULNA_RESERVE(&plan.size, desc->block_size, char);
    header->strings = (ulna_strings){ULNA_RESERVE(&plan.size, text, char), 1};
    header->runs.offset = ULNA_RESERVE(&plan.size, fields, ulna_field_run);
    plan.order =
        ulna_blob_reserve(&plan.size, fields > desc->object_count ? fields : desc->object_count,
                          sizeof(uint32_t), ULNA_BLOB_ALIGNMENT);
    return plan;
}

static void write_object(const ulna_destination_desc *desc, uint32_t index,
                         ulna_destination *blob) {
    const ulna_object *object = &desc->objects[index];
    const ulna_schema *schema = object->schema;
    const bool repeats = repeats_names(desc, index);
    ulna_stored_object *stored = ULNA_AT(ulna_stored_object, blob, blob->objects.offset) + index;
    *stored = (ulna_stored_object){.schema = schema->id, .id = object->id, .joint = object->joint};
    stored->name = ulna_strings_add(blob, &blob->strings, object->name);
    stored->schema_name =
        repeats ? stored[-1].schema_name : ulna_strings_add(blob, &blob->strings, schema->name);
    blob->objects.count++;

    ulna_stored_field *fields = ulna_at(blob, blob->fields.offset);
    for (uint32_t i = 0; i < schema->property_count; i++) {
        const ulna_property *property = &schema->properties[i];
        const uint32_t field = blob->fields.count++;
        fields[field] = (ulna_stored_field){
            .object = index,
            .property = property->id,
            .name = repeats ? fields[field - schema->property_count].name
                            : ulna_strings_add(blob, &blob->strings, property->name),
            .count = property->count,
            .offset = object->offset + property->offset,
            .type = (uint16_t)property->type,
            .quaternion = property->quaternion};
    }
}

static int by_identity(const void *context, uint32_t a, uint32_t b) {
    const ulna_object *objects = context;
    const int order = ULNA_COMPARE(objects[a].schema->id, objects[b].schema->id);
    return order ? order : ULNA_COMPARE(objects[a].id, objects[b].id);
}

static int by_key(const void *blob, uint32_t a, uint32_t b) {
    const ulna_field other = ulna_destination_field(blob, b);
    return ulna_destination_order(blob, a, other.target.schema, other.target.object,
                                  other.property.id);
}

static ulna_result write_index(const ulna_destination_desc *desc, ulna_destination *blob,
                               uint32_t *order, ulna_error *error) {
    ulna_sort_indices(order, desc->object_count, by_identity, desc->objects);
    for (uint32_t i = 1; i < desc->object_count; i++) {
        if (by_identity(desc->objects, order[i - 1], order[i]) == 0) {
            return ULNA_FAIL(error, ULNA_ERROR_BIND_REPEATED,
                             "objects %" PRIu32 " and %" PRIu32 " have the same schema and id",
                             order[i - 1], order[i]);
        }
    }
    const ulna_stored_field *fields = ulna_at(blob, blob->fields.offset);
    uint32_t *index = ulna_at(blob, blob->index);
    ulna_sort_indices(index, blob->fields.count, by_key, blob);
    for (uint32_t i = 1; i < blob->fields.count; i++) {
        if (by_key(blob, index[i - 1], index[i]) == 0) {
            return ULNA_FAIL(error, ULNA_ERROR_BIND_REPEATED,
                             "object %" PRIu32 ": its schema lists property %" PRIu32 " twice",
                             fields[index[i]].object, fields[index[i]].property);
        }
    }
    return ULNA_OK;
}

static int by_property(const void *blob, uint32_t a, uint32_t b) {
    const ulna_field left = ulna_destination_field(blob, a),
                     right = ulna_destination_field(blob, b);
    const int order = ULNA_COMPARE(left.target.schema, right.target.schema);
    return order ? order : ULNA_COMPARE(left.property.id, right.property.id);
}

static ulna_result check_meanings(const ulna_destination *blob, uint32_t *order,
                                  ulna_error *error) {
    const ulna_stored_field *fields = ULNA_DESTINATION_TABLE(ulna_stored_field, blob, fields);
    ulna_sort_indices(order, blob->fields.count, by_property, blob);
    for (uint32_t i = 1; i < blob->fields.count; i++) {
        const ulna_stored_field *left = &fields[order[i - 1]], *right = &fields[order[i]];
        if (left->quaternion != right->quaternion &&
            by_property(blob, order[i - 1], order[i]) == 0) {
            return ULNA_FAIL(error, ULNA_ERROR_BIND_MEANING,
                             "objects %" PRIu32 " and %" PRIu32
                             " differ on whether property %" PRIu32 " is a quaternion",
                             left->object, right->object, left->property);
        }
    }
    return ULNA_OK;
}

static int by_offset(const void *context, uint32_t a, uint32_t b) {
    const ulna_stored_field *fields = context;
    return ULNA_COMPARE(fields[a].offset, fields[b].offset);
}

static ulna_run_kind run_kind(const ulna_stored_field *field) {
    if (ulna_value_is_float(field->type)) {
        return field->quaternion ? ULNA_RUN_ROTATIONS : ULNA_RUN_FLOATS;
    }
    return field->type == ULNA_BOOL ? ULNA_RUN_BOOLEANS : ULNA_RUN_INTEGERS;
}

/* Adds what no earlier run covers. False if the rest is covered under another meaning. */
static bool add_run(ulna_destination *blob, ulna_field_run run) {
    ulna_field_run *runs = ulna_at(blob, blob->runs.offset);
    if (blob->runs.count > 0) {
        ulna_field_run *last = &runs[blob->runs.count - 1];
        const uint32_t end = last->offset + last->size;
        const uint32_t shared = end > run.offset ? end - run.offset : 0;
        if (shared > 0 && (last->kind != run.kind ||
                           (run.kind == ULNA_RUN_ROTATIONS && shared % sizeof(ulna_quat) != 0))) {
            return false;
        }
        if (shared >= run.size) {
            return true;
        }
        run.offset += shared;
        run.size -= shared;
        if (run.offset == end && run.kind == last->kind && run.joint == last->joint) {
            last->size += run.size;
            return true;
        }
    }
    runs[blob->runs.count++] = run;
    return true;
}

static ulna_result write_runs(const ulna_destination_desc *desc, ulna_destination *blob,
                              uint32_t *order, ulna_error *error) {
    const ulna_stored_field *fields = ulna_at(blob, blob->fields.offset);
    ulna_sort_indices(order, blob->fields.count, by_offset, fields);
    for (uint32_t i = 0; i < blob->fields.count; i++) {
        const ulna_stored_field *field = &fields[order[i]];
        const ulna_field_run run = {field->offset, field->count * ulna_value_size(field->type),
                                    desc->objects[field->object].joint, run_kind(field)};
        ulna_result result = ULNA_OK;
        if (!add_run(blob, run)) {
            result = ULNA_FAIL(error, ULNA_ERROR_BIND_MEANING,
                               "it shares bytes with a property that blends in another way");
        } else if (desc->defaults && !ulna_run_legal(&run, desc->defaults)) {
            result = ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                               "its default is not finite, or is a Boolean other than 0 and 1");
        }
        if (result != ULNA_OK) {
            name_property(error, field->object, field->property);
            return result;
        }
    }
    return ULNA_OK;
}

static void write_defaults(const ulna_destination_desc *desc, ulna_destination *blob) {
    const ulna_field_run *runs = ulna_at(blob, blob->runs.offset);
    for (uint32_t i = 0; i < blob->runs.count; i++) {
        void *to = ulna_at(blob, blob->defaults + runs[i].offset);
        if (desc->defaults) {
            memcpy(to, ulna_const_at(desc->defaults, runs[i].offset), runs[i].size);
        } else if (runs[i].kind == ULNA_RUN_ROTATIONS) {
            for (uint32_t j = 0; j < runs[i].size / sizeof(ulna_quat); j++) {
                ((ulna_quat *)to)[j] = ULNA_QUAT_IDENTITY;
            }
        }
    }
}

size_t ulna_destination_size(const ulna_destination_desc *desc) {
    const uint64_t size = check_objects(desc, NULL) == ULNA_OK ? plan_memory(desc).size : 0;
    return size > 0 && size <= UINT32_MAX ? (size_t)size : sizeof(ulna_destination);
}

ulna_result ulna_destination_create(const ulna_destination_desc *desc, void *memory, size_t size,
                                    const ulna_destination **destination, ulna_error *error) {
    *destination = NULL;
    ulna_result result = check_objects(desc, error);
    if (result != ULNA_OK) {
        return result;
    }
    const destination_plan plan = plan_memory(desc);
    result = ulna_check_memory("destination", memory, size, plan.size, error);
    if (result != ULNA_OK) {
        return result;
    }
    ulna_destination *blob = memset(memory, 0, plan.order);
    *blob = plan.header;
    for (uint32_t i = 0; i < desc->object_count; i++) {
        write_object(desc, i, blob);
    }
    uint32_t *order = ulna_at(memory, plan.order);
    result = write_index(desc, blob, order, error);
    result = result ? result : check_meanings(blob, order, error);
    result = result ? result : write_runs(desc, blob, order, error);
    if (result != ULNA_OK) {
        return result;
    }
    write_defaults(desc, blob);
    blob->size = (uint32_t)ulna_round_up(
        blob->runs.offset + blob->runs.count * sizeof(ulna_field_run), ULNA_BLOB_ALIGNMENT);
    *destination = blob;
    return ULNA_OK;
}
