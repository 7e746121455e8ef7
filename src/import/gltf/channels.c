/* From a channel's target, a node and path or a pointer, to properties of the model. */
#include "import/base/limits.h"
#include "import/gltf/animation.h"
#include "import/gltf/format.h"
#include "import/gltf/pointer.h"

#include <stdio.h>
#include <string.h>

static void open_sampler(gltf_document *doc, const json_t *json, gltf_sampler *sampler) {
    static const char *const interpolations[] = {GLTF_INTERPOLATION_NAMES, NULL};
    sampler->interpolation =
        ulna_gltf_choice(doc, json, "interpolation", interpolations, ULNA_LINEAR);
    const gltf_accessor *input = ulna_gltf_accessor(doc, json, "input", true);
    const gltf_accessor *output = ulna_gltf_accessor(doc, json, "output", true);
    if (!input || !output || !ulna_gltf_expect(doc, input, "\"input\"", ULNA_FLOAT, 1)) {
        return;
    }
    const uint32_t arrays = input->count * (sampler->interpolation == ULNA_CUBIC ? 3 : 1);
    if (input->count > ULNA_MAX_KEYS) {
        ulna_gltf_fail(doc, ULNA_ERROR_LIMIT, "%u keys are past the limit of %u", input->count,
                       ULNA_MAX_KEYS);
    } else if (output->count == 0 || output->count % arrays != 0) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%u output values do not suit %u %s keys",
                       output->count, input->count, interpolations[sampler->interpolation]);
    } else {
        sampler->input = input;
        sampler->output = output;
        sampler->array_size = output->count / arrays;
    }
}

static gltf_sampler *find_sampler(gltf_animation_reader *reader, const json_t *channel) {
    gltf_document *doc = reader->doc;
    const uint32_t index = ulna_gltf_integer(doc, channel, "sampler", GLTF_REQUIRED);
    if (index >= reader->sampler_count) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "sampler %u is out of range (there are %u)", index,
                       reader->sampler_count);
    }
    if (ulna_gltf_ok(doc) && !reader->samplers[index].input) {
        open_sampler(doc, ulna_gltf_entry(doc, json_object_get(reader->json, "samplers"), index),
                     &reader->samplers[index]);
        ulna_gltf_leave(doc, "sampler", index, NULL);
    }
    return ulna_gltf_ok(doc) ? &reader->samplers[index] : NULL;
}

static void add_write(gltf_animation_reader *reader, const char *pointer, gltf_write write) {
    gltf_document *doc = reader->doc;
    ulna_gltf_expect(doc, write.sampler->output, pointer,
                     write.type == ULNA_BOOL ? ULNA_FLOAT : write.type, 0);
    if (write.sampler->array_size != write.count) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%.160s has %u values, but each key has %u", pointer,
                       write.count, write.sampler->array_size);
    }
    if (!ulna_gltf_spend(doc, sizeof write)) {
        return;
    }
    reader->writes = ulna_arena_grow(&doc->temporary, reader->writes, reader->write_count,
                                     sizeof write, doc->source->error);
    if (reader->writes) {
        reader->writes[reader->write_count++] = write;
    } else {
        ulna_gltf_take(doc, ulna_failure(doc->source->error));
    }
}

static void add_weights(gltf_animation_reader *reader, const char *pointer, uint32_t node,
                        uint32_t element, gltf_write write) {
    const ulna_model *model = reader->doc->model;
    const uint32_t mesh = model->nodes[node].mesh;
    const uint32_t count = mesh == ULNA_NONE ? 0 : model->meshes[mesh].morph_count;
    if (count == 0) {
        ulna_gltf_warn(reader->doc,
                       "animation \"%s\": the weights of node \"%s\" are left out, as it holds no "
                       "mesh with morph targets",
                       reader->name, model->nodes[node].name);
        return;
    }
    if (element != ULNA_NONE && element >= count) {
        ulna_gltf_fail(reader->doc, ULNA_ERROR_FORMAT, "%.160s is out of range (%u morph targets)",
                       pointer, count);
    }
    write.address.object = node;
    write.address.first = element == ULNA_NONE ? 0 : element;
    write.count = element == ULNA_NONE ? count : 1;
    add_write(reader, pointer, write);
}

static void add_builtin(gltf_animation_reader *reader, const char *text,
                        const ulna_gltf_pointer *pointer, gltf_write write) {
    gltf_document *doc = reader->doc;
    const char *table = pointer->of_mesh ? "meshes" : ulna_gltf_schema_table(pointer->schema);
    const size_t count = json_array_size(ulna_gltf_find(doc->root, table));
    if (pointer->object >= count) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%.160s is out of range (there are %zu)", text,
                       count);
        return;
    }
    write.address = (ulna_channel_address){pointer->schema, pointer->object, pointer->property, 0};
    write.type =
        ulna_schema_property(ulna_schema_builtin(pointer->schema), pointer->property)->type;
    write.count = 1;
    if (pointer->of_mesh) {
        for (uint32_t holder = reader->first_holders[pointer->object]; holder && ulna_gltf_ok(doc);
             holder = reader->next_holders[holder - 1]) {
            add_weights(reader, text, holder - 1, pointer->element, write);
        }
    } else if (pointer->schema == ULNA_SCHEMA_MORPH) {
        add_weights(reader, text, doc->node_places[pointer->object], pointer->element, write);
    } else {
        if (pointer->schema == ULNA_SCHEMA_NODE) {
            write.address.object = doc->node_places[pointer->object];
        }
        add_write(reader, text, write);
    }
}

static void add_generic(gltf_animation_reader *reader, const char *pointer, gltf_write write) {
    const uint32_t index = ulna_gltf_generic_value(reader, pointer, write.sampler);
    if (ulna_gltf_ok(reader->doc)) {
        const ulna_model_value *value = &reader->doc->model->values[index];
        write.address = (ulna_channel_address){ULNA_SCHEMA_GENERIC, index, ULNA_GENERIC_VALUE, 0};
        write.type = value->type;
        write.count = value->count;
        add_write(reader, pointer, write);
    }
}

void ulna_gltf_read_channel(gltf_animation_reader *reader, const json_t *json, uint32_t index) {
    gltf_document *doc = reader->doc;
    const json_t *target = ulna_gltf_object(doc, json, "target");
    const char *path = ulna_gltf_text(doc, target, "path");
    const char *text = ulna_gltf_text(doc, target, "/extensions/KHR_animation_pointer/pointer");
    const uint32_t node = ulna_gltf_reference(doc, target, "node", "nodes", false);
    if (!text && node == ULNA_NONE) {
        return;
    }
    /* A node and a path are a pointer written short. */
    char short_form[64];
    snprintf(short_form, sizeof short_form, "/nodes/%u/%.40s", node, path ? path : "");
    ulna_gltf_pointer pointer;
    const bool is_builtin = ulna_gltf_pointer_parse(text ? text : short_form, &pointer);
    if (!is_builtin && (!text || text[0] != '/')) {
        ulna_gltf_warn(doc, "animation \"%s\": channel %u is left out: \"%s\" is no known target",
                       reader->name, index, text ? text : short_form);
        return;
    }
    const gltf_write write = {.channel = index, .sampler = find_sampler(reader, json)};
    if (write.sampler && is_builtin) {
        add_builtin(reader, text ? text : short_form, &pointer, write);
    } else if (write.sampler) {
        add_generic(reader, text, write);
    }
}
