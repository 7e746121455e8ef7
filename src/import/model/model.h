/* What readers and later steps share for working on a model. */
#ifndef ULNA_IMPORT_MODEL_H
#define ULNA_IMPORT_MODEL_H

#include "import/base/arena.h"
#include "ulna/import.h"

/* Ends the name of a joint that holds its parent's scale, which the parent's children skip. */
#define ULNA_SCALE_HELPER_SUFFIX " (scale)"

/* These yield a node, material, light or camera with glTF's defaults and the name "". */
ulna_model_node ulna_default_node(void);
ulna_material ulna_default_material(void);
ulna_light ulna_default_light(void);
ulna_camera ulna_default_camera(void);

/* Adds a warning. It fails only without memory. */
ulna_result ulna_model_warn(ulna_model *model, ulna_error *error, const char *format, ...)
    ULNA_PRINTF(3);

/* The name of the node, light, camera, material or value that a checked target refers to. */
const char *ulna_model_target_name(const ulna_model *model, const ulna_target *target);

/* Writes every node's model-space matrix at rest. */
void ulna_model_rest_matrices(const ulna_model *model, ulna_matrix *matrices);

/* The nodes as a skeleton, in `arena`. `properties` may be NULL. */
ulna_result ulna_model_skeleton(const ulna_model *model, const ulna_destination *properties,
                                ulna_arena *arena, const ulna_skeleton **skeleton,
                                ulna_error *error);

#endif
