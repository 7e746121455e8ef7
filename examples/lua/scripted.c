/* A Lua script drives a desktop animator called "hero". Usage: scripted ASSET SCRIPT FRAMES */
#include "../hero.h"

#include <lauxlib.h>
#include <lualib.h>
#include <ulna/lua_players.h>

/* Returns false with a message on top of Lua's stack. */
static bool run(lua_State *lua, const character *hero, const char *script, long frames) {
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
        character_run(hero, 1);
    }
    return true;
}

int main(int argc, char **argv) {
    const long frames = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    require(frames > 0, "usage: scripted ASSET SCRIPT FRAMES");
    const character hero = character_create((ulna_animator_desc){.asset = load_asset(argv[1])});
    ulna_lua_player players[] = {{"hero", hero.animator, hero.logic, false}, {0}};
    lua_State *lua = luaL_newstate();
    require(lua, "out of memory");
    luaL_openlibs(lua);
    ulna_lua_open_players(lua, players);

    const bool succeeded = run(lua, &hero, argv[2], frames);
    if (succeeded) {
        const ulna_matrix root =
            ulna_pose_socket(ulna_animator_skeleton(hero.animator), hero.pose, 0);
        printf("the first joint ends at %.3f %.3f %.3f\n", root.m[0][3], root.m[1][3],
               root.m[2][3]);
    } else {
        fprintf(stderr, "scripted: %s\n", luaL_tolstring(lua, -1, NULL));
    }
    lua_close(lua);
    return !succeeded;
}
