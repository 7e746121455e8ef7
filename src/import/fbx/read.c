/* The FBX reader. docs/fbx.md says what it makes of a file. */
#include "import/fbx/scene.h"

static bool recognize(const unsigned char *data, size_t size) {
    return fbx_is_binary(data, size) || fbx_is_ascii(data, size);
}

static bool parse(fbx_tree *tree) {
    tree->root = fbx_new_record(tree, 0, 0, 0);
    if (!tree->root) {
        return false;
    }
    return fbx_is_binary(tree->source->data, tree->source->size) ? fbx_parse_binary(tree)
                                                                 : fbx_parse_ascii(tree);
}

/* Curves come before nodes, since what the clips do to scales decides the joints. */
static bool convert(fbx_scene *scene) {
    return fbx_read_settings(scene) &&
           (scene->graph.legacy ? fbx_read_takes(scene) : fbx_read_stacks(scene)) &&
           fbx_read_nodes(scene) && fbx_read_attachments(scene) && fbx_read_meshes(scene) &&
           fbx_read_values(scene) && fbx_bake_clips(scene);
}

static ulna_result read_fbx(const ulna_source *source) {
    fbx_scene scene = {.graph.tree.source = source,
                       .source = source,
                       .model = source->model,
                       .error = source->error};
    const bool read = parse(&scene.graph.tree) && fbx_read_graph(&scene.graph) && convert(&scene);
    fbx_tree_release(&scene.graph.tree);
    return read ? ULNA_OK : ulna_failure(source->error);
}

const ulna_reader ulna_fbx_reader = {recognize, read_fbx};
