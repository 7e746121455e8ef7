/* A scene's script, in a Lua state of its own that cannot reach files, and is bounded. */
#ifndef ULNA_LUA_SCRIPT_H
#define ULNA_LUA_SCRIPT_H

#include "runtime/base/error.h"
#include "ulna/lua.h"

enum {
    ULNA_SCRIPT_MAX_INSTRUCTIONS = 1000000, /* In one frame. */
    ULNA_SCRIPT_MAX_MEMORY = 8 << 20
};

typedef struct ulna_script ulna_script;

typedef struct ulna_script_source {
    const char *path; /* For messages. */
    const char *text;
    size_t size;
    const char *owner; /* The global `self`. May be NULL. */
} ulna_script_source;

/* Compiles a script, and runs none of it. With `quiet`, its `print` prints nothing. */
ulna_result ulna_script_create(const ulna_script_source *source, const ulna_lua_backend *backend,
                               void *user, bool quiet, ulna_script **script, ulna_error *error);
void ulna_script_destroy(ulna_script *script);

/* Calls `Update(frame, milliseconds)`; at frame 0, after the file's own statements and `Start()`.
 */
ulna_result ulna_script_update(ulna_script *script, uint32_t frame, uint32_t milliseconds,
                               ulna_error *error);

#endif
