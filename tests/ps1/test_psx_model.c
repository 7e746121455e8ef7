#include "ps1/console/host/model_check.h"
#include "psx_fixture.h"

static void reads_back_what_was_written(void **state) {
    uint64_t seed = 1;
    const uint32_t sizes[][3] = {
        {1, 1, 0}, {80, 200, 1}, {81, 200, 7}, {700, 50, 0}, {4096, 4096, 64}};
    for (uint32_t size = 0; size < COUNT_OF(sizes); size++) {
        const ulna_psx_model_desc desc =
            psx_random_desc(&seed, sizes[size][0], sizes[size][1], sizes[size][2]);
        const ulna_psx_model *model = psx_store(&desc);
        assert_null(ulna_psx_model_check(model, model->size));
        assert_memory_equal(model, desc.bone_count ? "PSKN" : "PMSH", 4);
        assert_true(ulna_psx_geometry_size(model) <= ULNA_PSX_MAX_GEOMETRY);
        assert_true(ulna_psx_scratch_size(model) <= ULNA_PSX_MAX_SCRATCH);

        ulna_psx_vertex_desc *vertices = test_memory(desc.vertex_count * sizeof *vertices);
        ulna_psx_triangle_desc *triangles = test_memory(desc.triangle_count * sizeof *triangles);
        ulna_psx_model_read(model, vertices, triangles);
        bool seen[ULNA_PSX_MAX_INDICES / 3] = {0};
        for (const ulna_psx_triangle_desc *got = triangles; got < triangles + desc.triangle_count;
             got++) {
            const uint32_t index = got->uv[0][0] + 256U * got->uv[0][1];
            assert_false(seen[index]);
            seen[index] = true;
            assert_memory_equal(got->uv, desc.triangles[index].uv, sizeof got->uv);
            for (uint32_t i = 0; i < 3; i++) {
                assert_memory_equal(&vertices[got->vertices[i]],
                                    &desc.vertices[desc.triangles[index].vertices[i]],
                                    sizeof *vertices);
            }
        }
    }
}

static void packs_texels_from_the_low_bits(void **state) {
    uint64_t seed = 2;
    ulna_psx_model_desc desc = psx_random_desc(&seed, 3, 1, 0);
    const uint16_t palette[256] = {[15] = 0x1234};
    desc.palette = palette;
    desc.texels = (const uint8_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    desc.texture_width = 5;
    desc.texture_height = 2;
    const ulna_psx_model *model = psx_store(&desc);
    const uint16_t nibbles[] = {0x4321, 0x5, 0x9876, 0xA};
    assert_memory_equal(ulna_psx_at(model, model->texels), nibbles, sizeof nibbles);
    assert_memory_equal(ulna_psx_at(model, model->palette), palette, 32);

    desc.texture_bits = 8;
    model = psx_store(&desc);
    const uint16_t bytes[] = {0x201, 0x403, 0x5, 0x706, 0x908, 0xA};
    assert_memory_equal(ulna_psx_at(model, model->texels), bytes, sizeof bytes);
}

static void finds_whole_names(void **state) {
    uint64_t seed = 3;
    const ulna_psx_model_desc desc = psx_random_desc(&seed, 3, 1, 12);
    const ulna_psx_model *model = psx_store(&desc);
    assert_int_equal(ulna_psx_find_clip(model, "Wave"), PSX_WAVE);
    assert_int_equal(ulna_psx_find_clip(model, "Wav"), ULNA_PSX_NONE);
    assert_int_equal(ulna_psx_find_clip(model, "Waves"), ULNA_PSX_NONE);
    assert_int_equal(ulna_psx_find_bone(model, "bone11"), 11);
}

static void takes_matrices_up_to_their_limit(void **state) {
    uint64_t seed = 4;
    ulna_psx_model_desc desc = psx_random_desc(&seed, 3, 1, 1);
    static const ulna_psx_matrix matrices[8193];
    ulna_psx_clip_desc clip = {"Long", ULNA_PSX_SECOND, 8192};
    desc.clips = &clip;
    desc.clip_count = 1;
    desc.matrices = matrices;
    const ulna_psx_model *model = psx_store(&desc);
    assert_int_equal(ulna_psx_matrices_size(model), ULNA_PSX_MAX_MATRICES);
    assert_null(ulna_psx_model_check(model, model->size));

    clip.frame_count++;
    model = psx_store(&desc);
    assert_string_equal(ulna_psx_model_check(model, model->size),
                        "its matrices are past their limit");

    clip.frame_count = 178956971; /* 24 times this wraps round to 8. */
    const ulna_psx_model header = ulna_psx_model_measure(&desc);
    assert_true(ulna_psx_matrices_size(&header) > ULNA_PSX_MAX_MATRICES);
}

static void refuses_every_shorter_length(void **state) {
    uint64_t seed = 5;
    const ulna_psx_model_desc desc = psx_random_desc(&seed, 5, 4, 2);
    const ulna_psx_model *model = psx_store(&desc);
    for (uint32_t size = 1; size < model->size; size++) {
        assert_non_null(ulna_psx_model_check(memcpy(test_memory(size), model, size), size));
    }
}

/* Every buffer is as small as the model says it may be, so the sanitizers see any overrun. */
static void play_and_draw(const ulna_psx_model *model, const ulna_psx_view *view) {
    const ulna_psx_object object = psx_object_of(0);
    ulna_psx_matrix *pose = malloc(model->bone_count * sizeof *pose);
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        ulna_psx_animator animator;
        ulna_psx_animator_start(&animator, model, NULL);
        assert_true(ulna_psx_animator_play(&animator, clip, true, ULNA_PSX_SECOND));
        ulna_psx_animator_advance(&animator, 30000);
        ulna_psx_animator_pose(&animator, pose);
    }
    uint32_t table[1] = {0}, fast[ULNA_PSX_FAST_SIZE / 4];
    const uint32_t size = ulna_psx_packets_size(model, &object.material);
    uint32_t *packets = malloc(size);
    ulna_psx_canvas canvas = {
        table, 1, packets, packets + size / 4, malloc(ulna_psx_scratch_size(model)), fast, packets};
    assert_true(ulna_psx_draw(&canvas, view, model, pose, &object.transform, &object.material));
    free(canvas.scratch);
    free(packets);
    free(pose);
}

static void damage_is_refused_or_with_a_right_checksum_is_safe(void **state) {
    uint64_t seed = 6;
    const ulna_psx_model_desc desc = psx_random_desc(&seed, 90, 40, 2);
    ulna_psx_model *model = psx_store(&desc);
    ulna_psx_view view = psx_random_view(&seed);
    view.depth_shift = 18;
    uint8_t *bytes = (uint8_t *)model;
    uint32_t refused = 0;
    for (uint32_t i = 0, size = model->size; i < size; i++) {
        const uint8_t flip = (uint8_t)(1 + random_below(&seed, 255));
        bytes[i] ^= flip;
        assert_non_null(ulna_psx_model_check(model, size));
        if (model->size == size) {
            model->checksum = ulna_psx_model_checksum(model);
        }
        if (ulna_psx_model_check(model, size)) {
            refused++;
        } else {
            play_and_draw(model, &view);
        }
        bytes[i] ^= flip;
        model->checksum = ulna_psx_model_checksum(model);
    }
    assert_in_range(refused, 200, model->size / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_was_written),
        cmocka_unit_test(packs_texels_from_the_low_bits),
        cmocka_unit_test(finds_whole_names),
        cmocka_unit_test(takes_matrices_up_to_their_limit),
        cmocka_unit_test(refuses_every_shorter_length),
        cmocka_unit_test(damage_is_refused_or_with_a_right_checksum_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
