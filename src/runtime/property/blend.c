/* Properties blend by the formulas that joints do, one run of the destination at a time. */
#include "runtime/property/blend.h"

#include "runtime/base/algebra.h"
#include "runtime/property/destination.h"

/* A mean is gathered on the stack, this many bytes at a time, as the output may be an input. */
#define PIECE_SIZE 1024U

typedef struct layer_list {
    ulna_layer_reader *at;
    const void *layers;
    uint32_t count;
} layer_list;

static const ulna_field_run *runs_of(const ulna_destination *destination) {
    return ULNA_DESTINATION_TABLE(ulna_field_run, destination, runs);
}

static float weight_of(const ulna_property_layer *layer, const ulna_field_run *run) {
    return layer->mask && run->joint != ULNA_NONE ? layer->weight * layer->mask[run->joint]
                                                  : layer->weight;
}

static bool is_discrete(const ulna_field_run *run) {
    return run->kind == ULNA_RUN_INTEGERS || run->kind == ULNA_RUN_BOOLEANS;
}

/* Along the shorter arc, and not normalised. */
static ulna_quat mix_rotation(ulna_quat from, ulna_quat to, float share) {
    const ulna_quat a = quat_scale(from, 1 - share);
    const ulna_quat b = quat_scale(to, signbit(quat_dot(from, to)) ? -share : share);
    return quat_add(a, b);
}

static void mix_run(const ulna_field_run *run, const void *from, const void *towards, float share,
                    void *values) {
    if (!(share < 1)) {
        memmove(values, towards, run->size);
    } else if (run->kind == ULNA_RUN_FLOATS) {
        const size_t count = run->size / sizeof(float);
        ULNA_KERNEL_CHOOSE(ulna_floats_mix)(from, towards, share, count, values);
    } else {
        const ulna_quat *a = from, *b = towards;
        for (size_t i = 0; i < run->size / sizeof(ulna_quat); i++) {
            ((ulna_quat *)values)[i] = mix_rotation(a[i], b[i], share);
        }
    }
}

static void normalize_run(const ulna_field_run *run, void *values) {
    ulna_quat *rotations = values;
    for (size_t i = 0; run->kind == ULNA_RUN_ROTATIONS && i < run->size / sizeof *rotations; i++) {
        rotations[i] = quat_normalize(rotations[i]);
    }
}

/* A running mean: each layer takes its share of the weight so far. */
static void blend_piece(const ulna_field_run *piece, const layer_list *list, const void *defaults,
                        void *block) {
    ulna_quat mean[PIECE_SIZE / sizeof(ulna_quat)];
    float total = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const ulna_property_layer layer = list->at(list->layers, i);
        const float weight = layer.weight > 0 ? weight_of(&layer, piece) : 0;
        if (weight > 0) {
            const float share = total > 0 ? weight / (total + weight) : 1;
            mix_run(piece, mean, ulna_const_at(layer.block, piece->offset), share, mean);
            total += weight;
        }
    }
    if (total > 0) {
        normalize_run(piece, mean);
    }
    memcpy(ulna_at(block, piece->offset), total > 0 ? mean : ulna_const_at(defaults, piece->offset),
           piece->size);
}

static void take_heaviest(const ulna_field_run *run, const layer_list *list, const void *defaults,
                          void *block) {
    const void *heaviest = defaults;
    float most = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const ulna_property_layer layer = list->at(list->layers, i);
        if (layer.weight > 0 && weight_of(&layer, run) > most) {
            most = weight_of(&layer, run);
            heaviest = layer.block;
        }
    }
    memmove(ulna_at(block, run->offset), ulna_const_at(heaviest, run->offset), run->size);
}

void ulna_properties_blend_each(const ulna_destination *destination, ulna_layer_reader *layer_at,
                                const void *layers, uint32_t layer_count, void *block) {
    const layer_list list = {layer_at, layers, layer_count};
    const void *defaults = ulna_const_at(destination, destination->defaults);
    for (uint32_t i = 0; i < destination->runs.count; i++) {
        const ulna_field_run *run = &runs_of(destination)[i];
        if (is_discrete(run)) {
            take_heaviest(run, &list, defaults, block);
            continue;
        }
        ulna_field_run piece = *run;
        for (uint32_t left = run->size; left > 0; left -= piece.size, piece.offset += piece.size) {
            piece.size = left < PIECE_SIZE ? left : PIECE_SIZE;
            blend_piece(&piece, &list, defaults, block);
        }
    }
}

static ulna_property_layer array_layer(const void *layers, uint32_t index) {
    return ((const ulna_property_layer *)layers)[index];
}

void ulna_properties_blend(const ulna_destination *destination, const ulna_property_layer *layers,
                           uint32_t layer_count, void *block) {
    ulna_properties_blend_each(destination, array_layer, layers, layer_count, block);
}

void ulna_properties_mix(const ulna_destination *destination, const void *from,
                         const ulna_property_layer *layer, void *block) {
    for (uint32_t i = 0; i < destination->runs.count; i++) {
        const ulna_field_run *run = &runs_of(destination)[i];
        const float weight = weight_of(layer, run);
        const void *start = ulna_const_at(from, run->offset);
        void *values = ulna_at(block, run->offset);
        if (weight > (is_discrete(run) ? 0.5F : 0)) {
            mix_run(run, start, ulna_const_at(layer->block, run->offset),
                    is_discrete(run) ? 1 : weight, values);
            normalize_run(run, values);
        } else if (from != block) {
            memcpy(values, start, run->size);
        }
    }
}

void ulna_properties_override(const ulna_destination *destination, const ulna_property_layer *layer,
                              void *block) {
    if (layer->weight > 0) {
        ulna_properties_mix(destination, block, layer, block);
    }
}

static void add_floats(const ulna_field_run *run, const void *a, const void *b, float weight,
                       void *sum) {
    ULNA_KERNEL_CHOOSE(ulna_floats_add)(a, b, weight, run->size / sizeof(float), sum);
}

void ulna_properties_difference(const ulna_destination *destination, const void *source,
                                const void *reference, void *difference) {
    for (uint32_t i = 0; i < destination->runs.count; i++) {
        const ulna_field_run *run = &runs_of(destination)[i];
        const void *to = ulna_const_at(source, run->offset);
        const void *from = ulna_const_at(reference, run->offset);
        void *values = ulna_at(difference, run->offset);
        if (is_discrete(run)) {
            memmove(values, to, run->size);
        } else if (run->kind == ULNA_RUN_FLOATS) {
            add_floats(run, to, from, -1, values);
        } else {
            for (size_t j = 0; j < run->size / sizeof(ulna_quat); j++) {
                ((ulna_quat *)values)[j] = quat_mul(quat_conjugate(((const ulna_quat *)from)[j]),
                                                    ((const ulna_quat *)to)[j]);
            }
        }
    }
}

/* A negative weight adds the opposite turn, which mixing past the start would not. */
static void add_rotations(const ulna_quat *turns, float weight, size_t count, ulna_quat *values) {
    for (size_t i = 0; i < count; i++) {
        const ulna_quat turn = weight < 0 ? quat_conjugate(turns[i]) : turns[i];
        const ulna_quat part = mix_rotation(ULNA_QUAT_IDENTITY, turn, fabsf(weight));
        values[i] = quat_normalize(quat_mul(values[i], part));
    }
}

void ulna_properties_add(const ulna_destination *destination, const ulna_property_layer *difference,
                         void *block) {
    for (uint32_t i = 0; i < destination->runs.count; i++) {
        const ulna_field_run *run = &runs_of(destination)[i];
        const float weight = weight_of(difference, run);
        if (is_discrete(run) || !(fabsf(weight) > 0)) {
            continue;
        }
        const void *added = ulna_const_at(difference->block, run->offset);
        void *values = ulna_at(block, run->offset);
        if (run->kind == ULNA_RUN_FLOATS) {
            add_floats(run, values, added, weight, values);
        } else {
            add_rotations(added, weight, run->size / sizeof(ulna_quat), values);
        }
    }
}
