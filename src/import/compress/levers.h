/* A first guess at how much a turn about each axis matters, before any joint has its lanes. */
#ifndef ULNA_LEVERS_H
#define ULNA_LEVERS_H

#include "import/compress/job.h"

/* The second moments of the points that a joint swings, in its own frame and square metres. */
typedef struct ulna_swing {
    ulna_vec3 rows[3];
} ulna_swing;

/* One for each member, or NULL. */
ulna_swing *ulna_find_swings(const ulna_job *job);

/* Metres for a radian about a unit axis. */
float ulna_swing_lever(const ulna_member *member, const ulna_swing *swing, ulna_vec3 axis);

/* Whether a track will have lanes, and so can make up for the errors above it. */
static inline bool ulna_track_is_free(const ulna_track *track) {
    return track->sampler && !track->still && !track->kept;
}

#endif
