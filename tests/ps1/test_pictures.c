/* Picture files, which the PlayStation tools bring in. */
#include "support/check.h"

#include "ulna/picture.h"

#include <turbojpeg.h>

/* Written by Pillow: red and translucent blue in a chequer, and one pixel of 0x8080. */
static const uint8_t palette_png[] = {
    0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48, 0x44,
    0x52, 0x00, 0x00, 0x00, 0x02, 0x00, 0x00, 0x00, 0x02, 0x01, 0x03, 0x00, 0x00, 0x00, 0x48,
    0x78, 0x9F, 0x67, 0x00, 0x00, 0x00, 0x06, 0x50, 0x4C, 0x54, 0x45, 0xFF, 0x00, 0x00, 0x00,
    0x80, 0xFF, 0x57, 0x22, 0x65, 0xC5, 0x00, 0x00, 0x00, 0x02, 0x74, 0x52, 0x4E, 0x53, 0xFF,
    0x40, 0x93, 0x6B, 0x71, 0xDA, 0x00, 0x00, 0x00, 0x0C, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9C,
    0x63, 0x70, 0x60, 0x68, 0x00, 0x00, 0x01, 0x44, 0x00, 0xC1, 0x3A, 0x7A, 0x1C, 0x56, 0x00,
    0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};
static const uint8_t grey_16_bit_png[] = {
    0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0x00, 0x00, 0x00, 0x0D, 0x49, 0x48,
    0x44, 0x52, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x10, 0x00, 0x00, 0x00,
    0x00, 0x6A, 0xEE, 0x47, 0x16, 0x00, 0x00, 0x00, 0x0B, 0x49, 0x44, 0x41, 0x54, 0x78,
    0x9C, 0x63, 0x68, 0x68, 0x00, 0x00, 0x01, 0x83, 0x01, 0x01, 0x18, 0x35, 0x22, 0x15,
    0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82};

static void assert_decodes(const void *file, size_t size, uint32_t width, uint32_t height,
                           const uint8_t *pixels, int tolerance) {
    ulna_picture picture;
    ulna_error error;
    assert_ok(ulna_picture_decode(file, size, &picture, &error), &error);
    assert_int_equal(picture.width, width);
    assert_int_equal(picture.height, height);
    for (uint32_t i = 0; i < width * height * 4; i++) {
        assert_near(picture.pixels[i], pixels[i], tolerance);
    }
    free(picture.pixels);
}

static void assert_refused(const void *file, size_t size, const char *words) {
    ulna_picture picture;
    ulna_error error;
    assert_int_not_equal(ulna_picture_decode(file, size, &picture, &error), ULNA_OK);
    assert_null(picture.pixels);
    assert_non_null(strstr(error.message, words));
}

static void decodes_palettes_and_wide_greys(void **state) {
    const uint8_t chequer[] = {255, 0, 0, 255, 0, 128, 255, 64, 0, 128, 255, 64, 255, 0, 0, 255};
    assert_decodes(palette_png, sizeof palette_png, 2, 2, chequer, 0);
    assert_decodes(grey_16_bit_png, sizeof grey_16_bit_png, 1, 1, (uint8_t[]){128, 128, 128, 255},
                   0);
}

static void decodes_a_jpeg_and_refuses_every_cut_of_it(void **state) {
    enum { WIDTH = 9, HEIGHT = 5 };
    uint8_t pixels[WIDTH * HEIGHT * 4];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        memcpy(&pixels[4 * i],
               (uint8_t[]){(uint8_t)(i % WIDTH * 20), (uint8_t)(i / WIDTH * 40), 99, 255}, 4);
    }
    tjhandle encoder = tjInitCompress();
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    assert_false(tjCompress2(encoder, pixels, WIDTH, 0, HEIGHT, TJPF_RGBA, &jpeg, &size, TJSAMP_444,
                             100, 0));
    assert_decodes(jpeg, size, WIDTH, HEIGHT, pixels, 4);
    for (size_t cut = 0; cut < size - 2; cut++) {
        assert_refused(jpeg, cut, "JPEG");
    }
    tjFree(jpeg);
    tjDestroy(encoder);
}

static void keeps_every_byte_through_png_up_to_the_limit(void **state) {
    enum { SIDE = ULNA_MAX_PICTURE_SIDE };
    uint8_t *pixels = test_memory((SIDE + 1) * 4);
    uint64_t seed = 1;
    for (int i = 0; i < (SIDE + 1) * 4; i++) {
        pixels[i] = (uint8_t)random_below(&seed, 256);
    }
    const ulna_picture pictures[] = {
        {pixels, SIDE, 1}, {pixels, 1, SIDE}, {pixels, SIDE + 1, 1}, {pixels, 1, SIDE + 1}};
    for (uint32_t i = 0; i < COUNT_OF(pictures); i++) {
        ulna_bytes png;
        ulna_error error;
        assert_ok(ulna_picture_encode_png(&pictures[i], &png, &error), &error);
        if (i < 2) {
            assert_decodes(png.data, png.size, pictures[i].width, pictures[i].height, pixels, 0);
            assert_refused(png.data, png.size / 2, "PNG picture cannot be read");
        } else {
            assert_refused(png.data, png.size, "8193");
        }
        free(png.data);
    }
    assert_refused("GIF89a", 6, "neither PNG nor JPEG");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decodes_palettes_and_wide_greys),
        cmocka_unit_test(decodes_a_jpeg_and_refuses_every_cut_of_it),
        cmocka_unit_test(keeps_every_byte_through_png_up_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
