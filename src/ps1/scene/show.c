/* Plays a scene on the host with its scripts: live, or to record their calls for the console. */
#include "ps1/scene/show.h"

#include "import/base/buffer.h"
#include "lua/console.h"
#include "ps1/scene/steps.h"

#include <stdlib.h>

struct ulna_ps1_show {
    const ulna_ps1_stage *stage;
    ulna_bytes packed;
    void *memory;
    uint32_t fast[ULNA_PSX_FAST_SIZE / sizeof(uint32_t)];
    ulna_psx_stage world;
    uint32_t frame; /* The next one. */
    ulna_lua_actor actors[ULNA_PSX_MAX_SKINNED_MESHES + 1];
    ulna_lua_console console;
    ulna_script *scripts[ULNA_PS1_MAX_SCRIPTS];
};

#ifdef ULNA_WITH_LUA

static ulna_result start_scripts(ulna_ps1_show *show, bool quiet, ulna_error *error) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < show->stage->info.script_count && !result; i++) {
        result = ulna_script_create(&show->stage->scripts[i], &ulna_lua_console_backend,
                                    &show->console, quiet, &show->scripts[i], error);
    }
    return result;
}

static ulna_result run_scripts(ulna_ps1_show *show, ulna_error *error) {
    const uint32_t milliseconds = (uint32_t)((uint64_t)show->world.time * 1000 / ULNA_PSX_SECOND);
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < show->stage->info.script_count && !result; i++) {
        result = ulna_script_update(show->scripts[i], show->frame, milliseconds, error);
    }
    return result;
}

static void end_scripts(ulna_ps1_show *show) {
    for (uint32_t i = 0; i < show->stage->info.script_count; i++) {
        ulna_script_destroy(show->scripts[i]);
    }
}

#else

static ulna_result run_scripts(ulna_ps1_show *show, ulna_error *error) {
    return !show->stage->info.script_count
               ? ULNA_OK
               : ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                           "this ulna was built without Lua; install liblua5.4-dev, and configure "
                           "with -DULNA_BUILD_LUA=ON");
}

static ulna_result start_scripts(ulna_ps1_show *show, bool quiet, ulna_error *error) {
    (void)quiet;
    return run_scripts(show, error);
}

static void end_scripts(ulna_ps1_show *show) {
    (void)show;
}

#endif

static ulna_ps1_budget budget_of(const ulna_ps1_stage *stage, const ulna_bytes *packed) {
    const ulna_ps1_usage usage = ulna_ps1_usage_of(stage, packed->data);
    return ulna_ps1_judge(&usage);
}

static ulna_result check_budget(const ulna_ps1_stage *stage, const ulna_bytes *packed,
                                ulna_error *error) {
    const ulna_ps1_budget budget = budget_of(stage, packed);
    const ulna_result result = ulna_ps1_budget_check(&budget, error);
    if (result) {
        ulna_error_prefix(error, "%s: over budget", stage->files[0]);
    }
    return result;
}

static ulna_result open_show(ulna_ps1_show *show, bool quiet, ulna_error *error) {
    const ulna_ps1_stage *stage = show->stage;
    ulna_result result = ulna_ps1_write_scene(stage, NULL, 0, &show->packed, error);
    result = result ? result : check_budget(stage, &show->packed, error);
    if (result) {
        return result;
    }
    show->memory = calloc(1, ulna_psx_scene_needs(show->packed.data).memory);
    if (!show->memory) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    ulna_psx_stage_start(&show->world, show->packed.data, show->memory, show->fast);
    ulna_lua_actor *actor = show->actors;
    for (uint32_t i = 0; i < stage->info.object_count; i++) {
        if (ulna_ps1_skin_of(stage, i)) {
            *actor++ = (ulna_lua_actor){stage->objects[i].name, (uint16_t)i};
        }
    }
    show->console = (ulna_lua_console){.stage = &show->world, .actors = show->actors};
    return start_scripts(show, quiet, error);
}

static ulna_result create(const ulna_ps1_stage *stage, bool quiet, ulna_ps1_show **show,
                          ulna_error *error) {
    *show = calloc(1, sizeof **show);
    if (!*show) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    (*show)->stage = stage;
    const ulna_result result = open_show(*show, quiet, error);
    if (result) {
        ulna_ps1_show_destroy(*show);
        *show = NULL;
    }
    return result;
}

ulna_result ulna_ps1_show_create(const ulna_ps1_stage *stage, ulna_ps1_show **show,
                                 ulna_error *error) {
    return create(stage, false, show, error);
}

void ulna_ps1_show_destroy(ulna_ps1_show *show) {
    if (show) {
        end_scripts(show);
        free(show->memory);
        free(show->packed.data);
        free(show);
    }
}

ulna_result ulna_ps1_show_step(ulna_ps1_show *show, ulna_error *error) {
    ulna_psx_stage_advance(&show->world, show->frame > 0);
    const ulna_result result = run_scripts(show, error);
    if (result) {
        ulna_error_prefix(error, "%s: frame %u", show->stage->files[0], show->frame);
    }
    show->frame++;
    return result;
}

ulna_psx_stage *ulna_ps1_show_world(ulna_ps1_show *show) {
    return &show->world;
}

/* Past this, main RAM is over whatever else the scene holds. */
static bool has_room(const ulna_buffer *calls) {
    return calls->size <= ULNA_PSX_MAIN_RAM;
}

static void record_call(void *calls, const ulna_psx_cue *cue) {
    if (has_room(calls)) {
        ulna_buffer_append(calls, cue, sizeof *cue);
    }
}

static ulna_result record(const ulna_ps1_stage *stage, ulna_bytes *recorded, ulna_error *error) {
    ulna_buffer calls = {0};
    ulna_ps1_show *show;
    ulna_result result = create(stage, true, &show, error);
    if (!result) {
        show->console.record = record_call;
        show->console.user = &calls;
    }
    while (!result && show->frame < stage->info.frame_count && has_room(&calls)) {
        result = ulna_ps1_show_step(show, error);
    }
    ulna_ps1_show_destroy(show);
    if (result) {
        free(calls.data);
        return result;
    }
    return ulna_buffer_finish(&calls, recorded, error);
}

/* The scripts of a scene that is over without them cannot run, and are left out. */
static ulna_result build(const ulna_ps1_stage *stage, ulna_bytes *packed, uint32_t *call_count,
                         ulna_error *error) {
    *packed = (ulna_bytes){0};
    *call_count = 0;
    ulna_result result = ulna_ps1_write_scene(stage, NULL, 0, packed, error);
    if (result || !stage->info.script_count || check_budget(stage, packed, NULL)) {
        return result;
    }
    free(packed->data);
    *packed = (ulna_bytes){0};
    ulna_bytes calls = {0};
    result = record(stage, &calls, error);
    *call_count = (uint32_t)(calls.size / sizeof(ulna_psx_cue));
    result = result ? result : ulna_ps1_write_scene(stage, calls.data, *call_count, packed, error);
    free(calls.data);
    return result;
}

ulna_result ulna_ps1_stage_budget(const ulna_ps1_stage *stage, ulna_ps1_budget *budget,
                                  ulna_error *error) {
    ulna_bytes packed;
    uint32_t call_count;
    const ulna_result result = build(stage, &packed, &call_count, error);
    *budget = result ? (ulna_ps1_budget){0} : budget_of(stage, &packed);
    free(packed.data);
    return result;
}

ulna_result ulna_ps1_stage_pack(const ulna_ps1_stage *stage, ulna_bytes *packed, uint32_t *recorded,
                                ulna_error *error) {
    uint32_t call_count;
    ulna_result result = build(stage, packed, &call_count, error);
    result = result ? result : check_budget(stage, packed, error);
    if (result) {
        free(packed->data);
        *packed = (ulna_bytes){0};
    }
    if (recorded) {
        *recorded = call_count;
    }
    return result;
}
