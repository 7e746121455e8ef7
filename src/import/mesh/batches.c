#include "import/mesh/draft.h"
#include "runtime/base/sort.h"

#include <stdlib.h>

/* Adds to a list of `*count` slots, unless that would pass MESH_BATCH_SLOTS. */
static bool unite(uint16_t *slots, uint32_t *count, slot_list added) {
    uint16_t both[2 * MESH_BATCH_SLOTS];
    uint32_t size = 0;
    for (uint32_t a = 0, b = 0; a < *count || b < added.count; size++) {
        const uint16_t old = a < *count ? slots[a] : NO_SLOT;
        const uint16_t new = b < added.count ? added.slots[b] : NO_SLOT;
        both[size] = old < new ? old : new;
        a += old == both[size];
        b += new == both[size];
    }
    if (size > MESH_BATCH_SLOTS) {
        return false;
    }
    memcpy(slots, both, size * sizeof *slots);
    *count = size;
    return true;
}

static void list_block_slots(const mesh_draft *draft, uint32_t block_count, uint16_t *pool) {
    for (uint32_t i = 0; i < block_count; i++) {
        draft_block *block = &draft->blocks[i];
        *block = (draft_block){i * ULNA_LANES, {pool, 0}};
        for (uint32_t lane = 0; lane < ULNA_LANES; lane++) {
            const uint16_t *slots = draft->influences[draft->lanes[block->first + lane]].slots;
            unite(pool, &block->slots.count, (slot_list){slots, mesh_slot_count(slots)});
        }
        pool += block->slots.count;
    }
}

/* Slots are in joint order, where a branch ends with its own joints however low it begins. */
static int by_last_slot(const void *left, const void *right) {
    const draft_block *a = left, *b = right;
    const int order =
        ULNA_COMPARE(a->slots.slots[a->slots.count - 1], b->slots.slots[b->slots.count - 1]);
    return order ? order : ULNA_COMPARE(a->first, b->first);
}

static int by_size(const void *left, const void *right) {
    const draft_block *a = left, *b = right;
    const int order = ULNA_COMPARE(a->slots.count, b->slots.count);
    return order ? order : ULNA_COMPARE(a->first, b->first);
}

static void list_batches(mesh_draft *draft, uint32_t block_count, uint16_t *pool) {
    for (uint32_t block = 0; block < block_count;) {
        draft_batch *batch = &draft->batches[draft->batch_count++];
        batch->slots.slots = pool;
        while (block < block_count &&
               unite(pool, &batch->slots.count, draft->blocks[block].slots)) {
            batch->block_count++;
            block++;
        }
        pool += batch->slots.count;
    }
}

bool ulna_draft_batch_blocks(mesh_draft *draft) {
    const uint32_t block_count = mesh_blocks_for(draft->vertex_count);
    const size_t most_slots = (size_t)block_count * MESH_BATCH_SLOTS;
    uint16_t *block_pool = DRAFT_NEW(draft, most_slots, uint16_t);
    uint16_t *batch_pool = DRAFT_NEW(draft, most_slots, uint16_t);
    draft->blocks = DRAFT_NEW(draft, block_count, draft_block);
    draft->batches = DRAFT_NEW(draft, block_count, draft_batch);
    if (!block_pool || !batch_pool || !draft->blocks || !draft->batches) {
        return false;
    }
    list_block_slots(draft, block_count, block_pool);

    /* A block that is not full stays last. */
    const uint32_t full_count = draft->vertex_count / ULNA_LANES;
    qsort(draft->blocks, full_count, sizeof *draft->blocks, by_last_slot);
    list_batches(draft, block_count, batch_pool);

    /* Runs of one size keep the kernel's branches predictable. */
    for (uint32_t i = 0, first = 0; i < draft->batch_count; i++) {
        const uint32_t end = first + draft->batches[i].block_count;
        qsort(draft->blocks + first, (end < full_count ? end : full_count) - first,
              sizeof *draft->blocks, by_size);
        first = end;
    }
    return true;
}
