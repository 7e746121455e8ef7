#include "subject.h"

#include "synthetic.h"

#include <stdlib.h>

bench_subject bench_synthetic_subject(const bench_recipe *recipe) {
    ulna_model *model = bench_synthesize(recipe);
    ulna_bytes glb;
    ulna_error error;
    bench_require(ulna_model_export_glb(model, &glb, &error), &error);
    return (bench_subject){"synthetic.glb", glb.data, glb.size, model, .own_file = glb};
}

void bench_subject_release(bench_subject *subject) {
    if (subject->model) {
        ulna_model_destroy(subject->model);
    }
    free(subject->own_file.data);
    free(subject->asset.data);
    ulna_arena_release(&subject->arena);
}

ulna_model *bench_parse(const bench_subject *subject) {
    const ulna_read_options options = {.tolerance = BENCH_TOLERANCE};
    ulna_model *model = NULL;
    ulna_error error;
    bench_require(ulna_model_parse(subject->file, subject->file_size, subject->path, &options,
                                   &model, &error),
                  &error);
    return model;
}

ulna_model *bench_subject_model(bench_subject *subject) {
    if (!subject->model) {
        subject->model = bench_parse(subject);
    }
    return subject->model;
}

static ulna_bytes build(bench_subject *subject, ulna_build_options options) {
    options.tolerance = BENCH_TOLERANCE;
    ulna_bytes asset;
    ulna_error error;
    bench_require(ulna_model_build(bench_subject_model(subject), &options, &asset, NULL, &error),
                  &error);
    return asset;
}

ulna_bytes bench_build(bench_subject *subject, ulna_build_options options) {
    options.without_meshlets = true; /* The peers have nothing like them. */
    return build(subject, options);
}

ulna_bytes bench_build_to_draw(bench_subject *subject) {
    return build(subject, (ulna_build_options){0});
}

demo_cast bench_open(ulna_arena *arena, ulna_bytes asset) {
    const ulna_asset *opened;
    demo_cast cast;
    ulna_error error;
    bench_require(ulna_asset_open(asset.data, asset.size, &opened, &error), &error);
    bench_require(demo_cast_create(opened, arena, &cast, &error), &error);
    return cast;
}

const demo_cast *bench_subject_cast(bench_subject *subject) {
    if (!subject->asset.data) {
        subject->asset = bench_build(subject, (ulna_build_options){0});
        subject->cast = bench_open(&subject->arena, subject->asset);
    }
    return &subject->cast;
}
