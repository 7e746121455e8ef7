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
    float *reaches; /* From each node to the farthest point that it carries. */
    float *chains;  /* The nodes on the longest chain through each, and one for its mesh. */
} fbx_tolerances;

bool ulna_fbx_find_tolerances(fbx_scene *scene, fbx_tolerances *tolerances);

/* A distance between values; for a rotation, between unit quaternions. 0 if nothing moves in space.
 */
double ulna_fbx_tolerance(const fbx_tolerances *tolerances, const fbx_output *output,
                          fbx_segment roughest);

#endif
