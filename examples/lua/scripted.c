/* A Lua script drives a desktop animator called "hero". Usage: scripted ASSET SCRIPT FRAMES */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <ulna/import.h>
#include <ulna/lua_players.h>

/* Returns false with a message on top of Lua's stack. */
static bool run(lua_State *lua, const ulna_lua_player *hero, const char *script, long frames) {
    if (luaL_dofile(lua, script)) {
        return false;
    }
    for (long frame = 0; frame < frames; frame++) {
        if (lua_getglobal(lua, "Update") == LUA_TFUNCTION) {
            lua_pushinteger(lua, frame);
            if (lua_pcall(lua, 1, 0, 0) != LUA_OK) {
                return false;
            }
        }
        lua_settop(lua, 0);
        /* A game would call ulna_animator_pose after this, and draw. */
        ulna_animator_advance(hero->animator, hero->logic, ULNA_SECOND / 60, NULL);
    }
    return true;
}

static bool play(const ulna_animator *animator, const char *script, long frames) {
    void *memory = malloc(ulna_logic_size(animator));
    lua_State *lua = memory ? luaL_newstate() : NULL;
    bool succeeded = false;
    if (lua) {
        ulna_lua_player players[] = {{"hero", animator, ulna_logic_create(animator, memory), false},
                                     {0}};
        luaL_openlibs(lua);
        ulna_lua_open_players(lua, players);
        succeeded = run(lua, players, script, frames);
        if (!succeeded) {
            fprintf(stderr, "scripted: %s\n", luaL_tolstring(lua, -1, NULL));
        }
        lua_close(lua);
    }
    free(memory);
    return succeeded;
}

int main(int argc, char **argv) {
    ulna_error error = {.message = "usage: scripted ASSET SCRIPT FRAMES"};
    ulna_bytes file = {0};
    ulna_animator_desc desc = {0};
    const ulna_animator *animator = NULL;
    void *memory = NULL;
    if (argc == 4 && !ulna_file_read(argv[1], &file, &error) &&
        !ulna_asset_open(file.data, file.size, &desc.asset, &error)) {
        const size_t size = ulna_animator_size(&desc);
        memory = malloc(size);
        ulna_animator_create(&desc, memory, memory ? size : 0, &animator, &error);
    }
    if (!animator) {
        fprintf(stderr, "scripted: %s\n", error.message);
    }
    const bool succeeded = animator && play(animator, argv[2], strtol(argv[3], NULL, 10));
    free(memory);
    free(file.data);
    return !succeeded;
}
