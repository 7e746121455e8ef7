/* Thins the sampled transforms of one object to the fewest even moves that stay close to them. */
#ifndef ULNA_PS1_SCENE_PATH_H
#define ULNA_PS1_SCENE_PATH_H

#include "ulna/base.h"

typedef struct ulna_ps1_waypoint {
    ulna_time time;
    ulna_transform transform;
} ulna_ps1_waypoint;

typedef struct ulna_ps1_move {
    ulna_ps1_waypoint from, to;
} ulna_ps1_move;

enum { ULNA_PS1_PATH_WINDOW = 64 };

/* Set `tolerance`, in metres, and `start`. */
typedef struct ulna_ps1_path {
    float tolerance;
    ulna_ps1_waypoint start;
    ulna_ps1_waypoint pending[ULNA_PS1_PATH_WINDOW];
    uint32_t pending_count;
} ulna_ps1_path;

/* Times do not fall. Both return true if they ended a move; standing still is none. */
bool ulna_ps1_path_add(ulna_ps1_path *path, ulna_ps1_waypoint next, ulna_ps1_move *move);
bool ulna_ps1_path_end(ulna_ps1_path *path, ulna_ps1_move *move);

#endif
