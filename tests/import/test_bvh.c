#include "import/model/model.h"
#include "support/check.h"

#include <stdio.h>

static const char header[] =
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 2 Xposition Yrotation\n"
    "JOINT Head\n{\nOFFSET 0 1 0\nCHANNELS 1 Zrotation\n"
    "End Site\n{\nOFFSET 0 1 0\n}\n}\n}\nMOTION\n";

/* The text is not terminated, so AddressSanitizer sees any overrun. */
static char *write_capture(uint32_t frames, size_t *size) {
    char *text = malloc(sizeof header + 64 + 32 * (size_t)frames);
    assert_non_null(text);
    char *end = text + sprintf(text, "%sFrames: %u\nFrame Time: 0.0083333", header, frames);
    for (uint32_t i = 0; i < frames; i++) {
        end += sprintf(end, "\n%u -1.5e1 7", i);
    }
    *size = (size_t)(end - text);
    char *exact = memcpy(test_memory(*size), text, *size);
    free(text);
    return exact;
}

static void a_file_cut_anywhere_is_refused(void **state) {
    size_t size;
    const char *text = write_capture(3, &size);
    for (size_t length = 1; length < size; length++) {
        ulna_model *model;
        ulna_error error;
        assert_int_equal(ulna_model_parse(memcpy(test_memory(length), text, length), length,
                                          "cut.bvh", NULL, &model, &error),
                         ULNA_ERROR_FORMAT);
        assert_true(length < strlen("HIERARCHY") || strstr(error.message, "cut.bvh: line "));
    }
}

static void damaged_files_are_read_or_refused(void **state) {
    size_t size;
    const char *text = write_capture(3, &size);
    uint64_t seed = 1;
    uint32_t refused = 0;
    for (int round = 0; round < 2000; round++) {
        static const char likely[] = "0123456789{}e-.:# \n\xFF";
        char *copy = memcpy(test_memory(size), text, size);
        copy[random_below(&seed, (uint32_t)size)] = likely[random_below(&seed, sizeof likely)];
        ulna_model *model;
        refused += ulna_model_parse(copy, size, "damaged.bvh", NULL, &model, NULL) != ULNA_OK;
        ulna_model_destroy(model);
    }
    assert_in_range(refused, 1, 1999);
}

static void a_long_capture_takes_only_the_memory_of_its_keys(void **state) {
    enum { FRAMES = 100000 };
    size_t size;
    const char *text = write_capture(FRAMES, &size);
    ulna_model *model;
    ulna_error error;
    assert_ok(ulna_model_parse(text, size, "long.bvh", NULL, &model, &error), &error);
    const ulna_clip_desc *clip = &model->clips[0].desc;
    assert_int_equal(clip->duration, (FRAMES - 1) * (ULNA_SECOND / 120));
    const ulna_vec3 *travel = clip->samplers[0].values;
    assert_near(travel[FRAMES - 1].x, 999.99, 1e-4);
    const size_t frame_size = sizeof(ulna_time) + sizeof(ulna_vec3) + 2 * sizeof(ulna_quat);
    assert_in_range(model->arena->total, FRAMES * frame_size, FRAMES * frame_size + 4096);
    ulna_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(damaged_files_are_read_or_refused),
        cmocka_unit_test(a_long_capture_takes_only_the_memory_of_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
