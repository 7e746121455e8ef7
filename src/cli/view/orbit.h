/* A camera that goes round the stage. */
#ifndef ULNA_CLI_VIEW_ORBIT_H
#define ULNA_CLI_VIEW_ORBIT_H

#include "ulna/renderer.h"

/* How it differs from the stage's own camera, so that it carries over to other clips and files. */
typedef struct view_orbit {
    double around, above; /* Radians. */
    double nearer;        /* Halvings of the distance. */
    double shift[3];      /* Of the pivot, in the stage camera's distances from it. */
    double pan[2];        /* Rightwards and downwards, in picture heights: not yet in `shift`. */
} view_orbit;

/* Moves the stage's camera. It also holds `orbit` within its limits. */
void view_orbit_apply(view_orbit *orbit, ulna_vec3 center, ulna_viewpoint *camera);

#endif
