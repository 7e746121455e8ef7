#include "lua/console.h"

_Static_assert((int)ULNA_LUA_SPEED_ONE == (int)ULNA_PSX_UNIT, "speeds pass through unscaled");

static const ulna_psx_animator *animator_of(const ulna_lua_console *console, uint32_t object) {
    return &console->stage->actors[console->actors[object].object].animator;
}

static const char *object_name(void *console, uint32_t object) {
    return ((const ulna_lua_console *)console)->actors[object].name;
}

static const char *clip_name(void *console, uint32_t object, uint32_t clip) {
    const ulna_psx_model *skin = animator_of(console, object)->skin;
    return clip < skin->clip_count ? ulna_psx_clip_name(skin, clip) : NULL;
}

static void run_command(void *user, uint32_t object, const ulna_lua_command *command) {
    static const uint8_t kinds[] = {[ULNA_LUA_PLAY] = ULNA_PSX_CUE_PLAY,
                                    [ULNA_LUA_STOP] = ULNA_PSX_CUE_STOP,
                                    [ULNA_LUA_PAUSE] = ULNA_PSX_CUE_PAUSE,
                                    [ULNA_LUA_RESUME] = ULNA_PSX_CUE_RESUME,
                                    [ULNA_LUA_SET_SPEED] = ULNA_PSX_CUE_SPEED};
    const ulna_lua_console *console = user;
    const ulna_psx_cue cue = {
        .time = console->stage->time,
        .object = console->actors[object].object,
        .kind = kinds[command->action],
        .loop = command->loop,
        .value = command->action == ULNA_LUA_PLAY ? command->clip : (uint32_t)command->speed,
        .duration = (uint32_t)command->fade_milliseconds * ULNA_PSX_SECOND / 1000};
    ulna_psx_stage_apply(console->stage, &cue);
    if (console->record) {
        console->record(console->user, &cue);
    }
}

static ulna_lua_status status(void *console, uint32_t object) {
    const ulna_psx_animator *animator = animator_of(console, object);
    return (ulna_lua_status){
        .clip = clip_name(console, object, animator->current.clip),
        .milliseconds = (int32_t)((uint64_t)animator->current.time * 1000 / ULNA_PSX_SECOND),
        .playing = ulna_psx_animator_is_playing(animator),
        .paused = animator->state == ULNA_PSX_PAUSED,
        .finished = ulna_psx_animator_is_finished(animator)};
}

const ulna_lua_backend ulna_lua_console_backend = {object_name, clip_name, run_command, status};
