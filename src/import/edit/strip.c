/* Dropping nodes that move nothing. Every ancestor of what stays, stays, so no pose changes. */
#include "import/edit/editor.h"
#include "import/edit/match.h"
#include "import/gltf/pointer.h"
#include "runtime/clip/format.h"
#include "ulna/edit.h"

static void mark_weighted(const ulna_model_mesh *mesh, const ulna_model_skin *skin, bool *stays) {
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++) {
        stays[skin->nodes[mesh->slots[i]]] |= mesh->weights[i] > 0;
    }
}

/* Returns whether any node holds a mesh. */
static bool mark_needed(const ulna_model *model, bool *stays) {
    bool has_mesh = false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const ulna_model_node *node = &model->nodes[i];
        has_mesh |= node->mesh != ULNA_NONE;
        stays[i] |= node->mesh != ULNA_NONE || node->attachments.light != ULNA_NONE ||
                    node->attachments.camera != ULNA_NONE;
        if (node->mesh != ULNA_NONE && node->skin != ULNA_NONE) {
            mark_weighted(&model->meshes[node->mesh], &model->skins[node->skin], stays);
        }
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        if (stays[i] && model->nodes[i].parent != ULNA_NONE) {
            stays[model->nodes[i].parent] = true;
        }
    }
    return has_mesh;
}

static ulna_result renumber_values(ulna_model *model, const uint32_t *places, ulna_error *error) {
    for (uint32_t i = 0; i < model->value_count; i++) {
        const char **name = &model->values[i].name;
        *name = ulna_gltf_pointer_renumber(*name, model, places, model->arena, error);
        if (!*name) {
            return ulna_failure(error);
        }
    }
    return ULNA_OK;
}

static void compact_nodes(ulna_model *model, const uint32_t *places) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (places[i] != ULNA_NONE) {
            ulna_model_node node = model->nodes[i];
            node.parent = node.parent == ULNA_NONE ? ULNA_NONE : places[node.parent];
            model->nodes[count++] = node;
        }
    }
    model->node_count = count;
}

/* A slot whose node has gone had no weight, so any node will do for it. */
static ulna_result renumber_skin(ulna_model *model, ulna_model_skin *skin, const uint32_t *places,
                                 ulna_error *error) {
    uint32_t *nodes = ULNA_NEW(model->arena, skin->slot_count, uint32_t, error);
    for (uint32_t slot = 0; nodes && slot < skin->slot_count; slot++) {
        const uint32_t place = places[skin->nodes[slot]];
        nodes[slot] = place == ULNA_NONE ? 0 : place;
    }
    skin->nodes = nodes;
    return nodes ? ULNA_OK : ulna_failure(error);
}

static ulna_result renumber_clip(ulna_model *model, ulna_model_clip *clip, const uint32_t *places,
                                 ulna_arena *scratch, ulna_error *error) {
    ulna_editor editor = ulna_editor_begin(model, clip, scratch, error);
    for (uint32_t i = 0; i < clip->desc.channel_count; i++) {
        ulna_channel_address address = ulna_channel_address_of(&clip->desc, i);
        if (ulna_schema_targets_joints(address.schema)) {
            address.object = places[address.object];
        }
        if (address.object != ULNA_NONE) {
            ulna_editor_pass(&editor, address, i);
        }
    }
    return ulna_editor_finish(&editor, clip);
}

static ulna_result strip(ulna_model *model, const char *const *keep, uint32_t keep_count,
                         ulna_arena *scratch, ulna_error *error) {
    bool *stays = ULNA_NEW(scratch, model->node_count, bool, error);
    uint32_t *places = ULNA_NEW(scratch, model->node_count, uint32_t, error);
    if (!stays || !places) {
        return ulna_failure(error);
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < keep_count && !result; i++) {
        result = ulna_mark_nodes(model, keep[i], stays, error);
    }
    if (result) {
        return result;
    }
    if (!mark_needed(model, stays)) {
        return ulna_model_warn(model, error,
                               "no node was stripped: without a mesh, nothing says which matter");
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        places[i] = stays[i] ? count++ : ULNA_NONE;
    }
    result = renumber_values(model, places, error);
    compact_nodes(model, places);
    for (uint32_t i = 0; i < model->skin_count && !result; i++) {
        result = renumber_skin(model, &model->skins[i], places, error);
    }
    for (uint32_t i = 0; i < model->clip_count && !result; i++) {
        result = renumber_clip(model, &model->clips[i], places, scratch, error);
    }
    return result;
}

ulna_result ulna_model_strip(ulna_model *model, const char *const *keep, uint32_t keep_count,
                             ulna_error *error) {
    ulna_arena scratch = {0};
    const ulna_result result = strip(model, keep, keep_count, &scratch, error);
    ulna_arena_release(&scratch);
    return result;
}
