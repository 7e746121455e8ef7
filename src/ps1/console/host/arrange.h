/* Chooses the batches of geometry.h, and where a model's parts lie. */
#ifndef ULNA_PSX_ARRANGE_H
#define ULNA_PSX_ARRANGE_H

#include "../geometry.h"
#include "model_write.h"

enum {
    PSX_MAX_BATCHES = (ULNA_PSX_MAX_VERTICES + PSX_BATCH_VERTICES - 1) / PSX_BATCH_VERTICES,
    PSX_MAX_RUNS = PSX_MAX_BATCHES + ULNA_PSX_MAX_BONES
};

/* Every batch but the last is full, so a vertex's batch follows from its place. */
typedef struct psx_arrangement {
    uint16_t places[ULNA_PSX_MAX_VERTICES]; /* Of each described vertex. */
    psx_batch batches[PSX_MAX_BATCHES];     /* Their triangles are not counted yet. */
    psx_run runs[PSX_MAX_RUNS];
    uint32_t batch_count, run_count;
} psx_arrangement;

void ulna_psx_arrange(const ulna_psx_model_desc *desc, psx_arrangement *arrangement);

/* Sets the offsets and the size from the counts. */
void ulna_psx_lay_out(ulna_psx_model *header);

#endif
