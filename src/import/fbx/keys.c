/* Reading a curve's keys, from version 7000 on, and what finishes a curve of any version. */
#include "import/fbx/curve.h"

enum { FIRST_VERSION_PRINTING_BITS = 7200 };

typedef struct curve_arrays {
    fbx_numbers times, values, flags, words, runs;
} curve_arrays;

static fbx_extrapolation read_extrapolation(const fbx_record *record) {
    static const char letters[] = {[FBX_STAY] = 'C',
                                   [FBX_KEEP_SLOPE] = 'K',
                                   [FBX_REPEAT] = 'R',
                                   [FBX_MIRROR] = 'M',
                                   [FBX_REPEAT_RELATIVE] = 'A'};
    if (!record) {
        return (fbx_extrapolation){FBX_STAY, 0};
    }
    const int64_t letter = ulna_fbx_integer(fbx_child(record, "Type"), 0, 'C');
    const double cycles = ulna_fbx_real(fbx_child(record, "Repetition"), 0, -1);
    fbx_extrapolation rule = {FBX_STAY, (int32_t)fbx_clamp(cycles, -1, INT32_MAX)};
    for (fbx_beyond mode = FBX_STAY; mode <= FBX_REPEAT_RELATIVE; mode++) {
        if (letter == letters[mode] && (rule.cycles != 0 || mode == FBX_KEEP_SLOPE)) {
            rule.mode = mode;
        }
    }
    return rule;
}

static bool is_flat(const fbx_key *key) {
    return key[0].value == key[1].value &&
           (key->segment != FBX_CUBIC || (key->out_slope == 0 && key->next_in_slope == 0));
}

bool ulna_fbx_finish_curve(fbx_scene *scene, const fbx_record *record, fbx_curve *curve) {
    bool constant = true;
    for (uint32_t i = 0; i < curve->count; i++) {
        fbx_key *key = &curve->keys[i];
        const bool inner = i + 1 < curve->count;
        if (!isfinite(key->value) || (inner && key->segment == FBX_CUBIC &&
                                      !isfinite(key->out_slope * key->out_weight +
                                                key->next_in_slope * key->next_in_weight))) {
            return FBX_FAIL(&scene->graph.tree, record->offset,
                            "key %u of a curve holds a NaN or an infinity", i);
        }
        if (inner && key[1].time < key[0].time) {
            return FBX_FAIL(&scene->graph.tree, record->offset,
                            "key %u of a curve comes before the key before it", i + 1);
        }
        if (inner && !is_flat(key)) {
            constant = false;
            curve->roughest = key->segment > curve->roughest ? key->segment : curve->roughest;
        }
    }
    curve->first = curve->keys[0].time;
    curve->last = curve->keys[curve->count - 1].time;
    if (constant) {
        curve->count = 1;
    } else if (curve->last > curve->first) {
        curve->before = read_extrapolation(fbx_child(record, "Pre-Extrapolation"));
        curve->after = read_extrapolation(fbx_child(record, "Post-Extrapolation"));
    }
    return true;
}

/* Some of these words are no floats, so text files came to print their bits as integers. */
static inline uint32_t word_at(const fbx_tree *tree, const fbx_numbers *words, size_t index) {
    uint32_t bits;
    if (index >= words->count) {
        return 0;
    }
    if (words->element == 'f') {
        memcpy(&bits, words->bytes + sizeof bits * index, sizeof bits);
    } else if (tree->version >= FIRST_VERSION_PRINTING_BITS &&
               fbx_value_at(words, index).type == FBX_INTEGER) {
        bits = (uint32_t)fbx_integer_at(words, index);
    } else {
        const float real = (float)fbx_real_at(words, index);
        memcpy(&bits, &real, sizeof bits);
    }
    return bits;
}

static float word_as_float(const fbx_tree *tree, const fbx_numbers *words, size_t index) {
    const uint32_t bits = word_at(tree, words, index);
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static fbx_key_style read_style(const fbx_tree *tree, const curve_arrays *arrays, size_t index) {
    const fbx_numbers *words = &arrays->words;
    fbx_key_style style = {FBX_KEY_LINEAR,
                           {word_as_float(tree, words, 4 * index),
                            word_as_float(tree, words, 4 * index + 1),
                            word_as_float(tree, words, 4 * index + 2)},
                           FBX_PLAIN_WEIGHT,
                           FBX_PLAIN_WEIGHT};
    const uint32_t weights = word_at(tree, words, 4 * index + 2);
    if (index < arrays->flags.count) {
        style.flags = (uint32_t)fbx_integer_at(&arrays->flags, index);
    }
    if (style.flags & FBX_KEY_OUT_WEIGHT) {
        style.out_weight = (float)(weights & 0xFFFF) / 10000;
    }
    if (style.flags & FBX_KEY_NEXT_IN_WEIGHT) {
        style.next_in_weight = (float)(weights >> 16) / 10000;
    }
    return style;
}

/* Styles come in runs. The last serves any keys that are left. */
static void style_keys(const fbx_tree *tree, const curve_arrays *arrays, fbx_curve *curve) {
    uint32_t key = 0;
    for (size_t run = 0; key < curve->count; run++) {
        const fbx_key_style style = read_style(tree, arrays, run);
        int64_t left =
            run + 1 < arrays->runs.count ? fbx_integer_at(&arrays->runs, run) : INT64_MAX;
        for (; left > 0 && key < curve->count; left--) {
            ulna_fbx_style_key(curve, key++, &style);
        }
    }
}

bool ulna_fbx_read_curve(fbx_scene *scene, const fbx_record *record, fbx_curve *curve) {
    fbx_tree *tree = &scene->graph.tree;
    curve_arrays arrays;
    if (!fbx_read_numbers(tree, record, "KeyTime", &arrays.times) ||
        !fbx_read_numbers(tree, record, "KeyValueFloat", &arrays.values) ||
        !fbx_read_numbers(tree, record, "KeyAttrFlags", &arrays.flags) ||
        !fbx_read_numbers(tree, record, "KeyAttrDataFloat", &arrays.words) ||
        !fbx_read_numbers(tree, record, "KeyAttrRefCount", &arrays.runs)) {
        return false;
    }
    if (arrays.times.count != arrays.values.count) {
        return FBX_FAIL(tree, record->offset, "a curve has %u times but %u values",
                        arrays.times.count, arrays.values.count);
    }
    if (arrays.times.count == 0) {
        return true;
    }
    curve->count = arrays.times.count;
    curve->keys = ulna_fbx_spend(scene, 4 * (uint64_t)curve->count, record)
                      ? FBX_SCRATCH(scene, curve->count, fbx_key)
                      : NULL;
    if (!curve->keys) {
        return false;
    }
    for (uint32_t i = 0; i < curve->count; i++) {
        curve->keys[i].time = fbx_time(scene, fbx_integer_at(&arrays.times, i));
        curve->keys[i].value = (float)fbx_real_at(&arrays.values, i);
    }
    style_keys(tree, &arrays, curve);
    return ulna_fbx_finish_curve(scene, record, curve);
}
