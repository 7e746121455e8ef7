#include "import/mesh/draft.h"
#include "runtime/base/algebra.h"
#include "runtime/base/sort.h"

#include <math.h>
#include <stdlib.h>

#define EDIT(type, mesh, array) ULNA_AT(type, mesh, (mesh)->layout.array)

typedef struct writer {
    const mesh_draft *draft;
    const ulna_model_mesh *source;
    uint32_t block_count;
    uint32_t *sources; /* Each lane's vertex in the source, block after block as stored. */
    uint32_t *numbers; /* Each source vertex's number as stored, or ULNA_NONE. */
    uint32_t *ranks;   /* For each block; all zero between tracks. */
    uint32_t *touched; /* The blocks of the track at hand. */
} writer;

static void number_vertices(const writer *w) {
    const mesh_draft *draft = w->draft;
    for (uint32_t i = 0; i < w->block_count; i++) {
        memcpy(w->sources + (size_t)i * ULNA_LANES, draft->lanes + draft->blocks[i].first,
               ULNA_LANES * sizeof *w->sources);
    }
    memset(w->numbers, 0xFF, w->source->vertex_count * sizeof *w->numbers);
    for (uint32_t i = 0; i < draft->vertex_count; i++) {
        w->numbers[w->sources[i]] = i;
    }
}

/* The stored vertex that an entry moves, or ULNA_NONE. Its twins' entries say the same. */
static uint32_t moved_vertex(const writer *w, const ulna_model_morph *morph, uint32_t attribute,
                             uint32_t entry) {
    return !vec3_is_zero(morph_delta(w->source, morph, attribute, entry))
               ? w->numbers[morph->vertices[entry]]
               : ULNA_NONE;
}

static uint32_t list_touched(const writer *w, const ulna_model_morph *morph, uint32_t attribute) {
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < morph->count; entry++) {
        const uint32_t vertex = moved_vertex(w, morph, attribute, entry);
        if (vertex != ULNA_NONE && w->ranks[vertex / ULNA_LANES]++ == 0) {
            w->touched[count++] = vertex / ULNA_LANES;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        w->ranks[w->touched[i]] = 0;
    }
    return count;
}

static uint32_t saturate(uint64_t count) {
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static uint32_t flags_of(const mesh_draft *draft) {
    const ulna_model_mesh *source = draft->source;
    uint32_t flags = (ulna_node_is_rigid(draft->table->model, draft->node) ? MESH_RIGID : 0) |
                     (source->skinning == ULNA_SKINNING_DUAL_QUATERNION ? MESH_PREFERS_DUAL : 0) |
                     (source->tangents ? MESH_HAS_TANGENTS : 0) |
                     (source->colors ? MESH_HAS_COLORS : 0);
    for (uint32_t set = 0; set < ULNA_MAX_UV_SETS; set++) {
        flags |= source->uvs[set] ? (uint32_t)MESH_HAS_UVS << set : 0;
    }
    return flags;
}

static const char *holder_name(const mesh_draft *draft) {
    return draft->table->model->nodes[draft->node].name;
}

static ulna_mesh count_everything(const writer *w) {
    const mesh_draft *draft = w->draft;
    const ulna_model_mesh *source = w->source;
    ulna_mesh header = {.flags = flags_of(draft),
                        .joint = draft->node,
                        .main_slot = draft->main_slot,
                        .vertex_count = draft->vertex_count,
                        .index_count = source->index_count,
                        .part_count = source->part_count,
                        .morph_count = source->morph_count,
                        .batch_count = draft->batch_count};
    for (uint32_t i = 0; i < draft->batch_count; i++) {
        header.slot_count += mesh_stored_slots(draft->batches[i].slots.count);
    }
    for (uint32_t i = 0; i < w->block_count; i++) {
        header.pick_count += draft->blocks[i].slots.count;
        header.weight_row_count += mesh_weight_rows(draft->blocks[i].slots.count);
    }
    uint64_t delta_count = 0;
    uint64_t strings_size =
        1 + ulna_strings_cost(source->name) + ulna_strings_cost(holder_name(draft));
    for (uint32_t i = 0; i < source->morph_count; i++) {
        strings_size += ulna_strings_cost(source->morphs[i].name);
        for (uint32_t attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
            delta_count += list_touched(w, &source->morphs[i], attribute);
        }
    }
    header.delta_count = saturate(delta_count);
    header.strings_size = saturate(strings_size);
    return header;
}

static void write_lane(float *block, uint32_t lane, ulna_vec3 v) {
    block[lane] = zero_if_negligible(v.x);
    block[lane + ULNA_LANES] = zero_if_negligible(v.y);
    block[lane + 2 * ULNA_LANES] = zero_if_negligible(v.z);
}

static void write_attributes(const writer *w, ulna_mesh *mesh) {
    for (uint32_t i = 0; i < w->block_count * ULNA_LANES; i++) {
        const size_t vertex = w->sources[i], block = (size_t)(i / ULNA_LANES) * MESH_BLOCK_FLOATS;
        write_lane(EDIT(float, mesh, attributes[MESH_POSITION]) + block, i % ULNA_LANES,
                   w->draft->positions[vertex]);
        write_lane(EDIT(float, mesh, attributes[MESH_NORMAL]) + block, i % ULNA_LANES,
                   w->draft->normals[vertex]);
        if (w->source->tangents) {
            const float *tangent = w->draft->tangents + 4 * vertex;
            write_lane(EDIT(float, mesh, attributes[MESH_TANGENT]) + block, i % ULNA_LANES,
                       (ulna_vec3){tangent[0], tangent[1], tangent[2]});
            EDIT(float, mesh, tangent_signs)[i] = tangent[3];
        }
    }
}

static void write_packed(const writer *w, const float *from, size_t components, float *to) {
    for (size_t i = 0; from && i < w->draft->vertex_count; i++) {
        memcpy(to + i * components, from + w->sources[i] * components, components * sizeof *to);
    }
}

static void write_surface(const writer *w, ulna_mesh *mesh) {
    for (uint32_t set = 0; set < ULNA_MAX_UV_SETS; set++) {
        write_packed(w, w->source->uvs[set], 2, EDIT(float, mesh, uvs[set]));
    }
    write_packed(w, w->source->colors, 4, EDIT(float, mesh, colors));
    uint32_t *indices = EDIT(uint32_t, mesh, indices);
    for (uint32_t i = 0; i < w->source->index_count; i++) {
        indices[i] = w->numbers[w->draft->indices[i]];
    }
    memcpy(EDIT(ulna_mesh_part, mesh, parts), w->source->parts,
           mesh->part_count * sizeof(ulna_mesh_part));
}

/* The place of a slot that the list holds, at `from` or later. */
static uint32_t find_slot(slot_list list, uint32_t from, uint16_t slot) {
    while (list.slots[from] != slot) {
        from++;
    }
    return from;
}

static void write_weights(const writer *w, const draft_block *block, ulna_mesh *mesh, float *rows) {
    for (uint32_t lane = 0; lane < ULNA_LANES; lane++) {
        const mesh_influences *vertex = &w->draft->influences[w->draft->lanes[block->first + lane]];
        const uint32_t count = mesh_slot_count(vertex->slots);
        mesh->max_influences = count > mesh->max_influences ? count : mesh->max_influences;
        for (uint32_t i = 0, row = 0; block->slots.count > 1 && i < count; i++) {
            row = find_slot(block->slots, row, vertex->slots[i]);
            rows[row * ULNA_LANES + lane] = vertex->weights[i];
        }
    }
}

static void write_batches(const writer *w, ulna_mesh *mesh) {
    const draft_block *block = w->draft->blocks;
    uint16_t *slots = EDIT(uint16_t, mesh, slots);
    uint8_t *sizes = EDIT(uint8_t, mesh, block_sizes);
    uint8_t *picks = EDIT(uint8_t, mesh, picks);
    float *weights = EDIT(float, mesh, weights);
    for (uint32_t i = 0; i < mesh->batch_count; i++) {
        const draft_batch batch = w->draft->batches[i];
        EDIT(mesh_batch, mesh, batches)[i] = (mesh_batch){batch.block_count, batch.slots.count};
        for (uint32_t k = 0; k < mesh_stored_slots(batch.slots.count); k++) {
            *slots++ = batch.slots.slots[k < batch.slots.count ? k : batch.slots.count - 1];
        }
        for (const draft_block *end = block + batch.block_count; block < end; block++) {
            *sizes++ = (uint8_t)block->slots.count;
            for (uint32_t k = 0, pick = 0; k < block->slots.count; k++) {
                pick = find_slot(batch.slots, pick, block->slots.slots[k]);
                *picks++ = (uint8_t)pick;
            }
            write_weights(w, block, mesh, weights);
            weights += (size_t)mesh_weight_rows(block->slots.count) * ULNA_LANES;
        }
    }
}

static int rising(const void *a, const void *b) {
    return ULNA_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static mesh_track write_track(const writer *w, const ulna_model_morph *morph, uint32_t attribute,
                              uint32_t first, ulna_mesh *mesh) {
    const uint32_t count = list_touched(w, morph, attribute);
    qsort(w->touched, count, sizeof *w->touched, rising);
    memcpy(EDIT(uint32_t, mesh, delta_blocks) + first, w->touched, count * sizeof *w->touched);
    for (uint32_t i = 0; i < count; i++) {
        w->ranks[w->touched[i]] = first + i;
    }
    for (uint32_t entry = 0; entry < morph->count; entry++) {
        const uint32_t vertex = moved_vertex(w, morph, attribute, entry);
        if (vertex != ULNA_NONE) {
            const size_t rank = w->ranks[vertex / ULNA_LANES];
            write_lane(EDIT(float, mesh, deltas) + rank * MESH_BLOCK_FLOATS, vertex % ULNA_LANES,
                       morph_delta(w->source, morph, attribute, entry));
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        w->ranks[w->touched[i]] = 0;
    }
    return (mesh_track){first, count};
}

static void write_names_and_morphs(const writer *w, ulna_mesh *mesh) {
    ulna_strings strings = {mesh->layout.strings, 1};
    mesh->name = ulna_strings_add(mesh, &strings, w->source->name);
    mesh->joint_name = ulna_strings_add(mesh, &strings, holder_name(w->draft));
    for (uint32_t i = 0, first = 0; i < mesh->morph_count; i++) {
        mesh_morph *morph = EDIT(mesh_morph, mesh, morphs) + i;
        morph->name = ulna_strings_add(mesh, &strings, w->source->morphs[i].name);
        for (uint32_t attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
            morph->tracks[attribute] =
                write_track(w, &w->source->morphs[i], attribute, first, mesh);
            first += morph->tracks[attribute].count;
        }
    }
}

const ulna_mesh *ulna_draft_write(mesh_draft *draft, ulna_arena *arena) {
    const uint32_t block_count = mesh_blocks_for(draft->vertex_count);
    const writer w = {.draft = draft,
                      .source = draft->source,
                      .block_count = block_count,
                      .sources = DRAFT_NEW(draft, (size_t)block_count * ULNA_LANES, uint32_t),
                      .numbers = DRAFT_NEW(draft, draft->source->vertex_count, uint32_t),
                      .ranks = DRAFT_NEW(draft, block_count, uint32_t),
                      .touched = DRAFT_NEW(draft, block_count, uint32_t)};
    if (!w.sources || !w.numbers || !w.ranks || !w.touched) {
        return NULL;
    }
    number_vertices(&w);
    ulna_mesh header = count_everything(&w);
    if (!ulna_mesh_lay_out(&header, &header.layout)) {
        ulna_error_set(draft->error, ULNA_ERROR_LIMIT,
                       "it would be larger than the limit of 4 GiB");
        return NULL;
    }
    ulna_mesh *mesh = ulna_arena_allocate(arena, header.layout.size, 1, draft->error);
    if (mesh) {
        *mesh = header;
        write_attributes(&w, mesh);
        write_surface(&w, mesh);
        write_batches(&w, mesh);
        write_names_and_morphs(&w, mesh);
    }
    return mesh;
}
