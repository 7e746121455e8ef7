/* A call from Lua should cost the same however many characters it may name. */
#include "rows.h"
#include "ulna/lua_players.h"

#include <lauxlib.h>
#include <lualib.h>

enum { CALLS = 10000 };

static const char script[] = "local count, calls = ...\n"
                             "local names = {}\n"
                             "for i = 1, calls do names[i] = 'character' .. i % count end\n"
                             "local function on_all(call)\n"
                             "  for i = 1, calls do call(names[i]) end\n"
                             "end\n"
                             "function Ask() on_all(Animator.IsFinished) end\n"
                             "function Plain() on_all(string.len) end\n";

static void require_lua(lua_State *lua, int status) {
    if (status != LUA_OK) {
        bench_fail("%s", lua_tostring(lua, -1));
    }
}

static void call(lua_State *lua, const char *function) {
    lua_getglobal(lua, function);
    require_lua(lua, lua_pcall(lua, 0, 0, 0));
}

static void ask(void *lua) {
    call(lua, "Ask");
}

static void call_plainly(void *lua) {
    call(lua, "Plain");
}

static ulna_lua_player *make_players(const ulna_asset *asset, uint32_t count, ulna_arena *arena) {
    const ulna_state state = {.clip = ulna_clip_name(ulna_asset_clip(asset, 0))};
    const ulna_graph_layer layer = {.states = &state, .state_count = 1};
    const ulna_animator *animator =
        bench_animator(arena, asset, &(ulna_graph_desc){.layers = &layer, .layer_count = 1}, 0);
    ulna_lua_player *players = BENCH_NEW(arena, count + 1, ulna_lua_player);
    for (uint32_t i = 0; i < count; i++) {
        ulna_error error;
        const char *name = ulna_arena_format(arena, &error, "character%u", i);
        bench_require(name ? ULNA_OK : ULNA_ERROR_MEMORY, &error);
        void *logic = BENCH_NEW(arena, ulna_logic_size(animator), char);
        players[i] = (ulna_lua_player){name, animator, ulna_logic_create(animator, logic), false};
    }
    return players;
}

static void measure(bench_session *bench, const char *name, uint32_t count) {
    if (!bench_wants(bench, name) || bench_subject_model(bench->subject)->clip_count == 0) {
        return;
    }
    lua_State *lua = luaL_newstate();
    if (!lua) {
        bench_fail("out of memory");
    }
    luaL_openlibs(lua);
    ulna_lua_open_players(
        lua, make_players(bench_subject_cast(bench->subject)->asset, count, &bench->arena));
    require_lua(lua, luaL_loadstring(lua, script));
    lua_pushinteger(lua, count);
    lua_pushinteger(lua, CALLS);
    require_lua(lua, lua_pcall(lua, 2, 0, 0));
    bench_measure(bench, &(bench_row){name,
                                      "call",
                                      CALLS,
                                      {.state = lua, .run = ask},
                                      "plain",
                                      .baseline = {.state = lua, .run = call_plainly}});
    lua_close(lua);
}

void bench_lua_rows(bench_session *bench) {
    measure(bench, "lua/1", 1);
    measure(bench, "lua/10000", 10000);
}
