/* A mesh's primitives become its parts, over one array of vertices. */
#include "import/base/limits.h"
#include "import/gltf/format.h"
#include "import/gltf/mesh.h"
#include "import/gltf/steps.h"

#include <stdlib.h>
#include <string.h>

typedef struct triangle_list {
    uint32_t *corners; /* Into the primitive's accessors. */
    uint32_t corner_count;
    uint32_t material;
    uint32_t set;
} triangle_list;

/* The primitive's vertices in drawing order. */
static uint32_t *read_sequence(gltf_document *doc, const json_t *primitive, uint32_t vertex_count,
                               uint32_t *count) {
    const gltf_accessor *indices = ulna_gltf_accessor(doc, primitive, "indices", false);
    *count = indices ? indices->count : vertex_count;
    if (*count > ULNA_MAX_INDICES) {
        ulna_gltf_fail(doc, ULNA_ERROR_LIMIT, "%u indices are past the limit of %u", *count,
                       ULNA_MAX_INDICES);
    }
    uint32_t *sequence = GLTF_NEW(doc, &doc->temporary, *count, uint32_t);
    if (!sequence || (indices && !ulna_gltf_expect_indices(doc, indices))) {
        return NULL;
    }
    if (indices) {
        ulna_gltf_unpack_indices(indices, sequence);
    }
    for (uint32_t i = 0; i < *count; i++) {
        sequence[i] = indices ? sequence[i] : i;
        if (sequence[i] >= vertex_count) {
            ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "index %u is out of range (%u vertices)",
                           sequence[i], vertex_count);
            return NULL;
        }
    }
    return sequence;
}

static void make_triangles(gltf_document *doc, uint32_t mode, uint32_t *sequence, uint32_t count,
                           triangle_list *list) {
    if (mode == GLTF_TRIANGLES || count < 3) {
        list->corners = sequence;
        list->corner_count = count / 3 * 3;
        return;
    }
    list->corners = GLTF_NEW(doc, &doc->temporary, 3 * (count - 2), uint32_t);
    for (uint32_t i = 0; list->corners && i + 2 < count; i++) {
        const uint32_t strip[] = {i, i + 1 + i % 2, i + 2 - i % 2}, fan[] = {i + 1, i + 2, 0};
        for (int k = 0; k < 3; k++) {
            list->corners[list->corner_count++] =
                sequence[mode == GLTF_TRIANGLE_STRIP ? strip[k] : fan[k]];
        }
    }
}

/* Leaves the list empty for points and lines, and says whether it met them. */
static bool read_triangles(gltf_document *doc, const json_t *primitive, triangle_list *list) {
    const uint32_t mode = ulna_gltf_integer(doc, primitive, "mode", GLTF_TRIANGLES);
    if (mode > GLTF_TRIANGLE_FAN) {
        ulna_gltf_fail(doc, ULNA_ERROR_FORMAT, "%u is not a known mode", mode);
    }
    list->material = ulna_gltf_reference(doc, primitive, "material", "materials", false);
    const json_t *attributes = ulna_gltf_object(doc, primitive, "attributes");
    const gltf_accessor *positions = ulna_gltf_accessor(doc, attributes, "POSITION", false);
    if (!positions || mode < GLTF_TRIANGLES) {
        return true;
    }
    if (!positions->data && ulna_gltf_find(primitive, "/extensions/" GLTF_DRACO)) {
        ulna_gltf_refuse_extension(doc, GLTF_DRACO);
    }
    uint32_t count = 0;
    uint32_t *sequence = read_sequence(doc, primitive, positions->count, &count);
    if (sequence) {
        make_triangles(doc, mode, sequence, count, list);
    }
    return false;
}

static uint32_t find_set(gltf_mesh_reader *reader, json_t *known, const json_t *primitive,
                         uint32_t primitive_index) {
    json_t *identity = json_pack("[O,O?]", json_object_get(primitive, "attributes"),
                                 json_object_get(primitive, "targets"));
    char *key = json_dumps(identity, JSON_COMPACT | JSON_SORT_KEYS);
    uint32_t set = ulna_gltf_map_get(known, key);
    if (set == ULNA_NONE) {
        set = reader->set_count++;
        reader->sets[set] = (gltf_vertex_set){primitive, primitive_index, UINT32_MAX, 0, 0};
        ulna_gltf_map_put(reader->doc, known, key, set);
    }
    free(key);
    json_decref(identity);
    return set;
}

static void include_corners(gltf_vertex_set *set, const triangle_list *list) {
    for (uint32_t i = 0; i < list->corner_count; i++) {
        const uint32_t vertex = list->corners[i];
        set->first = vertex < set->first ? vertex : set->first;
        set->end = vertex >= set->end ? vertex + 1 : set->end;
    }
}

/* Returns a list for each of the mesh's parts. */
static triangle_list *read_primitives(gltf_mesh_reader *reader) {
    gltf_document *doc = reader->doc;
    uint32_t count = 0, skipped = 0;
    const json_t *primitives = ulna_gltf_list(doc, reader->json, "primitives", &count);
    triangle_list *lists = GLTF_NEW(doc, &doc->temporary, count, triangle_list);
    reader->sets = GLTF_NEW(doc, &doc->temporary, count, gltf_vertex_set);
    json_t *known = ulna_gltf_map_create(doc);
    for (uint32_t i = 0; i < count && ulna_gltf_ok(doc); i++) {
        const json_t *primitive = ulna_gltf_entry(doc, primitives, i);
        triangle_list list = {0};
        skipped += read_triangles(doc, primitive, &list);
        if (list.corner_count > 0) {
            list.set = find_set(reader, known, primitive, i);
            include_corners(&reader->sets[list.set], &list);
            lists[reader->mesh->part_count++] = list;
        }
        ulna_gltf_leave(doc, "primitive", i, NULL);
    }
    json_decref(known);
    if (skipped > 0) {
        ulna_gltf_warn(doc, "mesh \"%s\": points and lines are left out (%u of %u primitives)",
                       reader->mesh->name, skipped, count);
    }
    return lists;
}

static void place_sets(const gltf_mesh_reader *reader) {
    uint64_t total = 0;
    for (gltf_vertex_set *set = reader->sets; set < reader->sets + reader->set_count; set++) {
        set->base = (uint32_t)total;
        total += set->end - set->first;
    }
    if (total > ULNA_MAX_VERTICES) {
        ulna_gltf_fail(reader->doc, ULNA_ERROR_LIMIT, "%llu vertices are past the limit of %u",
                       (unsigned long long)total, ULNA_MAX_VERTICES);
    }
    reader->mesh->vertex_count = (uint32_t)total;
}

static void write_parts(const gltf_mesh_reader *reader, const triangle_list *lists) {
    gltf_document *doc = reader->doc;
    ulna_model_mesh *mesh = reader->mesh;
    uint64_t total = 0;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        total += lists[i].corner_count;
    }
    mesh->parts = GLTF_NEW(doc, doc->model->arena, mesh->part_count, ulna_mesh_part);
    mesh->indices = GLTF_NEW(doc, doc->model->arena, total, uint32_t);
    for (uint32_t i = 0; i < mesh->part_count && ulna_gltf_ok(doc); i++) {
        const triangle_list *list = &lists[i];
        const gltf_vertex_set *set = &reader->sets[list->set];
        mesh->parts[i] = (ulna_mesh_part){mesh->index_count, list->corner_count, list->material};
        for (uint32_t k = 0; k < list->corner_count; k++) {
            mesh->indices[mesh->index_count++] = list->corners[k] - set->first + set->base;
        }
    }
}

static void read_mesh(gltf_document *doc, const json_t *json, void *item) {
    ulna_model_mesh *mesh = item;
    mesh->name = ulna_gltf_copy_name(doc, ulna_gltf_find(json, "name"));
    const char *method = json_string_value(ulna_gltf_find(json, "/extras/skinning"));
    if (method && strcmp(method, "dual-quaternion") == 0) {
        mesh->skinning = ULNA_SKINNING_DUAL_QUATERNION;
    }
    gltf_mesh_reader reader = {.doc = doc, .json = json, .mesh = mesh};
    const triangle_list *lists = read_primitives(&reader);
    if (!ulna_gltf_ok(doc)) {
        return;
    }
    bool flat = false;
    for (uint32_t i = 0; i < reader.set_count; i++) {
        flat |= !ulna_gltf_find(reader.sets[i].primitive, "/attributes/NORMAL");
    }
    reader.vertex_arena = flat ? &doc->temporary : doc->model->arena;
    place_sets(&reader);
    write_parts(&reader, lists);
    ulna_gltf_read_vertices(&reader);
    ulna_gltf_read_morphs(&reader);
    if (flat && ulna_gltf_ok(doc)) {
        ulna_gltf_split_flat_faces(doc, mesh);
    }
}

void ulna_gltf_read_meshes(gltf_document *doc) {
    doc->model->meshes = ulna_gltf_read_table(doc, "meshes", "mesh", sizeof(ulna_model_mesh),
                                              read_mesh, &doc->model->mesh_count);
}
