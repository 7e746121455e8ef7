/* Animated user properties, as values under the generic schema. */
#include "import/fbx/animation.h"

static ulna_value_type type_named(fbx_text name) {
    if (fbx_is(name, "Bool") || fbx_is(name, "bool")) {
        return ULNA_BOOL;
    }
    if (fbx_is(name, "Integer") || fbx_is(name, "int") || fbx_is(name, "Short") ||
        fbx_is(name, "Enum") || fbx_is(name, "enum")) {
        return ULNA_INT;
    }
    return ulna_fbx_contains(name, "Vector") || ulna_fbx_contains(name, "Color") ? ULNA_FLOAT3
                                                                                 : ULNA_FLOAT;
}

static bool has_keys(const fbx_animated *property) {
    for (const fbx_driver *driver = property->first; driver; driver = driver->next_of_property) {
        fbx_curve *const *curves = driver->components.curves;
        if (curves[0] || curves[1] || curves[2]) {
            return true;
        }
    }
    return false;
}

/* A mesh, light or camera often has no name, and goes by its node's. */
static const fbx_object *owner_of(const fbx_graph *graph, const fbx_object *object) {
    const fbx_link *link = object->outgoing;
    return ulna_fbx_name(graph, object).size == 0 && link ? link->destination : object;
}

static void evaluate_value(const void *context, fbx_moment at, double *value) {
    const fbx_vector own = fbx_vector_at(context, at);
    memcpy(value, own.v, sizeof own.v);
}

static bool add_value(fbx_scene *scene, const fbx_animated *property, ulna_value_type type) {
    ulna_model *model = scene->model;
    const fbx_text owner = ulna_fbx_name(&scene->graph, owner_of(&scene->graph, property->object));
    if (!ulna_fbx_spend(scene, owner.size, property->object->record)) {
        return false;
    }
    const char *name =
        ulna_arena_format(model->arena, scene->error, "%.*s/%.*s", (int)owner.size, owner.chars,
                          (int)property->name.size, property->name.chars);
    float *rest = FBX_KEPT(scene, 3, float);
    fbx_input *input = FBX_SCRATCH(scene, 1, fbx_input);
    if (!name || !rest || !input) {
        return false;
    }
    *input = ulna_fbx_input_named(scene, property->object, property->name, 0);
    const fbx_output output = {{ULNA_SCHEMA_GENERIC, model->value_count, ULNA_GENERIC_VALUE, 0},
                               type,
                               evaluate_value,
                               input,
                               .affine = type >= ULNA_FLOAT};
    model->values[model->value_count++] = (ulna_model_value){name, type, 1, rest};
    return ulna_fbx_depend(scene, ulna_fbx_add_output(scene, &output, rest), input, 1);
}

bool ulna_fbx_read_values(fbx_scene *scene) {
    const fbx_graph *graph = &scene->graph;
    scene->model->values = FBX_KEPT(scene, scene->animated.count, ulna_model_value);
    bool read = scene->model->values != NULL;
    for (const fbx_animated *property = scene->first_animated; read && property;
         property = property->next) {
        const fbx_record *record =
            property->uses ? NULL : ulna_fbx_property(graph, property->object, property->name);
        if (ulna_fbx_contains(fbx_string(record, fbx_first_value(graph) - 1), "U") &&
            has_keys(property)) {
            read = add_value(scene, property, type_named(fbx_string(record, 1)));
        }
    }
    return read;
}
