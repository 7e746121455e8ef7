/* The targets for model files and for .ulna assets. */
#include "fuzz/targets.h"

#include "fuzz/use.h"
#include "ps1/console/host/model_check.h"
#include "runtime/asset/container.h"
#include "ulna/ps1_import.h"

#include <stdlib.h>

static void build_and_use(ulna_model *model, bool lossless) {
    const ulna_build_options options = {.lossless = lossless, .thread_count = 1};
    ulna_bytes built;
    if (ulna_model_build(model, &options, &built, NULL, NULL) == ULNA_OK) {
        use_built_asset(built);
        free(built.data);
    }
}

static void export_glb(ulna_model *model) {
    ulna_bytes glb;
    if (ulna_model_export_glb(model, &glb, NULL) == ULNA_OK) {
        free(glb.data);
    }
}

static void bake_for_console(ulna_model *model) {
    ulna_bytes baked;
    const ulna_ps1_bake_options options = {.single_material = true, .short_names = true};
    if (ulna_ps1_bake(model, &options, &baked, NULL, NULL) == ULNA_OK) {
        if (ulna_psx_model_check(baked.data, baked.size)) {
            abort();
        }
        free(baked.data);
    }
}

bool fuzz_model(const uint8_t *data, size_t size) {
    ulna_model *model;
    const bool opened = !ulna_model_parse(copy_memory(data, size), size, NULL, NULL, &model, NULL);
    if (opened) {
        build_and_use(model, false);
        build_and_use(model, true);
        export_glb(model);
        bake_for_console(model);
        ulna_model_destroy(model);
    }
    release_memory();
    return opened;
}

/* Kernels read stored bytes in their own ways, so each instruction set has its turn. */
static void use_on_each_isa(const ulna_asset *asset) {
    for (ulna_isa isa = 0; isa < ULNA_ISA_COUNT; isa++) {
        if (ulna_isa_select(isa, NULL) == ULNA_OK) {
            use_asset(asset);
        }
    }
}

bool fuzz_asset(const uint8_t *data, size_t size) {
    const ulna_asset *asset;
    const bool opened = !ulna_asset_open_unsummed(copy_memory(data, size), size, &asset, NULL);
    if (opened) {
        use_on_each_isa(asset);
        ulna_model *model;
        if (ulna_model_from_asset(asset, &model, NULL) == ULNA_OK) {
            export_glb(model);
            ulna_model_destroy(model);
        }
    }
    release_memory();
    return opened;
}
