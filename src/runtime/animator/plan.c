#include "runtime/animator/plan.h"

#include "runtime/animator/detail.h"
#include "runtime/base/suggest.h"
#include "runtime/skeleton/skeleton.h"

static uint64_t clip_count(const ulna_animator_desc *desc) {
    return (uint64_t)desc->clip_count + (desc->asset ? ulna_asset_clip_count(desc->asset) : 0);
}

static const ulna_clip *clip_at(const ulna_animator_desc *desc, uint32_t index) {
    return index < desc->clip_count ? desc->clips[index]
                                    : ulna_asset_clip(desc->asset, index - desc->clip_count);
}

static const char *clip_name(const void *desc, uint32_t index) {
    return ulna_clip_name(clip_at(desc, index));
}

static const ulna_clip *find_clip(const ulna_plan *plan, uint32_t name) {
    const ulna_animator_desc *desc = plan->desc;
    const ulna_name_list list = {"clip", clip_name, desc, (uint32_t)clip_count(desc)};
    const uint32_t index = ulna_name_find(list, ulna_graph_string(desc->graph, name), plan->error);
    return index == ULNA_NONE ? NULL : clip_at(desc, index);
}

const ulna_clip *ulna_plan_clip(const ulna_plan *plan, uint32_t point) {
    return plan->desc->graph ? find_clip(plan, plan->view.points[point].clip)
                             : clip_at(plan->desc, point);
}

const ulna_clip *ulna_plan_reference(const ulna_plan *plan, const ulna_stored_layer *layer) {
    return layer->reference ? find_clip(plan, layer->reference) : NULL;
}

ulna_stored_layer ulna_plan_layer(const ulna_plan *plan, uint32_t index) {
    return plan->desc->graph ? plan->view.layers[index]
                             : (ulna_stored_layer){.states = {0, plan->state_count},
                                                   .weight = 1,
                                                   .weight_parameter = ULNA_NONE};
}

ulna_stored_state ulna_plan_state(const ulna_plan *plan, uint32_t index) {
    const bool has_clip = plan->point_count > 0;
    return plan->desc->graph
               ? plan->view.states[index]
               : (ulna_stored_state){.parent = ULNA_NONE,
                                     .kind = has_clip ? ULNA_STATE_CLIP : ULNA_STATE_EMPTY,
                                     .points = {index, has_clip},
                                     .speed = 1,
                                     .speed_parameter = ULNA_NONE};
}

ulna_stored_point ulna_plan_point(const ulna_plan *plan, uint32_t index) {
    return plan->desc->graph ? plan->view.points[index] : (ulna_stored_point){.original = index};
}

const char *ulna_plan_state_name(const ulna_plan *plan, uint32_t index) {
    if (plan->desc->graph) {
        return ulna_graph_string(plan->desc->graph, plan->view.states[index].name);
    }
    return plan->point_count ? clip_name(plan->desc, index) : "";
}

static const char *joint_name(const void *skeleton, uint32_t joint) {
    return ulna_skeleton_name(skeleton, joint);
}

uint32_t ulna_plan_find_joint(const ulna_plan *plan, const char *name) {
    const uint32_t joint = ulna_skeleton_find_joint(plan->full, name);
    const ulna_name_list list = {"joint", joint_name, plan->full, plan->full->joint_count};
    return joint != ULNA_NONE ? joint : ulna_name_find(list, name, plan->error);
}

uint32_t ulna_plan_kept_joint(const ulna_plan *plan, uint32_t joint) {
    const ulna_detail *detail = plan->desc->detail;
    if (!detail) {
        return joint;
    }
    return detail->origins[detail->anchors[joint]] == joint ? detail->anchors[joint] : ULNA_NONE;
}

static bool names_exist(const ulna_plan *plan, const ulna_stored_layer *layer) {
    const ulna_graph *graph = plan->desc->graph;
    if (layer->reference && !ulna_plan_reference(plan, layer)) {
        ulna_error_prefix(plan->error, "reference");
        return false;
    }
    for (uint32_t i = 0; i < layer->mask.count; i++) {
        const uint32_t name = plan->view.masks[layer->mask.first + i].joint;
        if (ulna_plan_find_joint(plan, ulna_graph_string(graph, name)) == ULNA_NONE) {
            ulna_error_prefix(plan->error, "mask");
            return false;
        }
    }
    for (uint32_t i = layer->states.first; i < layer->states.first + layer->states.count; i++) {
        const ulna_run points = plan->view.states[i].points;
        for (uint32_t point = points.first; point < points.first + points.count; point++) {
            if (!ulna_plan_clip(plan, point)) {
                ulna_graph_place(plan->error, "state", ulna_plan_state_name(plan, i), i);
                return false;
            }
        }
    }
    return true;
}

static ulna_result check_desc(const ulna_plan *plan) {
    const ulna_animator_desc *desc = plan->desc;
    if (!plan->full) {
        return ULNA_FAIL(plan->error, ULNA_ERROR_ARGUMENT,
                         "an animator needs an asset or a skeleton");
    }
    if (desc->detail && desc->detail->full != plan->full) {
        return ULNA_FAIL(plan->error, ULNA_ERROR_ARGUMENT, "the detail is of another skeleton");
    }
    if (clip_count(desc) > UINT16_MAX) {
        return ULNA_FAIL(plan->error, ULNA_ERROR_LIMIT, "an animator takes at most %d clips",
                         UINT16_MAX);
    }
    for (uint32_t i = 0; i < desc->clip_count; i++) {
        if (!desc->clips || !desc->clips[i]) {
            return ULNA_FAIL(plan->error, ULNA_ERROR_ARGUMENT, "clip %u is NULL", i);
        }
    }
    return ULNA_OK;
}

ulna_result ulna_plan_create(const ulna_animator_desc *desc, ulna_plan *plan, ulna_error *error) {
    *plan = (ulna_plan){.desc = desc, .full = desc->skeleton, .layer_count = 1, .error = error};
    if (!plan->full && desc->asset) {
        plan->full = ulna_asset_skeleton(desc->asset);
    }
    plan->skeleton = desc->detail ? desc->detail->skeleton : plan->full;
    const ulna_result result = check_desc(plan);
    if (result || !desc->graph) {
        plan->point_count = (uint32_t)clip_count(desc);
        plan->state_count = plan->point_count ? plan->point_count : 1;
        return result;
    }
    plan->view = ulna_graph_tables(desc->graph);
    plan->layer_count = desc->graph->layers.count;
    plan->state_count = desc->graph->states.count;
    plan->point_count = desc->graph->points.count;
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        const ulna_stored_layer *layer = &plan->view.layers[i];
        if (!names_exist(plan, layer)) {
            ulna_graph_place(error, "layer", ulna_plan_state_name(plan, layer->states.first), i);
            return ULNA_ERROR_NOT_FOUND;
        }
    }
    return ULNA_OK;
}
