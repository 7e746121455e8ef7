#include "import/mesh/build.h"

#include "import/mesh/draft.h"

static const ulna_mesh *build_mesh(const slot_table *table, uint32_t node, ulna_arena *arena,
                                   ulna_error *error) {
    mesh_draft draft = {.table = table,
                        .node = node,
                        .source = ulna_node_triangles(table->model, node),
                        .error = error};
    const bool drafted = ulna_draft_weld(&draft) && ulna_draft_order_triangles(&draft) &&
                         ulna_draft_pack_lanes(&draft) && ulna_draft_batch_blocks(&draft);
    const ulna_mesh *mesh = drafted ? ulna_draft_write(&draft, arena) : NULL;
    ulna_arena_release(&draft.arena);
    if (!mesh) {
        ulna_error_prefix(error, "mesh \"%s\"", draft.source->name ? draft.source->name : "");
    }
    return mesh;
}

static ulna_result build_all(const slot_table *table, ulna_arena *arena, ulna_built_meshes *built,
                             ulna_error *error) {
    const ulna_model *model = table->model;
    *built =
        (ulna_built_meshes){.meshes = ULNA_NEW(arena, model->node_count, const ulna_mesh *, error),
                            .skin = table->skin};
    if (!built->meshes) {
        return ulna_failure(error);
    }
    for (uint32_t node = 0; node < model->node_count; node++) {
        if (ulna_node_triangles(model, node)) {
            const ulna_mesh *mesh = build_mesh(table, node, arena, error);
            if (!mesh) {
                return ulna_failure(error);
            }
            built->meshes[built->mesh_count++] = mesh;
        }
    }
    return ULNA_OK;
}

ulna_result ulna_meshes_build(ulna_model *model, ulna_arena *arena, ulna_built_meshes *built,
                              ulna_error *error) {
    ulna_arena temporary = {0};
    slot_table table;
    ulna_result result = ulna_slot_table_create(model, arena, &temporary, &table, error);
    if (result == ULNA_OK) {
        result = build_all(&table, arena, built, error);
    }
    ulna_arena_release(&temporary);
    return result;
}
