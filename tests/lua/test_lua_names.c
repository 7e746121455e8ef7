/* The binding remembers where it found names, which must never outweigh what the back end says. */
#include "support/check.h"
#include "ulna/lua.h"

#include <lauxlib.h>
#include <string.h>

enum { MOST = 3 };

typedef struct world {
    const char *objects[MOST + 1];
    const char *clips[MOST][MOST + 1];
    uint32_t object, clip; /* Of the last command. */
    uint32_t names_asked;
} world;

static const char *object_name(void *user, uint32_t object) {
    world *all = user;
    all->names_asked++;
    return all->objects[object];
}

static const char *clip_name(void *user, uint32_t object, uint32_t clip) {
    world *all = user;
    all->names_asked++;
    return all->clips[object][clip];
}

static void note_command(void *user, uint32_t object, const ulna_lua_command *command) {
    world *all = user;
    all->object = object;
    all->clip = command->clip;
}

static void expect_play(lua_State *lua, world *all, const char *script, uint32_t object,
                        uint32_t clip) {
    all->object = all->clip = ULNA_NONE;
    all->names_asked = 0;
    assert_int_equal(luaL_dostring(lua, script), LUA_OK);
    assert_int_equal(all->object, object);
    assert_int_equal(all->clip, clip);
}

static void test_names_are_followed_as_they_move(void **state) {
    (void)state;
    static const ulna_lua_backend backend = {object_name, clip_name, note_command, NULL};
    world all = {.objects = {"cat", "dog", "owl"},
                 .clips = {{"run"}, {"run", "sit"}, {"fly", "sit", "run"}}};
    lua_State *lua = luaL_newstate();
    assert_non_null(lua);
    ulna_lua_open(lua, &backend, &all);

    expect_play(lua, &all, "Animator.Play('owl', 'run')", 2, 2);
    expect_play(lua, &all, "Animator.Play('owl', 'run')", 2, 2);
    assert_int_equal(all.names_asked, 2);
    expect_play(lua, &all, "Animator.Play('dog', 'run')", 1, 0);

    all.objects[1] = "owl";
    all.objects[2] = NULL;
    expect_play(lua, &all, "Animator.Play('owl', 'sit')", 1, 1);
    assert_int_not_equal(luaL_dostring(lua, "Animator.Play('dog', 'run')"), LUA_OK);
    assert_non_null(strstr(lua_tostring(lua, -1), "the valid ones are cat, owl"));
    lua_close(lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_names_are_followed_as_they_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
