/** From a model file to an asset, and back to glTF. Link libulna_import for these. */
#ifndef ULNA_IMPORT_H
#define ULNA_IMPORT_H

#include "ulna/asset.h"
#include "ulna/file.h"
#include "ulna/model.h"

/**
 * How far clips may stray from the source, in model space. Zero selects each default. A model's
 * size is the diagonal of the box of its joints and vertices at rest, or 1 m if that is zero.
 * Joints that hold a camera or a light never make it larger.
 */
typedef struct ulna_tolerance {
    /** Metres at the source's key times, and ten times that between them. Default: size/20,000. */
    float error;
    /** How far from a joint points are held to it. Default: its farthest vertex, or size/20. */
    float shell;
} ulna_tolerance;

/** Zero selects each default. */
typedef struct ulna_read_options {
    /** For baking curves into keys. Give ulna_model_build the same: they share the one bound. */
    ulna_tolerance tolerance;
    bool ignore_unit_scale; /**< Takes the file's numbers as metres, whatever unit it names. */
    bool skip_image_files;  /**< Leaves the images that are not embedded empty, with no warning. */
    /** Folders that the model may refer into, beside its own and the working directory. */
    const char *const *allowed_folders;
    uint32_t allowed_folder_count;
} ulna_read_options;

/** Reads glTF, FBX, BVH or OBJ, told apart by content. `options` may be NULL. */
ULNA_API ulna_result ulna_model_read(const char *path, const ulna_read_options *options,
                                     ulna_model **model, ulna_error *error);

/** The same for a file in memory. `path` names it in messages, and locates what it refers to. */
ULNA_API ulna_result ulna_model_parse(const void *data, size_t size, const char *path,
                                      const ulna_read_options *options, ulna_model **model,
                                      ulna_error *error);

/** Zero selects each default. */
typedef struct ulna_build_options {
    ulna_tolerance tolerance;
    bool lossless;         /**< Keeps every key exact. */
    bool without_meshes;   /**< A clip-only asset. */
    bool without_clips;    /**< A mesh-only asset. */
    bool without_meshlets; /**< Every mesh takes the classic path. See ulna/meshlets.h. */
    uint32_t thread_count; /**< Default: one for each processor. The bytes do not depend on it. */
    /** Called as clips are compressed, with 0 to 1, from one thread at a time. May be NULL. */
    void (*progress)(void *user, double done);
    void *user;
    const struct ulna_graph *graph; /**< To store in the asset. See ulna/graph.h. */
} ulna_build_options;

/** What a build settled on. Sizes and measured errors are in the asset itself. */
typedef struct ulna_build_report {
    float model_size;  /**< Metres. */
    float error_bound; /**< Metres. */
    /** For each mesh, why it got no meshlets, or NULL. In the model; NULL if none were built. */
    const char *const *classic_reasons;
} ulna_build_report;

/**
 * Compresses a model into the bytes of a .ulna file. The same input gives the same bytes.
 * Warnings are added to the model. `options` and `report` may be NULL.
 */
ULNA_API ulna_result ulna_model_build(ulna_model *model, const ulna_build_options *options,
                                      ulna_bytes *asset, ulna_build_report *report,
                                      ulna_error *error);

/** An asset as a model again, with packed channels as one key a frame. Copies all it needs. */
ULNA_API ulna_result ulna_model_from_asset(const ulna_asset *asset, ulna_model **model,
                                           ulna_error *error);

/** Writes a model as a .glb file. What glTF cannot hold is added to the model's warnings. */
ULNA_API ulna_result ulna_model_export_glb(ulna_model *model, ulna_bytes *glb, ulna_error *error);

#endif
