/* The hierarchy: which joints there are, in which order, and below which parents. */
#include "import/fbx/node.h"

/* Before version 7000 a Model holds its own mesh, light or camera. */
static const fbx_object *attribute(const fbx_scene *scene, const fbx_object *model, fbx_kind kind,
                                   const char *subtype) {
    const fbx_object *linked = ulna_fbx_source(model, kind);
    const bool own = scene->graph.legacy && fbx_is(ulna_fbx_subtype(&scene->graph, model), subtype);
    return own && !linked ? model : linked;
}

static void read_node(const fbx_scene *scene, const fbx_object *model, fbx_node *node) {
    node->object = model;
    node->geometry = attribute(scene, model, FBX_MESH, "Mesh");
    node->light = attribute(scene, model, FBX_LIGHT, "Light");
    node->camera = attribute(scene, model, FBX_CAMERA, "Camera");
    node->joint = ULNA_NONE;
    for (const fbx_link *link = model->outgoing; link; link = link->next_outgoing) {
        node->is_bone |= link->destination->kind == FBX_CLUSTER;
        if (!node->parent && link->destination->kind == FBX_MODEL &&
            ulna_fbx_link_property(link).size == 0) {
            node->parent = link->destination->made;
        }
    }
    ulna_fbx_read_transform(scene, node);
}

static void read_bind_poses(const fbx_graph *graph) {
    for (const fbx_object *pose = graph->first[FBX_POSE]; pose; pose = pose->next_of_kind) {
        for (const fbx_record *entry = fbx_child(pose->record, "PoseNode"); entry;
             entry = fbx_next_alike(entry)) {
            const fbx_object *object = ulna_fbx_lookup(graph, fbx_child(entry, "Node"), 0);
            fbx_node *node = object && object->kind == FBX_MODEL ? object->made : NULL;
            if (node && !node->bind_pose) {
                node->bind_pose = entry;
            }
        }
    }
}

/* Depth first, with siblings in the file's order. Nodes on or below a cycle are never reached. */
static void order_nodes(fbx_scene *scene, fbx_node *nodes, uint32_t count) {
    for (uint32_t i = count; i-- > 0;) {
        fbx_node **first = nodes[i].parent ? &nodes[i].parent->first_child : &scene->first_node;
        nodes[i].next_sibling = *first;
        *first = &nodes[i];
    }
    for (fbx_node *node = scene->first_node; node; node = node->next) {
        const fbx_node *climber = node;
        while (!node->first_child && !climber->next_sibling && climber->parent) {
            climber = climber->parent;
        }
        node->next = node->first_child ? node->first_child : climber->next_sibling;
        node->joint = 0;
    }
}

static bool refuse_cycles(const fbx_scene *scene, const fbx_node *nodes, uint32_t count) {
    for (const fbx_node *node = nodes; node < nodes + count; node++) {
        if (node->joint == ULNA_NONE) {
            for (uint32_t step = 0; step < count; step++) {
                node = node->parent;
            }
            const fbx_text name = ulna_fbx_name(&scene->graph, node->object);
            return FBX_FAIL(&scene->graph.tree, node->object->record->offset,
                            "node \"%.*s\" is its own ancestor: the connections form a cycle",
                            FBX_QUOTE(name));
        }
    }
    return true;
}

static bool add_joint(fbx_scene *scene, const fbx_node *node, const char *suffix, uint32_t parent,
                      uint32_t *index) {
    ulna_model *model = scene->model;
    const fbx_text name = ulna_fbx_name(&scene->graph, node->object);
    ulna_model_node *joint = &model->nodes[ *index = model->node_count++];
    *joint = ulna_default_node();
    joint->parent = parent;
    joint->name =
        ulna_arena_format(model->arena, scene->error, "%.*s%s", (int)name.size, name.chars, suffix);
    return joint->name != NULL;
}

static bool add_joints(fbx_scene *scene, fbx_node *node) {
    const fbx_node *parent = node->parent;
    const uint32_t above = !parent                               ? ULNA_NONE
                           : node->inherit == FBX_MATRIX_PRODUCT ? parent->scaled_joint
                                                                 : parent->joint;
    if (!add_joint(scene, node, "", above, &node->joint)) {
        return false;
    }
    node->scaled_joint = node->joint;
    if (node->split &&
        !add_joint(scene, node, ULNA_SCALE_HELPER_SUFFIX, node->joint, &node->scaled_joint)) {
        return false;
    }
    node->aimed_joint = node->scaled_joint;
    return (!node->aimed_by_helper ||
            add_joint(scene, node, " (aim)", node->scaled_joint, &node->aimed_joint)) &&
           ulna_fbx_add_transform(scene, node);
}

static bool make_joints(fbx_scene *scene) {
    size_t count = 0;
    for (fbx_node *node = scene->first_node; node; node = node->next) {
        if (!ulna_fbx_resolve_inheritance(scene, node)) {
            return false;
        }
        /* Turning the node's own joint would also turn whatever else it carries. */
        node->aimed_by_helper = ulna_fbx_find_aim(scene, node) &&
                                (node->first_child || node->geometry || node->is_bone);
        count += 1U + node->split + node->aimed_by_helper;
    }
    scene->model->nodes = FBX_KEPT(scene, count, ulna_model_node);
    scene->rest_matrices = FBX_SCRATCH(scene, count, ulna_matrix);
    bool made = scene->model->nodes && scene->rest_matrices;
    for (fbx_node *node = scene->first_node; made && node; node = node->next) {
        made = add_joints(scene, node);
    }
    if (made) {
        ulna_model_rest_matrices(scene->model, scene->rest_matrices);
    }
    return made;
}

bool ulna_fbx_read_nodes(fbx_scene *scene) {
    const fbx_graph *graph = &scene->graph;
    const uint32_t count = graph->counts[FBX_MODEL];
    if (count > ULNA_MAX_JOINTS) {
        return FBX_PAST_LIMIT(&graph->tree, graph->first[FBX_MODEL]->record->offset,
                              "%u nodes are past the limit of %d", count, ULNA_MAX_JOINTS);
    }
    fbx_node *nodes = FBX_SCRATCH(scene, count, fbx_node), *next = nodes;
    if (!nodes) {
        return false;
    }
    for (fbx_object *model = graph->first[FBX_MODEL]; model; model = model->next_of_kind) {
        model->made = next++;
    }
    for (fbx_object *model = graph->first[FBX_MODEL]; model; model = model->next_of_kind) {
        read_node(scene, model, model->made);
    }
    read_bind_poses(graph);
    order_nodes(scene, nodes, count);
    return refuse_cycles(scene, nodes, count) && make_joints(scene);
}
