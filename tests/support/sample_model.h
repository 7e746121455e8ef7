/* A small model with something of everything that an asset can hold. */
#ifndef ULNA_TESTS_SAMPLE_MODEL_H
#define ULNA_TESTS_SAMPLE_MODEL_H

#include "support/check.h"
#include "ulna/import.h"

/* The body is a skinned strip with two morphs. The hat is rigid. The eye is hidden. */
enum { SAMPLE_HIPS, SAMPLE_SPINE, SAMPLE_HEAD, SAMPLE_BODY, SAMPLE_HAT, SAMPLE_LAMP, SAMPLE_EYE };

/*
 * Clip "sway" has a key each frame on the spine, the hips and the morphs. Clip "blink" moves the
 * eye's visibility, the lamp's intensity, the material's colour and value 1. Value 0 never moves.
 */
ulna_model *sample_model(void);

/* Builds and opens an asset, in memory that is freed when the program ends. */
const ulna_asset *build_asset(ulna_model *model, const ulna_build_options *options);

#endif
