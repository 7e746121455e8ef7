#include "support/fbx_fixture.h"

#include "runtime/base/algebra.h"
#include "runtime/base/trig.h"

#include <stdio.h>

typedef struct text {
    char chars[1 << 20];
    size_t size;
} text;

static text head, objects, links, whole;
static int last_id;
static ulna_model *last_model;

__attribute__((format(printf, 2, 0))) static void append_list(text *to, const char *format,
                                                              va_list arguments) {
    to->size +=
        (size_t)vsnprintf(to->chars + to->size, sizeof to->chars - to->size, format, arguments);
    assert_true(to->size < sizeof to->chars);
}

ULNA_PRINTF(2) static void append(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(to, format, arguments);
    va_end(arguments);
}

void file_begin(const char *settings) {
    head.size = objects.size = links.size = 0;
    objects.chars[0] = links.chars[0] = 0;
    last_id = 0;
    append(&head, "; FBX 7.4.0 project file\nGlobalSettings: {\nProperties70: {\n%s%s}\n}\n",
           P("UnitScaleFactor", "100"), settings);
}

void file_add_section(const char *section) {
    append(&head, "%s\n", section);
}

void file_link(int source, int destination, const char *property) {
    if (property) {
        append(&links, "C: \"OP\",%d,%d, \"%s\"\n", source, destination, property);
    } else if (destination >= 0) {
        append(&links, "C: \"OO\",%d,%d\n", source, destination);
    }
}

static void open_object(const char *kind, const char *name, const char *subtype, int destination) {
    append(&objects, "%s: %d, \"%s::%s\", \"%s\" {\n", kind, ++last_id, kind, name, subtype);
    file_link(last_id, destination, NULL);
}

int file_add(const char *kind, const char *name, const char *subtype, int destination,
             const char *format, ...) {
    open_object(kind, name, subtype, destination);
    va_list arguments;
    va_start(arguments, format);
    append_list(&objects, format, arguments);
    va_end(arguments);
    append(&objects, "\n}\n");
    return last_id;
}

int file_add_node(const char *name, int parent, const char *properties) {
    return file_add("Model", name, "Null", parent, "Properties70: {\n%s}", properties);
}

int file_add_stack(const char *name, double start, double stop) {
    return file_add("AnimationStack", name, "", -1,
                    "Properties70: {\n" P("LocalStart", "%.0f") P("LocalStop", "%.0f") "}",
                    start * TICKS_PER_SECOND, stop * TICKS_PER_SECOND);
}

int file_add_layer(int stack, const char *properties) {
    return file_add("AnimationLayer", "", "", stack, "Properties70: {\n%s}", properties);
}

int file_add_curve_node(int layer, int object, const char *property, const char *constants) {
    file_add("AnimationCurveNode", "", "", layer, "Properties70: {\n%s}", constants);
    file_link(last_id, object, property);
    return last_id;
}

static void append_key_field(const test_key *key, int field) {
    int32_t words[3];
    memcpy(words, key->data, sizeof words);
    if (field == 0) {
        append(&objects, "%.0f,", key->seconds * TICKS_PER_SECOND);
    } else if (field == 1) {
        append(&objects, "%.9g,", key->value);
    } else if (field == 2) {
        append(&objects, "%u,", key->flags);
    } else if (field == 3) {
        append(&objects, "%d,%d,%d,0,", words[0], words[1],
               key->weights ? (int32_t)key->weights : words[2]);
    } else {
        append(&objects, "1,");
    }
}

void file_add_curve(int curve_node, const char *component, const char *fields, const test_key *keys,
                    uint32_t count) {
    static const char *const names[] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                        "KeyAttrDataFloat", "KeyAttrRefCount"};
    open_object("AnimationCurve", "", "", -1);
    file_link(last_id, curve_node, component);
    for (int field = 0; field < (int)COUNT_OF(names); field++) {
        append(&objects, "%s: *%u {\na: ", names[field], field == 3 ? 4 * count : count);
        for (uint32_t i = 0; i < count; i++) {
            append_key_field(&keys[i], field);
        }
        objects.size -= count > 0;
        append(&objects, "\n}\n");
    }
    append(&objects, "%s\n}\n", fields);
}

void file_animate(int layer, int object, const char *property, const test_key *keys,
                  uint32_t count) {
    file_add_curve(file_add_curve_node(layer, object, property, ""), "d|X", "", keys, count);
}

const char *file_text(void) {
    whole.size = 0;
    append(&whole, "%sObjects: {\n%s}\nConnections: {\n%s}", head.chars, objects.chars,
           links.chars);
    return whole.chars;
}

static ulna_model *parse(const void *data, size_t size, const char *path,
                         const ulna_read_options *options) {
    ulna_model *model = NULL;
    ulna_error error;
    assert_ok(ulna_model_parse(data, size, path ? path : "test.fbx", options, &model, &error),
              &error);
    return model;
}

const ulna_model *read_bytes(const void *data, size_t size, const char *path,
                             const ulna_read_options *options) {
    ulna_model_destroy(last_model);
    last_model = NULL;
    return last_model = parse(data, size, path, options);
}

static ulna_bytes asset_of(const void *data, size_t size) {
    ulna_model *model = parse(data, size, NULL, NULL);
    ulna_bytes asset;
    ulna_error error;
    const ulna_build_options options = {.lossless = true, .thread_count = 1};
    assert_ok(ulna_model_build(model, &options, &asset, NULL, &error), &error);
    ulna_model_destroy(model);
    return asset;
}

void assert_same_model(const void *data, size_t size, const char *source) {
    const ulna_bytes got = asset_of(data, size), want = asset_of(source, strlen(source));
    assert_int_equal(got.size, want.size);
    assert_true(memcmp(got.data, want.data, want.size) == 0);
    free(got.data);
    free(want.data);
}

const ulna_model *read_text(const char *source, uint32_t binary_version) {
    for (int form = 0; form < 2; form++) {
        const uint32_t wide = binary_version >= 7000 ? 7700 : binary_version;
        const ulna_bytes binary = to_binary(source, form ? wide : binary_version, form, !form);
        assert_same_model(binary.data, binary.size, source);
    }
    return read_bytes(source, strlen(source), NULL, NULL);
}

const ulna_model *read_file(void) {
    return read_text(file_text(), 7400);
}

void assert_refused(const void *data, size_t size, ulna_result code, const char *words) {
    ulna_model *model = NULL;
    ulna_error error = {0};
    const ulna_result result = ulna_model_parse(data, size, "test.fbx", NULL, &model, &error);
    if (result != code || !strstr(error.message, words)) {
        fail_msg("wanted code %d with \"%s\", got %d: %s", code, words, result, error.message);
    }
    assert_null(model);
}

uint32_t node_named(const ulna_model *model, const char *name) {
    uint32_t node = 0;
    while (node < model->node_count && strcmp(model->nodes[node].name, name) != 0) {
        node++;
    }
    assert_true(node < model->node_count);
    return node;
}

static const ulna_sampler *find_sampler(const ulna_clip_desc *clip, uint64_t schema,
                                        uint32_t object, uint32_t property, uint32_t first) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_channel *channel = &clip->channels[i];
        const ulna_target *target = &clip->targets[channel->target];
        if (target->schema == schema && target->object == object && channel->property == property &&
            channel->first == first) {
            return &clip->samplers[channel->sampler];
        }
    }
    return NULL;
}

const ulna_sampler *sampler_of(const ulna_model *model, uint32_t clip, uint64_t schema,
                               uint32_t object, uint32_t property, uint32_t first) {
    assert_true(clip < model->clip_count);
    const ulna_sampler *sampler =
        find_sampler(&model->clips[clip].desc, schema, object, property, first);
    assert_non_null(sampler);
    return sampler;
}

static ulna_quat play(const ulna_sampler *sampler, double seconds, bool rotation) {
    const ulna_time time = ulna_time_from_seconds(seconds);
    const size_t size = ulna_value_size(sampler->type);
    uint32_t key = 0;
    while (key + 1 < sampler->key_count && sampler->times[key + 1] <= time) {
        key++;
    }
    ulna_quat a = {0}, b = {0};
    memcpy(&a, (const char *)sampler->values + key * size, size);
    if (key + 1 == sampler->key_count || sampler->interpolation == ULNA_STEP) {
        return a;
    }
    memcpy(&b, (const char *)sampler->values + (key + 1) * size, size);
    const float u = (float)((double)(time - sampler->times[key]) /
                            (double)(sampler->times[key + 1] - sampler->times[key]));
    return rotation ? ulna_quat_slerp(a, b, u)
                    : (ulna_quat){a.x + u * (b.x - a.x), a.y + u * (b.y - a.y),
                                  a.z + u * (b.z - a.z), a.w + u * (b.w - a.w)};
}

ulna_quat play_keys(const ulna_sampler *sampler, double seconds) {
    return play(sampler, seconds, false);
}

ulna_matrix world_at(const ulna_model *model, uint32_t node, uint32_t clip, double seconds) {
    if (node == ULNA_NONE) {
        return ULNA_MATRIX_IDENTITY;
    }
    ulna_transform local = model->nodes[node].rest;
    void *const parts[] = {&local.translation, &local.rotation, &local.scale};
    for (uint32_t i = 0; clip != ULNA_NONE && i < COUNT_OF(parts); i++) {
        const uint32_t property = ULNA_NODE_TRANSLATION + i;
        const ulna_sampler *sampler =
            find_sampler(&model->clips[clip].desc, ULNA_SCHEMA_NODE, node, property, 0);
        if (sampler) {
            const ulna_quat value = play(sampler, seconds, property == ULNA_NODE_ROTATION);
            memcpy(parts[i], &value, ulna_value_size(sampler->type));
        }
    }
    const ulna_matrix above = world_at(model, model->nodes[node].parent, clip, seconds);
    const ulna_matrix own = ulna_matrix_from_transform(&local);
    return ulna_matrix_mul(&above, &own);
}

ulna_vec3 position_at(const ulna_model *model, const char *name, uint32_t clip, double seconds) {
    const ulna_matrix world = world_at(model, node_named(model, name), clip, seconds);
    return matrix_column(&world, 3);
}
