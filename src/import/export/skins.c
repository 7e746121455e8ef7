#include "import/export/skins.h"

#include "import/export/accessors.h"
#include "import/export/steps.h"

bool ulna_skin_writer_start(ulna_skin_writer *writer, ulna_document *document, ulna_skin palette,
                            ulna_arena *arena) {
    const ulna_model *model = document->model;
    *writer = (ulna_skin_writer){.document = document, .palette = palette};
    writer->roots = ULNA_NEW(arena, model->node_count, uint32_t, document->error);
    writer->node_skins = ULNA_NEW(arena, model->node_count, uint32_t, document->error);
    writer->slot_skins = ULNA_NEW(arena, palette.slot_count, uint32_t, document->error);
    writer->slot_places = ULNA_NEW(arena, palette.slot_count, uint16_t, document->error);
    writer->listed = ULNA_NEW(arena, palette.slot_count, uint32_t, document->error);
    for (uint32_t node = 0; writer->roots && node < model->node_count; node++) {
        const uint32_t parent = model->nodes[node].parent;
        writer->roots[node] = parent == ULNA_NONE ? node : writer->roots[parent];
    }
    return ulna_document_ok(document);
}

static json_t *open_skin(const ulna_skin_writer *writer) {
    return ulna_document_item(writer->document, "/skins", writer->skin_count - 1);
}

void ulna_skin_writer_finish(ulna_skin_writer *writer) {
    ulna_document *document = writer->document;
    float *columns = ULNA_SCRATCH(document, (size_t)writer->listed_count * 16, float);
    if (!columns || writer->listed_count == 0) {
        return;
    }
    for (uint32_t i = 0; i < writer->listed_count; i++) {
        const ulna_matrix *matrix = &writer->palette.inverse_binds[writer->listed[i]];
        for (uint32_t cell = 0; cell < 12; cell++) {
            columns[i * 16 + cell % 4 * 4 + cell / 4] = matrix->m[cell / 4][cell % 4];
        }
        columns[i * 16 + 15] = 1;
    }
    const ulna_accessor_data data =
        ulna_float_data(ULNA_USE_INVERSE_BINDS, ULNA_FLOAT4X4, writer->listed_count, columns);
    ulna_document_set(document, open_skin(writer), "/inverseBindMatrices",
                      ulna_export_accessor(document, data));
    writer->listed_count = 0;
}

/* One mesh with two inverse binds on a joint gets a second node in the very same place. */
static uint32_t add_twin(ulna_document *document, uint32_t node) {
    const uint32_t twin = ulna_document_push(document, document->root, "/nodes",
                                             json_pack("{s:s}", "name", ULNA_ADDED_NODE_NAME));
    ulna_document_push(document, ulna_document_item(document, "/nodes", node), "/children",
                       json_integer(twin));
    return twin;
}

static void list_slot(ulna_skin_writer *writer, uint32_t slot) {
    ulna_document *document = writer->document;
    const uint32_t joint = writer->palette.joints[slot];
    const bool taken = writer->node_skins[joint] == writer->skin_count;
    ulna_document_push(document, open_skin(writer), "/joints",
                       json_integer(taken ? add_twin(document, joint) : joint));
    writer->node_skins[joint] = writer->slot_skins[slot] = writer->skin_count;
    writer->slot_places[slot] = (uint16_t)writer->listed_count;
    writer->listed[writer->listed_count++] = slot;
    document->needs_common_root |=
        writer->roots[joint] != writer->roots[writer->palette.joints[writer->listed[0]]];
}

static bool fits_open_skin(const ulna_skin_writer *writer, const uint16_t *slots,
                           const float *weights, size_t count) {
    const uint32_t open = writer->skin_count;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] > 0 && writer->slot_skins[slots[i]] != open &&
            writer->node_skins[writer->palette.joints[slots[i]]] == open) {
            return false;
        }
    }
    return open > 0;
}

uint32_t ulna_skin_writer_add(ulna_skin_writer *writer, uint16_t *slots, const float *weights,
                              size_t count) {
    if (!fits_open_skin(writer, slots, weights, count)) {
        ulna_skin_writer_finish(writer);
        ulna_document_add(writer->document, "/skins", "");
        writer->skin_count++;
        writer->listed_count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (weights[i] > 0 && writer->slot_skins[slots[i]] != writer->skin_count) {
            list_slot(writer, slots[i]);
        }
        slots[i] = weights[i] > 0 ? writer->slot_places[slots[i]] : 0;
    }
    return writer->skin_count - 1;
}
