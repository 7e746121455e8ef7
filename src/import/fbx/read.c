/* The FBX reader. docs/fbx.md says what it makes of a file. */
#include "import/fbx/scene.h"

static bool recognize(const unsigned char *data, size_t size) {
    return ulna_fbx_is_binary(data, size) || ulna_fbx_is_ascii(data, size);
}

/* Curves come before nodes, since what the clips do to scales decides the joints. */
static bool convert(fbx_scene *scene) {
    return ulna_fbx_read_settings(scene) &&
           (scene->graph.legacy ? ulna_fbx_read_takes(scene) : ulna_fbx_read_stacks(scene)) &&
           ulna_fbx_read_nodes(scene) && ulna_fbx_read_attachments(scene) &&
           ulna_fbx_read_meshes(scene) && ulna_fbx_read_values(scene) && ulna_fbx_bake_clips(scene);
}

static ulna_result read_fbx(const ulna_source *source) {
    fbx_scene scene = {.graph.tree.source = source,
                       .source = source,
                       .model = source->model,
                       .error = source->error};
    const bool read =
        ulna_fbx_parse(&scene.graph.tree) && ulna_fbx_read_graph(&scene.graph) && convert(&scene);
    ulna_fbx_tree_release(&scene.graph.tree);
    return read ? ULNA_OK : ulna_failure(source->error);
}

const ulna_reader ulna_fbx_reader = {recognize, read_fbx};
