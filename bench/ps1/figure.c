/*
 * Writes the benchmark's packed scene to a file: a lit and textured figure of five waving limbs,
 * with 500 vertices, 900 triangles and 20 bones, which fills the screen's height.
 */
#include "ps1/console/host/model_write.h"
#include "ps1/console/scene.h"

#include <math.h>
#include <stdio.h>

enum { LIMBS = 5, RINGS = 10, SIDES = 10, LIMB_BONES = 4, FRAMES = 16, TEXTURE_SIDE = 64 };
enum { BONES = LIMBS * LIMB_BONES, LENGTH = 6000, RADIUS = 600 };

static const double turn = 6.283185307179586;

static ulna_psx_vertex_desc limb_vertex(uint32_t limb, uint32_t ring, uint32_t side) {
    const double x = cos(turn * side / SIDES), z = sin(turn * side / SIDES);
    return (ulna_psx_vertex_desc){
        {(int16_t)(RADIUS * x), (int16_t)(ring * LENGTH / (RINGS - 1)), (int16_t)(RADIUS * z)},
        {(int16_t)(ULNA_PSX_ONE * x), 0, (int16_t)(ULNA_PSX_ONE * z)},
        {255, (uint8_t)(255 - 20 * limb), 255},
        (uint8_t)(limb * LIMB_BONES + (ring * SIDES + side) * LIMB_BONES / (RINGS * SIDES))};
}

static ulna_psx_triangle_desc limb_triangle(uint32_t limb, uint32_t ring, uint32_t side,
                                            uint32_t half) {
    static const uint8_t steps[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    ulna_psx_triangle_desc triangle;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t v = ring + steps[half][i][0], u = side + steps[half][i][1];
        triangle.vertices[i] = (uint16_t)((limb * RINGS + v) * SIDES + u % SIDES);
        triangle.uv[i][0] = (uint8_t)(u * (TEXTURE_SIDE - 1) / SIDES);
        triangle.uv[i][1] = (uint8_t)(v * (TEXTURE_SIDE - 1) / RINGS);
    }
    return triangle;
}

static void pose_limb(ulna_psx_matrix *bones, uint32_t limb, uint32_t frame) {
    double angle = turn * limb / LIMBS, x = 0, y = 0;
    for (uint32_t bone = 0; bone < LIMB_BONES; bone++) {
        angle += 0.3 * sin(turn * frame / (FRAMES - 1) + limb + bone);
        const double length = (double)LENGTH / LIMB_BONES, start = length * bone;
        const int16_t c = (int16_t)(ULNA_PSX_ONE * cos(angle));
        const int16_t s = (int16_t)(ULNA_PSX_ONE * sin(angle));
        bones[bone] = (ulna_psx_matrix){
            {{c, (int16_t)-s, 0}, {s, c, 0}, {0, 0, ULNA_PSX_ONE}},
            {(int16_t)(x + start * sin(angle)), (int16_t)(y - start * cos(angle)), 0}};
        x -= length * sin(angle);
        y += length * cos(angle);
    }
}

static const ulna_psx_model *write_figure(void *memory) {
    static ulna_psx_vertex_desc vertices[LIMBS * RINGS * SIDES];
    static ulna_psx_triangle_desc triangles[LIMBS * (RINGS - 1) * SIDES * 2];
    static ulna_psx_matrix matrices[FRAMES * BONES];
    static ulna_psx_bone_desc bones[BONES];
    ulna_psx_model_desc desc = {.fps = FRAMES - 1,
                                .vertices = vertices,
                                .triangles = triangles,
                                .bones = bones,
                                .bone_count = BONES,
                                .clips = &(ulna_psx_clip_desc){"Wave", ULNA_PSX_SECOND, FRAMES},
                                .clip_count = 1,
                                .matrices = matrices,
                                .texture_width = TEXTURE_SIDE,
                                .texture_height = TEXTURE_SIDE};
    for (uint32_t limb = 0; limb < LIMBS; limb++) {
        for (uint32_t i = 0; i < RINGS * SIDES; i++) {
            vertices[desc.vertex_count++] = limb_vertex(limb, i / SIDES, i % SIDES);
        }
        for (uint32_t i = 0; i < (RINGS - 1) * SIDES * 2; i++) {
            triangles[desc.triangle_count++] =
                limb_triangle(limb, i / 2 / SIDES, i / 2 % SIDES, i % 2);
        }
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            pose_limb(&matrices[frame * BONES + limb * LIMB_BONES], limb, frame);
        }
    }
    for (uint32_t bone = 0; bone < BONES; bone++) {
        bones[bone].name = "";
    }
    return ulna_psx_model_write(&desc, memory);
}

typedef struct packed {
    ulna_psx_scene scene;
    ulna_psx_object object;
    uint32_t model[ULNA_PSX_MAX_GEOMETRY / 4];
} packed;

int main(int argc, char **argv) {
    static packed block = {
        .scene = {.magic = ULNA_PSX_SCENE_MAGIC,
                  .view = {.camera = {{0, 0, 14000}, {0, 0, 0, ULNA_PSX_ONE}, {0}},
                           .lights = {{{2365, 2365, 2365}, {-4096, 0, 0}, {0, -4096, 0}},
                                      {{3000, 2900, 2600}, {600, 700, 1200}, {400, 300, 200}},
                                      {900, 900, 900},
                                      0},
                           .center = {ULNA_PSX_SCREEN_WIDTH / 2, ULNA_PSX_SCREEN_HEIGHT / 2},
                           .focal_length = 256,
                           .depth_shift = 5},
                  .object_count = 1,
                  .objects = offsetof(packed, object)},
        .object = {
            .model = offsetof(packed, model),
            .transform = {{0}, {0, 1060, 0, 3956}, {ULNA_PSX_UNIT, ULNA_PSX_UNIT, ULNA_PSX_UNIT}},
            .material = {.color = {255, 255, 255}, .flags = ULNA_PSX_TEXTURED | ULNA_PSX_LIT},
            .animator = {ULNA_PSX_UNIT, 0, 1, 1, 1}}};
    block.scene.size = block.object.model + write_figure(block.model)->size;

    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!file) {
        fputs("usage: figure OUTPUT\n", stderr);
        return 2;
    }
    const bool written = fwrite(&block, block.scene.size, 1, file) == 1;
    return fclose(file) == 0 && written ? 0 : 1;
}
