#include "ps1/bake/unbake.h"

#include "import/model/model.h"
#include "import/model/srgb.h"
#include "ps1/bake/limit.h"
#include "ps1/bake/open.h"
#include "ps1/console/host/model_write.h"
#include "ulna/picture.h"

#include <stdlib.h>
#include <string.h>

bool ulna_ps1_is_baked(const ulna_bytes *bytes) {
    uint32_t magic = 0;
    if (bytes->size >= sizeof magic) {
        memcpy(&magic, bytes->data, sizeof magic);
    }
    return magic == ULNA_PSX_SKIN_MAGIC || magic == ULNA_PSX_MESH_MAGIC;
}

static void expand_texels(const ulna_psx_model *stored, uint8_t *pixel) {
    const uint16_t *palette = ulna_psx_at(stored, stored->palette);
    const uint16_t *row = ulna_psx_at(stored, stored->texels);
    const uint32_t bits = stored->texture_bits;
    for (uint32_t y = 0; y < stored->texture_height; y++) {
        for (uint32_t x = 0; x < stored->texture_width; x++, pixel += 4) {
            const uint32_t cell = row[x * bits / 16];
            const uint32_t color = palette[cell >> x * bits % 16 & ((1U << bits) - 1)];
            for (int k = 0; k < 3; k++) {
                pixel[k] = (uint8_t)((color >> 5 * k & 31) * 255 / 31);
            }
            pixel[3] = color ? 255 : 0;
        }
        row += ulna_psx_texture_cells(stored->texture_width, bits);
    }
}

static ulna_result add_texture(const ulna_psx_model *stored, ulna_model *model, ulna_error *error) {
    ulna_picture picture;
    ulna_bytes png = {0};
    ulna_result result =
        ulna_picture_create(stored->texture_width, stored->texture_height, &picture, error);
    if (result) {
        return result;
    }
    expand_texels(stored, picture.pixels);
    result = ulna_picture_encode_png(&picture, &png, error);
    const ulna_image image = {
        "", "image/png",
        result ? NULL : ulna_arena_copy(model->arena, png.data, png.size, 1, error), png.size};
    free(picture.pixels);
    free(png.data);
    model->images = ulna_arena_copy(model->arena, &image, 1, sizeof image, error);
    model->textures = ULNA_NEW(model->arena, 1, ulna_texture, error);
    if (!image.bytes || !model->images || !model->textures) {
        return ulna_failure(error);
    }
    model->image_count = model->texture_count = 1;
    model->materials->textures[ULNA_TEXTURE_BASE_COLOR].texture = 0;
    model->materials->alpha_mode = ULNA_ALPHA_MASK;
    return ULNA_OK;
}

static ulna_vec3 scaled(const int16_t fixed[3], int shift) {
    return (ulna_vec3){ldexpf(fixed[0], -shift), ldexpf(fixed[1], -shift),
                       ldexpf(fixed[2], -shift)};
}

/* Each corner gets a vertex, since it has its own UV. */
static bool fill_mesh(const ulna_psx_model *stored, ulna_arena *arena, ulna_model_mesh *mesh,
                      ulna_error *error) {
    const uint32_t count = 3 * stored->triangle_count;
    ulna_psx_vertex_desc *vertices =
        ULNA_NEW(arena, stored->vertex_count, ulna_psx_vertex_desc, error);
    ulna_psx_triangle_desc *triangles = ULNA_NEW(arena, count / 3, ulna_psx_triangle_desc, error);
    *mesh = (ulna_model_mesh){.vertex_count = count,
                              .positions = ULNA_NEW(arena, count, ulna_vec3, error),
                              .normals = ULNA_NEW(arena, count, ulna_vec3, error),
                              .uvs = {ULNA_NEW(arena, 2 * count, float, error)},
                              .colors = ULNA_NEW(arena, 4 * count, float, error),
                              .index_count = count,
                              .indices = ULNA_NEW(arena, count, uint32_t, error),
                              .part_count = 1,
                              .parts = ULNA_NEW(arena, 1, ulna_mesh_part, error)};
    if (!vertices || !triangles || !mesh->positions || !mesh->normals || !mesh->uvs[0] ||
        !mesh->colors || !mesh->indices || !mesh->parts) {
        return false;
    }
    ulna_psx_model_read(stored, vertices, triangles);
    mesh->parts->index_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const ulna_psx_vertex_desc *vertex = &vertices[triangles[i / 3].vertices[i % 3]];
        const uint8_t *uv = triangles[i / 3].uv[i % 3];
        mesh->indices[i] = i;
        mesh->positions[i] = scaled(vertex->position, stored->unit_shift);
        mesh->normals[i] = scaled(vertex->normal, 0);
        mesh->uvs[0][2 * i] = ((float)uv[0] + 0.5F) / (float)stored->texture_width;
        mesh->uvs[0][2 * i + 1] = ((float)uv[1] + 0.5F) / (float)stored->texture_height;
        for (uint32_t k = 0; k < 4; k++) {
            mesh->colors[4 * i + k] =
                k < 3 ? ulna_srgb_to_linear((float)vertex->color[k] / 255) : 1;
        }
    }
    return true;
}

ulna_result ulna_ps1_unbake(const ulna_bytes *bytes, ulna_model *model, ulna_error *error) {
    const ulna_result result = ulna_ps1_check_file(bytes->data, bytes->size, error);
    if (result) {
        return result;
    }
    const ulna_psx_model *stored = bytes->data;
    if (stored->bone_count) {
        return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED, "this is a baked skin: " PS1_NOT_STATIC);
    }
    model->nodes = ULNA_NEW(model->arena, 1, ulna_model_node, error);
    model->meshes = ULNA_NEW(model->arena, 1, ulna_model_mesh, error);
    model->materials = ULNA_NEW(model->arena, 1, ulna_material, error);
    if (!model->nodes || !model->meshes || !model->materials ||
        !fill_mesh(stored, model->arena, model->meshes, error)) {
        return ulna_failure(error);
    }
    model->node_count = model->mesh_count = model->material_count = 1;
    *model->nodes = ulna_default_node();
    model->nodes->mesh = 0;
    *model->materials = ulna_default_material();
    model->materials->double_sided = stored->flags & ULNA_PSX_MODEL_DOUBLE_SIDED;
    return stored->texture_bits ? add_texture(stored, model, error) : ULNA_OK;
}
