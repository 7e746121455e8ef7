#include "import/edit/helpers.h"

#include "runtime/base/algebra.h"

#include <string.h>

bool ulna_is_scale_helper(const ulna_model *model, uint32_t node) {
    const char *name = model->nodes[node].name;
    const uint32_t parent = model->nodes[node].parent;
    const char *stem = parent == ULNA_NONE ? NULL : model->nodes[parent].name;
    return name && stem && strncmp(name, stem, strlen(stem)) == 0 &&
           strcmp(name + strlen(stem), ULNA_SCALE_HELPER_SUFFIX) == 0;
}

/*
 * The model's joint that lacks this node of the source as its helper, or ULNA_NONE. One that rests
 * at another scale than 1 would multiply the helper's by it, and is passed over.
 */
static uint32_t joint_in_need(const ulna_fit *fit, uint32_t node) {
    if (fit->from.partners[node] != ULNA_NONE || !ulna_is_scale_helper(fit->from.model, node)) {
        return ULNA_NONE;
    }
    const uint32_t joint = fit->from.partners[fit->from.model->nodes[node].parent];
    const bool fits =
        joint != ULNA_NONE &&
        vec3_length(vec3_sub(fit->to.model->nodes[joint].rest.scale, (ulna_vec3){1, 1, 1})) < 1e-4F;
    return fits ? joint : ULNA_NONE;
}

/* A mesh with morphs stays where it is, since clips address those by their node. */
static bool add_helper(ulna_model *model, uint32_t joint, ulna_error *error) {
    ulna_model_node *parent = &model->nodes[joint], *helper = &model->nodes[model->node_count++];
    *helper = ulna_default_node();
    helper->parent = joint;
    helper->name = ulna_arena_format(model->arena, error, "%s" ULNA_SCALE_HELPER_SUFFIX,
                                     parent->name ? parent->name : "");
    if (parent->mesh != ULNA_NONE && model->meshes[parent->mesh].morph_count == 0) {
        helper->mesh = parent->mesh;
        helper->skin = parent->skin;
        parent->mesh = parent->skin = ULNA_NONE;
    }
    return helper->name != NULL;
}

/* `helpers` has the index of each joint's new helper, or 0. Skins may share their lists. */
static bool rebind(ulna_model *model, ulna_model_skin *skin, const uint32_t *helpers,
                   ulna_error *error) {
    uint32_t *nodes = ULNA_NEW(model->arena, skin->slot_count, uint32_t, error);
    for (uint32_t slot = 0; nodes && slot < skin->slot_count; slot++) {
        const uint32_t node = skin->nodes[slot];
        nodes[slot] = helpers[node] ? helpers[node] : node;
    }
    skin->nodes = nodes ? nodes : skin->nodes;
    return nodes != NULL;
}

ulna_result ulna_adopt_scale_helpers(const ulna_fit *fit, ulna_model *model, ulna_arena *scratch,
                                     ulna_error *error) {
    size_t count = model->node_count;
    for (uint32_t i = 0; i < fit->from.model->node_count; i++) {
        count += joint_in_need(fit, i) != ULNA_NONE;
    }
    if (count == model->node_count || count > ULNA_MAX_JOINTS) {
        return ULNA_OK;
    }
    uint32_t *helpers = ULNA_NEW(scratch, model->node_count, uint32_t, error);
    ulna_model_node *nodes = ULNA_NEW(model->arena, count, ulna_model_node, error);
    if (!helpers || !nodes) {
        return ulna_failure(error);
    }
    model->nodes = memcpy(nodes, model->nodes, model->node_count * sizeof *nodes);
    bool ok = true;
    for (uint32_t i = 0; ok && i < fit->from.model->node_count; i++) {
        const uint32_t joint = joint_in_need(fit, i);
        if (joint != ULNA_NONE && !helpers[joint]) {
            helpers[joint] = model->node_count;
            ok = add_helper(model, joint, error);
        }
    }
    for (uint32_t i = 0; ok && i < model->skin_count; i++) {
        ok = rebind(model, &model->skins[i], helpers, error);
    }
    return ok ? ULNA_OK : ulna_failure(error);
}
