/* Blending blocks of properties. */
#ifndef ULNA_PROPERTY_BLEND_H
#define ULNA_PROPERTY_BLEND_H

#include "runtime/simd/kernel.h"
#include "ulna/property.h"

typedef ulna_property_layer ulna_layer_reader(const void *layers, uint32_t index);

/* As ulna_properties_blend, for layers of any type. One without weight needs no block. */
void ulna_properties_blend_each(const ulna_destination *destination, ulna_layer_reader *layer_at,
                                const void *layers, uint32_t layer_count, void *block);

/* a + (b - a) * share, and a + b * weight. `out` may be either input. */
ULNA_KERNEL_DECLARE(ulna_floats_mix, const float *a, const float *b, float share, size_t count,
                    float *out);
ULNA_KERNEL_DECLARE(ulna_floats_add, const float *a, const float *b, float weight, size_t count,
                    float *out);

/* ulna_properties_override, starting from another block. `block` may be either input. */
void ulna_properties_mix(const ulna_destination *destination, const void *from,
                         const ulna_property_layer *layer, void *block);

#endif
