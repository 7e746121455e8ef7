#include "import/model/check.h"

#include "import/base/limits.h"
#include "import/model/rest.h"
#include "runtime/clip/check.h"

#include <float.h>

static uint32_t count_objects(const ulna_model *model, uint64_t schema) {
    switch (schema) {
    case ULNA_SCHEMA_LIGHT:
        return model->light_count;
    case ULNA_SCHEMA_CAMERA:
        return model->camera_count;
    case ULNA_SCHEMA_MATERIAL:
        return model->material_count;
    case ULNA_SCHEMA_GENERIC:
        return model->value_count;
    default:
        return model->node_count;
    }
}

static ulna_result check_channel(const ulna_model *model, const ulna_clip_desc *desc,
                                 const ulna_channel *channel, ulna_error *error) {
    const ulna_target *target = &desc->targets[channel->target];
    const ulna_sampler *sampler = &desc->samplers[channel->sampler];
    if (target->schema >= ULNA_SCHEMA_USER) {
        return ULNA_OK;
    }
    const ulna_schema *schema = ulna_schema_builtin(target->schema);
    if (!schema || !ulna_schema_property(schema, channel->property)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "schema %u has no property %u",
                         (unsigned)target->schema, channel->property);
    }
    if (target->object >= count_objects(model, target->schema)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "%s %llu is out of range (there are %u)",
                         schema->name, (unsigned long long)target->object,
                         count_objects(model, target->schema));
    }
    const ulna_property property = ulna_model_property(model, target, channel->property);
    const char *name = ulna_model_target_name(model, target);
    if (sampler->type != property.type) {
        return ULNA_FAIL(error, ULNA_ERROR_BIND_TYPE, "the %s of \"%.60s\" is %s, not %s",
                         property.name, name ? name : "", ulna_value_name(property.type),
                         ulna_value_name(sampler->type));
    }
    if (channel->first + sampler->array_size > property.count) {
        return ULNA_FAIL(error, ULNA_ERROR_BIND_RANGE,
                         "the %s of \"%.60s\" has %u elements, and the channel ends at %u",
                         property.name, name ? name : "", property.count,
                         channel->first + sampler->array_size);
    }
    return ULNA_OK;
}

static ulna_result check_description(const ulna_clip_desc *desc, ulna_error *error) {
    ulna_arena arena = {0};
    uint32_t *scratch = ULNA_NEW(&arena, ulna_clip_check_scratch(desc), uint32_t, error);
    const ulna_result result =
        scratch ? ulna_clip_check(desc, scratch, error) : ulna_failure(error);
    ulna_arena_release(&arena);
    return result;
}

/* Samplers may share their keys in memory, so this comes before anything that reads them. */
static ulna_result check_key_limits(const ulna_clip_desc *desc, uint64_t *bytes,
                                    ulna_error *error) {
    for (uint32_t i = 0; desc->samplers && i < desc->sampler_count; i++) {
        const ulna_sampler *sampler = &desc->samplers[i];
        if (sampler->key_count > ULNA_MAX_KEYS) {
            return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%u keys are past the limit of %u",
                             sampler->key_count, ULNA_MAX_KEYS);
        }
        *bytes += sampler->values_size + (uint64_t)sampler->key_count * sizeof(ulna_time);
        if (*bytes > ULNA_MAX_KEY_BYTES) {
            return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                             "the model's keys are past the limit of %d GiB",
                             (int)(ULNA_MAX_KEY_BYTES >> 30));
        }
    }
    return ULNA_OK;
}

static ulna_result check_clip(const ulna_model *model, const ulna_model_clip *clip,
                              ulna_error *error) {
    if (clip->frame_time < 0 || !(clip->baked_error >= 0 && clip->baked_error <= FLT_MAX)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its frame time or baked error is not valid");
    }
    const ulna_clip_desc *desc = &clip->desc;
    ulna_result result = check_description(desc, error);
    for (uint32_t i = 0; i < desc->channel_count && result == ULNA_OK; i++) {
        result = ulna_result_at(check_channel(model, desc, &desc->channels[i], error), error,
                                "channel", i, NULL);
    }
    return result;
}

ulna_result ulna_model_check_clips(const ulna_model *model, ulna_error *error) {
    ulna_result result = ULNA_OK;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < model->clip_count && result == ULNA_OK; i++) {
        const ulna_clip_desc *desc = &model->clips[i].desc;
        result =
            ulna_result_at(check_key_limits(desc, &bytes, error), error, "clip", i, desc->name);
    }
    for (uint32_t i = 0; i < model->clip_count && result == ULNA_OK; i++) {
        const ulna_model_clip *clip = &model->clips[i];
        result = ulna_result_at(check_clip(model, clip, error), error, "clip", i, clip->desc.name);
    }
    return result;
}
