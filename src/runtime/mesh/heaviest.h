/* Keeping the heaviest of a vertex's influences. */
#ifndef ULNA_MESH_HEAVIEST_H
#define ULNA_MESH_HEAVIEST_H

#include "ulna/mesh.h"

/* Heaviest first, and equals in the order offered. All zeros is empty. */
typedef struct mesh_heaviest {
    uint32_t slots[ULNA_MAX_INFLUENCES];
    float weights[ULNA_MAX_INFLUENCES];
} mesh_heaviest;

/* A weight that is not positive is ignored. */
static inline void mesh_heaviest_offer(mesh_heaviest *heaviest, uint32_t slot, float weight) {
    int place = ULNA_MAX_INFLUENCES - 1;
    if (!(weight > heaviest->weights[place])) {
        return;
    }
    for (; place > 0 && weight > heaviest->weights[place - 1]; place--) {
        heaviest->slots[place] = heaviest->slots[place - 1];
        heaviest->weights[place] = heaviest->weights[place - 1];
    }
    heaviest->slots[place] = slot;
    heaviest->weights[place] = weight;
}

#endif
