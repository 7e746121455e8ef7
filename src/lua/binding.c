/* The `Animator` table. Numbers from scripts are scaled by Lua's arithmetic, never by C's floats.
 */
#include "ulna/lua.h"

#include <lauxlib.h>
#include <string.h>

enum { BACKEND_UPVALUE = 1, USER_UPVALUE, OBJECT_NUMBERS_UPVALUE, CLIP_NUMBERS_UPVALUE };

/* A call from Lua. `object` is ULNA_NONE until its first argument has been looked up. */
typedef struct call {
    lua_State *lua;
    const ulna_lua_backend *backend;
    void *user;
    uint32_t object;
} call;

/* The names of the objects, or of the clips of the call's object. */
static const char *name_at(const call *c, uint32_t index) {
    return c->object == ULNA_NONE ? c->backend->object_name(c->user, index)
                                  : c->backend->clip_name(c->user, c->object, index);
}

static void add_to_list(luaL_Buffer *list, uint32_t index, const char *name) {
    luaL_addstring(list, index ? ", " : "");
    luaL_addstring(list, name);
}

static uint32_t search_name(const call *c, const char *typed, const char *kind) {
    uint32_t count = 0;
    for (const char *name; (name = name_at(c, count)); count++) {
        if (strcmp(name, typed) == 0) {
            return count;
        }
    }
    luaL_Buffer list;
    luaL_buffinit(c->lua, &list);
    for (uint32_t i = 0; i < count; i++) {
        add_to_list(&list, i, name_at(c, i));
    }
    luaL_pushresult(&list);
    return (uint32_t)luaL_error(c->lua, "there is no %s \"%s\"; %s%s", kind, typed,
                                count ? "the valid ones are " : "there are none",
                                lua_tostring(c->lua, -1));
}

/* A table remembers where each name was found, so that many objects or clips cost no more. */
static uint32_t check_name(const call *c, int argument) {
    lua_State *lua = c->lua;
    const bool is_object = c->object == ULNA_NONE;
    const int numbers = lua_upvalueindex(is_object ? OBJECT_NUMBERS_UPVALUE : CLIP_NUMBERS_UPVALUE);
    const char *typed = luaL_checkstring(lua, argument);
    lua_pushvalue(lua, argument);
    const bool known = lua_rawget(lua, numbers) == LUA_TNUMBER;
    uint32_t number = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    const char *name = known ? name_at(c, number) : NULL;
    if (!name || strcmp(name, typed) != 0) {
        number = search_name(c, typed, is_object ? "animator" : "clip");
        lua_pushvalue(lua, argument);
        lua_pushinteger(lua, number);
        lua_rawset(lua, numbers);
    }
    return number;
}

static call begin_call(lua_State *lua) {
    const ulna_lua_backend *const *backend = lua_touserdata(lua, lua_upvalueindex(BACKEND_UPVALUE));
    call c = {lua, *backend, lua_touserdata(lua, lua_upvalueindex(USER_UPVALUE)), ULNA_NONE};
    c.object = check_name(&c, 1);
    return c;
}

static int send(const call *c, ulna_lua_command command) {
    c->backend->command(c->user, c->object, &command);
    return 0;
}

static bool check_loop(lua_State *lua, int argument) {
    if (lua_isnoneornil(lua, argument)) {
        return true;
    }
    luaL_checktype(lua, argument, LUA_TBOOLEAN);
    return lua_toboolean(lua, argument);
}

/* Whether the value on top of the stack is at most `bound`. */
static bool top_is_at_most(lua_State *lua, lua_Integer bound) {
    lua_pushinteger(lua, bound);
    const bool holds = lua_compare(lua, -2, -1, LUA_OPLE);
    lua_pop(lua, 1);
    return holds;
}

/* argument * factor / divisor, rounded down and held within `least` and `most`. */
static int32_t check_scaled(lua_State *lua, int argument, int32_t factor, lua_Integer divisor,
                            int32_t least, int32_t most) {
    luaL_checktype(lua, argument, LUA_TNUMBER);
    luaL_argcheck(lua, lua_compare(lua, argument, argument, LUA_OPEQ), argument, "not a number");
    lua_pushvalue(lua, argument);
    if (top_is_at_most(lua, 0)) {
        return least;
    }
    if (!top_is_at_most(lua, most / factor * divisor)) {
        return most;
    }
    lua_pushinteger(lua, factor);
    lua_arith(lua, LUA_OPMUL);
    lua_pushinteger(lua, divisor);
    lua_arith(lua, LUA_OPIDIV);
    const int32_t scaled = (int32_t)lua_tointeger(lua, -1);
    return scaled < least ? least : scaled;
}

static int play(lua_State *lua) {
    const call c = begin_call(lua);
    const uint32_t clip = check_name(&c, 2);
    return send(&c, (ulna_lua_command){ULNA_LUA_PLAY, .clip = clip, .loop = check_loop(lua, 3)});
}

static int cross_fade(lua_State *lua) {
    const call c = begin_call(lua);
    ulna_lua_command command = {ULNA_LUA_PLAY, .clip = check_name(&c, 2)};
    command.loop = check_loop(lua, 4);
    command.fade_milliseconds = check_scaled(lua, 3, 1, 1, 0, ULNA_LUA_MAX_FADE);
    return send(&c, command);
}

static int stop(lua_State *lua) {
    const call c = begin_call(lua);
    return send(&c, (ulna_lua_command){.action = ULNA_LUA_STOP});
}

static int pause_clip(lua_State *lua) {
    const call c = begin_call(lua);
    return send(&c, (ulna_lua_command){.action = ULNA_LUA_PAUSE});
}

static int resume(lua_State *lua) {
    const call c = begin_call(lua);
    return send(&c, (ulna_lua_command){.action = ULNA_LUA_RESUME});
}

static int set_speed(lua_State *lua) {
    const call c = begin_call(lua);
    const lua_Integer divisor = luaL_optinteger(lua, 3, 1);
    /* The bound keeps the product within a 32-bit lua_Integer. */
    luaL_argcheck(lua, divisor >= 1 && divisor <= 1000, 3, "a divisor is 1 to 1000");
    const int32_t speed =
        check_scaled(lua, 2, ULNA_LUA_SPEED_ONE, divisor, ULNA_LUA_MIN_SPEED, ULNA_LUA_MAX_SPEED);
    return send(&c, (ulna_lua_command){ULNA_LUA_SET_SPEED, .speed = speed});
}

static ulna_lua_status status_of_argument(lua_State *lua) {
    const call c = begin_call(lua);
    return c.backend->status(c.user, c.object);
}

static int is_playing(lua_State *lua) {
    const call c = begin_call(lua);
    const ulna_lua_status status = c.backend->status(c.user, c.object);
    const bool is_that_clip =
        lua_isnoneornil(lua, 2) || strcmp(name_at(&c, check_name(&c, 2)), status.clip) == 0;
    lua_pushboolean(lua, status.playing && is_that_clip);
    return 1;
}

static int is_paused(lua_State *lua) {
    lua_pushboolean(lua, status_of_argument(lua).paused);
    return 1;
}

static int is_finished(lua_State *lua) {
    lua_pushboolean(lua, status_of_argument(lua).finished);
    return 1;
}

static int get_clip(lua_State *lua) {
    lua_pushstring(lua, status_of_argument(lua).clip);
    return 1;
}

static int get_time(lua_State *lua) {
    lua_pushinteger(lua, status_of_argument(lua).milliseconds);
    return 1;
}

static int get_clips(lua_State *lua) {
    const call c = begin_call(lua);
    lua_newtable(lua);
    for (uint32_t i = 0; name_at(&c, i); i++) {
        lua_pushstring(lua, name_at(&c, i));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const luaL_Reg functions[] = {
    {"Play", play},
    {"CrossFade", cross_fade},
    {"Stop", stop},
    {"Pause", pause_clip},
    {"Resume", resume},
    {"SetSpeed", set_speed},
    {"IsPlaying", is_playing},
    {"IsPaused", is_paused},
    {"IsFinished", is_finished},
    {"GetClip", get_clip},
    {"GetTime", get_time},
    {"GetClips", get_clips},
    {NULL, NULL},
};

static int refuse_function(lua_State *lua) {
    const char *typed = luaL_tolstring(lua, 2, NULL);
    luaL_Buffer list;
    luaL_buffinit(lua, &list);
    for (uint32_t i = 0; functions[i].name; i++) {
        add_to_list(&list, i, functions[i].name);
    }
    luaL_pushresult(&list);
    return luaL_error(lua, "there is no Animator.%s; the valid ones are %s", typed,
                      lua_tostring(lua, -1));
}

void ulna_lua_open(lua_State *lua, const ulna_lua_backend *backend, void *user) {
    luaL_newlibtable(lua, functions);
    *(const ulna_lua_backend **)lua_newuserdatauv(lua, sizeof(void *), 0) = backend;
    lua_pushlightuserdata(lua, user);
    lua_newtable(lua);
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, CLIP_NUMBERS_UPVALUE);

    lua_newtable(lua);
    lua_pushcfunction(lua, refuse_function);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "Animator");
}
