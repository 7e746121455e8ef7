/**
 * The Lua 5.4 module `Animator`: one binding, over a table of functions that says what plays.
 *
 * The binding uses integers only, so a game that embeds Lua on a console can compile it in.
 * ulna/lua_players.h has the back end for desktop animators. docs/lua.md lists the Lua functions.
 */
#ifndef ULNA_LUA_H
#define ULNA_LUA_H

#include "ulna/base.h"

struct lua_State;

/** Speeds are fixed-point, and held within 0.01 and 8. */
enum {
    ULNA_LUA_SPEED_ONE = 65536,
    ULNA_LUA_MIN_SPEED = 655,
    ULNA_LUA_MAX_SPEED = 8 * ULNA_LUA_SPEED_ONE,
    ULNA_LUA_MAX_FADE = 10000 /**< Milliseconds. */
};

typedef enum ulna_lua_action {
    ULNA_LUA_PLAY, /**< From the clip's start, at the speed that was set. Ends a pause. */
    ULNA_LUA_STOP, /**< Back to the clip's start, standing still. */
    ULNA_LUA_PAUSE,
    ULNA_LUA_RESUME, /**< Plays on, if paused or stopped. */
    ULNA_LUA_SET_SPEED
} ulna_lua_action;

/** The binding has checked every field. */
typedef struct ulna_lua_command {
    ulna_lua_action action;
    uint32_t clip;
    bool loop;
    int32_t fade_milliseconds;
    int32_t speed;
} ulna_lua_command;

typedef struct ulna_lua_status {
    const char *clip;
    int32_t milliseconds; /**< Into the clip. */
    bool playing;         /**< Not stopped, paused or finished. */
    bool paused;
    bool finished; /**< A one-shot stands at its end. */
} ulna_lua_status;

/**
 * Objects and clips are numbered from 0, and every name past the last one is NULL. They may come,
 * go and move between calls: the binding first tries the number at which it last found a name.
 */
typedef struct ulna_lua_backend {
    const char *(*object_name)(void *user, uint32_t object);
    const char *(*clip_name)(void *user, uint32_t object, uint32_t clip);
    void (*command)(void *user, uint32_t object, const ulna_lua_command *command);
    ulna_lua_status (*status)(void *user, uint32_t object);
} ulna_lua_backend;

/** Sets the global `Animator`. `backend` and `user` must outlive the state. */
ULNA_API void ulna_lua_open(struct lua_State *lua, const ulna_lua_backend *backend, void *user);

#endif
