/* glTF shades a primitive without normals flat, so its triangles cannot share vertices. */
#include "import/gltf/mesh.h"
#include "runtime/base/algebra.h"

#include <string.h>

/* Copies of a vertex lie side by side, which keeps a morph's vertices in rising order. */
typedef struct vertex_split {
    gltf_document *doc;
    uint32_t *starts; /* The first copy of each vertex, and then the total. */
} vertex_split;

static bool lacks_normal(const ulna_model_mesh *mesh, uint32_t vertex) {
    return !mesh->normals || vec3_dot(mesh->normals[vertex], mesh->normals[vertex]) == 0;
}

/* Repeats each item for every copy of its vertex. `vertices` is NULL where item i is vertex i. */
static void *repeat(const vertex_split *split, const void *items, size_t size,
                    const uint32_t *vertices, uint32_t count, uint32_t total) {
    char *copies =
        items ? ulna_gltf_allocate(split->doc, split->doc->model->arena, total, size) : NULL;
    char *next = copies;
    for (uint32_t i = 0; copies && i < count; i++) {
        const uint32_t vertex = vertices ? vertices[i] : i;
        for (uint32_t copy = split->starts[vertex]; copy < split->starts[vertex + 1]; copy++) {
            memcpy(next, (const char *)items + i * size, size);
            next += size;
        }
    }
    return copies;
}

static void split_morph(const vertex_split *split, ulna_model_morph *morph) {
    const ulna_model_morph old = *morph;
    morph->count = 0;
    for (uint32_t i = 0; i < old.count; i++) {
        morph->count += split->starts[old.vertices[i] + 1] - split->starts[old.vertices[i]];
    }
    ulna_vec3 **const arrays[] = {&morph->positions, &morph->normals, &morph->tangents};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        *arrays[i] =
            repeat(split, *arrays[i], sizeof(ulna_vec3), old.vertices, old.count, morph->count);
    }
    uint32_t *vertices =
        repeat(split, old.vertices, sizeof(uint32_t), old.vertices, old.count, morph->count);
    for (uint32_t i = 0, previous = ULNA_NONE; vertices && i < morph->count; i++) {
        const uint32_t vertex = vertices[i];
        vertices[i] = vertex == previous ? vertices[i - 1] + 1 : split->starts[vertex];
        previous = vertex;
    }
    morph->vertices = vertices;
}

static void split_attributes(const vertex_split *split, ulna_model_mesh *mesh) {
    const uint32_t count = mesh->vertex_count, total = split->starts[count];
    const size_t influences = mesh->influence_count;
    mesh->positions = repeat(split, mesh->positions, sizeof(ulna_vec3), NULL, count, total);
    mesh->normals = mesh->normals
                        ? repeat(split, mesh->normals, sizeof(ulna_vec3), NULL, count, total)
                        : GLTF_NEW(split->doc, split->doc->model->arena, total, ulna_vec3);
    mesh->tangents = repeat(split, mesh->tangents, 4 * sizeof(float), NULL, count, total);
    mesh->colors = repeat(split, mesh->colors, 4 * sizeof(float), NULL, count, total);
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        mesh->uvs[set] = repeat(split, mesh->uvs[set], 2 * sizeof(float), NULL, count, total);
    }
    mesh->slots = repeat(split, mesh->slots, influences * sizeof(uint16_t), NULL, count, total);
    mesh->weights = repeat(split, mesh->weights, influences * sizeof(float), NULL, count, total);
    mesh->vertex_count = total;
}

static void give_face_normals(ulna_model_mesh *mesh) {
    for (const uint32_t *face = mesh->indices; face < mesh->indices + mesh->index_count;
         face += 3) {
        const ulna_vec3 origin = mesh->positions[face[0]];
        const ulna_vec3 across = vec3_cross(vec3_sub(mesh->positions[face[1]], origin),
                                            vec3_sub(mesh->positions[face[2]], origin));
        for (int corner = 0; corner < 3; corner++) {
            if (lacks_normal(mesh, face[corner])) {
                mesh->normals[face[corner]] = vec3_normalize_or(across, (ulna_vec3){0, 0, 0});
            }
        }
    }
}

void ulna_gltf_split_flat_faces(gltf_document *doc, ulna_model_mesh *mesh) {
    const vertex_split split = {doc,
                                GLTF_NEW(doc, &doc->temporary, mesh->vertex_count + 1, uint32_t)};
    uint32_t *taken = GLTF_NEW(doc, &doc->temporary, mesh->vertex_count, uint32_t);
    if (!split.starts || !taken) {
        return;
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t *copies = &split.starts[mesh->indices[i] + 1];
        *copies = lacks_normal(mesh, mesh->indices[i]) ? *copies + 1 : 1;
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        split.starts[vertex + 1] += split.starts[vertex];
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t vertex = mesh->indices[i];
        mesh->indices[i] =
            split.starts[vertex] + (lacks_normal(mesh, vertex) ? taken[vertex]++ : 0);
    }
    mesh->normals_made_up = !mesh->normals;
    split_attributes(&split, mesh);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        split_morph(&split, &mesh->morphs[i]);
    }
    if (ulna_gltf_ok(doc)) {
        give_face_normals(mesh);
    }
}
