#include "import/model/clip_builder.h"

#include "runtime/base/sort.h"

#include <string.h>

typedef struct ulna_pending_channel {
    ulna_channel_address address;
    uint32_t sampler;
} pending_channel;

size_t ulna_sampler_key_size(const ulna_sampler *sampler) {
    return (size_t)ulna_value_size(sampler->type) * sampler->array_size *
           (sampler->interpolation == ULNA_CUBIC ? 3 : 1);
}

/* Returns the array with the item added, or NULL. */
static void *append(ulna_clip_builder *builder, void *items, uint32_t *count, const void *item,
                    size_t size) {
    char *grown = ulna_arena_grow(builder->scratch, items, *count, size, builder->error);
    if (grown) {
        memcpy(grown + (*count)++ * size, item, size);
    }
    return grown;
}

ulna_result ulna_clip_builder_share(ulna_clip_builder *builder, ulna_channel_address address,
                                    uint32_t sampler) {
    const pending_channel channel = {address, sampler};
    builder->channels =
        append(builder, builder->channels, &builder->channel_count, &channel, sizeof channel);
    return builder->channels ? ULNA_OK : ulna_failure(builder->error);
}

ulna_result ulna_clip_builder_add(ulna_clip_builder *builder, ulna_channel_address address,
                                  const ulna_sampler *sampler) {
    ulna_sampler sized = *sampler;
    if (sized.values_size == 0) {
        sized.values_size = ulna_sampler_key_size(sampler) * sampler->key_count;
    }
    builder->samplers =
        append(builder, builder->samplers, &builder->sampler_count, &sized, sizeof sized);
    return builder->samplers ? ulna_clip_builder_share(builder, address, builder->sampler_count - 1)
                             : ulna_failure(builder->error);
}

ulna_result ulna_clip_builder_add_event(ulna_clip_builder *builder, ulna_event event) {
    builder->events = append(builder, builder->events, &builder->event_count, &event, sizeof event);
    return builder->events ? ULNA_OK : ulna_failure(builder->error);
}

ulna_result ulna_clip_builder_add_marker(ulna_clip_builder *builder, ulna_marker marker) {
    builder->markers =
        append(builder, builder->markers, &builder->marker_count, &marker, sizeof marker);
    return builder->markers ? ULNA_OK : ulna_failure(builder->error);
}

static int by_target(const void *context, uint32_t a, uint32_t b) {
    const pending_channel *channels = context;
    const ulna_channel_address *left = &channels[a].address, *right = &channels[b].address;
    return left->schema != right->schema ? ULNA_COMPARE(left->schema, right->schema)
                                         : ULNA_COMPARE(left->object, right->object);
}

static bool finish_channels(const ulna_clip_builder *builder, ulna_clip_desc *desc) {
    const uint32_t count = builder->channel_count;
    ulna_arena *arena = builder->model->arena;
    uint32_t *order = ULNA_NEW(builder->scratch, count, uint32_t, builder->error);
    ulna_channel *channels = ULNA_NEW(arena, count, ulna_channel, builder->error);
    ulna_target *targets = ULNA_NEW(arena, count, ulna_target, builder->error);
    if (!order || !channels || !targets) {
        return false;
    }
    ulna_sort_indices(order, count, by_target, builder->channels);
    for (uint32_t i = 0; i < count; i++) {
        const pending_channel *channel = &builder->channels[order[i]];
        const ulna_channel_address *address = &channel->address;
        if (i == 0 || by_target(builder->channels, order[i - 1], order[i]) != 0) {
            targets[desc->target_count++] = (ulna_target){address->schema, address->object, NULL};
        }
        channels[order[i]] = (ulna_channel){desc->target_count - 1, address->property,
                                            address->first, channel->sampler};
    }
    desc->targets = targets;
    desc->channels = channels;
    return true;
}

/* An empty table is NULL in a description. */
static const void *keep(const ulna_clip_builder *builder, const void *items, uint32_t count,
                        size_t size, bool *succeeded) {
    const void *copy =
        count ? ulna_arena_copy(builder->model->arena, items, count, size, builder->error) : NULL;
    *succeeded &= copy || !count;
    return copy;
}

ulna_result ulna_clip_builder_finish(const ulna_clip_builder *builder, const char *name,
                                     ulna_time duration, ulna_model_clip *clip) {
    ulna_clip_desc desc = {.name = name,
                           .duration = duration,
                           .sampler_count = builder->sampler_count,
                           .channel_count = builder->channel_count,
                           .event_count = builder->event_count,
                           .marker_count = builder->marker_count};
    for (uint32_t i = 0; i < desc.sampler_count; i++) {
        const ulna_sampler *sampler = &builder->samplers[i];
        if (sampler->key_count > 0 && sampler->times[sampler->key_count - 1] > desc.duration) {
            desc.duration = sampler->times[sampler->key_count - 1];
        }
    }
    bool ok = desc.channel_count == 0 || finish_channels(builder, &desc);
    desc.samplers = keep(builder, builder->samplers, desc.sampler_count, sizeof(ulna_sampler), &ok);
    desc.events = keep(builder, builder->events, desc.event_count, sizeof(ulna_event), &ok);
    desc.markers = keep(builder, builder->markers, desc.marker_count, sizeof(ulna_marker), &ok);
    clip->desc = desc;
    return ok ? ULNA_OK : ulna_failure(builder->error);
}
