/* Every POSIX call of the importer. */
#define _GNU_SOURCE /* NOLINT: the C library's own switch for O_TMPFILE. */

#include "import/base/system.h"

#include "import/base/buffer.h"
#include "import/base/file.h"
#include "import/base/limits.h"
#include "import/model/model.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FILES "/proc/self/fd"

enum { MAX_LINKS = 40, MAX_TEMPORARY_NAMES = 1000, FIRST_STREAM_SIZE = 64 << 10 };

/* Puts the `length` characters of a link's target before the rest of the path. */
static bool splice_link(char pending[ULNA_PATH_SIZE], const char *rest, const char *target,
                        size_t length) {
    const size_t rest_size = strlen(rest) + 1;
    if (length + rest_size > ULNA_PATH_SIZE) {
        return false;
    }
    memmove(pending + length, rest, rest_size);
    memcpy(pending, target, length);
    return true;
}

static void drop_last_part(char *path) {
    char *slash = strrchr(path, '/');
    if (slash) {
        *slash = '\0';
    }
}

bool ulna_path_resolve(const char *path, char resolved[ULNA_PATH_SIZE]) {
    char pending[ULNA_PATH_SIZE];
    resolved[0] = '\0';
    if (!splice_link(pending, "", path, strlen(path)) ||
        (path[0] != '/' && !getcwd(resolved, ULNA_PATH_SIZE))) {
        return false;
    }
    if (strcmp(resolved, "/") == 0) {
        resolved[0] = '\0';
    }
    int links = 0;
    for (const char *part = pending; *(part += strspn(part, "/"));) {
        const size_t length = strcspn(part, "/"), end = strlen(resolved);
        const char *rest = part + length;
        if (length <= 2 && strspn(part, ".") == length) {
            if (length == 2) {
                drop_last_part(resolved);
            }
            part = rest;
            continue;
        }
        if (end + length + 2 > ULNA_PATH_SIZE) {
            return false;
        }
        snprintf(resolved + end, ULNA_PATH_SIZE - end, "/%.*s", (int)length, part);
        char target[ULNA_PATH_SIZE];
        const ssize_t target_length = readlink(resolved, target, sizeof target);
        if (target_length <= 0) {
            part = rest;
            continue;
        }
        if (++links > MAX_LINKS || !splice_link(pending, rest, target, (size_t)target_length)) {
            return false;
        }
        resolved[target[0] == '/' ? 0 : end] = '\0';
        part = pending;
    }
    if (!resolved[0]) {
        memcpy(resolved, "/", 2);
    }
    return true;
}

static bool is_same(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool ulna_paths_coincide(const char *a, const char *b) {
    struct stat first, second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0) {
        return is_same(&first, &second);
    }
    char resolved[2][ULNA_PATH_SIZE];
    return ulna_path_resolve(a, resolved[0]) && ulna_path_resolve(b, resolved[1]) &&
           strcmp(resolved[0], resolved[1]) == 0;
}

ulna_result ulna_file_check_not_input(const char *output, const char *const *inputs,
                                      uint32_t input_count, ulna_error *error) {
    for (uint32_t i = 0; i < input_count; i++) {
        if (ulna_paths_coincide(output, inputs[i])) {
            return ULNA_FAIL(
                error, ULNA_ERROR_ARGUMENT,
                "%.200s: writing it would destroy the input %.200s; name another output", output,
                inputs[i]);
        }
    }
    return ULNA_OK;
}

static ulna_result fail_with_errno(ulna_error *error, const char *action) {
    return ULNA_FAIL(error, ULNA_ERROR_FILE, "cannot %s: %s", action, strerror(errno));
}

static ulna_result fail_as_too_large(ulna_error *error) {
    return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "the file is larger than the limit of %d GiB",
                     (int)(ULNA_MAX_FILE_SIZE >> 30));
}

/* Reads on from `*size` until the buffer is full or the file ends. */
static ulna_result fill(int file, unsigned char *buffer, size_t capacity, size_t *size,
                        ulna_error *error) {
    while (*size < capacity) {
        const ssize_t count = read(file, buffer + *size, capacity - *size);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return fail_with_errno(error, "read");
        }
        *size += count > 0 ? (size_t)count : 0;
    }
    return ULNA_OK;
}

static ulna_result read_to_end(int file, ulna_bytes *bytes, ulna_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return fail_with_errno(error, "read");
    }
    /* One byte of room past the expected size shows that the file has ended. */
    uint64_t expected = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : FIRST_STREAM_SIZE;
    while (expected <= ULNA_MAX_FILE_SIZE) {
        void *larger = ulna_grow_aligned(bytes->data, bytes->size, (size_t)expected + 1);
        if (!larger) {
            return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory while reading");
        }
        bytes->data = larger;
        const ulna_result result = fill(file, larger, (size_t)expected + 1, &bytes->size, error);
        if (result != ULNA_OK || bytes->size <= expected) {
            return result;
        }
        expected = expected ? 2 * expected : FIRST_STREAM_SIZE;
    }
    return fail_as_too_large(error);
}

ulna_result ulna_file_read(const char *path, ulna_bytes *bytes, ulna_error *error) {
    *bytes = (ulna_bytes){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    const ulna_result result =
        file < 0 ? fail_with_errno(error, "open") : read_to_end(file, bytes, error);
    if (file >= 0) {
        close(file);
    }
    if (result != ULNA_OK) {
        free(bytes->data);
        *bytes = (ulna_bytes){0};
        ulna_error_prefix(error, "%s", path);
    }
    return result;
}

static ulna_result find_regular(const char *path, struct stat *status, ulna_error *error) {
    if (stat(path, status) != 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
            return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "no such file");
        }
        return fail_with_errno(error, "open");
    }
    if (!S_ISREG(status->st_mode)) {
        return ULNA_FAIL(error, ULNA_ERROR_FILE, "not a regular file");
    }
    return ULNA_OK;
}

ulna_result ulna_file_look_for(const char *path, ulna_error *error) {
    struct stat status;
    return find_regular(path, &status, error);
}

ulna_result ulna_file_load(const char *path, ulna_arena *arena, const unsigned char **data,
                           size_t *size, ulna_error *error) {
    struct stat status;
    const ulna_result found = find_regular(path, &status, error);
    if (found != ULNA_OK) {
        return found;
    }
    if ((uint64_t)status.st_size > ULNA_MAX_FILE_SIZE) {
        return fail_as_too_large(error);
    }
    unsigned char *buffer = ULNA_NEW(arena, (size_t)status.st_size, unsigned char, error);
    if (!buffer) {
        return ulna_failure(error);
    }
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) {
        return fail_with_errno(error, "open");
    }
    *data = buffer;
    *size = 0;
    const ulna_result result = fill(file, buffer, (size_t)status.st_size, size, error);
    close(file);
    return result;
}

/* These return false with errno set. */

static bool write_all(int file, const unsigned char *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(file, data + done, size - done);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Closes a file, keeping the cause of the first failure. */
static bool close_after(int file, bool succeeded) {
    const int cause = errno;
    const bool closed = close(file) == 0;
    errno = succeeded ? errno : cause;
    return succeeded && closed;
}

/* A whole file that waits to replace its target. `file` is -1 if there is nothing to replace. */
typedef struct staged_file {
    int file;
    char target[ULNA_PATH_SIZE];
    char temporary[ULNA_PATH_SIZE + 64]; /* Empty while the file has no name. */
} staged_file;

static int folder_length(const staged_file *staged) {
    return (int)(strrchr(staged->target, '/') - staged->target);
}

/* A file without a name vanishes if the process is killed. Not every file system has them. */
static int create_unnamed(const staged_file *staged) {
#ifdef O_TMPFILE
    char folder[ULNA_PATH_SIZE + 1];
    snprintf(folder, sizeof folder, "%.*s/", folder_length(staged), staged->target);
    return access(OPEN_FILES, X_OK) ? -1 : open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#else
    (void)staged;
    return -1;
#endif
}

static bool create_or_link(staged_file *staged) {
    if (staged->file < 0) {
        staged->file = open(staged->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        return staged->file >= 0;
    }
    char unnamed[sizeof OPEN_FILES + 16];
    snprintf(unnamed, sizeof unnamed, OPEN_FILES "/%d", staged->file);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, staged->temporary, AT_SYMLINK_FOLLOW) == 0;
}

/* Beside the target, so that renaming never crosses file systems. */
static bool take_temporary_name(staged_file *staged) {
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        snprintf(staged->temporary, sizeof staged->temporary, "%.*s/.ulna-%ld-%d.tmp",
                 folder_length(staged), staged->target, (long)getpid(), attempt);
        if (create_or_link(staged)) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    staged->temporary[0] = '\0';
    return false;
}

static bool stage_replacement(const ulna_output *output, const struct stat *previous,
                              staged_file *staged) {
    if (!ulna_path_resolve(output->path, staged->target)) {
        errno = ENAMETOOLONG;
        return false;
    }
    if (previous && access(staged->target, W_OK) != 0) {
        return false;
    }
    staged->file = create_unnamed(staged);
    if (staged->file < 0 && !take_temporary_name(staged)) {
        return false;
    }
    if (previous) {
        /* Some file systems have no modes, and that is no reason to fail. */
        (void)fchmod(staged->file, previous->st_mode & 0777);
    }
    return write_all(staged->file, output->data, output->size) && fsync(staged->file) == 0;
}

/* A stream cannot be replaced, so it is written at once. */
static bool stage_file(const ulna_output *output, staged_file *staged) {
    const char *path = output->path;
    struct stat status, standard;
    if (stat(path, &status) != 0) {
        const bool names_file = path[0] && path[strlen(path) - 1] != '/';
        return errno == ENOENT && names_file && stage_replacement(output, NULL, staged);
    }
    /* Replacing the file behind /dev/stdout would hide the bytes from whoever holds it open. */
    if (fstat(STDOUT_FILENO, &standard) == 0 && is_same(&standard, &status)) {
        return fflush(stdout) == 0 && write_all(STDOUT_FILENO, output->data, output->size);
    }
    if (S_ISREG(status.st_mode)) {
        return stage_replacement(output, &status, staged);
    }
    const int stream = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return stream >= 0 && close_after(stream, write_all(stream, output->data, output->size));
}

static ulna_result fail_to_write(const char *path, ulna_error *error) {
    const ulna_result result = fail_with_errno(error, "write");
    ulna_error_prefix(error, "%s", path);
    return result;
}

ulna_result ulna_files_write(const ulna_output *outputs, uint32_t count, ulna_error *error) {
    staged_file *staged = calloc(count ? count : 1, sizeof *staged);
    if (!staged) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory while writing");
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < count; i++) {
        staged[i].file = -1;
        if (!result && !stage_file(&outputs[i], &staged[i])) {
            result = fail_to_write(outputs[i].path, error);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const bool named = result || staged[i].file < 0 || staged[i].temporary[0] ||
                           take_temporary_name(&staged[i]);
        if (staged[i].file >= 0 && !close_after(staged[i].file, named) && !result) {
            result = fail_to_write(outputs[i].path, error);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!staged[i].temporary[0]) {
            continue;
        }
        if (!result && rename(staged[i].temporary, staged[i].target) != 0) {
            result = fail_to_write(outputs[i].path, error);
        }
        if (result) {
            unlink(staged[i].temporary);
        }
    }
    free(staged);
    return result;
}

ulna_result ulna_file_write(const char *path, const void *data, size_t size, ulna_error *error) {
    return ulna_files_write(&(ulna_output){path, data, size}, 1, error);
}

bool ulna_pattern_fits(const char *pattern, const char *text) {
    return fnmatch(pattern, text, 0) == 0;
}

ulna_result ulna_in_plain_locale(ulna_result (*run)(const void *context), const void *context,
                                 ulna_error *error) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    const locale_t previous = uselocale(plain);
    const ulna_result result = run(context);
    uselocale(previous);
    freelocale(plain);
    return result;
}

struct ulna_lock {
    pthread_mutex_t mutex;
};

ulna_lock *ulna_lock_create(void) {
    ulna_lock *lock = malloc(sizeof *lock);
    if (lock && pthread_mutex_init(&lock->mutex, NULL) != 0) {
        free(lock);
        return NULL;
    }
    return lock;
}

void ulna_lock_destroy(ulna_lock *lock) {
    pthread_mutex_destroy(&lock->mutex);
    free(lock);
}

void ulna_lock_take(ulna_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

void ulna_lock_release(ulna_lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}
