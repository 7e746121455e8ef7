/* Clips, destinations and bindings that must succeed, and random ones that use every feature. */
#ifndef ULNA_TESTS_CHANNELS_H
#define ULNA_TESTS_CHANNELS_H

#include "support/check.h"

const ulna_clip *clip_from(const ulna_clip_desc *desc);
const ulna_destination *destination_from(const ulna_destination_desc *desc);
const ulna_property_binding *properties_bound(const ulna_clip *clip,
                                              const ulna_destination *destination,
                                              ulna_bind_report *report);

/* Channel i writes the one property of object i, with unbound bytes around it. */
typedef struct random_channels {
    ulna_clip_desc clip;
    ulna_destination_desc destination;
} random_channels;

/* Every type and interpolation; shared samplers; times that are shared, even or clustered. */
random_channels random_channels_make(uint64_t *seed, uint32_t sampler_count,
                                     uint32_t most_timelines);

#endif
