/** Puts a prop, such as a sword, on a bone. */
#ifndef ULNA_PSX_ATTACH_H
#define ULNA_PSX_ATTACH_H

#include "base.h"

/** What to draw a prop with: its transform, and a matrix that is its pose or goes around it. */
typedef struct ulna_psx_attachment {
    ulna_psx_transform transform;
    ulna_psx_matrix pose;
} ulna_psx_attachment;

/**
 * `bone` is from ulna_psx_animator_bone(). `offset` places the prop in the bone's space, as if the
 * holder's model units were the world's; its scale may be anything that leaves the result's
 * under 8.
 */
ULNA_PSX_API ulna_psx_attachment ulna_psx_attach(const ulna_psx_transform *holder,
                                                 const ulna_psx_matrix *bone,
                                                 const ulna_psx_transform *offset);

#endif
