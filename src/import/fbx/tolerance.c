#include "import/fbx/tolerance.h"

#include "runtime/base/algebra.h"

/* The shares have this much to spare, which saves most clips a second baking. */
#define HARMLESS_GROWTH 1.25F

/* How large a node gets. */
typedef struct fbx_extent {
    float growth;  /* Of its scale over the one at rest, first locally and then in model space. */
    float travel;  /* By how much it gets farther from its parent, in the parent's space. */
    float stretch; /* Its scale in model space. */
    float reach;   /* To the farthest point that it carries. */
} fbx_extent;

/* A node that rests at no size may have any in a clip. */
static float usable_scale(float scale) {
    return scale > 1e-12F ? scale : 1;
}

static const fbx_extent *extent_of(const fbx_extent *extents, uint32_t node) {
    static const fbx_extent world = {.growth = 1, .stretch = 1};
    return node == ULNA_NONE ? &world : &extents[node];
}

static void forget_clip(fbx_extent *extents, uint32_t count) {
    for (uint32_t node = 0; node < count; node++) {
        extents[node] = (fbx_extent){.growth = 1};
    }
}

/* Works out the rest from each node's own growth and travel. */
static void spread_extents(const fbx_tolerances *tolerances, fbx_extent *extents) {
    const ulna_model *model = tolerances->model;
    for (uint32_t node = 0; node < model->node_count; node++) {
        fbx_extent *own = &extents[node];
        own->growth *= extent_of(extents, model->nodes[node].parent)->growth;
        own->stretch = own->growth * usable_scale(tolerances->budget.rest_scales[node]);
        own->reach = own->growth * tolerances->budget.shells[node];
    }
    for (uint32_t node = model->node_count; node-- > 0;) {
        const uint32_t parent = model->nodes[node].parent;
        if (parent != ULNA_NONE) {
            fbx_extent *above = &extents[parent];
            const ulna_vec3 bone = vec3_sub(matrix_column(&tolerances->rest_matrices[node], 3),
                                            matrix_column(&tolerances->rest_matrices[parent], 3));
            const float length =
                vec3_length(bone) * above->growth + extents[node].travel * above->stretch;
            above->reach = fmaxf(above->reach, length + extents[node].reach);
        }
    }
}

bool ulna_fbx_find_tolerances(fbx_scene *scene, fbx_tolerances *tolerances) {
    const ulna_model *model = scene->model;
    const uint32_t count = model->node_count;
    *tolerances = (fbx_tolerances){.model = model,
                                   .rest_matrices = scene->rest_matrices,
                                   .chains = FBX_SCRATCH(scene, count, float),
                                   .at_rest = FBX_SCRATCH(scene, count, fbx_extent),
                                   .in_clip = FBX_SCRATCH(scene, count, fbx_extent)};
    float *above = FBX_SCRATCH(scene, count, float), *below = FBX_SCRATCH(scene, count, float);
    if (!tolerances->chains || !tolerances->at_rest || !tolerances->in_clip || !above || !below ||
        ulna_budget_create(model, scene->source->options->tolerance, scene->source->scratch,
                           &tolerances->budget, scene->error) != ULNA_OK) {
        return false;
    }
    for (uint32_t node = count; node-- > 0;) {
        const uint32_t parent = model->nodes[node].parent;
        if (parent != ULNA_NONE) {
            below[parent] = fmaxf(below[parent], below[node] + 1);
        }
    }
    for (uint32_t node = 0; node < count; node++) {
        const uint32_t parent = model->nodes[node].parent;
        above[node] = parent == ULNA_NONE ? 0 : above[parent] + 1;
        tolerances->chains[node] = above[node] + below[node] + 2;
    }
    forget_clip(tolerances->at_rest, count);
    spread_extents(tolerances, tolerances->at_rest);
    return true;
}

/* The greatest of a translation's lengths, or of a scale's components. */
static float largest(const ulna_vec3 *values, uint32_t count, uint32_t property) {
    const bool is_scale = property == ULNA_NODE_SCALE;
    float most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ulna_vec3 v = values[i];
        const float sizes[3] = {is_scale ? v.x * v.x : vec3_dot(v, v), v.y * v.y, v.z * v.z};
        for (int axis = 0; axis < 3; axis++) {
            most = sizes[axis] > most ? sizes[axis] : most;
        }
    }
    return sqrtf(most);
}

static void note_channel(const fbx_tolerances *tolerances, uint32_t node, uint32_t property,
                         const ulna_sampler *keys) {
    const ulna_transform *rest = &tolerances->model->nodes[node].rest;
    fbx_extent *extent = &tolerances->in_clip[node];
    const float most = largest(keys->values, keys->key_count, property);
    if (property == ULNA_NODE_TRANSLATION) {
        extent->travel = fmaxf(most - vec3_length(rest->translation), 0);
    } else {
        extent->growth = fmaxf(most / usable_scale(largest(&rest->scale, 1, property)), 1);
    }
}

static bool outgrows_rest(const fbx_tolerances *tolerances, uint32_t node) {
    const fbx_extent *now = &tolerances->in_clip[node], *rest = &tolerances->at_rest[node];
    return now->reach > HARMLESS_GROWTH * rest->reach || now->growth > HARMLESS_GROWTH;
}

bool ulna_fbx_tighten_tolerances(fbx_tolerances *tolerances, const ulna_clip_desc *clip) {
    forget_clip(tolerances->in_clip, tolerances->model->node_count);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_channel *channel = &clip->channels[i];
        const ulna_target *target = &clip->targets[channel->target];
        if (target->schema == ULNA_SCHEMA_NODE &&
            (channel->property == ULNA_NODE_TRANSLATION || channel->property == ULNA_NODE_SCALE)) {
            note_channel(tolerances, (uint32_t)target->object, channel->property,
                         &clip->samplers[channel->sampler]);
        }
    }
    spread_extents(tolerances, tolerances->in_clip);
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ulna_channel *channel = &clip->channels[i];
        const ulna_target *target = &clip->targets[channel->target];
        const ulna_sampler *keys = &clip->samplers[channel->sampler];
        if ((target->schema == ULNA_SCHEMA_NODE || target->schema == ULNA_SCHEMA_MORPH) &&
            keys->interpolation == ULNA_LINEAR && keys->key_count > 2 &&
            outgrows_rest(tolerances, (uint32_t)target->object)) {
            tolerances->extents = tolerances->in_clip;
            return true;
        }
    }
    return false;
}

static double stretch(const fbx_tolerances *tolerances, uint32_t node) {
    return extent_of(tolerances->extents, node)->stretch;
}

/*
 * The metres that one of a node's tracks may use. Joints that ease alike err alike, so for cubic
 * curves the errors along a chain add up. Straight Euler angles only wobble about the short arc,
 * every which way, and those errors add up as a random walk does.
 */
static double share_of(const fbx_tolerances *tolerances, uint32_t node, fbx_segment roughest) {
    const double chain = tolerances->chains[node];
    return FBX_BAKING_FACTOR * tolerances->budget.error /
           (roughest == FBX_CUBIC ? chain : sqrt(chain));
}

double ulna_fbx_tolerance(const fbx_tolerances *tolerances, const fbx_output *output,
                          fbx_segment roughest) {
    const uint32_t node = (uint32_t)output->address.object;
    if (output->address.schema == ULNA_SCHEMA_MORPH) {
        return fmin(share_of(tolerances, node, roughest) /
                        (output->lever * stretch(tolerances, node)),
                    0.01);
    }
    if (output->address.schema != ULNA_SCHEMA_NODE) {
        return 0;
    }
    const double metres = share_of(tolerances, node, roughest);
    const double in_parent = metres / stretch(tolerances, tolerances->model->nodes[node].parent);
    switch (output->address.property) {
    case ULNA_NODE_TRANSLATION:
        return in_parent;
    case ULNA_NODE_ROTATION:
        return metres / tolerances->extents[node].reach / 2;
    case ULNA_NODE_SCALE:
        return in_parent * stretch(tolerances, node) / tolerances->extents[node].reach;
    default:
        return 0;
    }
}
