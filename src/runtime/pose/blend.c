/* Blending poses: joints by the kernels, and properties with the same weights and masks. */
#include "runtime/property/blend.h"
#include "runtime/base/strict_float.h"
#include "runtime/pose/kernels.h"

static ulna_property_layer property_layer(const void *layers, uint32_t index) {
    const ulna_pose_layer *layer = (const ulna_pose_layer *)layers + index;
    return (ulna_property_layer){layer->pose ? ulna_pose_properties(layer->pose) : NULL,
                                 layer->weight, layer->mask};
}

static void mix(const ulna_skeleton *skeleton, const ulna_pose *from,
                const ulna_pose_layer *towards, ulna_pose *pose) {
    ULNA_KERNEL_CHOOSE(ulna_joints_mix)(from, towards, pose);
    if (ulna_pose_has_properties(pose)) {
        const ulna_property_layer properties = property_layer(towards, 0);
        ulna_properties_mix(ulna_skeleton_properties(skeleton), ulna_pose_properties(from),
                            &properties, ulna_pose_edit_properties(pose));
    }
}

void ulna_pose_blend(const ulna_skeleton *skeleton, const ulna_pose_layer *layers,
                     uint32_t layer_count, ulna_pose *pose) {
    const ulna_pose_layer *active[2] = {NULL, NULL};
    uint32_t active_count = 0;
    bool masked = false;
    for (uint32_t i = 0; i < layer_count; i++) {
        if (layers[i].weight > 0) {
            active[active_count++ % 2] = &layers[i];
            masked = masked || layers[i].mask;
        }
    }
    if (active_count <= 1 && !masked) {
        ulna_pose_copy(active[0] ? active[0]->pose : ulna_skeleton_rest_pose(skeleton), pose);
        return;
    }
    if (active_count == 2 && !masked) {
        const float share = active[1]->weight / (active[0]->weight + active[1]->weight);
        mix(skeleton, active[0]->pose, &(ulna_pose_layer){active[1]->pose, share, NULL}, pose);
        return;
    }
    const ulna_pose *rest = ulna_skeleton_rest_pose(skeleton);
    ULNA_KERNEL_CHOOSE(ulna_joints_blend)(rest, layers, layer_count, pose);
    if (ulna_pose_has_properties(pose)) {
        ulna_properties_blend_each(ulna_skeleton_properties(skeleton), property_layer, layers,
                                   layer_count, ulna_pose_edit_properties(pose));
    }
}

void ulna_pose_override(const ulna_skeleton *skeleton, const ulna_pose_layer *layer,
                        ulna_pose *pose) {
    if (layer->weight > 0) {
        mix(skeleton, pose, layer, pose);
    }
}

void ulna_pose_difference(const ulna_skeleton *skeleton, const ulna_pose *source,
                          const ulna_pose *reference, ulna_pose *difference) {
    ULNA_KERNEL_CHOOSE(ulna_joints_difference)(source, reference, difference);
    if (ulna_pose_has_properties(source)) {
        ulna_properties_difference(ulna_skeleton_properties(skeleton), ulna_pose_properties(source),
                                   ulna_pose_properties(reference),
                                   ulna_pose_edit_properties(difference));
    }
}

void ulna_pose_add(const ulna_skeleton *skeleton, const ulna_pose_layer *difference,
                   ulna_pose *pose) {
    if (!(difference->weight < 0 || difference->weight > 0)) {
        return;
    }
    ULNA_KERNEL_CHOOSE(ulna_joints_add)(difference, pose);
    if (ulna_pose_has_properties(pose)) {
        const ulna_property_layer properties = property_layer(difference, 0);
        ulna_properties_add(ulna_skeleton_properties(skeleton), &properties,
                            ulna_pose_edit_properties(pose));
    }
}
