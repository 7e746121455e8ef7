#include "ulna/lua_players.h"

#include "runtime/animator/bound.h"

#define MILLISECOND (ULNA_SECOND / 1000)

static const char *object_name(void *players, uint32_t object) {
    return ((const ulna_lua_player *)players)[object].name;
}

static const char *clip_name(void *players, uint32_t object, uint32_t clip) {
    const ulna_animator *animator = ((const ulna_lua_player *)players)[object].animator;
    const ulna_run states = animator->layers[0].stored.states;
    /* In a graph, a layer's first state is the layer itself. */
    const uint32_t state = clip + (animator->view.states != NULL);
    return state < states.count ? animator->states[states.first + state].name : NULL;
}

static void run_command(void *players, uint32_t object, const ulna_lua_command *command) {
    ulna_lua_player *player = (ulna_lua_player *)players + object;
    const ulna_animator *animator = player->animator;
    switch (command->action) {
    case ULNA_LUA_PLAY: {
        const ulna_play how = {.mode = command->loop ? ULNA_LOOP : ULNA_ONCE,
                               .speed = ulna_player_status(animator, player->logic, 0).speed,
                               .fade = command->fade_milliseconds * MILLISECOND};
        player->stopped = false;
        ulna_player_play(animator, player->logic, clip_name(players, object, command->clip), &how,
                         NULL);
        break;
    }
    case ULNA_LUA_STOP:
        player->stopped = true;
        ulna_player_seek(animator, player->logic, 0, 0);
        ulna_player_pause(animator, player->logic, 0, true);
        break;
    case ULNA_LUA_PAUSE:
        ulna_player_pause(animator, player->logic, 0, true);
        break;
    case ULNA_LUA_RESUME:
        player->stopped = false;
        ulna_player_pause(animator, player->logic, 0, false);
        break;
    case ULNA_LUA_SET_SPEED:
        ulna_player_set_speed(animator, player->logic, 0,
                              (double)command->speed / ULNA_LUA_SPEED_ONE);
        break;
    }
}

static ulna_lua_status status(void *players, uint32_t object) {
    const ulna_lua_player *player = (const ulna_lua_player *)players + object;
    const ulna_playing now = ulna_player_status(player->animator, player->logic, 0);
    return (ulna_lua_status){.clip = now.name,
                             .milliseconds = (int32_t)(now.time / MILLISECOND),
                             .playing = !now.paused && !now.finished,
                             .paused = now.paused && !player->stopped && !now.finished,
                             .finished = now.finished};
}

void ulna_lua_open_players(struct lua_State *lua, ulna_lua_player *players) {
    static const ulna_lua_backend backend = {object_name, clip_name, run_command, status};
    ulna_lua_open(lua, &backend, players);
}
