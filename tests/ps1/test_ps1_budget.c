/* The function that judges a budget, and the placing of textures in video RAM. */
#include "support/check.h"

#include "ps1/scene/steps.h"

#include <stdio.h>

#define ROW(field, limit)                                                                          \
    { #field, offsetof(ulna_ps1_usage, field), limit }

static void each_row_warns_from_70_percent_and_fails_one_past_its_limit(void **state) {
    static const struct {
        const char *name;
        size_t offset;
        uint64_t limit;
    } rows[] = {ROW(skinned_meshes, 16), ROW(unique_assets, 16), ROW(geometry, 196608),
                ROW(matrices, 262144),   ROW(scratch, 65536),    ROW(packets, 983040),
                ROW(main_ram, 2097152),  ROW(video_ram, 1048576)};
    for (uint32_t row = 0; row < COUNT_OF(rows); row++) {
        const uint64_t limit = rows[row].limit, warning = (limit * 7 + 9) / 10;
        const uint64_t figures[] = {warning - 1, warning, limit, limit + 1};
        const ulna_ps1_budget_state states[] = {ULNA_PS1_BUDGET_OK, ULNA_PS1_BUDGET_WARNING,
                                                ULNA_PS1_BUDGET_WARNING, ULNA_PS1_BUDGET_OVER};
        for (uint32_t i = 0; i < COUNT_OF(figures); i++) {
            ulna_ps1_usage usage = {0};
            memcpy((char *)&usage + rows[row].offset, &figures[i], sizeof *figures);
            const ulna_ps1_budget budget = ulna_ps1_judge(&usage);
            assert_int_equal(budget.row_count, COUNT_OF(rows));
            assert_string_equal(budget.rows[row].name, rows[row].name);
            assert_int_equal(budget.rows[row].state, states[i]);

            ulna_error error = {0};
            const bool over = figures[i] > limit;
            assert_int_equal(ulna_ps1_budget_check(&budget, &error), over ? ULNA_ERROR_LIMIT : 0);
            char wanted[256];
            snprintf(wanted, sizeof wanted, "%u %s, and the limit is %u; %s", (unsigned)figures[i],
                     budget.rows[row].unit, (unsigned)limit, budget.rows[row].cure);
            assert_string_equal(error.message, over ? wanted : "");
        }
    }
}

enum { WIDTH = 1024, HEIGHT = 512, VIDEO_RAM = WIDTH * HEIGHT * 2, FRAMEBUFFERS = 320 * 480 * 2 };

static void claim(uint8_t *cells, ulna_psx_upload place) {
    assert_true(place.x + place.width <= WIDTH && place.y + place.height <= HEIGHT);
    for (uint32_t y = place.y; y < place.y + place.height; y++) {
        assert_null(memchr(cells + y * WIDTH + place.x, 1, place.width));
        memset(cells + y * WIDTH + place.x, 1, place.width);
    }
}

/* Decodes the material as the GPU does. */
static void assert_addressed(const ulna_ps1_sheet *sheet) {
    ulna_psx_material material;
    ulna_ps1_sheet_address(sheet, &material);
    const uint32_t per_cell = 16 / sheet->bits, u = material.uv_offset[0],
                   v = material.uv_offset[1];
    assert_int_equal(material.page >> 7, sheet->bits == 8);
    assert_int_equal((material.page & 15U) * 64 * per_cell + u, sheet->texels_place.x * per_cell);
    assert_int_equal((material.page >> 4 & 1U) * 256 + v, sheet->texels_place.y);
    assert_true(u + sheet->width <= 256 && v + sheet->height <= 256);
    assert_int_equal((material.clut & 63) * 16, sheet->palette_place.x);
    assert_int_equal(material.clut >> 6, sheet->palette_place.y);
}

static void sheets_overlap_nothing_and_lie_within_a_page(void **state) {
    uint64_t seed = 7;
    uint8_t *cells = test_memory((size_t)WIDTH * HEIGHT);
    for (int round = 0; round < 20; round++) {
        ulna_ps1_sheet sheets[14] = {0};
        for (uint32_t i = 0; i < COUNT_OF(sheets); i++) {
            sheets[i].width = 1 + random_below(&seed, 256);
            sheets[i].height = 1 + random_below(&seed, 256);
            sheets[i].bits = 4U << random_below(&seed, 2);
        }
        assert_in_range(ulna_ps1_place_sheets(sheets, COUNT_OF(sheets)), FRAMEBUFFERS, VIDEO_RAM);
        memset(cells, 0, (size_t)WIDTH * HEIGHT);
        claim(cells, (ulna_psx_upload){.width = 320, .height = 480});
        for (uint32_t i = 0; i < COUNT_OF(sheets); i++) {
            claim(cells, sheets[i].texels_place);
            claim(cells, sheets[i].palette_place);
            assert_addressed(&sheets[i]);
        }
    }
}

/* Beside the framebuffers are two rows of 11 pages, and an 8-bit texture takes two pages. */
static void the_texture_past_the_last_free_page_is_over(void **state) {
    for (uint32_t bits = 4; bits <= 8; bits += 4) {
        const uint32_t most = bits == 4 ? 22 : 10;
        ulna_ps1_sheet sheets[23];
        for (uint32_t i = 0; i < COUNT_OF(sheets); i++) {
            sheets[i] = (ulna_ps1_sheet){.width = 256, .height = 256, .bits = bits};
        }
        assert_int_equal(ulna_ps1_place_sheets(sheets, most),
                         FRAMEBUFFERS + most * (256 * 256 * bits / 8 + (2U << bits)));
        assert_true(ulna_ps1_place_sheets(sheets, most + 1) > VIDEO_RAM);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_warns_from_70_percent_and_fails_one_past_its_limit),
        cmocka_unit_test(sheets_overlap_nothing_and_lie_within_a_page),
        cmocka_unit_test(the_texture_past_the_last_free_page_is_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
