/* Nodes, their hierarchy, the default scene, and skins. */
#include "import/gltf/accessors.h"
#include "import/gltf/pointer.h"
#include "import/gltf/steps.h"
#include "import/model/order.h"
#include "runtime/base/algebra.h"

/* The cosine between two axes of a matrix. Matrices written with few digits come to a tenth. */
#define NOTABLE_SHEAR 1e-3F

ulna_quat ulna_gltf_unit_rotation(ulna_quat rotation) {
    return fabsf(quat_dot(rotation, rotation) - 1) <= 4 * FLT_EPSILON ? rotation
                                                                      : quat_normalize(rotation);
}

static bool shears(const ulna_matrix *matrix) {
    bool found = false;
    for (int axis = 0; axis < 3; axis++) {
        const ulna_vec3 a = matrix_column(matrix, axis), b = matrix_column(matrix, (axis + 1) % 3);
        found |= fabsf(vec3_dot(a, b)) > NOTABLE_SHEAR * vec3_length(a) * vec3_length(b);
    }
    return found;
}

/* Some exporters write the identity beside a translation, rotation and scale that they mean. */
static void read_matrix(gltf_document *doc, const json_t *json, ulna_model_node *node) {
    float columns[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    ulna_gltf_floats(doc, json, "matrix", columns, 16);
    ulna_matrix matrix;
    bool is_identity = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            matrix.m[row][column] = columns[4 * column + row];
            is_identity &= matrix.m[row][column] == (row == column ? 1.0F : 0.0F);
        }
    }
    if (!is_identity) {
        node->rest = ulna_matrix_to_transform(&matrix, &ULNA_TRANSFORM_IDENTITY);
    }
    if (shears(&matrix)) {
        ulna_gltf_warn(doc, "node \"%s\": its matrix shears, which glTF forbids; that is dropped",
                       node->name);
    }
}

/* Lists of the wrong length occur; targets past the end have weight 0. */
static const float *read_weights(gltf_document *doc, const json_t *json, uint32_t mesh) {
    uint32_t given = 0;
    const json_t *list = ulna_gltf_list(doc, json, "weights", &given);
    if (given == 0) {
        const json_t *owner = json_array_get(json_object_get(doc->root, "meshes"), mesh);
        list = ulna_gltf_list(doc, owner, "weights", &given);
    }
    const uint32_t count = doc->model->meshes[mesh].morph_count;
    float *weights = given && count ? GLTF_NEW(doc, doc->model->arena, count, float) : NULL;
    for (uint32_t i = 0; weights && i < count; i++) {
        weights[i] = ulna_gltf_float(json_array_get(list, i));
    }
    return weights;
}

static void read_node(gltf_document *doc, const json_t *json, void *item) {
    ulna_model_node *node = item;
    *node = ulna_default_node();
    node->name = ulna_gltf_copy_name(doc, ulna_gltf_find(json, "name"));

    ulna_node animated = {ULNA_TRANSFORM_IDENTITY, true};
    ulna_gltf_read_properties(doc, json, ULNA_SCHEMA_NODE, &animated);
    node->rest = animated.transform;
    node->rest.rotation = ulna_gltf_unit_rotation(node->rest.rotation);
    read_matrix(doc, json, node);

    node->attachments.hidden = !animated.visible;
    node->attachments.camera = ulna_gltf_reference(doc, json, "camera", "cameras", false);
    node->attachments.light =
        ulna_gltf_reference(doc, json, "/extensions/KHR_lights_punctual/light",
                            ulna_gltf_schema_table(ULNA_SCHEMA_LIGHT), false);

    const uint32_t skin = ulna_gltf_reference(doc, json, "skin", "skins", false);
    const uint32_t mesh = ulna_gltf_reference(doc, json, "mesh", "meshes", false);
    const ulna_model_mesh *held = mesh == ULNA_NONE ? NULL : &doc->model->meshes[mesh];
    if (held && (held->index_count > 0 || held->morph_count > 0)) {
        node->mesh = mesh;
        node->skin = held->influence_count > 0 ? skin : ULNA_NONE;
        node->morph_weights = read_weights(doc, json, mesh);
    }
}

static void adopt_children(gltf_document *doc, const json_t *json, uint32_t parent) {
    uint32_t count = 0;
    const json_t *children = ulna_gltf_list(doc, json, "children", &count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index =
            ulna_gltf_index(doc, json_array_get(children, i), "children", "nodes");
        if (index == ULNA_NONE) {
            return;
        }
        ulna_model_node *child = &doc->model->nodes[index];
        if (child->parent != ULNA_NONE && child->parent != parent) {
            ulna_gltf_fail(doc, ULNA_ERROR_FORMAT,
                           "its child, node %u \"%.60s\", is also a child of node %u: nodes must "
                           "form trees, with one parent each and no cycle",
                           index, child->name, child->parent);
        }
        child->parent = parent;
    }
}

static void build_hierarchy(gltf_document *doc) {
    const json_t *list = json_object_get(doc->root, "nodes");
    for (uint32_t i = 0; i < doc->model->node_count && ulna_gltf_ok(doc); i++) {
        adopt_children(doc, json_array_get(list, i), i);
        ulna_gltf_leave(doc, "node", i, json_array_get(list, i));
    }
    if (ulna_gltf_ok(doc)) {
        ulna_gltf_take(doc, ulna_model_order_nodes(doc->model, doc->source->scratch,
                                                   &doc->node_places, doc->source->error));
    }
}

/* The model's indices for a list of the document's nodes. */
static uint32_t *read_node_list(gltf_document *doc, const json_t *json, const char *field,
                                ulna_arena *arena, uint32_t *count) {
    const json_t *list = ulna_gltf_list(doc, json, field, count);
    uint32_t *nodes = GLTF_NEW(doc, arena, *count, uint32_t);
    for (uint32_t i = 0; i < *count && ulna_gltf_ok(doc); i++) {
        const uint32_t index = ulna_gltf_index(doc, json_array_get(list, i), field, "nodes");
        nodes[i] = index == ULNA_NONE ? 0 : doc->node_places[index];
    }
    return nodes;
}

/* Other scenes' nodes stay, since skins and clips may use them. Their meshes are not shown. */
static void keep_default_scene(gltf_document *doc) {
    ulna_model *model = doc->model;
    uint32_t scene_count = 0, root_count = 0, dropped = 0;
    const json_t *scenes = ulna_gltf_list(doc, doc->root, "scenes", &scene_count);
    if (scene_count == 0) {
        return;
    }
    const uint32_t named = ulna_gltf_reference(doc, doc->root, "scene", "scenes", false);
    bool *shown = GLTF_NEW(doc, &doc->temporary, model->node_count, bool);
    if (!shown) {
        return;
    }
    const uint32_t index = named == ULNA_NONE ? 0 : named;
    const json_t *scene = ulna_gltf_entry(doc, scenes, index);
    const uint32_t *roots = read_node_list(doc, scene, "nodes", &doc->temporary, &root_count);
    if (!ulna_gltf_leave(doc, "scene", index, scene)) {
        return;
    }
    for (uint32_t i = 0; i < root_count; i++) {
        shown[roots[i]] = true;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        ulna_model_node *node = &model->nodes[i];
        shown[i] |= node->parent != ULNA_NONE && shown[node->parent];
        if (!shown[i] && node->mesh != ULNA_NONE) {
            node->mesh = node->skin = ULNA_NONE;
            node->morph_weights = NULL;
            dropped++;
        }
    }
    if (dropped > 0) {
        ulna_gltf_warn(doc, "meshes outside the default scene are left out (%u of them)", dropped);
    }
}

static void read_skin(gltf_document *doc, const json_t *json, void *item) {
    ulna_model_skin *skin = item;
    skin->nodes = read_node_list(doc, json, "joints", doc->model->arena, &skin->slot_count);
    skin->inverse_binds = GLTF_NEW(doc, doc->model->arena, skin->slot_count, ulna_matrix);
    const gltf_accessor *matrices = ulna_gltf_accessor(doc, json, "inverseBindMatrices", false);
    if (matrices && ulna_gltf_expect(doc, matrices, "\"inverseBindMatrices\"", ULNA_FLOAT4X4,
                                     skin->slot_count)) {
        ulna_gltf_unpack_floats(matrices, (gltf_selection){0, skin->slot_count, 12, 12},
                                (float *)skin->inverse_binds);
    }
    for (uint32_t i = 0; !matrices && i < skin->slot_count && ulna_gltf_ok(doc); i++) {
        skin->inverse_binds[i] = ULNA_MATRIX_IDENTITY;
    }
}

void ulna_gltf_read_nodes(gltf_document *doc) {
    ulna_model *model = doc->model;
    model->nodes = ulna_gltf_read_table(doc, "nodes", "node", sizeof(ulna_model_node), read_node,
                                        &model->node_count);
    build_hierarchy(doc);
    keep_default_scene(doc);
    model->skins = ulna_gltf_read_table(doc, "skins", "skin", sizeof(ulna_model_skin), read_skin,
                                        &model->skin_count);
}
