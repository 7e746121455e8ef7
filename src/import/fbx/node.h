/*
 * A Model of the file, and the joints that it becomes.
 *
 * Each node has a unit: a length of 1 in its space in the file is that many metres in its joint's
 * space. Lengths are multiplied by it wherever they occur, so no joint needs a scale for units.
 *
 * Two inherit modes treat a parent's scale specially. While that scale is uniform, a plain local
 * transform still expresses them. Otherwise the parent is split: its own joint has no scale, and
 * a helper below it has. Children of those modes hang from the first, and all else from the second.
 */
#ifndef ULNA_FBX_NODE_H
#define ULNA_FBX_NODE_H

#include "import/fbx/animation.h"

typedef enum fbx_inherit {
    FBX_SCALE_ALONG_CHILD, /* RrSs */
    FBX_MATRIX_PRODUCT,    /* RSrs */
    FBX_DROP_PARENT_SCALE  /* Rrs, Maya's segment scale compensation. */
} fbx_inherit;

/* In this order, so that each output's inputs are one run. */
enum {
    FBX_TRANSLATION,
    FBX_ROTATION_OFFSET,
    FBX_ROTATION_PIVOT,
    FBX_SCALING_OFFSET,
    FBX_SCALING_PIVOT,
    FBX_SCALING,
    FBX_ROTATION,
    FBX_PRE_ROTATION,
    FBX_POST_ROTATION,
    FBX_TRANSFORM_INPUT_COUNT
};

/* A product of scales, of which some are animated. Products share the tails of their lists. */
typedef struct fbx_product {
    fbx_vector constant;
    const struct fbx_factor *factors;
    uint32_t factor_count;
    bool uniform; /* In every clip, at all times. */
} fbx_product;

typedef struct fbx_node {
    const fbx_object *object;
    struct fbx_node *parent, *first_child, *next_sibling;
    struct fbx_node *next;                       /* In the order of the joints. */
    const fbx_object *geometry, *light, *camera; /* Each may be NULL. */
    const fbx_record *bind_pose;                 /* Its PoseNode, or NULL. */
    bool is_bone;                                /* Of some skin. */

    fbx_inherit inherit;
    fbx_input inputs[FBX_TRANSFORM_INPUT_COUNT];
    fbx_order order;
    fbx_rotation pre_rotation, post_rotation; /* At rest. */
    bool has_pivots;
    fbx_rotation axes; /* The scene's at the top, and else none. */
    double unit, parent_unit;
    fbx_product stretch;     /* Of its translation, by a split parent. */
    fbx_product handed_down; /* What multiplies its own scale. */
    fbx_product scale;       /* Its joint's or its helper's, apart from units. */
    bool split;

    /* A turn of the joint that points -Z where a camera or light faces, and how it swaps axes. */
    fbx_rotation aim;
    int aim_axis; /* The axis that takes the place of z. */
    bool aimed_by_helper;

    uint32_t joint, scaled_joint, aimed_joint;
} fbx_node;

/* Reads the inputs of a node's transform. */
void ulna_fbx_read_transform(const fbx_scene *scene, fbx_node *node);

/* Decides on a node's split and unit. Its parent's are decided. */
bool ulna_fbx_resolve_inheritance(fbx_scene *scene, fbx_node *node);

/* Gives a node's joints their rest transforms and outputs. */
bool ulna_fbx_add_transform(fbx_scene *scene, const fbx_node *node);

fbx_vector ulna_fbx_product_at(const fbx_product *product, fbx_moment at);
void ulna_fbx_products_at(const fbx_product *product, fbx_moments at, fbx_columns *values);
bool ulna_fbx_depend_on_product(fbx_scene *scene, fbx_output *output, const fbx_product *product);

/* Whether a node's light or camera faces one way, which is then written to its aim. */
bool ulna_fbx_find_aim(const fbx_scene *scene, fbx_node *node);

#endif
