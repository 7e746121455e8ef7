/* A stored model is refused, or else plays and draws within its own bytes and its caller's. */
#include "ps1/console/animator.h"
#include "ps1/console/draw.h"
#include "ps1/console/host/model_check.h"
#include "ps1/console/host/model_write.h"
#include "support/mesh_fixture.h"
#include "ulna/ps1_import.h"

enum { TABLE_LENGTH = 64, VERTICES = 120 /* More than one batch. */ };

static ulna_bytes bake_sample(bool with_skin) {
    uint64_t seed = 5;
    ulna_model *model = fixture_model(3, VERTICES, 2);
    fixture_randomize(model, 0, &seed);
    for (uint32_t i = 0; i < VERTICES; i++) {
        model->meshes->positions[i] = random_vec3(&seed, -1, 1);
    }
    if (!with_skin) {
        model->nodes[3].skin = ULNA_NONE;
    }
    ulna_bytes baked;
    ulna_error error;
    assert_ok(ulna_ps1_bake(model, NULL, &baked, NULL, &error), &error);
    ulna_model_destroy(model);
    return baked;
}

static void pose_every_clip(const ulna_psx_model *model, ulna_psx_matrix *pose) {
    ulna_psx_animator animator;
    ulna_psx_animator_start(&animator, model, NULL);
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        assert_true(ulna_psx_find_clip(model, ulna_psx_model_clips(model)[clip].name) <= clip);
        ulna_psx_animator_play(&animator, clip, true, ULNA_PSX_SECOND);
        ulna_psx_animator_advance(&animator, ULNA_PSX_SECOND / 3);
        ulna_psx_animator_pose(&animator, pose);
        ulna_psx_animator_bone(&animator, model->bone_count - 1);
    }
    assert_int_equal(ulna_psx_find_bone(model, "a name that no bone can have, for its length"),
                     ULNA_PSX_NONE);
}

/* Every buffer has exactly the stated size. Returns the words of packets. */
static size_t use(const ulna_psx_model *model) {
    const ulna_psx_material material = {.flags = ULNA_PSX_LIT | ULNA_PSX_TEXTURED};
    const ulna_psx_view view = {
        .camera = {.position = {0, 0, 9000}, .rotation = {0, 0, 0, ULNA_PSX_ONE}},
        .focal_length = 256,
        .depth_shift = 10};
    const ulna_psx_transform transform = {.rotation = {0, 0, 0, ULNA_PSX_ONE},
                                          .scale = {ULNA_PSX_UNIT, ULNA_PSX_UNIT, ULNA_PSX_UNIT}};
    const size_t words = TABLE_LENGTH + ulna_psx_packets_size(model, &material) / 4;
    uint32_t *memory = calloc(words, 4);
    ulna_psx_canvas canvas = {.table = memory,
                              .table_length = TABLE_LENGTH,
                              .next = memory + TABLE_LENGTH,
                              .end = memory + words,
                              .scratch = malloc(ulna_psx_scratch_size(model)),
                              .fast = malloc(ULNA_PSX_FAST_SIZE),
                              .origin = memory};
    ulna_psx_matrix *pose = model->bone_count ? calloc(model->bone_count, sizeof *pose) : NULL;
    if (pose) {
        pose_every_clip(model, pose);
    }
    assert_true(ulna_psx_draw(&canvas, &view, model, pose, &transform, &material));
    ulna_psx_vertex_desc *vertices = calloc(model->vertex_count, sizeof *vertices);
    ulna_psx_triangle_desc *triangles = calloc(model->triangle_count, sizeof *triangles);
    ulna_psx_model_read(model, vertices, triangles);
    const size_t written = (size_t)(canvas.next - memory) - TABLE_LENGTH;
    void *const blocks[] = {memory, canvas.scratch, canvas.fast, pose, vertices, triangles};
    for (uint32_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
    return written;
}

static void every_cut_is_refused(void **state) {
    const ulna_bytes whole = bake_sample(true);
    for (size_t size = 1; size < whole.size; size++) {
        void *cut = memcpy(malloc(size), whole.data, size);
        assert_non_null(ulna_psx_model_check(cut, size));
        free(cut);
    }
    free(whole.data);
}

static void no_changed_byte_leads_out_of_bounds(void **state) {
    for (int with_skin = 0; with_skin < 2; with_skin++) {
        const ulna_bytes stored = bake_sample(with_skin);
        assert_true(use(stored.data) > 0);
        uint8_t *bytes = stored.data;
        for (size_t i = 0; i < 2 * stored.size; i++) {
            const uint8_t change = i % 2 ? 0x01 : 0xCC;
            bytes[i / 2] ^= change;
            if (!ulna_psx_model_check(bytes, stored.size)) {
                use(stored.data);
            }
            bytes[i / 2] ^= change;
        }
        free(stored.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_refused),
        cmocka_unit_test(no_changed_byte_leads_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
