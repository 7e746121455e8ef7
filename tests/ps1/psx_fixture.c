#include "psx_fixture.h"

#include "ps1/console/fixed.h"

#include <stdio.h>

enum { TEXTURE_WIDTH = 13, TEXTURE_HEIGHT = 7, NAME_ROOM = 16, SCENE_ROOM = 512 * 1024 };

static void random_direction(uint64_t *seed, int16_t direction[3]) {
    const ulna_vec3 v = random_vec3(seed, -1, 1);
    const float factor = ULNA_PSX_ONE / sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
    direction[0] = (int16_t)(v.x * factor);
    direction[1] = (int16_t)(v.y * factor);
    direction[2] = (int16_t)(v.z * factor);
}

static ulna_psx_matrix random_matrix(uint64_t *seed) {
    const ulna_psx_transform place = psx_random_transform(seed, 500);
    ulna_psx_matrix matrix = ulna_psx_rotation_matrix(place.rotation);
    for (uint32_t axis = 0; axis < 3; axis++) {
        matrix.t[axis] = (int16_t)place.position[axis];
    }
    return matrix;
}

static void add_skin(uint64_t *seed, ulna_psx_model_desc *desc) {
    static const ulna_psx_clip_desc clips[] = {
        {"Walk", ULNA_PSX_SECOND, 5}, {"Wave", ULNA_PSX_SECOND / 2, 3}, {"Still", 0, 1}};
    ulna_psx_bone_desc *bones = test_memory(desc->bone_count * sizeof *bones);
    for (uint32_t i = 0; i < desc->bone_count; i++) {
        char *name = test_memory(NAME_ROOM);
        snprintf(name, NAME_ROOM, "bone%u", i);
        bones[i].name = name;
        bones[i].bind = random_matrix(seed);
    }
    ulna_psx_matrix *matrices =
        test_memory(desc->bone_count * PSX_FIXTURE_FRAMES * sizeof *matrices);
    for (uint32_t i = 0; i < desc->bone_count * PSX_FIXTURE_FRAMES; i++) {
        matrices[i] = random_matrix(seed);
    }
    desc->fps = 4;
    desc->bones = bones;
    desc->clips = clips;
    desc->clip_count = COUNT_OF(clips);
    desc->matrices = matrices;
}

static void add_texture(uint64_t *seed, ulna_psx_model_desc *desc) {
    uint16_t *palette = test_memory(16 * sizeof *palette);
    for (uint32_t i = 0; i < 16; i++) {
        palette[i] = (uint16_t)(1 + random_below(seed, 0x7FFF));
    }
    uint8_t *texels = test_memory((size_t)TEXTURE_WIDTH * TEXTURE_HEIGHT);
    for (uint32_t i = 0; i < TEXTURE_WIDTH * TEXTURE_HEIGHT; i++) {
        texels[i] = (uint8_t)random_below(seed, 16);
    }
    desc->texture_width = TEXTURE_WIDTH;
    desc->texture_height = TEXTURE_HEIGHT;
    desc->texture_bits = 4;
    desc->palette = palette;
    desc->texels = texels;
}

ulna_psx_model_desc psx_random_desc(uint64_t *seed, uint32_t vertex_count, uint32_t triangle_count,
                                    uint32_t bone_count) {
    ulna_psx_vertex_desc *vertices = test_memory(vertex_count * sizeof *vertices);
    for (ulna_psx_vertex_desc *v = vertices; v < vertices + vertex_count; v++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            v->position[axis] = (int16_t)random_between(seed, -1100, 1100);
            v->color[axis] = (uint8_t)random_below(seed, 256);
        }
        random_direction(seed, v->normal);
        v->bone = (uint8_t)random_below(seed, bone_count ? bone_count : 1);
    }
    ulna_psx_triangle_desc *triangles = test_memory(triangle_count * sizeof *triangles);
    for (uint32_t i = 0; i < triangle_count; i++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            triangles[i].vertices[corner] = (uint16_t)random_below(seed, vertex_count);
            triangles[i].uv[corner][0] = (uint8_t)(corner ? random_below(seed, TEXTURE_WIDTH) : i);
            triangles[i].uv[corner][1] =
                (uint8_t)(corner ? random_below(seed, TEXTURE_HEIGHT) : i >> 8);
        }
    }
    ulna_psx_model_desc desc = {.vertices = vertices,
                                .vertex_count = vertex_count,
                                .triangles = triangles,
                                .triangle_count = triangle_count,
                                .bone_count = bone_count};
    if (bone_count) {
        add_skin(seed, &desc);
    }
    add_texture(seed, &desc);
    return desc;
}

ulna_psx_model *psx_store(const ulna_psx_model_desc *desc) {
    return ulna_psx_model_write(desc, test_memory(ulna_psx_model_measure(desc).size));
}

ulna_psx_transform psx_at(int32_t x, int32_t y, int32_t z) {
    return (ulna_psx_transform){
        {x, y, z}, {0, 0, 0, ULNA_PSX_ONE}, {ULNA_PSX_UNIT, ULNA_PSX_UNIT, ULNA_PSX_UNIT}};
}

ulna_psx_transform psx_random_transform(uint64_t *seed, float reach) {
    const ulna_vec3 p = random_vec3(seed, -reach, reach);
    const ulna_quat q = random_rotation(seed);
    const float parts[] = {q.x, q.y, q.z, q.w};
    ulna_psx_transform transform = psx_at((int32_t)p.x, (int32_t)p.y, (int32_t)p.z);
    for (uint32_t i = 0; i < 4; i++) {
        transform.rotation[i] = (int16_t)(parts[i] * ULNA_PSX_ONE);
    }
    return transform;
}

ulna_psx_view psx_random_view(uint64_t *seed) {
    ulna_psx_view view = {
        .camera = psx_at(0, 0, 10000), .center = {160, 120}, .focal_length = 256, .depth_shift = 5};
    for (uint32_t i = 0; i < 3; i++) {
        random_direction(seed, view.lights.directions[i]);
        view.lights.ambient[i] = (int16_t)random_below(seed, 1500);
        for (uint32_t channel = 0; channel < 3; channel++) {
            view.lights.colors[i][channel] = (int16_t)random_below(seed, ULNA_PSX_ONE);
        }
    }
    return view;
}

ulna_psx_scene *psx_new_scene(uint64_t *seed) {
    ulna_psx_scene *scene = memset(test_memory(SCENE_ROOM), 0, SCENE_ROOM);
    scene->magic = ULNA_PSX_SCENE_MAGIC;
    scene->size = sizeof *scene;
    scene->view = psx_random_view(seed);
    return scene;
}

uint32_t psx_append(ulna_psx_scene *scene, const void *bytes, size_t size) {
    const uint32_t offset = scene->size;
    assert_true(size % 4 == 0 && offset + size <= SCENE_ROOM);
    memcpy((uint8_t *)scene + offset, bytes, size);
    scene->size += (uint32_t)size;
    return offset;
}

ulna_psx_object psx_object_of(uint32_t model) {
    return (ulna_psx_object){
        .model = model,
        .transform = psx_at(0, 0, 0),
        .material = {.color = {255, 255, 255}, .flags = ULNA_PSX_TEXTURED | ULNA_PSX_LIT},
        .animator = {.speed = ULNA_PSX_UNIT, .enabled = 1, .loop = 1, .play_on_start = 1}};
}
