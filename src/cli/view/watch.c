#include "watch.h"

#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* All zeros for a file that is missing. The inode shows one that was renamed into place. */
typedef struct file_stamp {
    int64_t inode, size, seconds, nanoseconds;
} file_stamp;

typedef struct watched_file {
    char *path;
    file_stamp stamp;
} watched_file;

static file_stamp stamp_of(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) {
        return (file_stamp){0};
    }
    return (file_stamp){(int64_t)file.st_ino, file.st_size, file.st_ctim.tv_sec,
                        file.st_ctim.tv_nsec};
}

void view_watch_add(view_watch *watch, const char *path, const char *suffix) {
    const size_t size = strlen(path) + strlen(suffix) + 1;
    char *whole = cli_allocate(size, 1);
    snprintf(whole, size, "%s%s", path, suffix);
    for (uint32_t i = 0; i < watch->count; i++) {
        if (strcmp(watch->files[i].path, whole) == 0) {
            free(whole);
            return;
        }
    }
    watched_file *files = cli_allocate(watch->count + 1, sizeof *files);
    for (uint32_t i = 0; i < watch->count; i++) {
        files[i] = watch->files[i];
    }
    files[watch->count++] = (watched_file){whole, stamp_of(whole)};
    free(watch->files);
    watch->files = files;
}

bool view_watch_poll(view_watch *watch) {
    bool moved = false;
    for (watched_file *file = watch->files; file != watch->files + watch->count; file++) {
        const file_stamp stamp = stamp_of(file->path);
        moved |= memcmp(&stamp, &file->stamp, sizeof stamp) != 0;
        file->stamp = stamp;
    }
    const bool settled = watch->settling && !moved;
    watch->settling = moved;
    return settled;
}

void view_watch_close(view_watch *watch) {
    for (uint32_t i = 0; i < watch->count; i++) {
        free(watch->files[i].path);
    }
    free(watch->files);
    *watch = (view_watch){0};
}
