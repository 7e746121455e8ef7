/* The C block of docs/ps1-runtime.md. */
#include "ps1/console/clock.h"
#include "ps1/psx_fixture.h"

enum { TABLE_LENGTH = 4096, TRIANGLES = 40 };

static void a_skin_is_animated_and_drawn(void **state) {
    static uint32_t table[TABLE_LENGTH], packets[1 << 14], scratchpad[ULNA_PSX_FAST_SIZE / 4];
    uint64_t seed = 1;
    const ulna_psx_model_desc desc = psx_random_desc(&seed, 30, TRIANGLES, 3);
    const void *file = psx_store(&desc);
    const ulna_psx_view view = psx_random_view(&seed);
    const ulna_psx_transform transform = psx_at(0, 0, 0);
    const ulna_psx_material material = {.color = {255, 255, 255}, .flags = ULNA_PSX_DOUBLE_SIDED};
    const uint32_t blanks_since_last_frame = 25;
    uint32_t *next_packet = packets, *packets_end = packets + COUNT_OF(packets);
    void *scratch = test_memory(ulna_psx_scratch_size(file));

    const ulna_psx_model *skin = (const ulna_psx_model *)file;
    ulna_psx_clock clock = {.video = ULNA_PSX_PAL};
    ulna_psx_animator hero;
    ulna_psx_animator_start(&hero, skin, NULL);
    ulna_psx_animator_play(&hero, ulna_psx_find_clip(skin, "Walk"), true, 0);

    ulna_psx_animator_advance(&hero, ulna_psx_clock_tick(&clock, blanks_since_last_frame));
    ulna_psx_matrix pose[ULNA_PSX_MAX_BONES];
    ulna_psx_animator_pose(&hero, pose);

    ulna_psx_canvas canvas = {.table = table,
                              .table_length = TABLE_LENGTH,
                              .next = next_packet,
                              .end = packets_end,
                              .scratch = scratch,
                              .fast = scratchpad};
    ulna_psx_draw(&canvas, &view, skin, pose, &transform, &material);
    next_packet = canvas.next;

    assert_near((double)hero.current.time / ULNA_PSX_SECOND, 25 / 49.761, 1e-3);
    assert_in_range(next_packet - packets, 7 * TRIANGLES / 2, 7 * TRIANGLES);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_skin_is_animated_and_drawn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
