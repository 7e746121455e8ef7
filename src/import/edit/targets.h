/* Carrying over the channels that are not transforms: morphs, visibility, lights and the like. */
#ifndef ULNA_TARGETS_H
#define ULNA_TARGETS_H

#include "import/edit/fit.h"
#include "import/edit/match.h"

/* Every morph of every node of one model, in one list. */
typedef struct ulna_morph_list {
    ulna_match_side side;
    uint32_t *starts;  /* For each node. */
    uint32_t *holders; /* For each morph. */
} ulna_morph_list;

typedef struct ulna_target_map {
    /* By schema: for each object of the source, the model's or ULNA_NONE. Morphs are apart. */
    uint32_t *partners[ULNA_SCHEMA_GENERIC + 1];
    ulna_morph_list from, to;
} ulna_target_map;

/* Generic values that the model lacks are added to it. False without memory. */
bool ulna_target_map_create(ulna_target_map *map, const ulna_fit *fit, ulna_model *model,
                            ulna_arena *arena, ulna_error *error);

/* Adds as much of a channel as has a place in the model. */
void ulna_target_map_transfer(const ulna_target_map *map, ulna_editor *editor, uint32_t channel);

#endif
