#include "import/edit/targets.h"

#include "import/gltf/pointer.h"

#include <string.h>

static const ulna_model_mesh *held_mesh(const ulna_model *model, uint32_t node) {
    static const ulna_model_mesh none;
    return model->nodes[node].mesh == ULNA_NONE ? &none : &model->meshes[model->nodes[node].mesh];
}

static bool list_morphs(ulna_morph_list *list, const ulna_model *model, ulna_arena *arena,
                        ulna_error *error) {
    list->starts = ULNA_NEW(arena, model->node_count, uint32_t, error);
    uint32_t count = 0;
    for (uint32_t node = 0; list->starts && node < model->node_count; node++) {
        list->starts[node] = count;
        count += held_mesh(model, node)->morph_count;
    }
    list->holders = ULNA_NEW(arena, count, uint32_t, error);
    if (!list->starts || !list->holders ||
        !ulna_match_side_create(&list->side, count, arena, error)) {
        return false;
    }
    for (uint32_t node = 0; node < model->node_count; node++) {
        const ulna_model_mesh *mesh = held_mesh(model, node);
        for (uint32_t i = 0; i < mesh->morph_count; i++) {
            list->holders[list->starts[node] + i] = node;
            list->side.names[list->starts[node] + i] = mesh->morphs[i].name;
        }
    }
    return true;
}

/* Pairs the morphs of two nodes by name, and by place where either has no name. */
static bool match_within(const ulna_target_map *map, const ulna_fit *fit, uint32_t node,
                         ulna_arena *arena, ulna_error *error) {
    const uint32_t partner = fit->from.partners[node];
    const uint32_t a_start = map->from.starts[node];
    const uint32_t b_start = map->to.starts[partner];
    const ulna_match_side a = {map->from.side.names + a_start, map->from.side.partners + a_start,
                               held_mesh(fit->from.model, node)->morph_count};
    const ulna_match_side b = {map->to.side.names + b_start, map->to.side.partners + b_start,
                               held_mesh(fit->to.model, partner)->morph_count};
    if (!ulna_match_exactly(&a, &b, arena, error)) {
        return false;
    }
    for (uint32_t i = 0; i < a.count; i++) {
        if (i < b.count && a.partners[i] == ULNA_NONE && b.partners[i] == ULNA_NONE &&
            (ulna_is_unnamed(a.names[i]) || ulna_is_unnamed(b.names[i]))) {
            a.partners[i] = b.partners[i] = i;
        }
        if (a.partners[i] != ULNA_NONE) {
            b.partners[a.partners[i]] += a_start;
            a.partners[i] += b_start;
        }
    }
    return true;
}

/* What paired nodes leave over is paired by name alone: the face may be called anything. */
static bool match_morphs(ulna_target_map *map, const ulna_fit *fit, ulna_arena *arena,
                         ulna_error *error) {
    bool ok = list_morphs(&map->from, fit->from.model, arena, error) &&
              list_morphs(&map->to, fit->to.model, arena, error);
    for (uint32_t node = 0; ok && node < fit->from.model->node_count; node++) {
        if (fit->from.partners[node] != ULNA_NONE &&
            held_mesh(fit->from.model, node)->morph_count) {
            ok = match_within(map, fit, node, arena, error);
        }
    }
    return ok && ulna_match_loosely(&map->from.side, &map->to.side, arena, error);
}

static bool name_objects(ulna_match_side *side, const ulna_model *model, uint64_t schema,
                         ulna_arena *arena, ulna_error *error) {
    const uint32_t counts[] = {[ULNA_SCHEMA_LIGHT] = model->light_count,
                               [ULNA_SCHEMA_CAMERA] = model->camera_count,
                               [ULNA_SCHEMA_MATERIAL] = model->material_count,
                               [ULNA_SCHEMA_GENERIC] = model->value_count};
    if (!ulna_match_side_create(side, counts[schema], arena, error)) {
        return false;
    }
    for (uint32_t i = 0; i < side->count; i++) {
        side->names[i] = ulna_model_target_name(model, &(ulna_target){schema, i, NULL});
    }
    return true;
}

/* A pointer into the source's nodes must name the model's. */
static bool renumber_values(const ulna_match_side *values, const ulna_fit *fit, ulna_arena *arena,
                            ulna_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < values->count; i++) {
        values->names[i] = ulna_gltf_pointer_renumber(values->names[i], fit->from.model,
                                                      fit->from.partners, arena, error);
        ok = values->names[i] != NULL;
    }
    return ok;
}

static bool adopt_value(ulna_model *model, ulna_model_value value, ulna_error *error) {
    const void *rest = value.rest;
    value.name = ulna_arena_format(model->arena, error, "%s", value.name ? value.name : "");
    value.rest =
        rest ? ulna_arena_copy(model->arena, rest, value.count, ulna_value_size(value.type), error)
             : NULL;
    model->values[model->value_count++] = value;
    return value.name && (value.rest || !rest);
}

/* A value of the same name and another shape is no partner, and cannot be added beside it. */
static bool adopt_values(const ulna_match_side *from, const ulna_model *source, ulna_model *model,
                         ulna_error *error) {
    uint32_t *partners = from->partners;
    const ulna_model_value *own = model->values;
    size_t count = model->value_count;
    for (uint32_t i = 0; i < source->value_count; i++) {
        count += partners[i] == ULNA_NONE;
    }
    bool ok = true;
    if (count > model->value_count) {
        model->values = ULNA_NEW(model->arena, count, ulna_model_value, error);
        ok = model->values != NULL;
        for (uint32_t i = 0; ok && i < model->value_count; i++) {
            model->values[i] = own[i];
        }
    }
    for (uint32_t i = 0; ok && i < source->value_count; i++) {
        ulna_model_value value = source->values[i];
        value.name = from->names[i];
        if (partners[i] == ULNA_NONE) {
            partners[i] = model->value_count;
            ok = adopt_value(model, value, error);
        } else if (own[partners[i]].type != value.type || own[partners[i]].count != value.count) {
            partners[i] = ULNA_NONE;
        }
    }
    return ok;
}

bool ulna_target_map_create(ulna_target_map *map, const ulna_fit *fit, ulna_model *model,
                            ulna_arena *arena, ulna_error *error) {
    *map = (ulna_target_map){.partners[ULNA_SCHEMA_NODE] = fit->from.partners};
    ulna_match_side from; /* In the end, the generic values. */
    for (uint64_t schema = ULNA_SCHEMA_LIGHT; schema <= ULNA_SCHEMA_GENERIC; schema++) {
        ulna_match_side to;
        if (!name_objects(&from, fit->from.model, schema, arena, error) ||
            !name_objects(&to, model, schema, arena, error) ||
            (schema == ULNA_SCHEMA_GENERIC && !renumber_values(&from, fit, arena, error)) ||
            !ulna_match_loosely(&from, &to, arena, error)) {
            return false;
        }
        map->partners[schema] = from.partners;
    }
    return match_morphs(map, fit, arena, error) &&
           adopt_values(&from, fit->from.model, model, error);
}

/* Adds `count` of a channel's weights, from its element `first`, as a channel of their own. */
static void transfer_weights(ulna_editor *editor, uint32_t channel, uint32_t first, uint32_t count,
                             ulna_channel_address address) {
    ulna_sampler keys = *ulna_channel_sampler(&editor->from.desc, channel);
    if (count == keys.array_size) {
        ulna_editor_pass(editor, address, channel);
        return;
    }
    const size_t rows = keys.values_size / sizeof(float) / keys.array_size;
    float *values = ulna_editor_allocate(editor, rows, count * sizeof(float));
    for (size_t row = 0; values && row < rows; row++) {
        memcpy(values + row * count, (const float *)keys.values + row * keys.array_size + first,
               count * sizeof(float));
    }
    keys.array_size = count;
    keys.values = values;
    keys.values_size = rows * count * sizeof(float);
    ulna_editor_add(editor, address, &keys);
}

/* Weights that are neighbours in both models stay in one channel. */
static void transfer_morphs(const ulna_target_map *map, ulna_editor *editor, uint32_t channel) {
    ulna_channel_address address = ulna_channel_address_of(&editor->from.desc, channel);
    const uint32_t *partners =
        map->from.side.partners + map->from.starts[address.object] + address.first;
    const uint32_t size = ulna_channel_sampler(&editor->from.desc, channel)->array_size;
    for (uint32_t first = 0, end = 1; first < size; first = end++) {
        if (partners[first] == ULNA_NONE) {
            continue;
        }
        const uint32_t holder = map->to.holders[partners[first]];
        while (end < size && partners[end] == partners[end - 1] + 1 &&
               map->to.holders[partners[end]] == holder) {
            end++;
        }
        address.object = holder;
        address.first = partners[first] - map->to.starts[holder];
        transfer_weights(editor, channel, first, end - first, address);
    }
}

void ulna_target_map_transfer(const ulna_target_map *map, ulna_editor *editor, uint32_t channel) {
    ulna_channel_address address = ulna_channel_address_of(&editor->from.desc, channel);
    if (address.schema == ULNA_SCHEMA_MORPH) {
        transfer_morphs(map, editor, channel);
        return;
    }
    if (address.schema <= ULNA_SCHEMA_GENERIC) {
        address.object = map->partners[address.schema][address.object];
    }
    if (address.schema > ULNA_SCHEMA_GENERIC || address.object != ULNA_NONE) {
        ulna_editor_pass(editor, address, channel);
    }
}
