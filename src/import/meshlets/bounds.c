/* What the runtime needs to bound clusters and groups in any pose. */
#include "import/meshlets/output.h"

/* Covers rounding, as a share of a sphere's distance and radius. */
#define MARGIN 4e-6F

/* Tallies that are in use, and their numbers in the order that they were first touched. */
typedef struct tallies {
    tally *all;
    uint32_t *touched;
    uint32_t count;
} tallies;

static ulna_vec3 center_of(const tally *of) {
    return vec3_scale(vec3_add(of->low, of->high), 0.5F);
}

static ulna_sphere sphere_of(const tally *of) {
    const ulna_vec3 center = center_of(of);
    return (ulna_sphere){center, of->radius + MARGIN * (of->radius + vec3_length(center))};
}

/* The first pass over some spheres finds their box, and the second the radius round its centre. */
static void enclose(tally *in, int pass, ulna_vec3 center, float radius) {
    if (pass == 0) {
        const ulna_vec3 reach = {radius, radius, radius};
        const ulna_vec3 low = vec3_sub(center, reach), high = vec3_add(center, reach);
        in->low = in->count ? vec3_min(in->low, low) : low;
        in->high = in->count ? vec3_max(in->high, high) : high;
        in->count++;
    } else {
        in->radius = float_max(in->radius, vec3_distance(center, center_of(in)) + radius);
    }
}

static tally *touch(tallies *list, uint32_t number) {
    if (list->all[number].count == 0) {
        list->all[number] = (tally){.place = list->count, .lightest = 1};
        list->touched[list->count++] = number;
    }
    return &list->all[number];
}

static void tally_influences(const meshlets_job *job, tallies *slots, int pass, uint32_t vertex) {
    const page_influences *influences = &job->influences[vertex];
    for (int i = 0; i < ULNA_CLUSTER_INFLUENCES && influences->weights[i]; i++) {
        const float weight = (float)influences->weights[i] / PAGE_WEIGHT_ONE;
        tally *slot = touch(slots, influences->slots[i]);
        enclose(slot, pass, job->positions[vertex], 0);
        slot->lightest = float_min(slot->lightest, weight);
        slot->heaviest = float_max(slot->heaviest, weight);
        slot->weight += pass == 0 ? weight : 0;
    }
}

static ulna_range add_joints(meshlets_output *out, const corner *corners, uint32_t count) {
    tallies slots = {out->job->shared->slots, out->job->shared->touched, 0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            tally_influences(out->job, &slots, pass, corners[i].shape);
        }
    }
    const ulna_range range = {output_count(out, MESHLETS_JOINTS), slots.count};
    for (uint32_t i = 0; i < slots.count; i++) {
        tally *slot = &slots.all[slots.touched[i]];
        const float mean = (float)(slot->weight / count);
        const float lightest = slot->count < count ? 0 : slot->lightest;
        const ulna_bounds_joint joint = {sphere_of(slot), slots.touched[i], mean,
                                         float_max(slot->heaviest - mean, mean - lightest)};
        output_add(out, MESHLETS_JOINTS, &joint, 1);
        slot->count = 0;
    }
    return range;
}

static ulna_range add_morphs(meshlets_output *out, const corner *corners, uint32_t count) {
    const meshlets_job *job = out->job;
    tallies targets = {job->shared->targets, job->shared->touched, 0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t *first = &job->first_deltas[corners[i].shape];
            for (uint32_t k = first[0]; k < first[1]; k++) {
                enclose(touch(&targets, job->deltas[k].target), pass, job->deltas[k].delta, 0);
            }
        }
        for (uint32_t i = 0; i < targets.count; i++) {
            tally *target = &targets.all[targets.touched[i]];
            const uint32_t moved = target->count;
            if (moved < count) {
                enclose(target, pass, (ulna_vec3){0}, 0);
                target->count = moved;
            }
        }
    }
    const ulna_range range = {output_count(out, MESHLETS_MORPHS), targets.count};
    for (uint32_t i = 0; i < targets.count; i++) {
        tally *target = &targets.all[targets.touched[i]];
        output_add(out, MESHLETS_MORPHS,
                   &(ulna_bounds_morph){sphere_of(target), targets.touched[i]}, 1);
        target->count = 0;
    }
    return range;
}

ulna_bounds ulna_output_bounds(meshlets_output *out, const corner *corners, uint32_t count) {
    tally whole = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            enclose(&whole, pass, out->job->positions[corners[i].shape], 0);
        }
    }
    ulna_bounds bounds = {.sphere = sphere_of(&whole)};
    bounds.joints = add_joints(out, corners, count);
    bounds.morphs = add_morphs(out, corners, count);
    return bounds;
}

/* The slots of what a cluster stands for: those of the group below it, or else its own. */
static void touch_slots_below(const meshlets_output *out, const ulna_cluster *cluster,
                              const ulna_cluster_group *groups, tallies *slots) {
    const ulna_bounds_joint *joints = (const void *)out->arrays[MESHLETS_JOINTS].data;
    const uint32_t *group_slots = (const void *)out->arrays[MESHLETS_GROUP_SLOTS].data;
    const bool is_source = cluster->made_by == ULNA_NONE;
    const ulna_range range = is_source ? cluster->bounds.joints : groups[cluster->made_by].slots;
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        touch(slots, is_source ? joints[i].slot : group_slots[i])->count = 1;
    }
}

void ulna_output_groups(meshlets_output *out, const ulna_cluster *clusters,
                        ulna_cluster_group *groups) {
    const meshlets_job *job = out->job;
    const ulna_buffer *arrays = out->arrays;
    for (uint32_t index = 0; index < job->group_count && !arrays[MESHLETS_JOINTS].failure &&
                             !arrays[MESHLETS_GROUP_SLOTS].failure;
         index++) {
        const draft_group *draft = &job->groups[index];
        tally whole = {0};
        tallies slots = {job->shared->slots, job->shared->touched, 0};
        for (int pass = 0; pass < 2; pass++) {
            for (uint32_t i = 0; i < draft->cluster_count; i++) {
                const ulna_cluster *cluster = &clusters[draft->clusters[i]];
                const ulna_sphere below = cluster->made_by == ULNA_NONE
                                              ? cluster->bounds.sphere
                                              : groups[cluster->made_by].sphere;
                enclose(&whole, pass, below.center, below.radius);
                touch_slots_below(out, cluster, groups, &slots);
            }
        }
        groups[index] = (ulna_cluster_group){sphere_of(&whole),
                                             {output_count(out, MESHLETS_GROUP_SLOTS), slots.count},
                                             draft->error * job->size};
        output_add(out, MESHLETS_GROUP_SLOTS, slots.touched, slots.count);
        for (uint32_t i = 0; i < slots.count; i++) {
            slots.all[slots.touched[i]].count = 0;
        }
    }
    output_add(out, MESHLETS_GROUPS, groups, job->group_count);
}
