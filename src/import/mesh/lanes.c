/*
 * Choosing which vertices share a block. A block costs the kernel as many joints as its vertices
 * use between them, and a morph target as many blocks as it touches.
 */
#include "import/mesh/draft.h"
#include "runtime/base/sort.h"

#include <stdlib.h>

/* Sets are matched within a window, which narrows as they multiply, to bound the work. */
enum { MIN_WINDOW = 32, MAX_WINDOW = 1024, SEARCH_BUDGET = 1 << 24 };

typedef struct sort_key {
    uint16_t slots[ULNA_MAX_INFLUENCES];
    uint64_t morphs;
    uint32_t first_use;
    uint32_t vertex;
} sort_key;

/* Slots modulo 128. Those that collide only make a choice look better than it is. */
typedef struct slot_mask {
    uint64_t words[2];
} slot_mask;

/* The vertices not yet placed that have one set of slots. */
typedef struct vertex_set {
    slot_mask mask;
    uint32_t slot_count;
    uint32_t first; /* In the sorted keys. */
    uint32_t count;
} vertex_set;

typedef struct packer {
    const sort_key *keys;
    uint32_t *lanes;
    uint32_t placed;
    slot_mask open; /* The slots of the block being filled. */
} packer;

static int compare_keys(const void *left, const void *right) {
    const sort_key *a = left, *b = right;
    for (int i = 0; i < ULNA_MAX_INFLUENCES; i++) {
        if (a->slots[i] != b->slots[i]) {
            return ULNA_COMPARE(a->slots[i], b->slots[i]);
        }
    }
    return a->morphs != b->morphs ? ULNA_COMPARE(a->morphs, b->morphs)
                                  : ULNA_COMPARE(a->first_use, b->first_use);
}

/* For each vertex, the targets that move it, in Gray order: neighbours differ by few targets. */
static const uint64_t *rank_by_morphs(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    uint64_t *ranks = DRAFT_NEW(draft, mesh->vertex_count, uint64_t);
    for (uint32_t i = 0; ranks && i < mesh->morph_count; i++) {
        const ulna_model_morph *morph = &mesh->morphs[i];
        for (uint32_t entry = 0; entry < morph->count; entry++) {
            if (morph_entry_moves(mesh, morph, entry)) {
                ranks[morph->vertices[entry]] ^= UINT64_MAX >> i % 64;
            }
        }
    }
    return ranks;
}

static const sort_key *sort_vertices(mesh_draft *draft) {
    sort_key *keys = DRAFT_NEW(draft, draft->vertex_count, sort_key);
    bool *seen = DRAFT_NEW(draft, draft->source->vertex_count, bool);
    const uint64_t *morphs = rank_by_morphs(draft);
    if (!keys || !seen || !morphs) {
        return NULL;
    }
    for (uint32_t i = 0, count = 0; i < draft->source->index_count; i++) {
        const uint32_t vertex = draft->indices[i];
        if (!seen[vertex]) {
            seen[vertex] = true;
            keys[count] = (sort_key){.morphs = morphs[vertex], .first_use = i, .vertex = vertex};
            memcpy(keys[count++].slots, draft->influences[vertex].slots, sizeof keys->slots);
        }
    }
    qsort(keys, draft->vertex_count, sizeof *keys, compare_keys);
    return keys;
}

static uint32_t list_sets(const sort_key *keys, uint32_t key_count, vertex_set *sets) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < key_count; i++) {
        const uint16_t *slots = keys[i].slots;
        if (i == 0 || memcmp(slots, keys[i - 1].slots, sizeof keys->slots) != 0) {
            vertex_set *set = &sets[count++];
            *set = (vertex_set){.slot_count = mesh_slot_count(slots), .first = i};
            for (uint32_t k = 0; k < set->slot_count; k++) {
                set->mask.words[slots[k] / 64 % 2] |= UINT64_C(1) << slots[k] % 64;
            }
        }
        sets[count - 1].count++;
    }
    return count;
}

static int most_slots_first(const void *left, const void *right) {
    const vertex_set *a = left, *b = right;
    return a->slot_count != b->slot_count ? ULNA_COMPARE(b->slot_count, a->slot_count)
                                          : ULNA_COMPARE(a->first, b->first);
}

static uint32_t lanes_for(const packer *state, const vertex_set *set) {
    const uint32_t room = ULNA_LANES - state->placed % ULNA_LANES;
    return set->count < room ? set->count : room;
}

/* For each lane taken: the joints that its vertex needs anyway, less what the block must add. */
static float gain(const packer *state, const vertex_set *set) {
    const int added = __builtin_popcountll(set->mask.words[0] & ~state->open.words[0]) +
                      __builtin_popcountll(set->mask.words[1] & ~state->open.words[1]);
    return (float)set->slot_count - (float)(added * ULNA_LANES) / (float)lanes_for(state, set);
}

static uint32_t best_for_open_block(const packer *state, const vertex_set *sets, uint32_t count) {
    uint32_t best = 0;
    float best_gain = gain(state, &sets[0]);
    for (uint32_t i = 1; i < count && (float)sets[i].slot_count > best_gain; i++) {
        const float offered = gain(state, &sets[i]);
        if (offered > best_gain) {
            best = i;
            best_gain = offered;
        }
    }
    return best;
}

static void place(packer *state, vertex_set *set) {
    const bool opens = state->placed % ULNA_LANES == 0;
    for (int i = 0; i < 2; i++) {
        state->open.words[i] = (opens ? 0 : state->open.words[i]) | set->mask.words[i];
    }
    for (uint32_t n = lanes_for(state, set); n > 0; n--, set->count--) {
        state->lanes[state->placed++] = state->keys[set->first++].vertex;
    }
}

/* The hardest set left opens each block, and whatever fits best fills it. */
static void pack_window(packer *state, vertex_set *sets, uint32_t count) {
    qsort(sets, count, sizeof *sets, most_slots_first);
    while (count > 0) {
        const uint32_t chosen =
            state->placed % ULNA_LANES ? best_for_open_block(state, sets, count) : 0;
        place(state, &sets[chosen]);
        if (sets[chosen].count == 0) {
            memmove(sets + 1, sets, chosen * sizeof *sets);
            sets++;
            count--;
        }
    }
}

bool ulna_draft_pack_lanes(mesh_draft *draft) {
    const uint32_t lane_count = mesh_blocks_for(draft->vertex_count) * ULNA_LANES;
    draft->lanes = DRAFT_NEW(draft, lane_count, uint32_t);
    vertex_set *sets = DRAFT_NEW(draft, draft->vertex_count, vertex_set);
    packer state = {.keys = sort_vertices(draft), .lanes = draft->lanes};
    if (!draft->lanes || !sets || !state.keys) {
        return false;
    }
    const uint32_t set_count = list_sets(state.keys, draft->vertex_count, sets);
    uint32_t window = MAX_WINDOW;
    while (window > MIN_WINDOW && set_count > SEARCH_BUDGET / window) {
        window /= 2;
    }
    for (uint32_t first = 0; first < set_count; first += window) {
        pack_window(&state, sets + first, set_count - first < window ? set_count - first : window);
    }
    for (uint32_t lane = state.placed; lane < lane_count; lane++) {
        draft->lanes[lane] = draft->lanes[lane - 1];
    }
    return true;
}
