/* Morph targets, cut down to the vertices that they move. Sparse accessors are never spread out. */
#include "import/base/limits.h"
#include "import/gltf/mesh.h"
#include "runtime/base/algebra.h"

#include <math.h>
#include <string.h>

enum { POSITIONS, NORMALS, TANGENTS, KIND_COUNT, BLOCK = 32 };

/* One target at a time, with room for every vertex. */
typedef struct delta_list {
    uint32_t count;
    uint32_t *vertices;
    ulna_vec3 *deltas[KIND_COUNT];
    bool used[KIND_COUNT];
} delta_list;

/* Adds those of `count` vertices that any delta changes. `vertex` numbers the first in the mesh. */
static void add_block(delta_list *list, const gltf_accessor *const accessors[KIND_COUNT],
                      uint32_t first, uint32_t count, uint32_t vertex) {
    ulna_vec3 block[KIND_COUNT][BLOCK] = {0};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (accessors[kind]) {
            ulna_gltf_unpack_floats(accessors[kind], (gltf_selection){first, count, 3, 3},
                                    (float *)block[kind]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        bool changes = false;
        for (int kind = 0; kind < KIND_COUNT; kind++) {
            ulna_vec3 delta = block[kind][i];
            /* As with the normals and tangents themselves, a NaN is no reason to refuse. */
            if (kind != POSITIONS && !isfinite(delta.x + delta.y + delta.z)) {
                delta = (ulna_vec3){0, 0, 0};
            }
            list->deltas[kind][list->count] = delta;
            list->used[kind] |= !vec3_is_zero(delta);
            changes |= !vec3_is_zero(delta);
        }
        list->vertices[list->count] = vertex + i;
        list->count += changes;
    }
}

static void add_set(gltf_document *doc, const gltf_vertex_set *set, const json_t *target,
                    delta_list *list) {
    static const char *const names[KIND_COUNT] = {"POSITION", "NORMAL", "TANGENT"};
    const json_t *attributes = json_object_get(set->primitive, "attributes");
    const gltf_accessor *accessors[KIND_COUNT] = {0};
    for (int kind = 0; kind < KIND_COUNT && ulna_gltf_find(attributes, names[kind]); kind++) {
        accessors[kind] = ulna_gltf_accessor(doc, target, names[kind], false);
        if (accessors[kind]) {
            ulna_gltf_expect(doc, accessors[kind], names[kind], ULNA_FLOAT3, set->end);
        }
    }
    for (uint32_t first = set->first; first < set->end && ulna_gltf_spend(doc, BLOCK);) {
        uint32_t next = set->end;
        for (int kind = 0; kind < KIND_COUNT; kind++) {
            const uint32_t stored =
                accessors[kind] ? ulna_gltf_next_stored(accessors[kind], first) : next;
            next = stored < next ? stored : next;
        }
        const uint32_t count = set->end - next < BLOCK ? set->end - next : BLOCK;
        add_block(list, accessors, next, count, next - set->first + set->base);
        first = next + count;
    }
}

static void *keep(const gltf_mesh_reader *reader, const void *items, uint32_t count, size_t size) {
    void *copy = ulna_gltf_allocate(reader->doc, reader->vertex_arena, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static void read_morph(const gltf_mesh_reader *reader, uint32_t index, delta_list list) {
    gltf_document *doc = reader->doc;
    for (uint32_t i = 0; i < reader->set_count && ulna_gltf_ok(doc); i++) {
        const gltf_vertex_set *set = &reader->sets[i];
        add_set(doc, set, json_array_get(json_object_get(set->primitive, "targets"), index), &list);
        ulna_gltf_leave(doc, "primitive", set->primitive_index, NULL);
    }
    const json_t *names = ulna_gltf_find(reader->json, "/extras/targetNames");
    names = names ? names : ulna_gltf_find(reader->json, "/primitives/0/extras/targetNames");
    ulna_model_morph *morph = &reader->mesh->morphs[index];
    morph->name = ulna_gltf_copy_name(doc, json_array_get(names, index));
    morph->count = list.count;
    morph->vertices = keep(reader, list.vertices, list.count, sizeof(uint32_t));
    ulna_vec3 **const arrays[KIND_COUNT] = {&morph->positions, &morph->normals, &morph->tangents};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (kind == POSITIONS || list.used[kind]) {
            *arrays[kind] = keep(reader, list.deltas[kind], list.count, sizeof(ulna_vec3));
        }
    }
}

void ulna_gltf_read_morphs(const gltf_mesh_reader *reader) {
    gltf_document *doc = reader->doc;
    ulna_model_mesh *mesh = reader->mesh;
    /* Points and lines count too: their weights can still be animated, and used elsewhere. */
    const json_t *primitives = json_object_get(reader->json, "primitives");
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        uint32_t count = 0;
        ulna_gltf_list(doc, json_array_get(primitives, i), "targets", &count);
        mesh->morph_count = count > mesh->morph_count ? count : mesh->morph_count;
    }
    if (mesh->morph_count == 0) {
        return;
    }
    if (mesh->morph_count > ULNA_MAX_MORPHS) {
        ulna_gltf_fail(doc, ULNA_ERROR_LIMIT, "%u morph targets are past the limit of %d",
                       mesh->morph_count, ULNA_MAX_MORPHS);
    }
    mesh->morphs = GLTF_NEW(doc, doc->model->arena, mesh->morph_count, ulna_model_morph);
    delta_list empty = {.vertices = GLTF_NEW(doc, &doc->temporary, mesh->vertex_count, uint32_t)};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        empty.deltas[kind] = GLTF_NEW(doc, &doc->temporary, mesh->vertex_count, ulna_vec3);
    }
    for (uint32_t i = 0; i < mesh->morph_count && ulna_gltf_ok(doc); i++) {
        read_morph(reader, i, empty);
        ulna_gltf_leave(doc, "morph target", i, NULL);
    }
}
