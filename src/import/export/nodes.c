/* Nodes, the lights and cameras on them, and the scene. */
#include "import/export/properties.h"
#include "import/export/steps.h"
#include "import/gltf/format.h"
#include "import/gltf/pointer.h"
#include "runtime/base/algebra.h"

/* The largest floats under a half and a quarter turn, and a stand-in for "more than zero". */
#define HALF_TURN 3.1415925F
#define QUARTER_TURN 1.5707963F
#define LEAST 1e-6F

static void write_light(ulna_document *document, ulna_light light) {
    static const char *const types[] = {GLTF_LIGHT_TYPE_NAMES};
    json_t *object =
        ulna_document_add(document, ulna_gltf_schema_table(ULNA_SCHEMA_LIGHT), light.name);
    ulna_document_set(document, object, "/type", json_string(types[light.type]));
    bool changed = false, nudged = false;
    ulna_clamp_floats(light.color, 3, 0, 1, &changed);
    ulna_clamp_floats(&light.intensity, 1, 0, FLT_MAX, &changed);
    ulna_clamp_floats(&light.range, 1, 0, FLT_MAX, &changed);
    if (light.type == ULNA_SPOT_LIGHT) {
        ulna_document_reach(document, object, "/spot");
        ulna_clamp_floats(&light.outer_cone_angle, 1, LEAST, QUARTER_TURN, &changed);
        ulna_clamp_floats(&light.inner_cone_angle, 1, 0, light.outer_cone_angle, &changed);
        /* glTF has no cone with a perfectly hard edge. */
        ulna_clamp_floats(&light.inner_cone_angle, 1, 0, light.outer_cone_angle - LEAST, &nudged);
    }
    ulna_export_note_clamping(document, "light", light.name, changed);
    const ulna_light defaults = ulna_default_light();
    ulna_export_properties(document, object, ULNA_SCHEMA_LIGHT, &light, &defaults);
}

static void fit_camera(ulna_camera *camera, bool *changed) {
    if (camera->orthographic) {
        *changed = camera->xmag == 0 || camera->ymag == 0;
        camera->xmag = camera->xmag != 0 ? camera->xmag : LEAST;
        camera->ymag = camera->ymag != 0 ? camera->ymag : LEAST;
    } else {
        ulna_clamp_floats(&camera->yfov, 1, LEAST, HALF_TURN, changed);
        ulna_clamp_floats(&camera->aspect_ratio, 1, 0, FLT_MAX, changed);
    }
    ulna_clamp_floats(&camera->znear, 1, camera->orthographic ? 0 : LEAST, FLT_MAX / 2, changed);
    if (camera->zfar <= camera->znear && (camera->orthographic || camera->zfar != 0)) {
        camera->zfar = camera->orthographic ? fmaxf(camera->znear * 2, 1 / LEAST) : 0;
        *changed = true;
    }
}

static void write_camera(ulna_document *document, ulna_camera camera) {
    const char *projection = camera.orthographic ? "/orthographic" : "/perspective";
    json_t *object = ulna_document_add(document, "/cameras", camera.name);
    ulna_document_set(document, object, "/type", json_string(projection + 1));
    ulna_document_reach(document, object, projection);
    bool changed = false;
    fit_camera(&camera, &changed);
    ulna_export_note_clamping(document, "camera", camera.name, changed);
    /* Zeros are left out, as glTF wants, but for the one place where zero is a distance. */
    const ulna_camera unstated = {.znear = -1};
    ulna_export_properties(document, object, ULNA_SCHEMA_CAMERA, &camera, &unstated);
}

static void write_node(ulna_document *document, uint32_t index) {
    const ulna_model_node *node = &document->model->nodes[index];
    json_t *object = ulna_document_add(document, "/nodes", node->name);
    const ulna_node defaults = {ULNA_TRANSFORM_IDENTITY, true};
    ulna_node rest = {node->rest, !node->attachments.hidden};
    rest.transform.rotation = ulna_export_rotation(rest.transform.rotation);
    ulna_export_properties(document, object, ULNA_SCHEMA_NODE, &rest, &defaults);
    if (node->attachments.light != ULNA_NONE) {
        ulna_document_set(document, object, "/extensions/KHR_lights_punctual/light",
                          json_integer(node->attachments.light));
    }
    if (node->attachments.camera != ULNA_NONE) {
        ulna_document_set(document, object, "/camera", json_integer(node->attachments.camera));
    }
    if (node->parent != ULNA_NONE) {
        ulna_document_push(document, ulna_document_item(document, "/nodes", node->parent),
                           "/children", json_integer(index));
    }
}

void ulna_export_nodes(ulna_document *document) {
    const ulna_model *model = document->model;
    for (uint32_t i = 0; i < model->light_count; i++) {
        write_light(document, model->lights[i]);
    }
    for (uint32_t i = 0; i < model->camera_count; i++) {
        write_camera(document, model->cameras[i]);
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        write_node(document, i);
    }
}

void ulna_export_scene(ulna_document *document) {
    const ulna_model *model = document->model;
    ulna_document_set(document, document->root, "/scene", json_integer(0));
    json_t *parent = ulna_document_add(document, "/scenes", "");
    const char *list = "/nodes";
    if (document->needs_common_root) {
        const size_t added = json_array_size(json_object_get(document->root, "nodes"));
        ulna_document_push(document, parent, list, json_integer((json_int_t)added));
        parent = ulna_document_add(document, "/nodes", ULNA_ADDED_NODE_NAME);
        list = "/children";
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].parent == ULNA_NONE) {
            ulna_document_push(document, parent, list, json_integer(i));
        }
    }
}
