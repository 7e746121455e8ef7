/* The file system. Defined in system.c. */
#ifndef ULNA_BASE_FILE_H
#define ULNA_BASE_FILE_H

#include "import/base/arena.h"

enum { ULNA_PATH_SIZE = 4096 };

/*
 * The absolute form of a path, without links, "." or "..". Parts that do not exist are kept as
 * written, so the answer says nothing of what exists. False if it is too long or its links loop.
 */
bool ulna_path_resolve(const char *path, char resolved[ULNA_PATH_SIZE]);

/* Whether two paths lead to one file, or would once it is made: by link, mount or letter case. */
bool ulna_paths_coincide(const char *a, const char *b);

/* Succeeds if a regular file is there. Fails as ulna_file_load does. */
ulna_result ulna_file_look_for(const char *path, ulna_error *error);

/*
 * Reads a regular file into an arena; a pipe or device is refused without waiting on it. Gives
 * ULNA_ERROR_NOT_FOUND if nothing is there. The message is the cause alone, without the path.
 */
ulna_result ulna_file_load(const char *path, ulna_arena *arena, const unsigned char **data,
                           size_t *size, ulna_error *error);

#endif
