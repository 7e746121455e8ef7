/* Meshes go through the asset's mesh builder, so an export deforms just as the runtime does. */
#include "import/export/accessors.h"
#include "import/export/properties.h"
#include "import/export/skins.h"
#include "import/export/steps.h"
#include "import/mesh/build.h"
#include "import/unpack/unpack.h"
#include "runtime/base/algebra.h"

#include <stdio.h>
#include <string.h>

/* What all primitives of one glTF mesh share. */
typedef struct mesh_writer {
    ulna_document *document;
    const ulna_model_mesh *source; /* As the model has it. */
    ulna_model_mesh built;
    json_t *node;
    json_t *shared; /* A primitive with only attributes and targets. */
} mesh_writer;

static void set_attribute(mesh_writer *writer, const char *name, int set, ulna_accessor_data data) {
    char place[40];
    snprintf(place, sizeof place, set < 0 ? "/attributes/%s" : "/attributes/%s_%d", name, set);
    ulna_document_set(writer->document, writer->shared, place,
                      ulna_export_accessor(writer->document, data));
}

static ulna_accessor_data attribute(const mesh_writer *writer, ulna_value_type type,
                                    const void *floats) {
    return ulna_float_data(ULNA_USE_ATTRIBUTE, type, writer->built.vertex_count, floats);
}

/* A set that a material reads must be there, even if only as zeros. */
static int count_uv_sets(const mesh_writer *writer) {
    uint32_t count = 0;
    for (uint32_t set = 0; set < ULNA_MAX_UV_SETS; set++) {
        count = writer->built.uvs[set] ? set + 1 : count;
    }
    for (uint32_t i = 0; i < writer->built.part_count; i++) {
        const uint32_t material = writer->built.parts[i].material;
        const uint32_t read = ulna_export_uv_sets_read(writer->document, material);
        count = read > count ? read : count;
    }
    return (int)count;
}

/* Exporters leave zeros where a triangle has no area in its texture. Any direction will do there.
 */
static void normalize_tangents(ulna_model_mesh *mesh) {
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const ulna_vec3 normal = mesh->normals[vertex];
        const ulna_vec3 across =
            vec3_normalize_or((ulna_vec3){normal.z, 0, -normal.x}, (ulna_vec3){1, 0, 0});
        float *tangent = mesh->tangents + 4 * vertex;
        const ulna_vec3 unit =
            vec3_normalize_or((ulna_vec3){tangent[0], tangent[1], tangent[2]}, across);
        memcpy(tangent, &unit, sizeof unit);
    }
}

static void write_vertices(mesh_writer *writer) {
    ulna_model_mesh *mesh = &writer->built;
    set_attribute(
        writer, "POSITION", -1,
        ulna_float_data(ULNA_USE_POSITIONS, ULNA_FLOAT3, mesh->vertex_count, mesh->positions));
    set_attribute(writer, "NORMAL", -1, attribute(writer, ULNA_FLOAT3, mesh->normals));
    if (mesh->tangents) {
        normalize_tangents(mesh);
        set_attribute(writer, "TANGENT", -1, attribute(writer, ULNA_FLOAT4, mesh->tangents));
    }
    const int uv_sets = count_uv_sets(writer);
    for (int set = 0; set < uv_sets; set++) {
        set_attribute(writer, "TEXCOORD", set, attribute(writer, ULNA_FLOAT2, mesh->uvs[set]));
    }
    if (mesh->colors) {
        bool changed = false;
        ulna_clamp_floats(mesh->colors, (size_t)mesh->vertex_count * 4, 0, 1, &changed);
        ulna_export_note_clamping(writer->document, "mesh", writer->source->name, changed);
        set_attribute(writer, "COLOR", 0, attribute(writer, ULNA_FLOAT4, mesh->colors));
    }
}

static void write_influences(mesh_writer *writer, ulna_skin_writer *skins, uint32_t influences) {
    ulna_model_mesh *mesh = &writer->built;
    const size_t count = mesh->vertex_count;
    const uint32_t skin =
        ulna_skin_writer_add(skins, mesh->slots, mesh->weights, count * ULNA_MAX_INFLUENCES);
    ulna_document_set(writer->document, writer->node, "/skin", json_integer(skin));
    uint16_t *joints = ULNA_SCRATCH(writer->document, count * 4, uint16_t);
    float *weights = ULNA_SCRATCH(writer->document, count * 4, float);
    for (uint32_t first = 0; joints && weights && first < influences; first += 4) {
        for (size_t vertex = 0; vertex < count; vertex++) {
            const size_t from = vertex * ULNA_MAX_INFLUENCES + first;
            memcpy(joints + vertex * 4, mesh->slots + from, 4 * sizeof *joints);
            memcpy(weights + vertex * 4, mesh->weights + from, 4 * sizeof *weights);
        }
        ulna_accessor_data places = attribute(writer, ULNA_UINT4, joints);
        places.component_type = GLTF_UNSIGNED_SHORT;
        set_attribute(writer, "JOINTS", (int)first / 4, places);
        set_attribute(writer, "WEIGHTS", (int)first / 4, attribute(writer, ULNA_FLOAT4, weights));
    }
}

/* Viewers want every target of a mesh to move the same attributes. */
static void write_targets(mesh_writer *writer, const ulna_mesh *mesh) {
    static const char *const places[] = {"/POSITION", "/NORMAL", "/TANGENT"};
    ulna_document *document = writer->document;
    const uint32_t count = writer->built.vertex_count, morph_count = writer->source->morph_count;
    bool has[3] = {true};
    for (uint32_t morph = 0; morph < morph_count; morph++) {
        has[1] |= writer->source->morphs[morph].normals != NULL;
        has[2] |= writer->source->morphs[morph].tangents && writer->built.tangents;
    }
    ulna_vec3 *deltas[3] = {0};
    for (int kind = 0; kind < 3 && morph_count > 0; kind++) {
        deltas[kind] = has[kind] ? ULNA_SCRATCH(document, count, ulna_vec3) : NULL;
    }
    for (uint32_t morph = 0; morph < morph_count && ulna_document_ok(document); morph++) {
        ulna_mesh_read_morph(mesh, morph, (float *)deltas[0], (float *)deltas[1],
                             (float *)deltas[2]);
        json_t *target = json_object();
        for (int kind = 0; kind < 3; kind++) {
            const ulna_accessor_use use = kind == 0 ? ULNA_USE_POSITIONS : ULNA_USE_ATTRIBUTE;
            if (deltas[kind]) {
                ulna_document_set(document, target, places[kind],
                                  ulna_export_deltas(document, use, deltas[kind], count));
            }
        }
        ulna_document_push(document, writer->shared, "/targets", target);
    }
}

static json_t *write_indices(mesh_writer *writer, const ulna_mesh_part *part) {
    const uint32_t *indices = writer->built.indices + part->first_index;
    ulna_accessor_data data = {ULNA_USE_INDICES, GLTF_UNSIGNED_INT, "SCALAR", 1, part->index_count,
                               indices};
    uint16_t *narrow = writer->built.vertex_count <= UINT16_MAX
                           ? ULNA_SCRATCH(writer->document, part->index_count, uint16_t)
                           : NULL;
    if (narrow) {
        for (uint32_t i = 0; i < part->index_count; i++) {
            narrow[i] = (uint16_t)indices[i];
        }
        data.component_type = GLTF_UNSIGNED_SHORT;
        data.data = narrow;
    }
    return ulna_export_accessor(writer->document, data);
}

static void write_parts(mesh_writer *writer, json_t *object) {
    for (uint32_t i = 0; i < writer->built.part_count; i++) {
        const ulna_mesh_part *part = &writer->built.parts[i];
        if (part->index_count == 0) {
            continue;
        }
        json_t *primitive = json_copy(writer->shared);
        ulna_document_set(writer->document, primitive, "/indices", write_indices(writer, part));
        if (part->material != ULNA_NONE) {
            ulna_document_set(writer->document, primitive, "/material",
                              json_integer(part->material));
        }
        ulna_document_push(writer->document, object, "/primitives", primitive);
    }
}

static void write_triangles(mesh_writer *writer, json_t *object, const ulna_mesh *mesh,
                            ulna_skin_writer *skins) {
    ulna_document *document = writer->document;
    if (!ulna_unpack_vertices(mesh, &document->scratch, &writer->built, document->error)) {
        return;
    }
    write_vertices(writer);
    if (writer->built.slots) {
        write_influences(writer, skins, ulna_mesh_describe(mesh).max_influences);
    }
    write_targets(writer, mesh);
    write_parts(writer, object);
}

/* glTF has morph weights only on meshes, so weights without triangles ride on a single point. */
static void write_point(mesh_writer *writer, json_t *object) {
    ulna_document *document = writer->document;
    const ulna_vec3 origin = {0, 0, 0};
    const ulna_accessor_data data = ulna_float_data(ULNA_USE_POSITIONS, ULNA_FLOAT3, 1, &origin);
    set_attribute(writer, "POSITION", -1, data);
    for (uint32_t morph = 0; morph < writer->source->morph_count; morph++) {
        ulna_document_push(document, writer->shared, "/targets",
                           json_pack("{s:o}", "POSITION", ulna_export_accessor(document, data)));
    }
    ulna_document_set(document, writer->shared, "/mode", json_integer(0));
    ulna_document_push(document, object, "/primitives", json_incref(writer->shared));
}

static void write_mesh(ulna_document *document, uint32_t holder, const ulna_mesh *mesh,
                       ulna_skin_writer *skins) {
    const ulna_model_node *node = &document->model->nodes[holder];
    const ulna_model_mesh *source = &document->model->meshes[node->mesh];
    mesh_writer writer = {.document = document,
                          .source = source,
                          .node = ulna_document_item(document, "/nodes", holder),
                          .shared = json_object()};
    const size_t index = json_array_size(json_object_get(document->root, "meshes"));
    ulna_document_set(document, writer.node, "/mesh", json_integer((json_int_t)index));
    json_t *object = ulna_document_add(document, "/meshes", source->name);
    if (mesh) {
        write_triangles(&writer, object, mesh, skins);
    } else {
        write_point(&writer, object);
    }
    json_decref(writer.shared);
    for (uint32_t morph = 0; morph < source->morph_count; morph++) {
        const float weight = node->morph_weights ? node->morph_weights[morph] : 0;
        ulna_document_push(document, object, "/weights", json_real(weight));
        ulna_document_push(document, object, "/extras/targetNames",
                           json_string(source->morphs[morph].name));
    }
    if (source->skinning == ULNA_SKINNING_DUAL_QUATERNION) {
        ulna_document_set(document, object, "/extras/skinning", json_string("dual-quaternion"));
    }
}

static void write_meshes(ulna_document *document, const ulna_built_meshes *built,
                         ulna_skin_writer *skins) {
    const ulna_model *model = document->model;
    uint32_t next = 0;
    for (uint32_t node = 0; node < model->node_count && ulna_document_ok(document); node++) {
        const uint32_t source = model->nodes[node].mesh;
        if (next < built->mesh_count && ulna_mesh_describe(built->meshes[next]).joint == node) {
            write_mesh(document, node, built->meshes[next++], skins);
        } else if (source != ULNA_NONE && model->meshes[source].morph_count > 0) {
            write_mesh(document, node, NULL, skins);
        }
        ulna_arena_release(&document->scratch);
    }
    ulna_skin_writer_finish(skins);
}

void ulna_export_meshes(ulna_document *document) {
    ulna_arena arena = {0};
    ulna_built_meshes built;
    ulna_skin_writer skins;
    if (ulna_meshes_build(document->model, &arena, &built, document->error) == ULNA_OK &&
        ulna_skin_writer_start(&skins, document, built.skin, &arena)) {
        write_meshes(document, &built, &skins);
    }
    ulna_arena_release(&arena);
}
