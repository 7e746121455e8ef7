#include "import/export/properties.h"

#include "import/gltf/pointer.h"
#include "runtime/base/algebra.h"
#include "runtime/base/blob.h"

#include <stdio.h>

const char *ulna_export_property_place(ulna_document *document, json_t *object, uint64_t schema,
                                       uint32_t property) {
    const bool orthographic = json_object_get(object, "orthographic");
    const char *path = ulna_gltf_property_path(schema, property, orthographic);
    if (!path) {
        return NULL;
    }
    char parent[128], owner[sizeof parent];
    snprintf(parent, sizeof parent, "%.*s", (int)(strrchr(path, '/') - path), path);
    const char *extension = strstr(parent, "/extensions/");
    snprintf(owner, sizeof owner, "%.*s", extension ? (int)(extension - parent) : -1, parent);
    return ulna_json_find(object, owner) && ulna_document_reach(document, object, parent) ? path
                                                                                          : NULL;
}

static bool values_equal(ulna_value_type type, const void *a, const void *b) {
    bool equal = true;
    for (uint32_t i = 0; i < ulna_value_components(type); i++) {
        equal &= ulna_gltf_component(type, a, i) == ulna_gltf_component(type, b, i);
    }
    return equal;
}

void ulna_export_properties(ulna_document *document, json_t *object, uint64_t schema,
                            const void *values, const void *defaults) {
    const ulna_schema *builtin = ulna_schema_builtin(schema);
    for (uint32_t i = 0; i < builtin->property_count; i++) {
        const ulna_property *property = &builtin->properties[i];
        const void *value = ulna_const_at(values, property->offset);
        if (values_equal(property->type, value, ulna_const_at(defaults, property->offset))) {
            continue;
        }
        const char *path = ulna_export_property_place(document, object, schema, property->id);
        if (path) {
            ulna_document_set(document, object, path, ulna_json_value(property, value));
        }
    }
}

ulna_quat ulna_export_rotation(ulna_quat rotation) {
    const bool is_unit = fabsf(quat_dot(rotation, rotation) - 1) <= 4 * FLT_EPSILON;
    ulna_quat unit = is_unit ? rotation : quat_normalize(rotation);
    bool changed = false;
    float *components[] = {&unit.x, &unit.y, &unit.z, &unit.w};
    for (int i = 0; i < 4; i++) {
        ulna_clamp_floats(components[i], 1, -1, 1, &changed);
    }
    return unit;
}

void ulna_clamp_floats(float *values, size_t count, float low, float high, bool *changed) {
    for (float *value = values; value < values + count; value++) {
        *changed |= *value < low || *value > high;
        *value = *value < low ? low : *value > high ? high : *value;
    }
}

void ulna_export_note_clamping(ulna_document *document, const char *kind, const char *name,
                               bool changed) {
    if (changed) {
        ULNA_DOCUMENT_WARN(document, "%s \"%s\": values were brought into glTF's ranges", kind,
                           name);
    }
}
