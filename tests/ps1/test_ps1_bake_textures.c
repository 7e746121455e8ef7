/* Textures, palettes and merged materials, judged by the colours that corners end up with. */
#include "import/model/model.h"
#include "ps1/bake/palette.h"
#include "ps1/console/host/model_write.h"
#include "support/mesh_fixture.h"
#include "ulna/ps1_import.h"

enum { RED = 0x001F, GREEN = 0x03E0, BLUE = 0x7C00, WHITE = 0x7FFF, BLACK = 0x8000, CLEAR = 0 };

/* A picture of four quarters, left to right and then down. */
static ulna_picture quarters(uint32_t width, uint32_t height, const uint16_t colors[4]) {
    const ulna_picture picture = {test_memory((size_t)4 * width * height), width, height};
    for (uint32_t i = 0; i < width * height; i++) {
        const uint16_t color = colors[(i % width >= width / 2) + 2 * (i / width >= height / 2)];
        for (uint32_t k = 0; k < 4; k++) {
            picture.pixels[4 * i + k] = (k < 3 ? color >> 5 * k & 1 : color) ? 255 : 0;
        }
    }
    return picture;
}

/* Triangle i lies at x = i, and has material i with texture i, all of whose corners are at uvs[i].
 */
static ulna_model *painted_model(const ulna_picture *pictures, const float (*uvs)[2],
                                 uint32_t count) {
    ulna_model *model = fixture_model(1, 3 * count, 0);
    ulna_model_mesh *mesh = model->meshes;
    model->nodes[1].skin = ULNA_NONE;
    model->materials = FIXTURE_NEW(model, count, ulna_material);
    model->textures = FIXTURE_NEW(model, count, ulna_texture);
    model->images = FIXTURE_NEW(model, count, ulna_image);
    mesh->parts = FIXTURE_NEW(model, count, ulna_mesh_part);
    mesh->indices = FIXTURE_NEW(model, 3 * count, uint32_t);
    mesh->index_count = 3 * count;
    model->material_count = model->texture_count = model->image_count = mesh->part_count = count;
    for (uint32_t i = 0; i < count; i++) {
        ulna_bytes png = {0};
        assert_false(pictures[i].pixels && ulna_picture_encode_png(&pictures[i], &png, NULL));
        model->images[i] = (ulna_image){
            "art", "image/png",
            png.data ? ulna_arena_copy(model->arena, png.data, png.size, 1, NULL) : NULL, png.size};
        free(png.data);
        model->textures[i].image = i;
        model->materials[i] = ulna_default_material();
        model->materials[i].textures[ULNA_TEXTURE_BASE_COLOR].texture = i;
        mesh->parts[i] = (ulna_mesh_part){3 * i, 3, i};
        for (uint32_t k = 0, vertex = 3 * i; k < 3; k++, vertex++) {
            mesh->indices[vertex] = vertex;
            mesh->positions[vertex] = (ulna_vec3){(float)i, (float)(k == 1), (float)(k == 2)};
            memcpy(&mesh->uvs[0][2 * vertex], uvs[i], sizeof uvs[i]);
        }
    }
    return model;
}

typedef struct look {
    uint16_t texels[8];
    uint8_t reds[8];
    ulna_ps1_bake_report report;
} look;

/* Bakes and destroys the model. Gives what each triangle's first corner is drawn with. */
static look bake(ulna_model *model, ulna_ps1_bake_options options) {
    look seen = {0};
    ulna_bytes baked;
    ulna_error error;
    options.single_material = true;
    assert_ok(ulna_ps1_bake(model, &options, &baked, &seen.report, &error), &error);
    const ulna_psx_model *mesh = baked.data;
    ulna_psx_vertex_desc vertices[24];
    ulna_psx_triangle_desc triangles[8];
    ulna_psx_model_read(mesh, vertices, triangles);
    const uint32_t bits = mesh->texture_bits;
    for (const ulna_psx_triangle_desc *each = triangles; each < triangles + mesh->triangle_count;
         each++) {
        const ulna_psx_vertex_desc *vertex = &vertices[each->vertices[0]];
        const uint32_t u = each->uv[0][0], v = each->uv[0][1];
        assert_true(u < mesh->texture_width && v < mesh->texture_height);
        const uint8_t *row = ulna_psx_at(
            mesh, mesh->texels + 2 * v * ulna_psx_texture_cells(mesh->texture_width, bits));
        const uint32_t entry = bits == 8 ? row[u] : row[u / 2] >> 4 * (u % 2) & 15U;
        const int place = vertex->position[0] >> mesh->unit_shift;
        seen.texels[place] = ((const uint16_t *)ulna_psx_at(mesh, mesh->palette))[entry];
        seen.reds[place] = vertex->color[0];
    }
    free(baked.data);
    ulna_model_destroy(model);
    return seen;
}

static void a_large_picture_is_scaled_to_the_limit(void **state) {
    static const uint32_t sizes[][4] = {{256, 2, 256, 2}, {257, 6, 256, 6}, {10, 700, 10, 256}};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        const ulna_picture picture =
            quarters(sizes[i][0], sizes[i][1], (uint16_t[]){RED, GREEN, BLUE, WHITE});
        const look seen = bake(painted_model(&picture, (const float[][2]){{1, 0}}, 1),
                               (ulna_ps1_bake_options){0});
        assert_int_equal(seen.report.texture_width, sizes[i][2]);
        assert_int_equal(seen.report.texture_height, sizes[i][3]);
        assert_int_equal(seen.report.texture_bits, 4);
        assert_int_equal(seen.texels[0], GREEN);
    }
}

static void merged_materials_keep_their_looks(void **state) {
    const ulna_picture a = quarters(300, 300, (uint16_t[]){RED, GREEN, BLUE, BLACK});
    const ulna_picture b = quarters(8, 4, (uint16_t[]){CLEAR, BLUE, GREEN, RED});
    const ulna_picture pictures[] = {a, a, b, b, {0}, a, a, a};
    const float uvs[][2] = {{0.2F, 0.2F}, {0.7F, 0.8F},  {0.1F, 0.1F}, {0.1F, 0.9F},
                            {0.3F, 0.3F}, {3.7F, -0.8F}, {1.7F, 0.7F}, {5, 0.2F}};
    for (uint32_t bits = 4; bits <= 8; bits += 4) {
        ulna_model *model = painted_model(pictures, uvs, COUNT_OF(pictures));
        model->textures[1].image = 0;
        model->materials[2].alpha_mode = ULNA_ALPHA_MASK;
        model->materials[4].base_color[0] = 0.2159F;
        model->textures[6].wrap_u = ULNA_WRAP_MIRROR;
        model->textures[7].wrap_u = ULNA_WRAP_CLAMP;
        const look seen =
            bake(model, (ulna_ps1_bake_options){.texture_bits = bits, .texture_side = 64});
        const uint16_t texels[] = {RED, BLACK, CLEAR, GREEN, WHITE, GREEN, BLUE, GREEN};
        const uint8_t reds[] = {255, 255, 255, 255, 128, 255, 255, 255};
        assert_memory_equal(seen.texels, texels, sizeof texels);
        assert_memory_equal(seen.reds, reds, sizeof reds);
        assert_int_equal(seen.report.texture_bits, bits);
        assert_true(seen.report.texture_width <= 64 && seen.report.texture_height <= 64);
    }
}

static void a_face_that_repeats_its_picture_gets_copies(void **state) {
    const ulna_picture picture = quarters(16, 16, (uint16_t[]){RED, GREEN, BLUE, WHITE});
    ulna_model *model = painted_model(&picture, (const float[][2]){{2.75F, 0.25F}}, 1);
    model->meshes->uvs[0][2] = 0;
    const look seen = bake(model, (ulna_ps1_bake_options){0});
    assert_int_equal(seen.report.texture_width, 44);
    assert_int_equal(seen.report.texture_height, 16);
    assert_int_equal(seen.texels[0], GREEN);
}

static void scaling_averages_light(void **state) {
    const ulna_picture checks = quarters(2, 2, (uint16_t[]){WHITE, BLACK, BLACK, WHITE});
    uint8_t mean[4];
    ulna_ps1_resample(&checks, PS1_WHOLE_PICTURE, 0, &(ulna_picture){mean, 1, 1});
    assert_memory_equal(mean, ((uint8_t[]){188, 188, 188, 255}), 4);
}

/* The root mean square error of a channel, in steps of the console's 32. */
static double quantizing_error(const ulna_picture *picture, uint32_t *bits) {
    const uint32_t count = picture->width * picture->height;
    uint8_t *texels = test_memory(count);
    uint16_t palette[256];
    assert_int_equal(ulna_ps1_quantize(picture, bits, palette, texels, NULL), ULNA_OK);
    double sum = 0;
    for (uint32_t i = 0; i < 3 * count; i++) {
        assert_true(texels[i / 3] < 1U << *bits && palette[texels[i / 3]] != CLEAR);
        const uint8_t level = picture->pixels[i / 3 * 4 + i % 3];
        const double wanted = round(level * 31 / 255.0);
        sum += pow((palette[texels[i / 3]] >> 5 * (i % 3) & 31) - wanted, 2);
    }
    return sqrt(sum / (3 * count));
}

/* `count` colours that differ in red and green, 32 to a row. */
static ulna_picture ramp(uint32_t count) {
    const ulna_picture picture = {test_memory((size_t)4 * count), count, 1};
    for (uint32_t i = 0; i < count; i++) {
        memcpy(picture.pixels + 4 * i,
               (uint8_t[]){(uint8_t)(i % 32 * 255 / 31), (uint8_t)(i / 32 * 255 / 31), 0, 255}, 4);
    }
    return picture;
}

static void palettes_are_exact_when_they_can_be_and_else_near_the_best(void **state) {
    /* Square cells of n by n colours, the best for an even spread, leave sqrt((n * n + 2) / 18). */
    static const struct {
        uint32_t colors, asked, bits;
        double error;
    } cases[] = {{1, 0, 4, 0},   {16, 0, 4, 0},      {17, 0, 8, 0},
                 {256, 0, 8, 0}, {1024, 0, 8, 0.58}, {1024, 4, 4, 1.92}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const ulna_picture picture = ramp(cases[i].colors);
        uint32_t bits = cases[i].asked;
        assert_true(quantizing_error(&picture, &bits) <= cases[i].error * 1.05);
        assert_int_equal(bits, cases[i].bits);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_picture_is_scaled_to_the_limit),
        cmocka_unit_test(merged_materials_keep_their_looks),
        cmocka_unit_test(a_face_that_repeats_its_picture_gets_copies),
        cmocka_unit_test(scaling_averages_light),
        cmocka_unit_test(palettes_are_exact_when_they_can_be_and_else_near_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
