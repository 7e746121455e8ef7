/* The sizes of a synthetic character, and how they are written: "joints=300,clips=500". */
#ifndef ULNA_BENCH_RECIPE_H
#define ULNA_BENCH_RECIPE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct bench_recipe {
    uint32_t joints, clips, frames, vertices, influences, morphs;
    uint32_t scale, steps, dual; /* 0 or 1. */
} bench_recipe;

/* What the text leaves out gets its default. False for an unknown name or a value out of range. */
bool bench_recipe_parse(const char *text, bench_recipe *recipe);

#endif
