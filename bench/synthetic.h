/* A character of any size: a humanoid with tubes for limbs, whose every joint sways. */
#ifndef ULNA_BENCH_SYNTHETIC_H
#define ULNA_BENCH_SYNTHETIC_H

#include "recipe.h"
#include "ulna/import.h"

/* The caller destroys the model. The same recipe gives the same one. */
ulna_model *bench_synthesize(const bench_recipe *recipe);

#endif
