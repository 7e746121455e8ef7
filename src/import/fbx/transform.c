/* A node's pivots, offsets and three rotations as one translation, rotation and scale. */
#include "import/fbx/node.h"

#include "runtime/base/blob.h"

static bool is_always_zero(const fbx_input *input) {
    return !input->animated && fbx_is_zero(input->rest);
}

void ulna_fbx_read_transform(const fbx_scene *scene, fbx_node *node) {
    static const char *const names[FBX_TRANSFORM_INPUT_COUNT] = {
        "Lcl Translation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
        "Lcl Scaling",     "Lcl Rotation",   "PreRotation",   "PostRotation"};
    const fbx_graph *graph = &scene->graph;
    const fbx_object *object = node->object;
    fbx_input *inputs = node->inputs;
    /* An inactive rotation space has no order of its own, and no pre- or post-rotation. */
    const bool active = ulna_fbx_property_integer(graph, object, "RotationActive", 1) &&
                        !ulna_fbx_property_integer(graph, object, "RotationSpaceForLimitOnly", 0);
    for (int i = 0; i < (active ? FBX_TRANSFORM_INPUT_COUNT : FBX_PRE_ROTATION); i++) {
        inputs[i] = fbx_input_of(scene, object, names[i], i == FBX_SCALING);
    }
    const int64_t order = ulna_fbx_property_integer(graph, object, "RotationOrder", FBX_XYZ);
    inputs[FBX_ROTATION].order = order >= 0 && order <= FBX_ZYX ? (fbx_order)order : FBX_XYZ;
    inputs[FBX_ROTATION].meaning = FBX_ANGLES;
    inputs[FBX_SCALING].meaning = FBX_SCALES;
    node->order = active ? inputs[FBX_ROTATION].order : FBX_XYZ;
    node->pre_rotation = ulna_fbx_from_euler(inputs[FBX_PRE_ROTATION].rest, FBX_XYZ);
    node->post_rotation = ulna_fbx_from_euler(inputs[FBX_POST_ROTATION].rest, FBX_XYZ);
    node->has_pivots = !is_always_zero(&inputs[FBX_ROTATION_PIVOT]) ||
                       !is_always_zero(&inputs[FBX_SCALING_OFFSET]) ||
                       !is_always_zero(&inputs[FBX_SCALING_PIVOT]);
    const int64_t inherit =
        ulna_fbx_property_integer(graph, object, "InheritType", FBX_MATRIX_PRODUCT);
    node->inherit = inherit == FBX_SCALE_ALONG_CHILD || inherit == FBX_DROP_PARENT_SCALE
                        ? (fbx_inherit)inherit
                        : FBX_MATRIX_PRODUCT;
}

static fbx_rotation side_rotation(const fbx_input *input, fbx_rotation rest, fbx_moment at) {
    return input->animated ? ulna_fbx_from_euler(fbx_vector_at(input, at), FBX_XYZ) : rest;
}

static inline fbx_rotation with_sides(const fbx_node *node, fbx_moment at, fbx_rotation q) {
    const fbx_input *pre = &node->inputs[FBX_PRE_ROTATION],
                    *post = &node->inputs[FBX_POST_ROTATION];
    if (!is_always_zero(pre)) {
        q = fbx_compose(side_rotation(pre, node->pre_rotation, at), q);
    }
    if (!is_always_zero(post)) {
        q = fbx_compose(q, fbx_inverse(side_rotation(post, node->post_rotation, at)));
    }
    return q;
}

static fbx_rotation local_rotation(const fbx_node *node, fbx_moment at) {
    const fbx_vector angles = fbx_vector_at(&node->inputs[FBX_ROTATION], at);
    return with_sides(node, at, ulna_fbx_from_euler(angles, node->order));
}

static bool is_aimed(const fbx_node *node) {
    return node->aim_axis != 2 && !node->aimed_by_helper;
}

/* The joint's translation, given the node's own. */
static inline fbx_vector joint_translation(const fbx_node *node, fbx_vector t, fbx_vector stretch) {
    t = fbx_scaled(fbx_times(t, stretch), node->parent_unit);
    return node->parent ? t : ulna_fbx_rotate(node->axes, t);
}

static void evaluate_translation(const void *context, fbx_moment at, double *value) {
    const fbx_node *node = context;
    const fbx_input *inputs = node->inputs;
    fbx_vector t = fbx_add(fbx_vector_at(&inputs[FBX_TRANSLATION], at),
                           fbx_vector_at(&inputs[FBX_ROTATION_OFFSET], at));
    if (node->has_pivots) {
        const fbx_vector pivot = fbx_vector_at(&inputs[FBX_ROTATION_PIVOT], at);
        const fbx_vector shrink = fbx_sub(FBX_ONES, fbx_vector_at(&inputs[FBX_SCALING], at));
        const fbx_vector scaled =
            fbx_add(fbx_vector_at(&inputs[FBX_SCALING_OFFSET], at),
                    fbx_times(shrink, fbx_vector_at(&inputs[FBX_SCALING_PIVOT], at)));
        t = fbx_add(fbx_add(t, pivot),
                    ulna_fbx_rotate(local_rotation(node, at), fbx_sub(scaled, pivot)));
    }
    t = joint_translation(node, t, ulna_fbx_product_at(&node->stretch, at));
    memcpy(value, t.v, sizeof t.v);
}

/* For a node without pivots. */
static void evaluate_translations(const void *context, fbx_moments at, fbx_columns *values) {
    const fbx_node *node = context;
    fbx_columns offsets, stretches;
    ulna_fbx_vectors_at(&node->inputs[FBX_TRANSLATION], at, values);
    ulna_fbx_vectors_at(&node->inputs[FBX_ROTATION_OFFSET], at, &offsets);
    ulna_fbx_products_at(&node->stretch, at, &stretches);
    for (size_t row = 0; row < at.count; row++) {
        const fbx_vector own = fbx_add(fbx_vector_in(values, row), fbx_vector_in(&offsets, row));
        fbx_set_row(values, row, joint_translation(node, own, fbx_vector_in(&stretches, row)).v, 3);
        values->v[3][row] = 0;
    }
}

/* The joint's rotation, given the node's own. */
static fbx_rotation joint_rotation(const fbx_node *node, fbx_rotation q) {
    q = node->parent ? q : fbx_compose(node->axes, q);
    return is_aimed(node) ? fbx_compose(q, node->aim) : q;
}

static void evaluate_rotation(const void *context, fbx_moment at, double *value) {
    const fbx_rotation q = joint_rotation(context, local_rotation(context, at));
    memcpy(value, q.v, sizeof q.v);
}

static void evaluate_rotations(const void *context, fbx_moments at, fbx_columns *values) {
    const fbx_node *node = context;
    fbx_columns angles;
    ulna_fbx_vectors_at(&node->inputs[FBX_ROTATION], at, &angles);
    ulna_fbx_from_eulers(&angles, at.count, node->order, values);
    const bool plain = node->parent && !is_aimed(node) &&
                       is_always_zero(&node->inputs[FBX_PRE_ROTATION]) &&
                       is_always_zero(&node->inputs[FBX_POST_ROTATION]);
    for (size_t row = 0; !plain && row < at.count; row++) {
        const fbx_moment moment = {at.clip, at.times[row]};
        const fbx_rotation own = with_sides(node, moment, fbx_rotation_in(values, row));
        fbx_set_row(values, row, joint_rotation(node, own).v, 4);
    }
}

/* The joint's scale, given the node's product. */
static inline fbx_vector joint_scale(const fbx_node *node, fbx_vector product) {
    const fbx_vector s = fbx_scaled(product, node->parent_unit / node->unit);
    fbx_vector turned = s;
    if (is_aimed(node)) {
        turned.v[2] = s.v[node->aim_axis];
        turned.v[node->aim_axis] = s.v[2];
    }
    return turned;
}

static void evaluate_scale(const void *context, fbx_moment at, double *value) {
    const fbx_node *node = context;
    const fbx_vector s = joint_scale(node, ulna_fbx_product_at(&node->scale, at));
    memcpy(value, s.v, sizeof s.v);
}

static void evaluate_scales(const void *context, fbx_moments at, fbx_columns *values) {
    const fbx_node *node = context;
    ulna_fbx_products_at(&node->scale, at, values);
    for (size_t row = 0; row < at.count; row++) {
        fbx_set_row(values, row, joint_scale(node, fbx_vector_in(values, row)).v, 3);
        values->v[3][row] = 0;
    }
}

static bool add_translation(fbx_scene *scene, const fbx_node *node, ulna_vec3 *rest) {
    const fbx_output description = {{ULNA_SCHEMA_NODE, node->joint, ULNA_NODE_TRANSLATION, 0},
                                    ULNA_FLOAT3,
                                    evaluate_translation,
                                    node,
                                    .affine = !node->has_pivots && !node->stretch.factors,
                                    .evaluate_batch =
                                        node->has_pivots ? NULL : evaluate_translations};
    fbx_output *output = ulna_fbx_add_output(scene, &description, rest);
    return ulna_fbx_depend(scene, output, node->inputs,
                           node->has_pivots ? FBX_TRANSFORM_INPUT_COUNT : FBX_ROTATION_PIVOT) &&
           ulna_fbx_depend_on_product(scene, output, &node->stretch);
}

bool ulna_fbx_add_transform(fbx_scene *scene, const fbx_node *node) {
    ulna_model_node *joints = scene->model->nodes;
    ulna_transform *rest = &joints[node->joint].rest, *scaled = &joints[node->scaled_joint].rest;
    const fbx_output rotation = {{ULNA_SCHEMA_NODE, node->joint, ULNA_NODE_ROTATION, 0},
                                 ULNA_FLOAT4,
                                 evaluate_rotation,
                                 .context = node,
                                 .evaluate_batch = evaluate_rotations};
    const fbx_output scale = {{ULNA_SCHEMA_NODE, node->scaled_joint, ULNA_NODE_SCALE, 0},
                              ULNA_FLOAT3,
                              evaluate_scale,
                              node,
                              .affine = !node->handed_down.factors,
                              .evaluate_batch = evaluate_scales};
    if (node->aimed_by_helper) {
        joints[node->aimed_joint].rest.rotation = fbx_to_quat(node->aim);
    }
    if (!add_translation(scene, node, &rest->translation) ||
        !ulna_fbx_depend(scene, ulna_fbx_add_output(scene, &rotation, &rest->rotation),
                         &node->inputs[FBX_ROTATION], FBX_TRANSFORM_INPUT_COUNT - FBX_ROTATION) ||
        !ulna_fbx_depend_on_product(scene, ulna_fbx_add_output(scene, &scale, &scaled->scale),
                                    &node->scale)) {
        return false;
    }
    const fbx_text name = ulna_fbx_name(&scene->graph, node->object);
    return (ulna_all_finite((const float *)rest, sizeof *rest / sizeof(float)) &&
            ulna_all_finite((const float *)&scaled->scale, 3)) ||
           FBX_FAIL(&scene->graph.tree, node->object->record->offset,
                    "the transform of node \"%.*s\" holds a NaN or an infinity", FBX_QUOTE(name));
}
