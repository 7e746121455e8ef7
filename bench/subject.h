/* A model to measure. Each form of it is made when a row first asks for it. */
#ifndef ULNA_BENCH_SUBJECT_H
#define ULNA_BENCH_SUBJECT_H

#include "fail.h"
#include "recipe.h"
#include "ulna/import.h"

/* What ulna and every peer compress to: 0.1 mm at 3 cm. */
#define BENCH_TOLERANCE ((ulna_tolerance){0.0001F, 0.03F})

/* Set the first three fields for a file, or `model` alone for a synthetic one. */
typedef struct bench_subject {
    const char *path;
    const void *file;
    size_t file_size;
    ulna_model *model; /* Destroyed with the subject. */

    ulna_bytes own_file; /* Freed with the subject. */
    ulna_bytes asset;
    demo_cast cast;
    const struct bench_keys *keys;
    ulna_arena arena;
} bench_subject;

/* A synthetic character, with the .glb file that it makes. */
bench_subject bench_synthetic_subject(const bench_recipe *recipe);

void bench_subject_release(bench_subject *subject);

ulna_model *bench_subject_model(bench_subject *subject);

/* The compressed asset, with its clips bound. */
const demo_cast *bench_subject_cast(bench_subject *subject);

/* The steps behind those two, for rows that time them. The caller frees what they return. */
ulna_model *bench_parse(const bench_subject *subject);
ulna_bytes bench_build(bench_subject *subject, ulna_build_options options);

/* With meshlets, which the other builds leave out. */
ulna_bytes bench_build_to_draw(bench_subject *subject);

demo_cast bench_open(ulna_arena *arena, ulna_bytes asset);

#endif
