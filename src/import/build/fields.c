#include "import/build/fields.h"

#include "import/base/limits.h"
#include "import/model/rest.h"
#include "runtime/base/blob.h"

enum { SCHEMA_END = ULNA_SCHEMA_GENERIC + 1 };

/* What is known of one node, light, camera, material or value. */
typedef struct usage {
    uint64_t properties; /* A bit for the id of each one that needs a field. */
    uint32_t holder;     /* The node that it hangs on. */
    bool held, shared;
} usage;

typedef struct field_list {
    const ulna_model *model;
    usage *usages[SCHEMA_END];
    uint32_t counts[SCHEMA_END];
    ulna_object *objects;
    uint32_t object_count;
    uint64_t block_size;
    ulna_arena *arena;
    ulna_error *error;
} field_list;

static void note_holder(field_list *list, int schema, uint32_t object, uint32_t node) {
    if (object != ULNA_NONE) {
        usage *used = &list->usages[schema][object];
        used->shared |= used->held && used->holder != node;
        used->held = true;
        used->holder = node;
    }
}

static void survey_node(field_list *list, uint32_t index) {
    const ulna_model_node *node = &list->model->nodes[index];
    note_holder(list, ULNA_SCHEMA_NODE, index, index);
    note_holder(list, ULNA_SCHEMA_MORPH, index, index);
    note_holder(list, ULNA_SCHEMA_LIGHT, node->attachments.light, index);
    note_holder(list, ULNA_SCHEMA_CAMERA, node->attachments.camera, index);
    if (node->mesh == ULNA_NONE) {
        return;
    }
    const ulna_model_mesh *mesh = &list->model->meshes[node->mesh];
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        note_holder(list, ULNA_SCHEMA_MATERIAL, mesh->parts[part].material, index);
    }
    if (mesh->morph_count > 0) {
        list->usages[ULNA_SCHEMA_MORPH][index].properties = 1 << ULNA_MORPH_WEIGHTS;
    }
}

static void survey_clip(field_list *list, const ulna_clip_desc *clip) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_target *target = &clip->targets[clip->channels[i].target];
        const uint32_t property = clip->channels[i].property;
        const bool has_field = target->schema == ULNA_SCHEMA_NODE
                                   ? property == ULNA_NODE_VISIBLE
                                   : target->schema < SCHEMA_END && property < 64;
        if (has_field) {
            list->usages[target->schema][target->object].properties |= UINT64_C(1) << property;
        }
    }
}

/* Each object gets a schema of its own with just its fields, so that poses stay small. */
static bool add_object(field_list *list, ulna_target target, const usage *used) {
    const ulna_schema *builtin = ulna_schema_builtin(target.schema);
    ulna_schema *schema = ULNA_NEW(list->arena, 1, ulna_schema, list->error);
    ulna_property *properties =
        ULNA_NEW(list->arena, builtin->property_count, ulna_property, list->error);
    list->objects = ulna_arena_grow(list->arena, list->objects, list->object_count,
                                    sizeof *list->objects, list->error);
    if (!schema || !properties || !list->objects) {
        return false;
    }
    *schema = (ulna_schema){builtin->id, builtin->name, properties, 0};
    for (uint32_t i = 0; i < builtin->property_count; i++) {
        const uint32_t id = builtin->properties[i].id;
        if (used->properties >> id & 1) {
            ulna_property property = ulna_model_property(list->model, &target, id);
            property.offset = ulna_blob_reserve(&list->block_size, property.count,
                                                ulna_value_size(property.type), sizeof(float));
            properties[schema->property_count++] = property;
        }
    }
    list->objects[list->object_count++] =
        (ulna_object){.schema = schema,
                      .id = target.object,
                      .name = ulna_model_target_name(list->model, &target),
                      .joint = used->held && !used->shared ? used->holder : ULNA_NONE};
    return true;
}

static bool list_objects(field_list *list) {
    const ulna_model *model = list->model;
    for (int schema = ULNA_SCHEMA_NODE; schema < SCHEMA_END; schema++) {
        list->usages[schema] = ULNA_NEW(list->arena, list->counts[schema], usage, list->error);
        if (!list->usages[schema]) {
            return false;
        }
    }
    for (uint32_t node = 0; node < model->node_count; node++) {
        survey_node(list, node);
    }
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        survey_clip(list, &model->clips[clip].desc);
    }
    for (uint32_t schema = ULNA_SCHEMA_NODE; schema < SCHEMA_END; schema++) {
        for (uint32_t object = 0; object < list->counts[schema]; object++) {
            const usage *used = &list->usages[schema][object];
            if (used->properties && !add_object(list, (ulna_target){schema, object, NULL}, used)) {
                return false;
            }
        }
    }
    return true;
}

static void write_defaults(const ulna_model *model, const ulna_object *object, void *block) {
    const ulna_target target = {object->schema->id, object->id, NULL};
    for (uint32_t i = 0; i < object->schema->property_count; i++) {
        const ulna_property *property = &object->schema->properties[i];
        ulna_model_rest_value(model, &target, property->id, ulna_at(block, property->offset));
    }
}

ulna_result ulna_fields_create(const ulna_model *model, ulna_arena *arena,
                               const ulna_destination **destination, ulna_error *error) {
    field_list list = {.model = model,
                       .counts = {[ULNA_SCHEMA_NODE] = model->node_count,
                                  [ULNA_SCHEMA_MORPH] = model->node_count,
                                  [ULNA_SCHEMA_LIGHT] = model->light_count,
                                  [ULNA_SCHEMA_CAMERA] = model->camera_count,
                                  [ULNA_SCHEMA_MATERIAL] = model->material_count,
                                  [ULNA_SCHEMA_GENERIC] = model->value_count},
                       .arena = arena,
                       .error = error};
    if (!list_objects(&list)) {
        return ulna_failure(error);
    }
    if (list.block_size > ULNA_MAX_FILE_SIZE) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the animated properties would not fit in a file");
    }
    void *defaults = ulna_arena_allocate(arena, list.block_size, 1, error);
    if (!defaults) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < list.object_count; i++) {
        write_defaults(model, &list.objects[i], defaults);
    }
    const ulna_destination_desc desc = {list.objects, list.object_count, (uint32_t)list.block_size,
                                        defaults};
    const size_t size = ulna_destination_size(&desc);
    void *memory = ulna_arena_allocate(arena, size, 1, error);
    return memory ? ulna_destination_create(&desc, memory, size, destination, error)
                  : ulna_failure(error);
}
