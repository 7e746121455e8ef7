/**
 * A whole import, from settings to the bytes of an asset. Part of the import library.
 *
 * Settings come from a JSON file, from text as on a command line, or from your own code.
 * docs/importing.md lists the keys.
 */
#ifndef ULNA_SETTINGS_H
#define ULNA_SETTINGS_H

#include "ulna/edit.h"
#include "ulna/import.h"

/** A model's settings lie beside it, under its whole name followed by this. */
#define ULNA_SETTINGS_SUFFIX ".ulna.json"

typedef struct ulna_text_list {
    const char **items;
    uint32_t count;
} ulna_text_list;

/** How to bring one file into metres, with Y up. */
typedef struct ulna_file_space {
    ulna_conversion conversion;
    bool ignore_unit_scale;
} ulna_file_space;

typedef struct ulna_clip_file {
    const char *path;
    bool has_own_space; /**< Otherwise it is read as the model is. */
    ulna_file_space space;
} ulna_clip_file;

/** A clip to make from one of the source's, which it replaces. Several may share a source. */
typedef struct ulna_clip_settings {
    const char *name;
    /** NULL is the clip called `name`; failing that, for a cut, the only clip there is. */
    const char *from;
    bool is_cut;
    double frames[2]; /**< The first and the last to keep, on the source's timeline. */
    /** Added to the source's own. Times count from the start of the finished clip. */
    const ulna_event *events;
    const ulna_marker *markers;
    uint32_t event_count;
    uint32_t marker_count;
} ulna_clip_settings;

/** Zero selects each default. Only `model` is needed. */
typedef struct ulna_settings {
    const char *model;
    ulna_file_space space;
    ulna_text_list allowed_folders;
    ulna_clip_file *clip_files;
    uint32_t clip_file_count;

    ulna_clip_settings *clips;
    uint32_t clip_count;
    double frame_rate; /**< What frame numbers mean. Default: each clip's own rate. */
    /** Names or shell patterns of the finished clips to keep. Default: all. */
    ulna_text_list pick;

    bool strip;
    ulna_text_list keep; /**< As for ulna_model_strip. */

    const char *graph; /**< A graph file to compile into the asset, in place of `build.graph`. */

    ulna_build_options build;

    const char *file;         /**< The settings file that was read, or NULL. */
    struct ulna_arena *arena; /**< Owns what the calls below allocate. */
} ulna_settings;

/** Default settings for a model, or NULL without memory. The calls below need settings made so. */
ULNA_API ulna_settings *ulna_settings_create(const char *model);
ULNA_API void ulna_settings_destroy(ulna_settings *settings);

/**
 * Reads a settings file, whose paths are relative to its own folder. With a NULL `path` it reads
 * the one beside the model, if there is one.
 */
ULNA_API ulna_result ulna_settings_read(ulna_settings *settings, const char *path,
                                        ulna_error *error);

/** A flag of `ulna import` without its dashes, such as "error" and "0.1mm". */
typedef struct ulna_flag {
    const char *name;
    const char *value; /**< NULL for a switch. */
} ulna_flag;

/** Puts flags over the settings. One that may be repeated replaces the list that was there. */
ULNA_API ulna_result ulna_settings_override(ulna_settings *settings, const ulna_flag *flags,
                                            uint32_t flag_count, ulna_error *error);

/** Adds clip files, except those that the settings list already. */
ULNA_API ulna_result ulna_settings_add_clip_files(ulna_settings *settings, const char *const *paths,
                                                  uint32_t path_count, ulna_error *error);

typedef struct ulna_import {
    ulna_bytes asset;
    ulna_build_report report;
    ulna_model *model; /**< As it was built, with every warning and every file that was read. */
} ulna_import;

/** Reads, converts, joins, cuts, picks, strips and builds. On failure nothing is left to free. */
ULNA_API ulna_result ulna_import_run(const ulna_settings *settings, ulna_import *import,
                                     ulna_error *error);

/**
 * Writes the asset, and, unless `depfile` is NULL, a rule for Make and Ninja that lists every file
 * it was made from. Refuses to write over one of those.
 */
ULNA_API ulna_result ulna_import_save(const ulna_import *import, const char *output,
                                      const char *depfile, ulna_error *error);

/** Frees the asset and the model, and zeroes `import`. */
ULNA_API void ulna_import_release(ulna_import *import);

#endif
