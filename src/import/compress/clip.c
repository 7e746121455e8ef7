#include "import/compress/clip.h"

#include "runtime/clip/format.h"
#include "runtime/skeleton/skeleton.h"

/* Each attempt after a miss is this much more careful. After the last, the keys stay exact. */
enum { ATTEMPTS = 4 };
static const float CAUTION_FACTOR = 0.35F;

/* The share of the bound for morph weights, in a clip that also has joints. */
static const float WEIGHTS_SHARE = 0.25F;

/* A description of the channels that are not among the packed joints. */
typedef struct leftovers {
    ulna_clip_desc desc;
    ulna_target *targets;
    ulna_sampler *samplers;
    ulna_channel *channels;
    ulna_packed_blob *streams;
    uint32_t *target_numbers, *sampler_numbers; /* New numbers, plus one. */
} leftovers;

static void keep_channel(const ulna_job *job, const ulna_packed_blob *streams, ulna_channel channel,
                         leftovers *kept) {
    const ulna_clip_desc *source = &job->clip->desc;
    uint32_t *target = &kept->target_numbers[channel.target];
    uint32_t *sampler = &kept->sampler_numbers[channel.sampler];
    if (*target == 0) {
        /* Joints borrow their names from the skeleton. */
        ulna_target named = source->targets[channel.target];
        named.name = ulna_schema_targets_joints(named.schema)
                         ? NULL
                         : ulna_model_target_name(job->model, &named);
        kept->targets[kept->desc.target_count] = named;
        *target = ++kept->desc.target_count;
    }
    if (*sampler == 0) {
        kept->samplers[kept->desc.sampler_count] = source->samplers[channel.sampler];
        if (streams) {
            kept->streams[kept->desc.sampler_count] = streams[channel.sampler];
        }
        *sampler = ++kept->desc.sampler_count;
    }
    channel.target = *target - 1;
    channel.sampler = *sampler - 1;
    kept->channels[kept->desc.channel_count++] = channel;
}

static bool is_packed(const ulna_job *job, const ulna_channel *channel) {
    const ulna_clip_desc *desc = &job->clip->desc;
    if (!ulna_channel_is_track(desc, channel)) {
        return false;
    }
    const ulna_member *member =
        &job->members[job->member_of[desc->targets[channel->target].object]];
    return member->tracks[channel->property - 1].kind != ULNA_KIND_ABSENT;
}

static bool find_leftovers(const ulna_job *job, const ulna_clip_packing *packing, leftovers *kept) {
    const ulna_clip_desc *source = &job->clip->desc;
    ulna_arena *arena = job->arena;
    *kept = (leftovers){*source,
                        ULNA_NEW(arena, source->target_count, ulna_target, job->error),
                        ULNA_NEW(arena, source->sampler_count, ulna_sampler, job->error),
                        ULNA_NEW(arena, source->channel_count, ulna_channel, job->error),
                        ULNA_NEW(arena, source->sampler_count, ulna_packed_blob, job->error),
                        ULNA_NEW(arena, source->target_count, uint32_t, job->error),
                        ULNA_NEW(arena, source->sampler_count, uint32_t, job->error)};
    if (!kept->targets || !kept->samplers || !kept->channels || !kept->streams ||
        !kept->target_numbers || !kept->sampler_numbers) {
        return false;
    }
    kept->desc.target_count = kept->desc.sampler_count = kept->desc.channel_count = 0;
    for (uint32_t i = 0; i < source->channel_count; i++) {
        if (packing->joints.size == 0 || !is_packed(job, &source->channels[i])) {
            keep_channel(job, packing->streams, source->channels[i], kept);
        }
    }
    const bool any = kept->desc.channel_count > 0;
    kept->desc.targets = any ? kept->targets : NULL;
    kept->desc.samplers = any ? kept->samplers : NULL;
    kept->desc.channels = any ? kept->channels : NULL;
    return true;
}

/* A clip with packed joints comes after a copy of the skeleton, so that it can be played. */
static ulna_clip *create_clip(const ulna_job *job, ulna_clip_packing packing) {
    leftovers kept;
    if (!find_leftovers(job, &packing, &kept)) {
        return NULL;
    }
    packing.streams = kept.streams;
    const size_t skeleton_size = packing.joints.size ? ulna_skeleton_stored_size(job->skeleton) : 0;
    const size_t start = ulna_round_up(skeleton_size, ULNA_ALIGNMENT);
    const size_t size = ulna_clip_packed_size(&kept.desc, &packing);
    void *memory = ulna_arena_allocate(job->arena, 1, start + size, job->error);
    const ulna_clip *created = NULL;
    if (!memory || ulna_clip_create_packed(&kept.desc, &packing, ulna_at(memory, start), size,
                                           &created, job->error) != ULNA_OK) {
        return NULL;
    }
    ulna_clip *clip = ULNA_AT(ulna_clip, memory, start);
    if (skeleton_size) {
        ulna_clip_link_skeleton(clip, memcpy(memory, job->skeleton, skeleton_size));
    }
    return clip;
}

/* `keyed`, unless the joints pack smaller within the bound. */
static const ulna_clip *pack_joints(ulna_job *job, ulna_clip_packing packing,
                                    const ulna_clip *keyed) {
    job->caution = 1;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!ulna_choose_grid(job)) {
            break;
        }
        if (!ulna_plan_tracks(job) || !ulna_balance_steps(job) || !ulna_link_lanes(job) ||
            !ulna_forecast_fields(job) || !ulna_group_lanes(job) || !ulna_quantize_joints(job) ||
            !ulna_write_joints(job, &packing.joints)) {
            return NULL;
        }
        if (packing.joints.size == 0) {
            break;
        }
        ulna_clip *packed = create_clip(job, packing);
        ulna_measurement measured;
        if (!packed || !ulna_measure_joints(job, keyed, packed, &measured)) {
            return NULL;
        }
        if (measured.hopeless || packed->size >= keyed->size) {
            break;
        }
        if (measured.holds) {
            packed->max_error += measured.error;
            return packed;
        }
        job->caution *= CAUTION_FACTOR;
    }
    return keyed;
}

/* Packed joints take a byte for every joint, which a few keys on a large rig never earn back. */
static bool is_too_small_to_pack(const ulna_job *job) {
    const ulna_clip_desc *desc = &job->clip->desc;
    for (uint32_t i = 0; i < desc->target_count; i++) {
        if (desc->targets[i].schema == ULNA_SCHEMA_MORPH) {
            return false;
        }
    }
    return ulna_clip_size(desc) < job->model->node_count;
}

const ulna_clip *ulna_compress_clip(ulna_job *job, bool lossless) {
    const float bound = job->budget->error - job->clip->baked_error;
    ulna_clip_packing packing = {.max_error = job->clip->baked_error};
    /* The margin is for what lies between the times that are measured. */
    job->between = 0.9F * (ULNA_BETWEEN_KEYS_FACTOR - job->clip->baked_between);
    if (lossless || !(bound > 0) || !(job->between >= 1) || is_too_small_to_pack(job)) {
        return create_clip(job, packing);
    }
    ulna_packed_blob *streams =
        ULNA_NEW(job->arena, job->clip->desc.sampler_count, ulna_packed_blob, job->error);
    float weights_error = 0;
    if (!streams || !ulna_find_members(job) ||
        !ulna_pack_weights(job, job->member_count ? WEIGHTS_SHARE * bound : bound, streams,
                           &weights_error)) {
        return NULL;
    }
    packing.streams = streams;
    packing.max_error += weights_error;
    job->bound = bound - weights_error;
    const ulna_clip *keyed = create_clip(job, packing);
    return keyed ? pack_joints(job, packing, keyed) : NULL;
}
