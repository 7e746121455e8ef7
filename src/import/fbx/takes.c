/* Clips before version 7000: takes of nested channels, whose keys are numbers and letters. */
#include "import/fbx/animation.h"

typedef struct key_list {
    const fbx_record *record;
    uint32_t at;
    bool damaged;
} key_list;

static uint32_t advance(key_list *list) {
    if (list->at >= list->record->value_count ||
        list->record->values[list->at].type >= FBX_STRING) {
        list->damaged = true;
        return list->at;
    }
    return list->at++;
}

static int64_t take_integer(key_list *list) {
    return ulna_fbx_integer(list->record, advance(list), 0);
}

static float take_real(key_list *list) {
    return (float)ulna_fbx_real(list->record, advance(list), 0);
}

static void take_weights(key_list *list, fbx_key_style *style) {
    const int64_t letter = take_integer(list);
    if (letter == 'a' || letter == 'r') {
        style->out_weight = take_real(list);
    }
    if (letter == 'a' || letter == 'l') {
        style->next_in_weight = take_real(list);
    }
    list->damaged |=
        letter != 'a' && letter != 'r' && letter != 'l' && letter != 'n' && letter != 'c';
}

static void take_cubic(key_list *list, fbx_key_style *style) {
    static const struct {
        char letter;
        int numbers, weight_groups;
    } forms[] = {{'s', 2, 1}, {'b', 2, 1}, {'a', 0, 1}, {'p', 2, 2},
                 {'q', 2, 2}, {'d', 1, 1}, {'t', 3, 0}};
    const int64_t letter = take_integer(list);
    const bool has_slopes = letter == 's' || letter == 'b';
    style->flags = FBX_KEY_CUBIC |
                   (has_slopes ? FBX_KEY_USER : FBX_KEY_TIME_INDEPENDENT | FBX_KEY_NO_OVERSHOOT);
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        if (forms[form].letter == letter) {
            for (int i = 0; i < forms[form].numbers; i++) {
                const float number = take_real(list);
                style->data[i] = has_slopes ? number : 0;
            }
            for (int i = 0; i < forms[form].weight_groups; i++) {
                take_weights(list, style);
            }
            return;
        }
    }
    list->damaged = true;
}

static bool letter_follows(const key_list *list) {
    return list->at < list->record->value_count &&
           list->record->values[list->at].type == FBX_LETTER;
}

static fbx_key_style take_key(const fbx_scene *scene, key_list *list, fbx_key *key) {
    fbx_key_style style = {FBX_KEY_LINEAR, {0}, FBX_PLAIN_WEIGHT, FBX_PLAIN_WEIGHT};
    key->time = fbx_time(scene, take_integer(list));
    key->value = take_real(list);
    const int64_t letter = take_integer(list);
    if (letter == 'U') {
        take_cubic(list, &style);
    } else if (letter == 'C') {
        const bool next = letter_follows(list) && take_integer(list) == 'n';
        style.flags = FBX_KEY_CONSTANT | (next ? FBX_KEY_NEXT : 0);
    } else {
        list->damaged |= letter != 'L';
    }
    return style;
}

/* The list is read twice, as a key's tangents may need the key after it. */
static bool read_keys(fbx_scene *scene, const fbx_record *channel, fbx_curve **result) {
    key_list list = {fbx_child(channel, "Key"), 0, false};
    if (!list.record || list.record->value_count == 0) {
        return true;
    }
    fbx_curve *curve = *result = FBX_SCRATCH(scene, 1, fbx_curve);
    fbx_key *keys = FBX_SCRATCH(scene, list.record->value_count / 3 + 1, fbx_key);
    if (!curve || !keys) {
        return false;
    }
    curve->keys = keys;
    while (list.at < list.record->value_count) {
        take_key(scene, &list, &keys[curve->count]);
        if (list.damaged) {
            return FBX_FAIL(&scene->graph.tree, list.record->offset,
                            "key %u of a channel is incomplete, or of an unknown form",
                            curve->count);
        }
        curve->count++;
    }
    list.at = 0;
    for (uint32_t i = 0; i < curve->count; i++) {
        const fbx_key_style style = take_key(scene, &list, &keys[i]);
        ulna_fbx_style_key(curve, i, &style);
    }
    ulna_fbx_note_keys(scene, keys[0].time, keys[curve->count - 1].time);
    return ulna_fbx_finish_curve(scene, channel, curve);
}

static bool read_leaf(fbx_scene *scene, const fbx_record *channel, int index,
                      fbx_components *components) {
    const fbx_record *constant = fbx_child(channel, "Default");
    components->has_constant[index] = constant != NULL;
    components->constants[index] = ulna_fbx_real(constant, 0, 0);
    return read_keys(scene, channel, &components->curves[index]);
}

static bool read_channel(fbx_scene *scene, const fbx_object *object, const fbx_record *channel,
                         fbx_text property) {
    fbx_components components = {0};
    const fbx_record *leaf = fbx_child(channel, "Channel");
    if (!leaf && !read_leaf(scene, channel, 0, &components)) {
        return false;
    }
    for (int i = 0; leaf && i < 3; leaf = fbx_next_alike(leaf), i++) {
        const fbx_text name = fbx_string(leaf, 0);
        const int index = fbx_is(name, "X") ? 0 : fbx_is(name, "Y") ? 1 : fbx_is(name, "Z") ? 2 : i;
        if (!read_leaf(scene, leaf, index, &components)) {
            return false;
        }
    }
    return ulna_fbx_add_driver(scene, &ulna_fbx_base_layer, object, property, &components) != NULL;
}

static fbx_text transform_property(fbx_text channel) {
    return fbx_is(channel, "T")   ? fbx_text_of("Lcl Translation")
           : fbx_is(channel, "R") ? fbx_text_of("Lcl Rotation")
           : fbx_is(channel, "S") ? fbx_text_of("Lcl Scaling")
                                  : channel;
}

static bool read_channels(fbx_scene *scene, const fbx_object *object, const fbx_record *parent,
                          bool in_transform) {
    bool read = true;
    for (const fbx_record *channel = fbx_child(parent, "Channel"); read && channel;
         channel = fbx_next_alike(channel)) {
        const fbx_text name = fbx_string(channel, 0);
        read = fbx_is(name, "Transform")
                   ? read_channels(scene, object, channel, true)
                   : read_channel(scene, object, channel,
                                  in_transform ? transform_property(name) : name);
    }
    return read;
}

static bool read_take(fbx_scene *scene, const fbx_record *take) {
    ulna_fbx_begin_clip(scene, take, fbx_string(take, 0));
    for (const fbx_record *entry = take->children; entry; entry = entry->next) {
        const fbx_object *object =
            entry->children ? ulna_fbx_lookup(&scene->graph, entry, 0) : NULL;
        if (object && !read_channels(scene, object, entry, false)) {
            return false;
        }
    }
    const fbx_record *span = fbx_child(take, "LocalTime");
    span = span ? span : fbx_child(take, "ReferenceTime");
    return ulna_fbx_finish_clip(scene, ulna_fbx_integer(span, 0, 0), ulna_fbx_integer(span, 1, 0));
}

bool ulna_fbx_read_takes(fbx_scene *scene) {
    const fbx_record *takes = fbx_child(scene->graph.tree.root, "Takes");
    scene->clips = FBX_SCRATCH(scene, ulna_fbx_count_children(takes), fbx_clip);
    bool read = scene->clips != NULL;
    for (const fbx_record *take = fbx_child(takes, "Take"); read && take;
         take = fbx_next_alike(take)) {
        read = read_take(scene, take);
    }
    return read;
}
