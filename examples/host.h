/* What a game would bring of its own: errors, memory and files. */
#ifndef HOST_H
#define HOST_H

#include <stdio.h>
#include <stdlib.h>
#include <ulna/ulna.h>

static inline void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

/* The runtime never allocates. The examples hand it pieces of one block. */
static inline void *take(size_t size) {
    static _Alignas(64) char block[1 << 28];
    static size_t used;
    require(size <= sizeof block - used, "out of memory");
    void *piece = block + used;
    used += (size + 63) / 64 * 64;
    return piece;
}

/* A zero follows the bytes, so that text is a string. */
static inline const void *load_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        perror(path);
        exit(1);
    }
    *size = (size_t)ftell(file);
    void *bytes = take(*size + 1);
    require(fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, *size, file) == *size, "cannot read");
    fclose(file);
    return bytes;
}

static inline const ulna_asset *load_asset(const char *path) {
    size_t size;
    const void *bytes = load_file(path, &size);
    ulna_error error;
    const ulna_asset *asset;
    require(ulna_asset_open(bytes, size, &asset, &error) == ULNA_OK, error.message);
    return asset;
}

#endif
