/* What a scene uses of each of the console's limits. */
#include "ps1/scene/steps.h"

#include "ps1/bake/limit.h"

enum {
    WARNING_PERCENT = 70,
    FREE_RAM = ULNA_PSX_MAIN_RAM - ULNA_PSX_RESERVED_RAM,
    VIDEO_RAM = ULNA_PSX_VRAM_WIDTH * ULNA_PSX_VRAM_HEIGHT * 2
};

ulna_ps1_usage ulna_ps1_usage_of(const ulna_ps1_stage *stage, const ulna_psx_scene *packed) {
    const ulna_psx_needs needs = ulna_psx_scene_needs(packed);
    ulna_ps1_usage usage = {.scratch = needs.scratch,
                            .packets = needs.packets,
                            .main_ram =
                                (uint64_t)ULNA_PSX_RESERVED_RAM + packed->size + needs.memory,
                            .video_ram = stage->video_ram};
    for (uint32_t i = 0; i < stage->info.object_count; i++) {
        usage.skinned_meshes += ulna_ps1_skin_of(stage, i) != NULL;
    }
    for (uint32_t i = 0; i < stage->asset_count; i++) {
        const ulna_psx_model *model = stage->assets[i].model;
        if (model->magic == ULNA_PSX_SKIN_MAGIC) {
            usage.unique_assets++;
            usage.geometry += ulna_psx_geometry_size(model);
            usage.matrices += ulna_psx_matrices_size(model);
        }
    }
    return usage;
}

static void add_row(ulna_ps1_budget *budget, const char *name, uint64_t used, uint32_t limit,
                    const char *unit, const char *cure) {
    const bool warns = used * 100 >= (uint64_t)limit * WARNING_PERCENT;
    const ulna_ps1_budget_state state = used > limit ? ULNA_PS1_BUDGET_OVER
                                        : warns      ? ULNA_PS1_BUDGET_WARNING
                                                     : ULNA_PS1_BUDGET_OK;
    budget->rows[budget->row_count++] = (ulna_ps1_budget_row){name, unit, cure, used, limit, state};
}

ulna_ps1_budget ulna_ps1_judge(const ulna_ps1_usage *usage) {
    ulna_ps1_budget budget = {0};
    add_row(&budget, "skinned_meshes", usage->skinned_meshes, ULNA_PSX_MAX_SKINNED_MESHES,
            "skinned meshes", "remove animators (disabled ones count), or use static meshes");
    add_row(&budget, "unique_assets", usage->unique_assets, ULNA_PSX_MAX_SKINNED_MESHES,
            "different skins", "let animators share a .skn");
    add_row(&budget, "geometry", usage->geometry, ULNA_PSX_MAX_SCENE_GEOMETRY,
            "bytes of skinned geometry", "let animators share a .skn, or use fewer triangles");
    add_row(&budget, "matrices", usage->matrices, ULNA_PSX_MAX_SCENE_MATRICES, "bytes of matrices",
            "import with a lower --fps or fewer clips, or let animators share a .skn");
    add_row(&budget, "scratch", usage->scratch, ULNA_PSX_MAX_SCRATCH, "bytes of scratch",
            "use fewer vertices in the largest asset");
    /* One frame's packets are drawn while the next one's are built. */
    add_row(&budget, "packets", usage->packets, FREE_RAM / 2, "bytes of packets in a frame",
            "use fewer objects or triangles, or turn textures off");
    add_row(&budget, "main_ram", usage->main_ram, ULNA_PSX_MAIN_RAM, "bytes of main RAM",
            "use fewer triangles or assets, or shorten the scene and its scripts");
    add_row(&budget, "video_ram", usage->video_ram, VIDEO_RAM, "bytes of video RAM",
            "use fewer, smaller or 4-bit textures");
    return budget;
}

ulna_result ulna_ps1_budget_check(const ulna_ps1_budget *budget, ulna_error *error) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < budget->row_count && !result; i++) {
        const ulna_ps1_budget_row *row = &budget->rows[i];
        result = ulna_ps1_check_limit(row->used, row->unit, row->limit, row->cure, error);
    }
    return result;
}
