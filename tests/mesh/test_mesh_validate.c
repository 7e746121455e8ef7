/* A damaged mesh is refused, or else is safe to use in every way. */
#include "runtime/base/algebra.h"
#include "runtime/mesh/format.h"
#include "runtime/mesh/validate.h"
#include "support/mesh_fixture.h"

enum { VERTEX_COUNT = 37, MORPH_COUNT = 2 };

typedef struct specimen {
    ulna_mesh *mesh;
    size_t size;
    ulna_mesh_limits limits;
    ulna_matrix *palette;
} specimen;

/* It has so many joints that they take two batches. */
static specimen make_specimen(void) {
    uint64_t seed = 5;
    ulna_model *model = fixture_model(300, VERTEX_COUNT, 7);
    fixture_randomize(model, MORPH_COUNT, &seed);
    const ulna_built_meshes built = fixture_build(model);
    const size_t size = ulna_mesh_stored_size(built.meshes[0]);
    const specimen s = {memcpy(test_memory(size), built.meshes[0], size), size,
                        (ulna_mesh_limits){model->node_count, built.skin.slot_count, 0},
                        test_memory(built.skin.slot_count * sizeof(ulna_matrix))};
    for (uint32_t i = 0; i < built.skin.slot_count; i++) {
        s.palette[i] = (ulna_matrix){{{i % 2 ? 1 : -2, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    }
    assert_true(s.mesh->batch_count > 1 && s.mesh->delta_count > 0);
    ulna_model_destroy(model);
    return s;
}

static bool is_valid(const specimen *s) {
    ulna_error error;
    const ulna_result result = ulna_mesh_validate(s->mesh, s->size, s->limits, &error);
    assert_true(result == ULNA_OK ||
                (result == ULNA_ERROR_FORMAT && strstr(error.message, "the mesh is damaged")));
    return result == ULNA_OK;
}

/* The sanitizers watch every access. */
static void use(const specimen *s) {
    const ulna_mesh_info info = ulna_mesh_describe(s->mesh);
    const size_t count = info.vertex_count;
    const ulna_vertex_streams streams = {
        test_memory(count * sizeof(float[3])), test_memory(count * sizeof(float[3])),
        test_memory(count * sizeof(float[4])), test_memory(count * sizeof(uint16_t[8])),
        test_memory(count * sizeof(float[8]))};
    ulna_mesh_read_vertices(s->mesh, &streams);
    for (size_t i = 0; i < count * ULNA_MAX_INFLUENCES; i++) {
        assert_true(streams.slots[i] < s->limits.slot_count);
    }
    for (uint32_t i = 0; i < info.index_count; i++) {
        assert_true(info.indices[i] < count);
    }
    assert_true(strlen(info.name) < s->size && info.morph_count <= MORPH_COUNT);
    for (uint32_t i = 0; i < info.morph_count; i++) {
        assert_true(strlen(ulna_mesh_morph_name(s->mesh, i)) < s->size);
        ulna_mesh_read_morph(s->mesh, i, streams.positions, streams.normals, streams.tangents);
    }
    ulna_mesh_mirrored(s->mesh, s->palette);
    ulna_skinning skinning = {.palette = s->palette,
                              .morph_weights = (const float[MORPH_COUNT]){1, 1},
                              .scratch = test_memory(ulna_mesh_scratch_size(s->mesh)),
                              .positions = streams.positions,
                              .normals = streams.normals,
                              .tangents = streams.tangents};
    ulna_mesh_skin(s->mesh, &skinning);
    skinning.method = ULNA_SKINNING_DUAL_QUATERNION;
    ulna_mesh_skin(s->mesh, &skinning);
}

static void a_mesh_cut_short_is_refused(void **state) {
    const specimen whole = make_specimen();
    for (size_t size = 0; size < whole.size; size += size < 200 ? 1 : 97) {
        specimen cut = whole;
        cut.mesh = memcpy(test_memory(size), whole.mesh, size);
        cut.size = size;
        assert_false(is_valid(&cut));
    }
}

static void a_mesh_must_fit_its_asset(void **state) {
    specimen s = make_specimen();
    assert_true(is_valid(&s));
    s.limits.joint_count--;
    assert_false(is_valid(&s));
    s.limits.joint_count++;
    s.limits.slot_count--;
    assert_false(is_valid(&s));
    s.limits.slot_count++;
    ULNA_AT(ulna_mesh_part, s.mesh, s.mesh->layout.parts)->material = 0;
    assert_false(is_valid(&s));
}

static void every_number_must_be_finite(void **state) {
    const specimen s = make_specimen();
    const mesh_layout layout = s.mesh->layout;
    const uint32_t offsets[] = {layout.attributes[0], layout.tangent_signs, layout.weights,
                                layout.deltas,        layout.uvs[0],        layout.indices - 4};
    for (uint32_t i = 0; i < COUNT_OF(offsets); i++) {
        float *number = ULNA_AT(float, s.mesh, offsets[i]);
        *number = i % 2 ? NAN : INFINITY;
        assert_false(is_valid(&s));
        *number = 1;
        assert_true(is_valid(&s));
    }
}

static void any_changed_byte_is_refused_or_harmless(void **state) {
    static const uint8_t flips[] = {0x01, 0x04, 0x40, 0x80, 0xFF};
    const specimen s = make_specimen();
    uint8_t *bytes = (uint8_t *)s.mesh;
    const size_t after_floats = s.mesh->layout.indices;
    uint32_t refused = 0, harmless = 0;
    for (size_t at = 0; at < s.size; at += at < sizeof *s.mesh || at >= after_floats ? 1 : 31) {
        for (uint32_t i = 0; i < COUNT_OF(flips); i++) {
            bytes[at] ^= flips[i];
            if (is_valid(&s)) {
                use(&s);
                harmless++;
            } else {
                refused++;
            }
            bytes[at] ^= flips[i];
        }
    }
    assert_true(refused > 1000 && harmless > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_mesh_cut_short_is_refused),
                                       cmocka_unit_test(a_mesh_must_fit_its_asset),
                                       cmocka_unit_test(every_number_must_be_finite),
                                       cmocka_unit_test(any_changed_byte_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
