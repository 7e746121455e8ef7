/* The software GPU, against figures from an emulator and answers worked out another way. */
#include "support/check.h"

#include "ps1/preview/gpu.h"

#define RUN(gpu, ...)                                                                              \
    run(gpu, (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))

static uint32_t xy(int32_t x, int32_t y) {
    return ((uint32_t)x & 0xFFFF) | (uint32_t)y << 16;
}
static uint32_t rgb5(uint32_t r, uint32_t g, uint32_t b) {
    return r | g << 5 | b << 10;
}

static void run(ulna_ps1_gpu *gpu, const uint32_t *words, size_t count) {
    ulna_error error;
    assert_ok(ulna_ps1_gpu_execute(gpu, words, count, &error), &error);
}

/* It may draw anywhere. */
static ulna_ps1_gpu *fresh_gpu(void) {
    static ulna_ps1_gpu gpu;
    memset(&gpu, 0, sizeof gpu);
    RUN(&gpu, 0xE4000000 | 511 << 10 | 1023);
    return &gpu;
}

static uint32_t drawn_pixels(const ulna_ps1_gpu *gpu) {
    uint32_t count = 0;
    for (int y = 0; y < ULNA_GPU_HEIGHT; y++) {
        for (int x = 0; x < ULNA_GPU_WIDTH; x++) {
            count += gpu->vram[y][x] != 0;
        }
    }
    return count;
}

static void covers_as_many_pixels_as_mednafen(void **state) {
    ulna_ps1_gpu *gpu = fresh_gpu();
    RUN(gpu, 0x300000FF, xy(160, 30), 0x00FF00, xy(255, 183), 0xFF0000, xy(46, 205));
    assert_int_equal(drawn_pixels(gpu), 17028);
}

/* The weight of each corner at a point; they sum to twice the area. */
static void weigh(const int32_t x[3], const int32_t y[3], double px, double py, double weights[3]) {
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        weights[i] = (x[j] - px) * (y[k] - py) - (x[k] - px) * (y[j] - py);
    }
}

/* The top-left rule is the same as sampling a little to the right, and far less below. */
static uint32_t expected_pixel(const int32_t x[3], const int32_t y[3], const uint32_t red[3],
                               int px, int py, double drift) {
    double w[3];
    weigh(x, y, px + 0x1p-10, py + 0x1p-20, w);
    if (!(w[0] * w[1] > 0 && w[1] * w[2] > 0)) {
        return 0;
    }
    weigh(x, y, px, py, w);
    const double level = (w[0] * red[0] + w[1] * red[1] + w[2] * red[2]) / (w[0] + w[1] + w[2]);
    return rgb5((uint32_t)floor(level + 0.5 + drift) / 8, 0, 31);
}

static void shades_random_triangles_within_the_drawing_area(void **state) {
    uint64_t seed = 1;
    ulna_ps1_gpu *gpu = fresh_gpu();
    RUN(gpu, 0xE3000000 | 2 << 10 | 3, 0xE4000000 | 27 << 10 | 29, 0xE5000000 | 5 << 11 | 0x7FE);
    for (int trial = 0; trial < 1000; trial++) {
        int32_t x[3], y[3];
        uint32_t red[3], words[6];
        for (int i = 0; i < 3; i++) {
            x[i] = (int32_t)random_below(&seed, 44) - 6;
            y[i] = (int32_t)random_below(&seed, 44) - 6;
            red[i] = random_below(&seed, 256);
            words[2 * i] = 0x30FF0000 | red[i];
            words[2 * i + 1] = xy(x[i] + 2, y[i] - 5);
        }
        RUN(gpu, 0x02000000, 0, xy(48, 48));
        run(gpu, words, 6);
        for (int py = 0; py < 40; py++) {
            for (int px = 0; px < 40; px++) {
                const bool allowed = px >= 3 && px <= 29 && py >= 2 && py <= 27;
                const double drift = 2 * 44 / 4096.0; /* Of two slopes, across the triangle. */
                const uint32_t low = allowed ? expected_pixel(x, y, red, px, py, -drift) : 0;
                const uint32_t high = allowed ? expected_pixel(x, y, red, px, py, drift) : 0;
                assert_in_range(gpu->vram[py][px], low, high);
            }
        }
    }
}

static void drops_a_polygon_that_is_too_large(void **state) {
    static const int32_t cases[][3] = {
        {1023, 4, true}, {1024, 4, false}, {4, 511, true}, {4, 512, false}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        ulna_ps1_gpu *gpu = fresh_gpu();
        RUN(gpu, 0x20FFFFFF, xy(-1, 0), xy(cases[i][0] - 1, 0), xy(-1, cases[i][1]));
        assert_int_equal(drawn_pixels(gpu) > 0, cases[i][2]);
    }
}

static void dithers_shaded_polygons_only(void **state) {
    /* 66 falls below 64 where the offset is -3 or -4. */
    static const char *const rows[] = {"7878", "8888", "7878", "8888"};
    ulna_ps1_gpu *gpu = fresh_gpu();
    RUN(gpu, 0xE1000200, 0x38000042, xy(0, 0), 0x42, xy(4, 0), 0x42, xy(0, 4), 0x42, xy(4, 4));
    RUN(gpu, 0x28000042, xy(4, 0), xy(8, 0), xy(4, 4), xy(8, 4));
    for (int y = 0; y < 4; y++) {
        for (int x = 0; x < 4; x++) {
            assert_int_equal(gpu->vram[y][x], rows[y][x] - '0');
            assert_int_equal(gpu->vram[y][x + 4], 8);
        }
    }
    assert_int_equal(drawn_pixels(gpu), 32);
}

/* Four texels of row 3, from the page at (640, 256) and the palette at (32, 500). */
static void draw_texels(ulna_ps1_gpu *gpu, uint32_t command, uint32_t depth) {
    RUN(gpu, command, xy(0, 0), (500 << 6 | 2) << 16 | 0x0304, xy(4, 0),
        (10 | 1 << 4 | depth << 7) << 16 | 0x0308, xy(0, 1), 0x0304, xy(4, 1), 0x0308);
}

static void looks_up_texels_of_each_depth(void **state) {
    const uint32_t grey = rgb5(10, 20, 10), back = rgb5(1, 2, 3);
    for (uint32_t depth = 0; depth < 3; depth++) {
        ulna_ps1_gpu *gpu = fresh_gpu();
        RUN(gpu, 0x02181008, 0, xy(1, 1));
        RUN(gpu, 0xA0000000, xy(32, 500), xy(3, 1), 0x8000U << 16, grey);
        RUN(gpu, 0xA0000000, xy(641, 259), xy(7, 1), 0x0102U << 16 | 0x2012, 0x0200 | grey << 16,
            0x8000, grey);
        draw_texels(gpu, 0x2D000000, depth);
        const uint16_t raw[] = {(uint16_t)grey, 0x8000, (uint16_t)back, (uint16_t)grey};
        assert_memory_equal(gpu->vram[0], raw, sizeof raw);
        draw_texels(gpu, 0x2C40FF80, depth);
        assert_int_equal(gpu->vram[0][0], rgb5(10, 31, 5));
    }
}

static void blends_in_each_mode_and_heeds_the_mask(void **state) {
    const uint32_t results[] = {rgb5(14, 16, 17), rgb5(28, 31, 31), rgb5(12, 0, 27),
                                rgb5(22, 11, 31)};
    ulna_ps1_gpu *gpu = fresh_gpu();
    for (uint32_t mode = 0; mode < 4; mode++) {
        RUN(gpu, 0x02F820A0, 0, xy(16, 1), 0xE1000000 | mode << 5);
        RUN(gpu, 0x2220E040, xy(0, 0), xy(1, 0), xy(0, 1));
        assert_int_equal(gpu->vram[0][0], results[mode]);
    }
    RUN(gpu, 0xE6000003, 0x20000008, xy(0, 0), xy(1, 0), xy(0, 1));
    RUN(gpu, 0x20FFFFFF, xy(0, 0), xy(1, 0), xy(0, 1));
    assert_int_equal(gpu->vram[0][0], 0x8001);
}

static void refuses_unknown_and_cut_commands_and_survives_noise(void **state) {
    ulna_ps1_gpu *gpu = fresh_gpu();
    ulna_error error;
    assert_int_equal(ulna_ps1_gpu_execute(gpu, (uint32_t[]){0x40000000, 0, 0}, 3, &error),
                     ULNA_ERROR_UNSUPPORTED);
    assert_non_null(strstr(error.message, "command 40"));
    assert_int_equal(ulna_ps1_gpu_execute(gpu, (uint32_t[8]){0x34000000}, 8, NULL),
                     ULNA_ERROR_FORMAT);
    assert_int_equal(ulna_ps1_gpu_execute(gpu, (uint32_t[]){0xA0000000}, 1, NULL),
                     ULNA_ERROR_FORMAT);
    uint64_t seed = 2;
    for (uint32_t trial = 0; trial < 1024; trial++) {
        uint32_t words[12];
        for (int i = 0; i < 12; i++) {
            words[i] = random_below(&seed, 65536) << 16 | random_below(&seed, 65536);
        }
        words[0] = trial << 24 | (words[0] & 0xFFFFFF);
        ulna_ps1_gpu_execute(gpu, words, 12, NULL);
    }
    assert_true(drawn_pixels(gpu) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(covers_as_many_pixels_as_mednafen),
        cmocka_unit_test(shades_random_triangles_within_the_drawing_area),
        cmocka_unit_test(drops_a_polygon_that_is_too_large),
        cmocka_unit_test(dithers_shaded_polygons_only),
        cmocka_unit_test(looks_up_texels_of_each_depth),
        cmocka_unit_test(blends_in_each_mode_and_heeds_the_mask),
        cmocka_unit_test(refuses_unknown_and_cut_commands_and_survives_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
