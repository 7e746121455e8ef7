/* Noticing that files have changed. */
#ifndef ULNA_CLI_VIEW_WATCH_H
#define ULNA_CLI_VIEW_WATCH_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros watches nothing. */
typedef struct view_watch {
    struct watched_file *files;
    uint32_t count;
    bool settling;
} view_watch;

/* The file is `path` followed by `suffix`, and need not exist. Adding it again does nothing. */
void view_watch_add(view_watch *watch, const char *path, const char *suffix);

/* True once for each change, at the first call that finds the writing over. */
bool view_watch_poll(view_watch *watch);

void view_watch_close(view_watch *watch);

#endif
