/* The glTF 2.0 reader. docs/gltf.md says what it keeps. */
#include "import/gltf/accessors.h"
#include "import/gltf/steps.h"

static ulna_result read_gltf(const ulna_source *source) {
    gltf_document doc = {.source = source, .model = source->model};
    ulna_gltf_parse(&doc);
    ulna_gltf_check_extensions(&doc);
    ulna_gltf_prepare_data(&doc);
    ulna_gltf_read_textures(&doc);
    ulna_gltf_read_appearance(&doc);
    ulna_gltf_read_meshes(&doc);
    ulna_gltf_read_nodes(&doc);
    ulna_gltf_read_animations(&doc);
    ulna_gltf_note_unread_files(&doc);
    ulna_arena_release(&doc.temporary);
    json_decref(doc.root);
    return doc.result;
}

const ulna_reader ulna_gltf_reader = {ulna_gltf_recognize, read_gltf};
