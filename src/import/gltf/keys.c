/* A sampler's values, as the property that they are written to takes them. */
#include "import/gltf/animation.h"
#include "import/gltf/steps.h"
#include "import/model/check.h"

/* Booleans are step keys whatever the file says, so only a cubic key's middle array counts. */
static void *to_booleans(gltf_document *doc, const float *floats, ulna_sampler *keys) {
    const size_t width = keys->array_size, count = width * keys->key_count;
    const bool cubic = keys->interpolation == ULNA_CUBIC;
    bool *flags = GLTF_NEW(doc, doc->model->arena, count, bool);
    for (size_t i = 0; flags && i < count; i++) {
        flags[i] = floats[cubic ? i + (2 * (i / width) + 1) * width : i] != 0;
    }
    keys->interpolation = ULNA_STEP;
    return flags;
}

/* Reads `keys->array_size` elements of each of the output's arrays, from `first` on. */
static void *read_values(gltf_document *doc, const gltf_sampler *sampler, uint32_t first,
                         ulna_sampler *keys) {
    const gltf_accessor *output = sampler->output;
    const uint32_t arrays = output->count / sampler->array_size, width = output->components;
    const size_t array_floats = (size_t)keys->array_size * width;
    float *floats = GLTF_NEW(doc, keys->type == ULNA_BOOL ? &doc->temporary : doc->model->arena,
                             arrays * array_floats, float);
    if (!floats) {
        return NULL;
    }
    if (keys->array_size == sampler->array_size) {
        ulna_gltf_unpack_floats(output, (gltf_selection){0, output->count, width, width}, floats);
    }
    for (uint32_t i = 0; keys->array_size != sampler->array_size && i < arrays; i++) {
        const gltf_selection part = {i * sampler->array_size + first, keys->array_size, width,
                                     width};
        ulna_gltf_unpack_floats(output, part, floats + i * array_floats);
    }
    const size_t key_floats = array_floats * (keys->interpolation == ULNA_CUBIC ? 3 : 1);
    ulna_gltf_take(
        doc, ulna_check_finite(floats, keys->key_count, key_floats, "key", doc->source->error));
    return keys->type == ULNA_BOOL ? to_booleans(doc, floats, keys) : floats;
}

static ulna_sampler read_keys(gltf_animation_reader *reader, const gltf_write *write,
                              uint32_t first, uint32_t count, bool is_rotation) {
    const gltf_sampler *sampler = write->sampler;
    ulna_sampler keys = {.type = write->type,
                         .array_size = count,
                         .interpolation = sampler->interpolation,
                         .key_count = sampler->input->count,
                         .times = reader->timelines[sampler->input->index].times};
    void *values = read_values(reader->doc, sampler, first, &keys);
    if (values && keys.interpolation == ULNA_STEP) {
        keys.times = ulna_gltf_step_times(reader, sampler->input);
    }
    if (!ulna_gltf_ok(reader->doc)) {
        return keys;
    }
    /* A cubic curve is normalised after it is evaluated, and its keys must stay as they are. */
    ulna_quat *rotations = is_rotation && keys.interpolation != ULNA_CUBIC ? values : NULL;
    for (uint32_t i = 0; rotations && i < keys.key_count; i++) {
        rotations[i] = ulna_gltf_unit_rotation(rotations[i]);
    }
    keys.values = values;
    ulna_gltf_repair_keys(reader->doc, &keys, values, is_rotation);
    return keys;
}

void ulna_gltf_add_keys(gltf_animation_reader *reader, const gltf_write *write, uint32_t first,
                        uint32_t count, ulna_clip_builder *builder) {
    gltf_document *doc = reader->doc;
    gltf_sampler *sampler = write->sampler;
    ulna_channel_address address = write->address;
    address.first = first;
    const bool is_whole = count == write->count;
    const bool is_rotation =
        address.schema == ULNA_SCHEMA_NODE && address.property == ULNA_NODE_ROTATION;
    if (is_whole && sampler->built && sampler->built_type == write->type &&
        sampler->built_as_rotation == is_rotation) {
        ulna_gltf_take(doc, ulna_clip_builder_share(builder, address, sampler->built - 1));
        return;
    }
    const ulna_sampler keys =
        read_keys(reader, write, first - write->address.first, count, is_rotation);
    if (ulna_gltf_leave(doc, "channel", write->channel, NULL) &&
        ulna_gltf_take(doc, ulna_clip_builder_add(builder, address, &keys)) && is_whole) {
        sampler->built = builder->sampler_count;
        sampler->built_type = write->type;
        sampler->built_as_rotation = is_rotation;
    }
}
