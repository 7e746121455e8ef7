/* The stored models of version 1, against the exact vertices of their source. */
#include "ps1/console/animator.h"
#include "ps1/console/host/model_check.h"
#include "ps1/psx_fixture.h"
#include "ulna/import.h"

#include <jansson.h>

#define STORED ULNA_SOURCE_DIR "/tests/formats/v1/"

enum { RED = 31, COLOR_BITS = 0x7FFF };

/* From a posed vertex to the nearest of a list, in metres. */
static double gap_to(const json_t *points, const ulna_psx_model *model, const ulna_psx_matrix *bone,
                     const int16_t position[3]) {
    double nearest = INFINITY;
    for (size_t i = 0; i < json_array_size(points); i++) {
        double gap = 0;
        for (size_t row = 0; row < 3; row++) {
            const int16_t *m = bone->m[row];
            const double turned = m[0] * position[0] + m[1] * position[1] + m[2] * position[2];
            const double want = json_number_value(json_array_get(json_array_get(points, i), row));
            gap =
                hypot(gap, ldexp(turned / ULNA_PSX_ONE + bone->t[row], -model->unit_shift) - want);
        }
        nearest = fmin(nearest, gap);
    }
    return nearest;
}

static void assert_posed_as(const ulna_psx_model *model, const ulna_psx_vertex_desc *vertices,
                            const json_t *expected) {
    ulna_psx_matrix pose[ULNA_PSX_MAX_BONES] = {
        {.m = {{ULNA_PSX_ONE, 0, 0}, {0, ULNA_PSX_ONE, 0}, {0, 0, ULNA_PSX_ONE}}}};
    if (model->bone_count) {
        const double time = json_number_value(json_object_get(expected, "time"));
        ulna_psx_animator animator;
        ulna_psx_animator_start(&animator, model, NULL);
        ulna_psx_animator_seek(&animator, (ulna_psx_time)(time * ULNA_PSX_SECOND));
        ulna_psx_animator_pose(&animator, pose);
    }
    for (const ulna_psx_vertex_desc *each = vertices; each < vertices + model->vertex_count;
         each++) {
        const json_t *points = json_object_get(expected, "vertices");
        assert_near(gap_to(points, model, &pose[each->bone], each->position), 0, 0.001);
    }
}

static void check_stored(const char *path, const char *expected_path) {
    ulna_bytes bytes;
    ulna_error error;
    assert_ok(ulna_file_read(path, &bytes, &error), &error);
    assert_null(ulna_psx_model_check(bytes.data, bytes.size));
    const ulna_psx_model *model = bytes.data;
    assert_int_equal(model->vertex_count, 90);
    assert_int_equal(model->triangle_count, 88);
    const uint16_t *palette = ulna_psx_at(model, model->palette);
    const uint8_t *texels = ulna_psx_at(model, model->texels);
    assert_int_equal(palette[texels[0] & 15] & COLOR_BITS, RED);

    ulna_psx_vertex_desc *vertices = test_memory(model->vertex_count * sizeof *vertices);
    ulna_psx_triangle_desc *triangles = test_memory(model->triangle_count * sizeof *triangles);
    ulna_psx_model_read(model, vertices, triangles);
    for (uint32_t i = 0; i < model->triangle_count; i++) {
        /* Each joins one row of the strip to the next. Bones have origins of their own. */
        const ulna_psx_vertex_desc *a = &vertices[triangles[i].vertices[0]],
                                   *b = &vertices[triangles[i].vertices[1]],
                                   *c = &vertices[triangles[i].vertices[2]];
        const int rise = abs(a->position[1] - b->position[1]) +
                         abs(b->position[1] - c->position[1]) +
                         abs(c->position[1] - a->position[1]);
        if (a->bone == b->bone && b->bone == c->bone) {
            assert_near(ldexp(rise, -model->unit_shift), 2.0 / 45, 0.001);
        }
    }

    json_t *poses = json_load_file(expected_path, 0, NULL);
    assert_true(json_array_size(poses) > 0);
    for (size_t i = 0; i < json_array_size(poses); i++) {
        assert_posed_as(model, vertices, json_array_get(poses, i));
    }
    json_decref(poses);
    free(bytes.data);
}

static void the_skin_plays(void **state) {
    check_stored(STORED "strip.skn", STORED "strip.skn.expected.json");
}

static void the_mesh_stands(void **state) {
    check_stored(STORED "strip.msh", STORED "strip.msh.expected.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_skin_plays),
                                       cmocka_unit_test(the_mesh_stands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
