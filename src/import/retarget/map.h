/* The JSON file that overrides which joint is which bone. */
#ifndef ULNA_RETARGET_MAP_H
#define ULNA_RETARGET_MAP_H

#include "import/base/arena.h"
#include "ulna/retarget.h"

typedef struct ulna_mapped_rig {
    const ulna_skeleton *skeleton;
    ulna_humanoid bones;
} ulna_mapped_rig;

typedef struct ulna_mapped_rigs {
    ulna_mapped_rig source, target;
} ulna_mapped_rigs;

/* Changes the bones that the file names. A message begins with the path and the key. */
ulna_result ulna_map_load(const char *path, ulna_mapped_rigs *rigs, ulna_arena *scratch,
                          ulna_error *error);

#endif
