#include "model.h"

#include "../host.h"

#include <ulna/picture.h>

/* The inputs of skinned.vert. */
enum { POSITION, NORMAL, UV, SLOTS, MORE_SLOTS, WEIGHTS, MORE_WEIGHTS };

static void fill_buffer(GLenum target, size_t size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, data ? GL_STATIC_DRAW : GL_STREAM_DRAW);
}

static GLuint new_texture(GLenum unit, GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    return texture;
}

GLuint buffer_texture(GLenum unit, GLenum format, size_t size, const void *data) {
    GLint buffer;
    fill_buffer(GL_TEXTURE_BUFFER, size, data);
    glGetIntegerv(GL_TEXTURE_BUFFER, &buffer);
    const GLuint texture = new_texture(unit, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, format, (GLuint)buffer);
    return texture;
}

/* Each input gets a buffer of its own, from `width` values of each `stride` in `data`. */
static void add_input(GLuint input, const void *data, GLenum type, size_t width, size_t stride,
                      size_t vertex_count) {
    const size_t unit = type == GL_FLOAT ? sizeof(float) : sizeof(uint16_t);
    fill_buffer(GL_ARRAY_BUFFER, ((vertex_count - 1) * stride + width) * unit, data);
    glEnableVertexAttribArray(input);
    if (type == GL_FLOAT) {
        glVertexAttribPointer(input, (GLint)width, type, GL_FALSE, (GLsizei)(stride * unit), NULL);
    } else {
        glVertexAttribIPointer(input, (GLint)width, type, (GLsizei)(stride * unit), NULL);
    }
}

static gl_mesh upload_mesh(const ulna_mesh *source) {
    gl_mesh mesh = {.info = ulna_mesh_describe(source)};
    const size_t count = mesh.info.vertex_count, many = ULNA_MAX_INFLUENCES;
    const ulna_vertex_streams streams = {.positions = take(count * sizeof(ulna_vec3)),
                                         .normals = take(count * sizeof(ulna_vec3)),
                                         .slots = take(count * many * sizeof(uint16_t)),
                                         .weights = take(count * many * sizeof(float))};
    ulna_mesh_read_vertices(source, &streams);
    glGenVertexArrays(1, &mesh.vertices);
    glBindVertexArray(mesh.vertices);
    add_input(POSITION, streams.positions, GL_FLOAT, 3, 3, count);
    add_input(NORMAL, streams.normals, GL_FLOAT, 3, 3, count);
    add_input(SLOTS, streams.slots, GL_UNSIGNED_SHORT, 4, many, count);
    add_input(MORE_SLOTS, streams.slots + 4, GL_UNSIGNED_SHORT, 4, many, count);
    add_input(WEIGHTS, streams.weights, GL_FLOAT, 4, many, count);
    add_input(MORE_WEIGHTS, streams.weights + 4, GL_FLOAT, 4, many, count);
    if (mesh.info.uvs[0]) {
        add_input(UV, mesh.info.uvs[0], GL_FLOAT, 2, 2, count);
    }
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.info.index_count * sizeof(uint32_t),
                mesh.info.indices);

    /* For each target, every vertex's position delta and then every normal delta. */
    const size_t floats = 6 * count, size = mesh.info.morph_count * floats * sizeof(float);
    float *deltas = take(size);
    for (uint32_t morph = 0; morph < mesh.info.morph_count; morph++) {
        float *positions = deltas + morph * floats;
        ulna_mesh_read_morph(source, morph, positions, positions + floats / 2, NULL);
    }
    mesh.morphs = buffer_texture(MORPH_UNIT, GL_R32F, size, deltas);
    return mesh;
}

/* White, if the image is missing. */
static GLuint upload_texture(ulna_image image) {
    static const uint8_t white[] = {255, 255, 255, 255};
    ulna_picture picture = {0};
    const bool found = image.bytes && !ulna_picture_decode(image.bytes, image.size, &picture, NULL);
    const GLuint texture = new_texture(COLOR_UNIT, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, found ? (GLsizei)picture.width : 1,
                 found ? (GLsizei)picture.height : 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 found ? picture.pixels : white);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(picture.pixels);
    return texture;
}

gl_model model_upload(const ulna_asset *asset) {
    const uint32_t texture_count = ulna_asset_texture_count(asset);
    const gl_model model = {asset, take(ulna_asset_mesh_count(asset) * sizeof(gl_mesh)),
                            take((texture_count + 1) * sizeof(GLuint))};
    for (uint32_t i = 0; i < ulna_asset_mesh_count(asset); i++) {
        model.meshes[i] = upload_mesh(ulna_asset_mesh(asset, i));
    }
    for (uint32_t i = 0; i <= texture_count; i++) {
        const uint32_t image = i < texture_count ? ulna_asset_texture(asset, i).image : ULNA_NONE;
        model.textures[i] =
            upload_texture(image == ULNA_NONE ? (ulna_image){0} : ulna_asset_image(asset, image));
    }
    return model;
}

static void draw_part(const gl_model *model, GLuint program, ulna_mesh_part part) {
    const ulna_material plain = {.base_color = {0.8F, 0.8F, 0.8F, 1},
                                 .textures[ULNA_TEXTURE_BASE_COLOR].texture = ULNA_NONE};
    const ulna_material material =
        part.material == ULNA_NONE ? plain : ulna_asset_material(model->asset, part.material);
    const uint32_t texture = material.textures[ULNA_TEXTURE_BASE_COLOR].texture;
    const uint32_t white = ulna_asset_texture_count(model->asset);
    glActiveTexture(GL_TEXTURE0 + COLOR_UNIT);
    glBindTexture(GL_TEXTURE_2D, model->textures[texture == ULNA_NONE ? white : texture]);
    glUniform3fv(glGetUniformLocation(program, "base_color"), 1, material.base_color);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    const void *offset = (const void *)(part.first_index * sizeof(uint32_t));
    glDrawElements(GL_TRIANGLES, (GLsizei)part.index_count, GL_UNSIGNED_INT, offset);
}

static void set(GLuint program, const char *uniform, uint32_t value) {
    glUniform1i(glGetUniformLocation(program, uniform), (GLint)value);
}

void model_draw(const gl_model *model, GLuint program, const ulna_offer *offer) {
    set(program, "ring", PALETTE_UNIT);
    set(program, "morphs", MORPH_UNIT);
    set(program, "color_map", COLOR_UNIT);
    set(program, "palette", offer->palette);
    for (uint32_t i = 0; i < ulna_asset_mesh_count(model->asset); i++) {
        const gl_mesh *mesh = &model->meshes[i];
        set(program, "first_weight", offer->weights + ulna_figure_first_weight(offer->figure, i));
        set(program, "morph_count", mesh->info.morph_count);
        set(program, "vertex_count", mesh->info.vertex_count);
        set(program, "dual_quaternion", mesh->info.skinning == ULNA_SKINNING_DUAL_QUATERNION);
        glBindVertexArray(mesh->vertices);
        glActiveTexture(GL_TEXTURE0 + MORPH_UNIT);
        glBindTexture(GL_TEXTURE_BUFFER, mesh->morphs);
        for (uint32_t part = 0; part < mesh->info.part_count; part++) {
            draw_part(model, program, mesh->info.parts[part]);
        }
    }
}
