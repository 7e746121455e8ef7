/* Folds the camera, an object, its lights and a bone into the GTE's matrices. */
#ifndef ULNA_PSX_PLACEMENT_H
#define ULNA_PSX_PLACEMENT_H

#include "draw.h"
#include "gte.h"

/* An object as the view sees it, in the words that the GTE takes. */
typedef struct psx_placement {
    uint32_t rotation[5],
        translation[3]; /* From model space to the camera's, Y down and Z ahead. */
    uint32_t light[5];  /* The lights' directions in model space. */
    bool mirrored;
} psx_placement;

/*
 * Doubles a small-scaled object's size and its distance from the camera, which leaves its picture
 * as it is, until it uses the GTE's precision. Returns how many times.
 */
uint32_t ulna_psx_magnify(const ulna_psx_view *view, const ulna_psx_model *model,
                          ulna_psx_transform *transform);

/* Also loads the projection, and the lights' colours times the material's. */
void ulna_psx_place_object(psx_gte *gte, psx_placement *placement, const ulna_psx_view *view,
                           const ulna_psx_transform *transform, const ulna_psx_material *material);

/* After this, the GTE projects and lights a bone's vertices as they are stored. NULL is no bone. */
void ulna_psx_place_bone(psx_gte *gte, const psx_placement *placement, const ulna_psx_matrix *bone);

#endif
