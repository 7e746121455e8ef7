#include "import/mesh/draft.h"
#include "runtime/base/algebra.h"

#include "import/base/headroom.h"

#include <meshoptimizer.h>

/* Doubles hold the product of any floats, so no triangle is too small or too large. */
typedef struct direction {
    double x, y, z;
} direction;

static direction between(ulna_vec3 from, ulna_vec3 to) {
    return (direction){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static ulna_vec3 unit_or_up(direction d) {
    const double length = sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
    return length > 0
               ? (ulna_vec3){(float)(d.x / length), (float)(d.y / length), (float)(d.z / length)}
               : (ulna_vec3){0, 1, 0};
}

/* For each vertex, its triangles' normals weighted by their areas. */
static const direction *sum_faces(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    direction *sums = DRAFT_NEW(draft, mesh->vertex_count, direction);
    for (uint32_t i = 0; sums && i < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        const direction a = between(mesh->positions[corners[0]], mesh->positions[corners[1]]);
        const direction b = between(mesh->positions[corners[0]], mesh->positions[corners[2]]);
        for (int corner = 0; corner < 3; corner++) {
            direction *sum = &sums[corners[corner]];
            sum->x += a.y * b.z - a.z * b.y;
            sum->y += a.z * b.x - a.x * b.z;
            sum->z += a.x * b.y - a.y * b.x;
        }
    }
    return sums;
}

static bool complete_normals(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    const direction *faces = NULL;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const ulna_vec3 given = mesh->normals ? mesh->normals[vertex] : (ulna_vec3){0, 0, 0};
        /* A unit normal keeps its bits, so that importing an export changes nothing. */
        if (fabsf(vec3_dot(given, given) - 1) < 1e-5F) {
            draft->normals[vertex] = given;
        } else if (!vec3_is_zero(given)) {
            draft->normals[vertex] = unit_or_up((direction){given.x, given.y, given.z});
        } else {
            faces = faces ? faces : sum_faces(draft);
            if (!faces) {
                return false;
            }
            draft->normals[vertex] = unit_or_up(faces[vertex]);
        }
    }
    return true;
}

static ulna_vec3 as_stored(ulna_vec3 v) {
    return (ulna_vec3){zero_if_negligible(v.x), zero_if_negligible(v.y), zero_if_negligible(v.z)};
}

/* Vertices are compared by their bits, so what the asset will not tell apart must be gone. */
static void round_as_stored(const mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        draft->positions[vertex] = as_stored(mesh->positions[vertex]);
        draft->normals[vertex] = as_stored(draft->normals[vertex]);
    }
    for (size_t i = 0; mesh->tangents && i < 4 * (size_t)mesh->vertex_count; i++) {
        const float sign = mesh->tangents[i] < 0 ? -1.0F : 1.0F;
        draft->tangents[i] = i % 4 == 3 ? sign : zero_if_negligible(mesh->tangents[i]);
    }
}

static void complete_influences(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        draft->twins[mesh->indices[i]] = true;
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        mesh_influences *influences = &draft->influences[vertex];
        if (draft->twins[vertex]) {
            *influences = ulna_slot_table_influences(draft->table, draft->node, vertex);
        } else {
            influences->slots[0] = NO_SLOT;
        }
    }
    draft->main_slot =
        ulna_slot_table_heaviest(draft->table, draft->influences, mesh->vertex_count);
}

typedef struct morph_step {
    uint32_t class_before;
    ulna_vec3 deltas[MESH_ATTRIBUTES];
} morph_step;

/* A number for each vertex, equal where every target moves them alike. Each target splits some. */
static const uint32_t *classify_by_morphs(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    const uint32_t room = mesh->morph_count ? mesh->vertex_count : 0;
    uint32_t *classes = DRAFT_NEW(draft, mesh->vertex_count, uint32_t);
    uint32_t *vertices = DRAFT_NEW(draft, room, uint32_t);
    uint32_t *splits = DRAFT_NEW(draft, room, uint32_t);
    morph_step *steps = DRAFT_NEW(draft, room, morph_step);
    if (!classes || !vertices || !splits || !steps ||
        !ulna_has_headroom(room, ULNA_ROOM_TO_REMAP, draft->error)) {
        return NULL;
    }
    uint32_t class_count = 1;
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        const ulna_model_morph *morph = &mesh->morphs[i];
        uint32_t count = 0;
        for (uint32_t entry = 0; entry < morph->count; entry++) {
            if (morph_entry_moves(mesh, morph, entry)) {
                vertices[count] = morph->vertices[entry];
                steps[count].class_before = classes[vertices[count]];
                for (uint32_t attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
                    steps[count].deltas[attribute] = morph_delta(mesh, morph, attribute, entry);
                }
                count++;
            }
        }
        const size_t added =
            meshopt_generateVertexRemap(splits, NULL, count, steps, count, sizeof *steps);
        for (uint32_t k = 0; k < count; k++) {
            classes[vertices[k]] = class_count + splits[k];
        }
        class_count += (uint32_t)added;
    }
    return classes;
}

/* Numbers the distinct vertices in `twins`, in the order of their first use. */
static uint32_t number_distinct(const mesh_draft *draft, const uint32_t *morph_classes) {
    const ulna_model_mesh *mesh = draft->source;
    const struct meshopt_Stream all[] = {{draft->positions, sizeof(ulna_vec3), 0},
                                         {draft->normals, sizeof(ulna_vec3), 0},
                                         {draft->influences, sizeof(mesh_influences), 0},
                                         {morph_classes, sizeof(uint32_t), 0},
                                         {draft->tangents, 4 * sizeof(float), 0},
                                         {mesh->uvs[0], 2 * sizeof(float), 0},
                                         {mesh->uvs[1], 2 * sizeof(float), 0},
                                         {mesh->colors, 4 * sizeof(float), 0}};
    _Static_assert(ULNA_MAX_UV_SETS == 2, "every set is listed above");
    struct meshopt_Stream present[sizeof all / sizeof *all];
    size_t count = 0;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        if (all[i].data) {
            present[count++] = (struct meshopt_Stream){all[i].data, all[i].size, all[i].size};
        }
    }
    return (uint32_t)meshopt_generateVertexRemapMulti(
        draft->twins, mesh->indices, mesh->index_count, mesh->vertex_count, present, count);
}

bool ulna_draft_weld(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    draft->positions = DRAFT_NEW(draft, mesh->vertex_count, ulna_vec3);
    draft->tangents =
        mesh->tangents ? DRAFT_NEW(draft, 4 * (size_t)mesh->vertex_count, float) : NULL;
    draft->normals = DRAFT_NEW(draft, mesh->vertex_count, ulna_vec3);
    draft->influences = DRAFT_NEW(draft, mesh->vertex_count, mesh_influences);
    draft->twins = DRAFT_NEW(draft, mesh->vertex_count, uint32_t);
    draft->indices = DRAFT_NEW(draft, mesh->index_count, uint32_t);
    uint32_t *representatives = DRAFT_NEW(draft, mesh->vertex_count, uint32_t);
    const uint32_t *morph_classes = classify_by_morphs(draft);
    if (!draft->positions || (mesh->tangents && !draft->tangents) || !draft->normals ||
        !draft->influences || !draft->twins || !draft->indices || !representatives ||
        !morph_classes || !complete_normals(draft) ||
        !ulna_has_headroom(mesh->vertex_count, ULNA_ROOM_TO_REMAP, draft->error)) {
        return false;
    }
    round_as_stored(draft);
    complete_influences(draft);
    draft->vertex_count = number_distinct(draft, morph_classes);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (draft->twins[vertex] != ULNA_NONE) {
            representatives[draft->twins[vertex]] = vertex;
        }
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (draft->twins[vertex] != ULNA_NONE) {
            draft->twins[vertex] = representatives[draft->twins[vertex]];
        }
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        draft->indices[i] = draft->twins[mesh->indices[i]];
    }
    return true;
}
