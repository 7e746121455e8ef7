/** The back end that lets ulna/lua.h drive the first layer of desktop animators. */
#ifndef ULNA_LUA_PLAYERS_H
#define ULNA_LUA_PLAYERS_H

#include "ulna/lua.h"
#include "ulna/player.h"

typedef struct ulna_lua_player {
    const char *name; /**< What scripts call it. */
    const ulna_animator *animator;
    ulna_logic *logic;
    bool stopped; /**< The back end's own; begin with false. */
} ulna_lua_player;

/**
 * `players` ends with one whose name is NULL, and must outlive the state. It may change between
 * calls; set the name of every entry that falls out of use to NULL.
 */
ULNA_API void ulna_lua_open_players(struct lua_State *lua, ulna_lua_player *players);

#endif
