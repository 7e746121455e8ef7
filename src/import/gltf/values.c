/* Animated pointers that no built-in schema covers become the model's generic values. */
#include "import/gltf/animation.h"
#include "import/gltf/format.h"
#include "import/gltf/pointer.h"

#include <string.h>

/* What Khronos's material extensions assume for a property that is left out, where not 0. */
static float default_for(const char *pointer) {
    static const struct {
        const char *name;
        float value;
    } defaults[] = {{"/ior", 1.5F},
                    {"/iridescenceIor", 1.3F},
                    {"/iridescenceThicknessMinimum", 100},
                    {"/iridescenceThicknessMaximum", 400},
                    {"/attenuationColor", 1},
                    {"/diffuseTransmissionColorFactor", 1},
                    {"/specularFactor", 1},
                    {"/specularColorFactor", 1},
                    {"/scale", 1}};
    const bool of_material = strncmp(pointer, "/materials/", strlen("/materials/")) == 0;
    for (size_t i = 0; of_material && i < sizeof defaults / sizeof defaults[0]; i++) {
        if (strcmp(strrchr(pointer, '/'), defaults[i].name) == 0) {
            return defaults[i].value;
        }
    }
    return 0;
}

/* A lone value stands for a list of one. */
static const json_t *element_of(const json_t *stated, size_t index) {
    return json_is_array(stated) || index > 0 ? json_array_get(stated, index) : stated;
}

static void read_rest(gltf_document *doc, const char *pointer, const gltf_accessor *output,
                      ulna_model_value *value) {
    const json_t *stated = ulna_gltf_find(doc->root, pointer);
    if (json_is_boolean(element_of(stated, 0)) && output->type == ULNA_FLOAT) {
        bool *flags = GLTF_NEW(doc, doc->model->arena, value->count, bool);
        for (uint32_t i = 0; flags && i < value->count; i++) {
            flags[i] = json_is_true(element_of(stated, i));
        }
        value->type = ULNA_BOOL;
        value->rest = flags;
        return;
    }
    const size_t width = output->components, columns = ulna_gltf_columns(output->type);
    const float fallback = default_for(pointer);
    float *floats = GLTF_NEW(doc, doc->model->arena, value->count * width, float);
    for (size_t i = 0; floats && i < value->count * width; i++) {
        const size_t row = i % width / columns, column = i % columns;
        const json_t *number = element_of(stated, i - i % width + column * (width / columns) + row);
        floats[i] = json_is_number(number) ? ulna_gltf_float(number) : fallback;
    }
    value->type = output->type;
    value->rest = floats;
}

static const char *name_for(gltf_document *doc, const char *pointer) {
    const size_t length = strlen(pointer), prefix = strlen(GLTF_NAMED_VALUE_PREFIX);
    char *name = GLTF_NEW(doc, doc->model->arena, length + 1, char);
    if (name && strncmp(pointer, GLTF_NAMED_VALUE_PREFIX, prefix) == 0 &&
        !strchr(pointer + prefix, '/')) {
        ulna_gltf_unescape(pointer + prefix, length - prefix, name);
    } else if (name) {
        memcpy(name, pointer, length + 1);
    }
    const char *moved = ulna_gltf_pointer_renumber(name, doc->model, doc->node_places,
                                                   doc->model->arena, doc->source->error);
    if (!moved) {
        ulna_gltf_take(doc, ulna_failure(doc->source->error));
    }
    return moved;
}

uint32_t ulna_gltf_generic_value(gltf_animation_reader *reader, const char *pointer,
                                 const gltf_sampler *sampler) {
    const uint32_t known = ulna_gltf_map_get(reader->value_indices, pointer);
    if (known != ULNA_NONE) {
        return known;
    }
    gltf_document *doc = reader->doc;
    ulna_model *model = doc->model;
    model->values = ulna_arena_grow(model->arena, model->values, model->value_count,
                                    sizeof *model->values, doc->source->error);
    if (!model->values) {
        ulna_gltf_take(doc, ulna_failure(doc->source->error));
        return ULNA_NONE;
    }
    ulna_model_value *value = &model->values[model->value_count];
    value->name = name_for(doc, pointer);
    value->count = sampler->array_size;
    read_rest(doc, pointer, sampler->output, value);
    ulna_gltf_map_put(doc, reader->value_indices, pointer, model->value_count);
    return model->value_count++;
}
