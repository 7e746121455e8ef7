/* The back end that lets ulna/lua.h drive the console runtime's animators. Integers only. */
#ifndef ULNA_LUA_CONSOLE_H
#define ULNA_LUA_CONSOLE_H

#include "ps1/console/stage.h"
#include "ulna/lua.h"

typedef struct ulna_lua_actor {
    const char *name;
    uint16_t object; /* Of the stage; one that has a skin. */
} ulna_lua_actor;

typedef struct ulna_lua_console {
    ulna_psx_stage *stage;
    const ulna_lua_actor *actors; /* Ends with one whose name is NULL. */
    /* Is shown each call as the cue that does the same at the same time. May be NULL. */
    void (*record)(void *user, const ulna_psx_cue *cue);
    void *user;
} ulna_lua_console;

/* Its `user` is a ulna_lua_console. */
extern const ulna_lua_backend ulna_lua_console_backend;

#endif
