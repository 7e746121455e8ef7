#include "import/model/rest.h"

#include "runtime/base/blob.h"

ulna_property ulna_model_property(const ulna_model *model, const ulna_target *target, uint32_t id) {
    ulna_property property = *ulna_schema_property(ulna_schema_builtin(target->schema), id);
    if (target->schema == ULNA_SCHEMA_MORPH) {
        const uint32_t mesh = model->nodes[target->object].mesh;
        property.count = mesh == ULNA_NONE ? 0 : model->meshes[mesh].morph_count;
    } else if (target->schema == ULNA_SCHEMA_GENERIC) {
        property.type = model->values[target->object].type;
        property.count = model->values[target->object].count;
    }
    return property;
}

/* The struct that the target's schema describes, or NULL for zeros. */
static const void *rest_struct(const ulna_model *model, const ulna_target *target,
                               ulna_node *node) {
    switch (target->schema) {
    case ULNA_SCHEMA_NODE:
        node->transform = model->nodes[target->object].rest;
        node->visible = !model->nodes[target->object].attachments.hidden;
        return node;
    case ULNA_SCHEMA_MORPH:
        return model->nodes[target->object].morph_weights;
    case ULNA_SCHEMA_LIGHT:
        return &model->lights[target->object];
    case ULNA_SCHEMA_CAMERA:
        return &model->cameras[target->object];
    case ULNA_SCHEMA_MATERIAL:
        return &model->materials[target->object];
    default:
        return model->values[target->object].rest;
    }
}

void ulna_model_rest_value(const ulna_model *model, const ulna_target *target, uint32_t id,
                           void *value) {
    const ulna_property property = ulna_model_property(model, target, id);
    const size_t size = (size_t)property.count * ulna_value_size(property.type);
    ulna_node node;
    const void *rest = rest_struct(model, target, &node);
    if (rest) {
        memcpy(value, ulna_const_at(rest, property.offset), size);
    } else {
        memset(value, 0, size);
    }
}
