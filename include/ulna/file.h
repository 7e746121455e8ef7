/** Reading and writing whole files. Part of the import library. */
#ifndef ULNA_FILE_H
#define ULNA_FILE_H

#include "ulna/base.h"

/** Bytes that the caller passes to free(). Those of a file or asset have ULNA_BEST_ALIGNMENT. */
typedef struct ulna_bytes {
    void *data;
    size_t size;
} ulna_bytes;

/** Reads a whole file. On failure `bytes` is empty. */
ULNA_API ulna_result ulna_file_read(const char *path, ulna_bytes *bytes, ulna_error *error);

/** Writes a file whole or not at all: on failure, the previous file stays as it was. */
ULNA_API ulna_result ulna_file_write(const char *path, const void *data, size_t size,
                                     ulna_error *error);

typedef struct ulna_output {
    const char *path;
    const void *data;
    size_t size;
} ulna_output;

/** The same for files that belong together: none is replaced until all have been written. */
ULNA_API ulna_result ulna_files_write(const ulna_output *outputs, uint32_t count,
                                      ulna_error *error);

/** Fails if `output` is one of `inputs`, by any path or link. */
ULNA_API ulna_result ulna_file_check_not_input(const char *output, const char *const *inputs,
                                               uint32_t input_count, ulna_error *error);

#endif
