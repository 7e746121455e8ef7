/*
 * The targets for files that are read by path: .skn, scenes and settings. An input is saved in the
 * working directory, which fuzz_seeds.py has filled with the files that inputs name.
 */
#include "fuzz/targets.h"

#include "fuzz/use.h"
#include "ps1/console/host/model_check.h"
#include "ps1/preview/gpu.h"
#include "ps1/scene/show.h"
#include "ulna/ps1_import.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES_SHOWN = 40, FRAMES_BETWEEN_PICTURES = 20 };

static const char *save(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || (size && fwrite(data, size, 1, file) != 1) || fclose(file) != 0) {
        abort();
    }
    return path;
}

/* Every packet must be one that the GPU knows. It draws into a corner, to save time. */
static void draw(ulna_psx_stage *world) {
    static ulna_ps1_gpu gpu;
    const uint32_t corner = 0xE4000000 | 15 << 10 | 15;
    ulna_error error;
    require_ok(ulna_ps1_gpu_execute(&gpu, &corner, 1, &error), &error);
    for (const uint32_t *link = ulna_psx_stage_draw(world); link;
         link = ulna_psx_stage_next(world, link)) {
        require_ok(ulna_ps1_gpu_execute(&gpu, link + 1, *link >> 24, &error), &error);
    }
}

static void show_and_destroy(ulna_ps1_stage *stage) {
    ulna_ps1_show *show;
    if (ulna_ps1_show_create(stage, &show, NULL) == ULNA_OK) {
        for (int frame = 1; frame <= FRAMES_SHOWN && !ulna_ps1_show_step(show, NULL); frame++) {
            if (frame % FRAMES_BETWEEN_PICTURES == 0) {
                draw(ulna_ps1_show_world(show));
            }
        }
        ulna_ps1_show_destroy(show);
    }
    ulna_bytes packed;
    if (ulna_ps1_stage_pack(stage, &packed, NULL, NULL) == ULNA_OK) {
        free(packed.data);
    }
    ulna_ps1_stage_destroy(stage);
}

/* A static mesh is also a model to bake again. */
static void bake_again(const char *path) {
    ulna_import import;
    const ulna_ps1_bake_options options = {.optimize = true};
    if (!ulna_ps1_import_run(&(ulna_settings){.model = path}, &options, &import, NULL, NULL)) {
        ulna_import_release(&import);
    }
}

bool fuzz_skin(const uint8_t *data, size_t size) {
    ulna_psx_model *model = copy_memory(data, size);
    if (size >= sizeof *model && model->size == size) {
        model->checksum = ulna_psx_model_checksum(model);
    }
    const bool opened = !ulna_psx_model_check(model, size);
    if (opened) {
        const char *path = save("input.skn", model, size);
        const uint32_t clips = model->clip_count;
        const char *clip = clips ? ulna_psx_clip_name(model, clips - 1) : NULL;
        ulna_ps1_stage *stage;
        if (ulna_ps1_stage_from_model(path, clip, false, &stage, NULL) == ULNA_OK) {
            show_and_destroy(stage);
        }
        bake_again(path);
    }
    release_memory();
    return opened;
}

static bool import_with_settings(const char *path) {
    ulna_settings *settings = ulna_settings_create("hero.glb");
    const bool opened = settings && ulna_settings_read(settings, path, NULL) == ULNA_OK;
    if (opened) {
        ulna_import import;
        settings->build.thread_count = 1;
        if (ulna_import_run(settings, &import, NULL) == ULNA_OK) {
            use_built_asset(import.asset);
            ulna_import_release(&import);
        }
    }
    ulna_settings_destroy(settings);
    release_memory();
    return opened;
}

bool fuzz_scene(const uint8_t *data, size_t size) {
    const char *path = save("input.json", data, size);
    ulna_ps1_stage *stage;
    if (ulna_ps1_stage_read(path, &stage, NULL) != ULNA_OK) {
        return import_with_settings(path);
    }
    show_and_destroy(stage);
    return true;
}
