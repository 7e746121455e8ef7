#include "lua/script.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ulna_script {
    lua_State *lua;
    ulna_script_source source;
    const ulna_lua_backend *backend;
    void *user;
    bool quiet;
    size_t memory;
    uint32_t instructions;
    uint32_t frame, milliseconds;
    int body; /* The compiled file, in the registry. */
};

/*
 * Takes away what reads files or bytecode, and what runs with the instruction count off: finalisers
 * and message handlers. Lua's own order of keys and random seed change from run to run, which would
 * let a packed scene differ from its preview.
 */
static const char restrictions[] =
    "dofile, loadfile, load, collectgarbage, warn, xpcall, string.dump = nil\n"
    "math.randomseed(1)\n"
    "local next, type, sort, set = next, type, table.sort, setmetatable\n"
    "function setmetatable(object, meta)\n"
    "  if type(meta) == 'table' and rawget(meta, '__gc') ~= nil then\n"
    "    error('__gc is not available to scripts', 2)\n"
    "  end\n"
    "  return set(object, meta)\n"
    "end\n"
    "local function before(a, b)\n"
    "  if type(a) ~= type(b) then return type(a) < type(b) end\n"
    "  return (type(a) == 'number' or type(a) == 'string') and a < b\n"
    "end\n"
    "function pairs(object)\n"
    "  if type(object) ~= 'table' then error('pairs takes a table, not ' .. type(object), 2) end\n"
    "  local keys, at = {}, 0\n"
    "  for key in next, object do keys[#keys + 1] = key end\n"
    "  sort(keys, before)\n"
    "  return function()\n"
    "    repeat at = at + 1 until keys[at] == nil or object[keys[at]] ~= nil\n"
    "    return keys[at], object[keys[at]]\n"
    "  end\n"
    "end\n";

static void *reallocate(void *user, void *block, size_t old_size, size_t size) {
    ulna_script *script = user;
    const size_t others = script->memory - (block ? old_size : 0);
    if (size == 0) {
        free(block);
        script->memory = others;
        return NULL;
    }
    void *moved = size <= ULNA_SCRIPT_MAX_MEMORY - others ? realloc(block, size) : NULL;
    if (moved) {
        script->memory = others + size;
    }
    return moved;
}

static ulna_script *script_of(lua_State *lua) {
    void *script;
    lua_getallocf(lua, &script);
    return script;
}

/* Past the bound every instruction fails, so that pcall cannot carry on. */
static void count_instruction(lua_State *lua, lua_Debug *place) {
    if (++script_of(lua)->instructions > ULNA_SCRIPT_MAX_INSTRUCTIONS) {
        lua_getinfo(lua, "Sl", place);
        lua_pushfstring(lua,
                        "%s:%d: over %d instructions in one frame; do not wait in a loop, but "
                        "return from Update and look again in the next frame",
                        place->short_src, place->currentline, ULNA_SCRIPT_MAX_INSTRUCTIONS);
        lua_error(lua);
    }
}

/* To stderr, because stdout may hold a command's JSON. */
static int print(lua_State *lua) {
    const int count = script_of(lua)->quiet ? 0 : lua_gettop(lua);
    for (int i = 1; i <= count; i++) {
        fprintf(stderr, "%s%c", luaL_tolstring(lua, i, NULL), i < count ? '\t' : '\n');
        lua_pop(lua, 1);
    }
    return 0;
}

static void compile(lua_State *lua, const char *text, size_t size, const char *name) {
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (luaL_loadbufferx(lua, text + mark, size - mark, name, "t") != LUA_OK) {
        lua_error(lua);
    }
}

static int prepare(lua_State *lua) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_MATHLIBNAME, luaopen_math}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    ulna_script *script = script_of(lua);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    compile(lua, restrictions, sizeof restrictions - 1, "=library");
    lua_call(lua, 0, 0);
    lua_register(lua, "print", print);
    ulna_lua_open(lua, script->backend, script->user);
    lua_pushstring(lua, script->source.owner);
    lua_setglobal(lua, "self");

    const char *name = lua_pushfstring(lua, "@%s", script->source.path);
    compile(lua, script->source.text, script->source.size, name);
    script->body = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_sethook(lua, count_instruction, LUA_MASKCOUNT, 1);
    return 0;
}

static int run_frame(lua_State *lua) {
    const ulna_script *script = script_of(lua);
    if (script->frame == 0) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, script->body);
        lua_call(lua, 0, 0);
        if (lua_getglobal(lua, "Start") != LUA_TNIL) {
            lua_call(lua, 0, 0);
        }
    }
    if (lua_getglobal(lua, "Update") != LUA_TNIL) {
        lua_pushinteger(lua, script->frame);
        lua_pushinteger(lua, script->milliseconds);
        lua_call(lua, 2, 0);
    }
    return 0;
}

static ulna_result protect(ulna_script *script, lua_CFunction function, ulna_error *error) {
    lua_State *lua = script->lua;
    lua_settop(lua, 0);
    lua_pushcfunction(lua, function);
    script->instructions = 0;
    const int status = lua_pcall(lua, 0, 0, 0);
    if (status == LUA_OK) {
        return ULNA_OK;
    }
    if (status == LUA_ERRMEM) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%s: over %d MiB of memory; keep less data",
                         script->source.path, ULNA_SCRIPT_MAX_MEMORY >> 20);
    }
    const bool is_text = lua_type(lua, -1) == LUA_TSTRING;
    const char *message = is_text ? lua_tostring(lua, -1) : "an error without a message";
    const bool ran_out = script->instructions > ULNA_SCRIPT_MAX_INSTRUCTIONS;
    const ulna_result result = ran_out ? ULNA_ERROR_LIMIT : ULNA_ERROR_FORMAT;
    ulna_error_set(error, result, "%s", message);
    const char *slash = strrchr(script->source.path, '/');
    if (!strstr(message, slash ? slash + 1 : script->source.path)) {
        ulna_error_prefix(error, "%s", script->source.path);
    }
    return result;
}

ulna_result ulna_script_create(const ulna_script_source *source, const ulna_lua_backend *backend,
                               void *user, bool quiet, ulna_script **script, ulna_error *error) {
    ulna_script *made = malloc(sizeof *made);
    if (made) {
        *made = (ulna_script){.source = *source, .backend = backend, .user = user, .quiet = quiet};
        made->lua = lua_newstate(reallocate, made);
    }
    *script = NULL;
    if (!made || !made->lua) {
        free(made);
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    const ulna_result result = protect(made, prepare, error);
    if (result) {
        ulna_script_destroy(made);
    }
    *script = result ? NULL : made;
    return result;
}

void ulna_script_destroy(ulna_script *script) {
    if (script) {
        lua_close(script->lua);
        free(script);
    }
}

ulna_result ulna_script_update(ulna_script *script, uint32_t frame, uint32_t milliseconds,
                               ulna_error *error) {
    script->frame = frame;
    script->milliseconds = milliseconds;
    return protect(script, run_frame, error);
}
