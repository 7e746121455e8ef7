/* Which joints a clip involves, and how far an error in each of their tracks carries. */
#include "import/compress/job.h"
#include "runtime/clip/evaluate.h"

static ulna_quat as_quat(ulna_vec3 v) {
    return (ulna_quat){v.x, v.y, v.z, 0};
}

ulna_quat ulna_track_value(const ulna_member *member, int track, ulna_time time) {
    const ulna_quat rests[ULNA_TRACKS] = {as_quat(member->rest.translation), member->rest.rotation,
                                          as_quat(member->rest.scale)};
    ulna_quat value = rests[track];
    if (member->tracks[track].sampler) {
        ulna_sampler_evaluate(member->tracks[track].sampler, time, track == ULNA_ROTATION, &value);
    }
    return value;
}

float ulna_track_distance(int track, ulna_quat a, ulna_quat b) {
    const bool rotates = track == ULNA_ROTATION;
    b = quat_scale(b, rotates && quat_dot(a, b) < 0 ? -1 : 1);
    const ulna_quat gap = quat_sub(a, b);
    return sqrtf(quat_dot(gap, gap)) * (rotates ? 2.0F : 1.0F);
}

static float largest_component(ulna_vec3 v) {
    return fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z)));
}

/* The largest that a translation or scale becomes. A cubic stays within its control points. */
static float largest_value(const ulna_sampler *sampler, ulna_vec3 rest, float (*size)(ulna_vec3)) {
    if (!sampler) {
        return size(rest);
    }
    const ulna_vec3 *values = sampler->values;
    const size_t stride = sampler->interpolation == ULNA_CUBIC ? 3 : 1;
    float largest = 0;
    for (size_t key = 0; key < sampler->key_count; key++) {
        const ulna_vec3 *value = &values[key * stride + stride / 2];
        largest = fmaxf(largest, size(*value));
        if (stride == 3 && key > 0) {
            const ulna_time span = sampler->times[key] - sampler->times[key - 1];
            const float third = (float)ulna_time_to_seconds(span) / 3;
            largest = fmaxf(largest, size(vec3_add(value[-3], vec3_scale(value[-2], third))));
            largest = fmaxf(largest, size(vec3_sub(value[0], vec3_scale(value[-1], third))));
        }
    }
    return largest;
}

typedef const ulna_sampler *joint_samplers[ULNA_TRACKS];

enum { CARRIES = 1, MOVES = 2 };

/* Numbers the joints that have a track, with all those above and below them. */
static void number_members(ulna_job *job, joint_samplers *samplers) {
    const ulna_model_node *nodes = job->model->nodes;
    const uint32_t count = job->model->node_count;
    uint32_t *roles = job->member_of;
    for (uint32_t joint = 0; joint < count; joint++) {
        const uint32_t parent = nodes[joint].parent;
        const bool keyed = samplers[joint][0] || samplers[joint][1] || samplers[joint][2];
        roles[joint] = keyed || (parent != ULNA_NONE && roles[parent]) ? MOVES : 0;
    }
    for (uint32_t joint = count; joint-- > 0;) {
        if (roles[joint] && nodes[joint].parent != ULNA_NONE) {
            roles[nodes[joint].parent] |= CARRIES;
        }
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        job->member_of[joint] = roles[joint] ? job->member_count++ : ULNA_NONE;
    }
}

static float shell_radius(const ulna_job *job, uint32_t joint) {
    const ulna_budget *budget = job->budget;
    const float stretch = job->stretches[joint];
    if (budget->rest_scales[joint] > 1e-3F * stretch) {
        return budget->shells[joint] / budget->rest_scales[joint];
    }
    /* It rests at next to no size, and the clip pops it into view. */
    return stretch > 0 ? fmaxf(budget->shells[joint] / stretch, budget->local_reaches[joint]) : 0;
}

/* From the leaves up. `reaches` gathers each member's farthest point, in its own space. */
static void find_levers(ulna_job *job, float *reaches) {
    for (uint32_t index = job->member_count; index-- > 0;) {
        ulna_member *member = &job->members[index];
        ulna_track *tracks = member->tracks;
        const float reach = fmaxf(reaches[index], member->radius);
        const float above = member->parent == ULNA_NONE ? 1 : job->members[member->parent].stretch;
        tracks[ULNA_TRANSLATION].lever = above;
        tracks[ULNA_ROTATION].lever = member->stretch * reach;
        tracks[ULNA_SCALE].lever = above * reach;
        if (member->parent != ULNA_NONE) {
            const float offset = largest_value(tracks[ULNA_TRANSLATION].sampler,
                                               member->rest.translation, vec3_length);
            const float scale =
                largest_value(tracks[ULNA_SCALE].sampler, member->rest.scale, largest_component);
            reaches[member->parent] = fmaxf(reaches[member->parent], offset + scale * reach);
        }
    }
}

bool ulna_find_members(ulna_job *job) {
    const ulna_clip_desc *desc = &job->clip->desc;
    const uint32_t count = job->model->node_count;
    joint_samplers *samplers = ULNA_NEW(job->arena, count, joint_samplers, job->error);
    job->member_of = ULNA_NEW(job->arena, count, uint32_t, job->error);
    job->stretches = ULNA_NEW(job->arena, count, float, job->error);
    if (!samplers || !job->member_of || !job->stretches) {
        return false;
    }
    for (uint32_t index = 0; index < desc->channel_count; index++) {
        const ulna_channel *channel = &desc->channels[index];
        if (ulna_channel_is_track(desc, channel)) {
            samplers[desc->targets[channel->target].object][channel->property - 1] =
                &desc->samplers[channel->sampler];
        }
    }
    number_members(job, samplers);
    job->members = ULNA_NEW(job->arena, job->member_count, ulna_member, job->error);
    float *reaches = ULNA_NEW(job->arena, job->member_count, float, job->error);
    if (!job->members || !reaches) {
        return false;
    }

    for (uint32_t joint = 0; joint < count; joint++) {
        const ulna_joint source = ulna_skeleton_joint(job->skeleton, joint);
        const bool is_root = source.parent == ULNA_NONE;
        job->stretches[joint] =
            (is_root ? 1 : job->stretches[source.parent]) *
            largest_value(samplers[joint][ULNA_SCALE], source.rest.scale, largest_component);
        if (job->member_of[joint] == ULNA_NONE) {
            continue;
        }
        ulna_member *member = &job->members[job->member_of[joint]];
        *member = (ulna_member){.joint = joint,
                                .parent = is_root ? ULNA_NONE : job->member_of[source.parent],
                                .radius = shell_radius(job, joint),
                                .stretch = job->stretches[joint],
                                .rest = source.rest};
        for (int track = 0; track < ULNA_TRACKS; track++) {
            member->tracks[track].sampler = samplers[joint][track];
        }
    }
    find_levers(job, reaches);
    return true;
}

bool ulna_is_affordable(const ulna_job *job, size_t time_count) {
    const double always = 1 << 20, for_each_key = 256;
    double keys = 0;
    for (uint32_t i = 0; i < job->clip->desc.sampler_count; i++) {
        keys += job->clip->desc.samplers[i].key_count;
    }
    return (double)time_count * job->member_count <= always + for_each_key * keys;
}
