#include "import/unpack/unpack.h"
#include "runtime/base/algebra.h"

static float *copy_floats(ulna_arena *arena, const float *floats, size_t count, bool *ok,
                          ulna_error *error) {
    float *copy = floats ? ulna_arena_copy(arena, floats, count, sizeof *floats, error) : NULL;
    *ok &= copy || !floats;
    return copy;
}

bool ulna_unpack_vertices(const ulna_mesh *mesh, ulna_arena *arena, ulna_model_mesh *unpacked,
                          ulna_error *error) {
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    const size_t count = info.vertex_count;
    ulna_model_mesh made = {
        .vertex_count = info.vertex_count,
        .positions = ULNA_NEW(arena, count, ulna_vec3, error),
        .normals = ULNA_NEW(arena, count, ulna_vec3, error),
        .skinning = info.skinning,
        .index_count = info.index_count,
        .indices = ulna_arena_copy(arena, info.indices, info.index_count, sizeof(uint32_t), error),
        .part_count = info.part_count,
        .parts = ulna_arena_copy(arena, info.parts, info.part_count, sizeof *info.parts, error)};
    bool ok = made.positions && made.normals && made.indices && made.parts;
    if (info.has_tangents) {
        made.tangents = ULNA_NEW(arena, count * 4, float, error);
        ok = ok && made.tangents;
    }
    if (!info.rigid) {
        made.influence_count = ULNA_MAX_INFLUENCES;
        made.slots = ULNA_NEW(arena, count * ULNA_MAX_INFLUENCES, uint16_t, error);
        made.weights = ULNA_NEW(arena, count * ULNA_MAX_INFLUENCES, float, error);
        ok = ok && made.slots && made.weights;
    }
    for (int set = 0; set < ULNA_MAX_UV_SETS; set++) {
        made.uvs[set] = copy_floats(arena, info.uvs[set], count * 2, &ok, error);
    }
    made.colors = copy_floats(arena, info.colors, count * 4, &ok, error);
    if (ok) {
        const ulna_vertex_streams streams = {(float *)made.positions, (float *)made.normals,
                                             made.tangents, made.slots, made.weights};
        ulna_mesh_read_vertices(mesh, &streams);
        *unpacked = made;
    }
    return ok;
}

/* `dense` holds the deltas of all positions, then of all normals, then of all tangents. */
static bool make_sparse(const ulna_vec3 *dense, uint32_t vertex_count, uint32_t *moved,
                        ulna_arena *arena, ulna_model_morph *morph, ulna_error *error) {
    bool has[3] = {true};
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        bool moves = false;
        for (size_t kind = 0; kind < 3; kind++) {
            const bool differs = !vec3_is_zero(dense[kind * vertex_count + vertex]);
            has[kind] |= differs;
            moves |= differs;
        }
        if (moves) {
            moved[morph->count++] = vertex;
        }
    }
    ulna_vec3 **sparse[3] = {&morph->positions, &morph->normals, &morph->tangents};
    for (size_t kind = 0; kind < 3; kind++) {
        ulna_vec3 *deltas = has[kind] ? ULNA_NEW(arena, morph->count, ulna_vec3, error) : NULL;
        if (has[kind] && !deltas) {
            return false;
        }
        for (uint32_t i = 0; deltas && i < morph->count; i++) {
            deltas[i] = dense[kind * vertex_count + moved[i]];
        }
        *sparse[kind] = deltas;
    }
    morph->vertices = ulna_arena_copy(arena, moved, morph->count, sizeof *moved, error);
    return morph->vertices;
}

static bool unpack_morphs(const ulna_mesh *mesh, ulna_arena *arena, ulna_model_mesh *unpacked,
                          ulna_error *error) {
    const uint32_t count = unpacked->vertex_count;
    ulna_arena scratch = {0};
    ulna_vec3 *dense = ULNA_NEW(&scratch, (size_t)count * 3, ulna_vec3, error);
    uint32_t *moved = ULNA_NEW(&scratch, count, uint32_t, error);
    unpacked->morphs = ULNA_NEW(arena, unpacked->morph_count, ulna_model_morph, error);
    bool ok = dense && moved && unpacked->morphs;
    for (uint32_t i = 0; ok && i < unpacked->morph_count; i++) {
        ulna_model_morph *morph = &unpacked->morphs[i];
        morph->name = ulna_mesh_morph_name(mesh, i);
        ulna_mesh_read_morph(mesh, i, (float *)dense, (float *)(dense + count),
                             (float *)(dense + count + count));
        ok = ulna_unpack_text(arena, &morph->name, error) &&
             make_sparse(dense, count, moved, arena, morph, error);
    }
    ulna_arena_release(&scratch);
    return ok;
}

bool ulna_unpack_mesh(const ulna_mesh *mesh, ulna_arena *arena, ulna_model_mesh *unpacked,
                      ulna_error *error) {
    if (!ulna_unpack_vertices(mesh, arena, unpacked, error)) {
        return false;
    }
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    unpacked->name = info.name;
    unpacked->morph_count = info.morph_count;
    return ulna_unpack_text(arena, &unpacked->name, error) &&
           (info.morph_count == 0 || unpack_morphs(mesh, arena, unpacked, error));
}
