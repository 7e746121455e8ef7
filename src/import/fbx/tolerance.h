/* How far baked keys may stray from their curves between frames, in each output's own units. */
#ifndef ULNA_FBX_TOLERANCE_H
#define ULNA_FBX_TOLERANCE_H

#include "import/fbx/animation.h"
#include "import/model/budget.h"

/* Times the error bound. Packing gets the other half of what is allowed between keys. */
#define FBX_BAKING_FACTOR (ULNA_BETWEEN_KEYS_FACTOR / 2.0F)

typedef struct fbx_tolerances {
    const ulna_model *model;
    ulna_budget budget;
    const ulna_matrix *rest_matrices;
    float *chains; /* The nodes on the longest chain through each, and one for its mesh. */
    struct fbx_extent *at_rest, *in_clip;
    const struct fbx_extent *extents; /* One of the two. */
} fbx_tolerances;

bool ulna_fbx_find_tolerances(fbx_scene *scene, fbx_tolerances *tolerances);

/*
 * A clip may grow a node, or move it away from its parent, and so magnify errors. If this one does
 * that to any curve of its own, the tolerances tighten to suit it and the result is true.
 */
bool ulna_fbx_tighten_tolerances(fbx_tolerances *tolerances, const ulna_clip_desc *clip);

/* A distance between values, or between unit quaternions. 0 if nothing moves in space. */
double ulna_fbx_tolerance(const fbx_tolerances *tolerances, const fbx_output *output,
                          fbx_segment roughest);

#endif
