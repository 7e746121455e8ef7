/* Many clips, and a large mesh, on many threads. The `thread` preset runs this under
 * ThreadSanitizer. */
#include "support/motion.h"
#include "support/sample_model.h"
#include "support/tube.h"
#include "ulna/meshlets.h"

enum { CLIPS = 2 * MOTION_KINDS, JOINTS = 6, FRAMES = 20 };

typedef struct progress {
    double share;
    bool went_back;
} progress;

/* Not guarded: the compressor promises one call at a time. */
static void note_progress(void *user, double share) {
    progress *seen = user;
    seen->went_back |= share < seen->share;
    seen->share = share;
}

static void threads_change_neither_the_bytes_nor_the_progress(void **state) {
    uint64_t seed = 11;
    ulna_model *sources[CLIPS];
    ulna_model_clip clips[CLIPS];
    for (uint32_t i = 0; i < CLIPS; i++) {
        sources[i] = motion_model((motion_kind)(i % MOTION_KINDS), JOINTS, FRAMES, &seed);
        clips[i] = sources[i]->clips[0];
    }
    ulna_model model = *sources[0];
    model.clips = clips;
    model.clip_count = CLIPS;

    const ulna_asset *alone = build_asset(&model, &(ulna_build_options){.thread_count = 1});
    assert_int_equal(ulna_asset_clip_count(alone), CLIPS);
    for (uint32_t threads = 2; threads <= 8; threads *= 2) {
        progress seen = {0};
        const ulna_asset *shared = build_asset(
            &model, &(ulna_build_options){
                        .thread_count = threads, .progress = note_progress, .user = &seen});
        assert_int_equal(ulna_asset_stored_size(shared), ulna_asset_stored_size(alone));
        assert_memory_equal(shared, alone, ulna_asset_stored_size(alone));
        assert_false(seen.went_back);
        assert_near(seen.share, 1, 0);
    }
    for (uint32_t i = 0; i < CLIPS; i++) {
        ulna_model_destroy(sources[i]);
    }
}

static void neither_threads_nor_instruction_sets_change_the_meshlets(void **state) {
    ulna_model *model =
        tube_model((tube_desc){.rings = 180, .sides = 24, .joints = 4, .morphs = true});
    const ulna_asset *alone = build_asset(model, &(ulna_build_options){.thread_count = 1});
    assert_non_null(ulna_asset_meshlets(alone, 0));
    for (ulna_isa isa = 0; isa < ULNA_ISA_COUNT; isa++) {
        if (ulna_isa_select(isa, NULL) == ULNA_OK) {
            const ulna_asset *shared =
                build_asset(model, &(ulna_build_options){.thread_count = 2 + isa});
            assert_int_equal(ulna_asset_stored_size(shared), ulna_asset_stored_size(alone));
            assert_memory_equal(shared, alone, ulna_asset_stored_size(alone));
        }
    }
    ulna_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_neither_the_bytes_nor_the_progress),
        cmocka_unit_test(neither_threads_nor_instruction_sets_change_the_meshlets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
