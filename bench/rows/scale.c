/* The other rows again, on synthetic characters from the smallest to the largest. */
#include "rows.h"

#include <stdio.h>

static const char *const RECIPES[] = {"joints=4",
                                      "joints=25",
                                      "joints=67",
                                      "joints=300",
                                      "joints=2000",
                                      "frames=1",
                                      "frames=36000,clips=1",
                                      "clips=1",
                                      "clips=500",
                                      "vertices=100",
                                      "vertices=1000000",
                                      "morphs=200",
                                      "scale=1",
                                      "steps=1",
                                      "influences=8",
                                      "dual=1"};

static void measure_recipe(const bench_session *outer, const char *text) {
    char scope[BENCH_NAME_ROOM];
    snprintf(scope, sizeof scope, "scale/%s/", text);
    bench_session bench = *outer;
    bench.scope = scope;
    if (!bench_wants_any(&bench)) {
        return;
    }
    bench_recipe recipe;
    bench_recipe_parse(text, &recipe);
    bench_subject subject = bench_synthetic_subject(&recipe);
    bench.subject = &subject;
    bench_sample_rows(&bench);
    bench_crowd_rows(&bench);
    bench_skin_rows(&bench);
    bench_playback_rows(&bench);
    bench_open_rows(&bench);
    bench_read_rows(&bench);
    bench_compress_rows(&bench);
    bench_tool_rows(&bench);
    ulna_arena_release(&bench.arena);
    bench_subject_release(&subject);
}

void bench_scale_rows(bench_session *bench) {
    /* These take minutes and do not depend on the model, so they run only when asked for. */
    for (size_t i = 0; bench->prefix_count > 0 && i < sizeof RECIPES / sizeof *RECIPES; i++) {
        measure_recipe(bench, RECIPES[i]);
    }
}
