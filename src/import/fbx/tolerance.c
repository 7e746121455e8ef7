#include "import/fbx/tolerance.h"

#include "runtime/base/algebra.h"

bool ulna_fbx_find_tolerances(fbx_scene *scene, fbx_tolerances *tolerances) {
    const ulna_model *model = tolerances->model = scene->model;
    const uint32_t count = model->node_count;
    float *reaches = tolerances->reaches = FBX_SCRATCH(scene, count, float);
    float *chains = tolerances->chains = FBX_SCRATCH(scene, count, float);
    float *above = FBX_SCRATCH(scene, count, float), *below = FBX_SCRATCH(scene, count, float);
    if (!reaches || !chains || !above || !below ||
        ulna_budget_create(model, scene->source->options->tolerance, scene->source->scratch,
                           &tolerances->budget, scene->error) != ULNA_OK) {
        return false;
    }
    for (uint32_t node = count; node-- > 0;) {
        reaches[node] = fmaxf(reaches[node], tolerances->budget.shells[node]);
        const uint32_t parent = model->nodes[node].parent;
        if (parent != ULNA_NONE) {
            const ulna_vec3 bone = vec3_sub(matrix_column(&scene->rest_matrices[node], 3),
                                            matrix_column(&scene->rest_matrices[parent], 3));
            reaches[parent] = fmaxf(reaches[parent], vec3_length(bone) + reaches[node]);
            below[parent] = fmaxf(below[parent], below[node] + 1);
        }
    }

    for (uint32_t node = 0; node < count; node++) {
        const uint32_t parent = model->nodes[node].parent;
        above[node] = parent == ULNA_NONE ? 0 : above[parent] + 1;
        chains[node] = above[node] + below[node] + 2;
    }
    return true;
}

/* A node that rests at no size may have any in a clip. */
static double stretch(const fbx_tolerances *tolerances, uint32_t node) {
    const double scale = node == ULNA_NONE ? 1 : tolerances->budget.rest_scales[node];
    return scale > 1e-12 ? scale : 1;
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
        return metres / tolerances->reaches[node] / 2;
    case ULNA_NODE_SCALE:
        return in_parent * stretch(tolerances, node) / tolerances->reaches[node];
    default:
        return 0;
    }
}
