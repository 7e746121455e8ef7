#include "support/channels.h"

#define MOST_KEYS 40

const ulna_clip *clip_from(const ulna_clip_desc *desc) {
    const size_t size = ulna_clip_size(desc);
    const ulna_clip *clip;
    ulna_error error;
    assert_ok(ulna_clip_create(desc, test_memory(size), size, &clip, &error), &error);
    return clip;
}

const ulna_destination *destination_from(const ulna_destination_desc *desc) {
    const size_t size = ulna_destination_size(desc);
    const ulna_destination *destination;
    ulna_error error;
    assert_ok(ulna_destination_create(desc, test_memory(size), size, &destination, &error), &error);
    return destination;
}

const ulna_property_binding *properties_bound(const ulna_clip *clip,
                                              const ulna_destination *destination,
                                              ulna_bind_report *report) {
    const size_t size = ulna_property_binding_size(clip, destination);
    const ulna_property_binding *binding;
    ulna_error error;
    assert_ok(ulna_property_binding_create(clip, destination, test_memory(size), size, &binding,
                                           report, &error),
              &error);
    return binding;
}

static void choose_times(uint64_t *seed, ulna_sampler *sampler) {
    sampler->key_count = 1 + random_below(seed, random_below(seed, 2) ? 3 : MOST_KEYS);
    ulna_time *times = test_memory(sampler->key_count * sizeof *times);
    const uint32_t longest = ULNA_SECOND / MOST_KEYS, style = random_below(seed, 3);
    const uint32_t even_step = 1 + random_below(seed, longest);
    times[0] = random_below(seed, 2) ? random_below(seed, longest) : 0;
    for (uint32_t key = 1; key < sampler->key_count; key++) {
        const uint32_t limit = style == 1 ? longest : longest >> random_below(seed, 24);
        times[key] = times[key - 1] + (style == 0 ? even_step : 1 + random_below(seed, limit));
    }
    sampler->times = times;
}

static void choose_values(uint64_t *seed, ulna_sampler *sampler) {
    const size_t count = (size_t)ulna_value_components(sampler->type) * sampler->array_size *
                         sampler->key_count * (sampler->interpolation == ULNA_CUBIC ? 3 : 1);
    sampler->values_size = count * (sampler->type == ULNA_BOOL ? 1 : 4);
    void *values = test_memory(sampler->values_size);
    for (size_t i = 0; i < count; i++) {
        if (sampler->type == ULNA_BOOL) {
            ((uint8_t *)values)[i] = (uint8_t)random_below(seed, 2);
        } else if (sampler->type < ULNA_FLOAT) {
            ((uint32_t *)values)[i] = random_below(seed, UINT32_MAX);
        } else {
            ((float *)values)[i] = random_between(seed, -2, 2);
        }
    }
    sampler->values = values;
}

static const ulna_sampler *random_samplers(uint64_t *seed, uint32_t count,
                                           uint32_t most_timelines) {
    ulna_sampler *samplers = test_memory(count * sizeof *samplers);
    for (uint32_t i = 0; i < count; i++) {
        ulna_sampler *sampler = &samplers[i];
        if (i >= most_timelines || (i > 0 && random_below(seed, 3) == 0)) {
            *sampler = samplers[random_below(seed, i)];
        } else {
            choose_times(seed, sampler);
        }
        sampler->type = random_below(seed, 2) ? ULNA_FLOAT3 + random_below(seed, 2)
                                              : ULNA_BOOL + random_below(seed, 16);
        sampler->array_size = random_below(seed, 3) ? 1 : 1 + random_below(seed, 7);
        sampler->interpolation = sampler->type < ULNA_FLOAT ? ULNA_STEP : random_below(seed, 3);
        choose_values(seed, sampler);
    }
    return samplers;
}

random_channels random_channels_make(uint64_t *seed, uint32_t sampler_count,
                                     uint32_t most_timelines) {
    const ulna_sampler *samplers = random_samplers(seed, sampler_count, most_timelines);
    const uint32_t count = sampler_count + sampler_count / 2;
    ulna_target *targets = test_memory(count * sizeof *targets);
    ulna_channel *channels = test_memory(count * sizeof *channels);
    ulna_object *objects = test_memory(count * sizeof *objects);
    ulna_schema *schemas = test_memory(count * sizeof *schemas);
    ulna_property *properties = test_memory(count * sizeof *properties);
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = i < sampler_count ? i : random_below(seed, sampler_count);
        const ulna_sampler *sampler = &samplers[index];
        const uint32_t first = random_below(seed, 3);
        const bool quaternion = sampler->type == ULNA_FLOAT4 && random_below(seed, 3) > 0;
        const uint32_t id = quaternion ? 2 : 1, elements = first + sampler->array_size + 1;
        targets[i] = (ulna_target){ULNA_SCHEMA_USER, i, i % 4 ? NULL : "thing"};
        channels[i] = (ulna_channel){i, id, first, index};
        properties[i] = (ulna_property){id, "value", sampler->type, elements, 0, quaternion};
        schemas[i] = (ulna_schema){ULNA_SCHEMA_USER, "random", &properties[i], 1};
        objects[i] = (ulna_object){&schemas[i], i, targets[i].name, size, i % 2 ? 0 : ULNA_NONE};
        size += (elements * ulna_value_size(sampler->type) + 3) / 4 * 4;
    }
    return (random_channels){.clip = {.name = "random",
                                      .duration = ULNA_SECOND,
                                      .targets = targets,
                                      .samplers = samplers,
                                      .channels = channels,
                                      .target_count = count,
                                      .sampler_count = sampler_count,
                                      .channel_count = count},
                             .destination = {objects, count, size, NULL}};
}
