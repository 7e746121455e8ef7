/*
 * Prints a packed scene that tries every kind of cue and material, with objects that pass through
 * the camera, leave the screen and saturate the GTE. Its argument is a ulna_psx_video.
 *
 * Object 0 plays a one-shot from the start and is never cued. Object 1 is a still, textured mesh.
 */
#include "ps1/psx_fixture.h"

#include <stdio.h>

enum { OBJECTS = 22, CALM_OBJECTS = 2, TRANSFORMS = 24, CUES = 160, CUE_SPACING = 700 };
enum { TEXTURE_X = 640, TEXTURE_Y = 256, PALETTE_Y = 480 };

static void add_uploads(ulna_psx_scene *scene, uint32_t offset) {
    const ulna_psx_model *model = ulna_psx_at(scene, offset);
    const ulna_psx_upload uploads[] = {{TEXTURE_X, TEXTURE_Y,
                                        (uint16_t)ulna_psx_texture_cells(model->texture_width, 4),
                                        (uint16_t)model->texture_height, offset + model->texels},
                                       {0, PALETTE_Y, 16, 1, offset + model->palette}};
    scene->upload_count = COUNT_OF(uploads);
    scene->uploads = psx_append(scene, uploads, sizeof uploads);
}

static void add_objects(ulna_psx_scene *scene, uint64_t *seed) {
    const uint32_t sizes[][3] = {{200, 150, 64}, {30, 20, 0}, {100, 120, 3}};
    uint32_t models[COUNT_OF(sizes)];
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        const ulna_psx_model_desc desc =
            psx_random_desc(seed, sizes[i][0], sizes[i][1], sizes[i][2]);
        const ulna_psx_model *model = psx_store(&desc);
        models[i] = psx_append(scene, model, model->size);
    }
    add_uploads(scene, models[0]);

    ulna_psx_object objects[OBJECTS];
    for (uint32_t i = 0; i < OBJECTS; i++) {
        objects[i] = psx_object_of(models[i % COUNT_OF(models)]);
        objects[i].transform = psx_random_transform(seed, 3000);
        objects[i].material = (ulna_psx_material){.color = {255, (uint8_t)(255 - 10 * i), 200},
                                                  .flags = i % 8,
                                                  .page = TEXTURE_X / 64 | TEXTURE_Y / 256 << 4,
                                                  .clut = PALETTE_Y << 6};
    }
    objects[0].animator.loop = 0;
    scene->object_count = OBJECTS;
    scene->objects = psx_append(scene, objects, sizeof objects);
}

static void add_transforms(ulna_psx_scene *scene, uint64_t *seed) {
    ulna_psx_transform transforms[TRANSFORMS];
    for (uint32_t i = 0; i < TRANSFORMS; i++) {
        transforms[i] = psx_random_transform(seed, i % 8 == 7 ? 40000 : 2000);
        transforms[i].position[2] += i % 2 ? 9000 : 0;
        for (uint32_t axis = 0; i % 3 == 0 && axis < 3; axis++) {
            transforms[i].scale[axis] =
                (int32_t)(random_between(seed, -7.9F, 7.9F) * ULNA_PSX_UNIT);
        }
    }
    transforms[0] = psx_at(500, -300, 9000);
    transforms[0].rotation[1] = 300;
    scene->transform_count = TRANSFORMS;
    scene->transforms = psx_append(scene, transforms, sizeof transforms);
}

static void add_cues(ulna_psx_scene *scene, uint64_t *seed) {
    static const uint32_t value_limits[] = {[ULNA_PSX_CUE_PLAY] = 4,
                                            [ULNA_PSX_CUE_SPEED] = 10 * ULNA_PSX_UNIT,
                                            [ULNA_PSX_CUE_SEEK] = ULNA_PSX_SECOND,
                                            [ULNA_PSX_CUE_ENABLE] = 4,
                                            [ULNA_PSX_CUE_MOVE] = TRANSFORMS};
    ulna_psx_cue cues[CUES] = {{0, ULNA_PSX_CAMERA, ULNA_PSX_CUE_MOVE, 0, 0, ULNA_PSX_SECOND}};
    for (uint32_t i = 1; i < CUES; i++) {
        const uint32_t kind = i % 3 ? random_below(seed, ULNA_PSX_CUE_MOVE) : ULNA_PSX_CUE_MOVE;
        cues[i] = (ulna_psx_cue){.time = i * CUE_SPACING, .kind = (uint8_t)kind};
        cues[i].object = (uint16_t)(CALM_OBJECTS + random_below(seed, OBJECTS - CALM_OBJECTS));
        cues[i].loop = (uint8_t)random_below(seed, 2);
        cues[i].value = value_limits[kind] ? random_below(seed, value_limits[kind]) : 0;
        cues[i].duration = random_below(seed, ULNA_PSX_SECOND / 3);
    }
    scene->cue_count = CUES;
    scene->cues = psx_append(scene, cues, sizeof cues);
    scene->cue_period = CUES * CUE_SPACING;
}

int main(int argc, char **argv) {
    uint64_t seed = 7;
    ulna_psx_scene *scene = psx_new_scene(&seed);
    scene->video = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : ULNA_PSX_NTSC;
    memcpy(scene->background, (const uint8_t[]){8, 16, 24}, sizeof scene->background);
    add_objects(scene, &seed);
    add_transforms(scene, &seed);
    add_cues(scene, &seed);
    return fwrite(scene, scene->size, 1, stdout) == 1 ? 0 : 1;
}
