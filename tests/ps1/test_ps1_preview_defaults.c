/* A preview without options or a report. */
#include "support/check.h"

#include "ulna/ps1_preview.h"

#include <unistd.h>

static void the_default_is_one_picture_at_the_consoles_size(void **state) {
    static const char scene[] = "{\"objects\": []}";
    char path[] = "/tmp/ulna-scene-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    ulna_error error;
    ulna_ps1_stage *stage;
    assert_ok(ulna_file_write(path, scene, strlen(scene), &error), &error);
    const ulna_result result = ulna_ps1_stage_read(path, &stage, &error);
    unlink(path);
    assert_ok(result, &error);

    ulna_bytes png;
    ulna_picture picture;
    assert_ok(ulna_ps1_preview(stage, NULL, &png, NULL, &error), &error);
    assert_ok(ulna_picture_decode(png.data, png.size, &picture, &error), &error);
    assert_int_equal(picture.width, 320);
    assert_int_equal(picture.height, 240);
    free(picture.pixels);
    free(png.data);
    ulna_ps1_stage_destroy(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_one_picture_at_the_consoles_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
