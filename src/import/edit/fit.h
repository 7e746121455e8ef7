/*
 * How the rig of a clip file lies on the model's. For a pair of nodes, at any time,
 *
 *     the model's matrix = world * the source's matrix * the node's frame.
 *
 * Both factors come from the rest poses. A clip file often rests in its first frame, not in the
 * model's pose, so they depart from the identity only on clear evidence.
 */
#ifndef ULNA_FIT_H
#define ULNA_FIT_H

#include "import/edit/editor.h"

/* Arrays have an entry for each node. */
typedef struct ulna_fit_rig {
    const ulna_model *model;
    uint32_t *partners; /* In the other rig, or ULNA_NONE. */
    uint32_t *anchors;  /* The nearest ancestor that has a partner, or ULNA_NONE. */
    ulna_matrix *gaps;  /* The nodes between a node and its anchor, at rest. */
    ulna_matrix *rests; /* In model space. */
    bool *skinned;      /* A skin lists it. */
} ulna_fit_rig;

typedef struct ulna_fit {
    ulna_fit_rig from, to;
    ulna_transform world;
    ulna_frame *frames; /* For each node of `from`. */
    bool same_rig;      /* Most bones agree in length, but for one factor. */
    bool doubtful;      /* Bones differ in length or direction, beyond what the fit explains. */
} ulna_fit;

/* Pairs nodes by name, and fits them. False without memory. */
bool ulna_fit_create(ulna_fit *fit, const ulna_model *source, const ulna_model *model,
                     ulna_arena *arena, ulna_error *error);

/* Whether a paired node of `from` hangs from the partner of what its own partner hangs from. */
bool ulna_fit_hangs_alike(const ulna_fit *fit, uint32_t node);

#endif
