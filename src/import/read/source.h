/* What a reader is given, and what each reader offers. */
#ifndef ULNA_SOURCE_H
#define ULNA_SOURCE_H

#include "import/model/model.h"

/* The files beside a model that have been met. They lie in the scratch arena. */
typedef struct ulna_side_files {
    struct ulna_side_file *items;
    uint32_t count;
    uint64_t size; /* Of those that were loaded. */
} ulna_side_files;

typedef struct ulna_source {
    const char *path;
    const unsigned char *data; /* Past any byte-order mark. Not terminated. */
    size_t size;
    const ulna_read_options *options; /* Never NULL. */
    ulna_model *model;                /* Empty; the reader fills it from its arena. */
    ulna_arena *scratch;              /* Released when the reader returns. */
    ulna_side_files *side_files;
    ulna_error *error; /* Never NULL. The caller puts the path before a message. */
} ulna_source;

typedef struct ulna_reader {
    bool (*recognize)(const unsigned char *data, size_t size);
    ulna_result (*read)(const ulna_source *source);
} ulna_reader;

extern const ulna_reader ulna_gltf_reader, ulna_fbx_reader, ulna_bvh_reader, ulna_obj_reader;

/*
 * Loads a file that the model refers to into `arena`, and notes it in the model's files.
 * `reference` is absolute, or relative to the model's folder. Gives ULNA_ERROR_NOT_FOUND if it is
 * not there, and ULNA_ERROR_FILE if it cannot be read or lies outside the allowed folders. The
 * message quotes `reference`. However a file is spelled, an arena gets one copy of it.
 */
ulna_result ulna_source_load(const ulna_source *source, const char *reference, ulna_arena *arena,
                             const unsigned char **data, size_t *size);

/* Notes such a file without reading it, if it is there. */
ulna_result ulna_source_mention(const ulna_source *source, const char *reference);

/* The bytes of the model's file and of those loaded so far. */
static inline uint64_t ulna_source_total_size(const ulna_source *source) {
    return source->size + source->side_files->size;
}

/* Adds a path to the model's files. */
ulna_result ulna_source_note_file(const ulna_source *source, const char *path);

#endif
