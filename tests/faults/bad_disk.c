/* Preloaded, it spoils writes to regular files, as ULNA_DISK_FAULT and ULNA_DISK_ROOM say. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int file, const void *bytes, size_t size) {
    static size_t written;
    const char *fault = getenv("ULNA_DISK_FAULT"), *room = getenv("ULNA_DISK_ROOM");
    struct stat status;
    if (fault && room && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        const size_t left = strtoul(room, NULL, 10) - written;
        if (left == 0 && strcmp(fault, "kill") == 0) {
            raise(SIGKILL);
        }
        if (left == 0) {
            errno = ENOSPC;
            return -1;
        }
        size = size < left ? size : left;
        written += size;
    }
    struct iovec piece = {.iov_len = size};
    memcpy(&piece.iov_base, &bytes, sizeof bytes);
    return writev(file, &piece, 1);
}
