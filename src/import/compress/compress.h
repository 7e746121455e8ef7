/* The compressor: a model's clips of exact keys become runtime clips, within the error bound. */
#ifndef ULNA_COMPRESS_H
#define ULNA_COMPRESS_H

#include "import/model/budget.h"

/*
 * Fills `clips` with one clip blob for each clip of a checked model. `skeleton` has a joint for
 * each of the model's nodes, and the blobs must be linked to it (ulna_clip_link_skeleton) once
 * both lie in the asset. The caller frees the blobs, also after a failure.
 */
ulna_result ulna_compress_clips(const ulna_model *model, const ulna_skeleton *skeleton,
                                const ulna_budget *budget, const ulna_build_options *options,
                                ulna_bytes *clips, ulna_error *error);

#endif
