/* The parts of ulna_model_check. Each names the fault; its caller puts the place before it. */
#ifndef ULNA_MODEL_CHECK_H
#define ULNA_MODEL_CHECK_H

#include "import/model/model.h"

/* Meshes alone and on their nodes. Nodes and skins have been checked. */
ulna_result ulna_model_check_meshes(const ulna_model *model, ulna_error *error);

/* Everything else has been checked. */
ulna_result ulna_model_check_clips(const ulna_model *model, ulna_error *error);

/* Puts a place such as `node 3 "Hips"` before the message of a failure, and returns `result`. */
ulna_result ulna_result_at(ulna_result result, ulna_error *error, const char *kind, uint32_t index,
                           const char *name);

/* An index into a table of `count`, or ULNA_NONE. */
ulna_result ulna_check_reference(const char *kind, uint32_t index, uint32_t count,
                                 ulna_error *error);

/* Names the first of `count` items, each a `what`, that is not finite. A NULL array passes. */
ulna_result ulna_check_finite(const void *values, size_t count, size_t components, const char *what,
                              ulna_error *error);

#endif
