/**
 * Changing a model between reading and building. Part of the import library.
 *
 * Each call takes a model that passes ulna_model_check. After a failure, the model is fit only to
 * be destroyed.
 */
#ifndef ULNA_EDIT_H
#define ULNA_EDIT_H

#include "ulna/model.h"

typedef enum ulna_axis {
    ULNA_AXIS_DEFAULT,
    ULNA_AXIS_POSITIVE_X,
    ULNA_AXIS_NEGATIVE_X,
    ULNA_AXIS_POSITIVE_Y,
    ULNA_AXIS_NEGATIVE_Y,
    ULNA_AXIS_POSITIVE_Z,
    ULNA_AXIS_NEGATIVE_Z
} ulna_axis;

/** Zero selects each default, and the defaults change nothing. */
typedef struct ulna_conversion {
    float scale;  /**< Multiplies every length. */
    ulna_axis up; /**< The axis to turn to +Y. */
    /** The axis to turn to +Z. Default: where the shortest turn that rights `up` leaves it. */
    ulna_axis forward;
} ulna_conversion;

/**
 * Scales and turns everything alike: joints, meshes, morphs, skins, clips, cameras and lights. The
 * scale goes into lengths and the turn into the root nodes, so no node is added.
 */
ULNA_API ulna_result ulna_model_convert(ulna_model *model, const ulna_conversion *conversion,
                                        ulna_error *error);

/**
 * Copies the clips of `source` into `model`, finding joints, morphs and other targets by name.
 *
 * The two may differ in their rigs' prefixes, units and axes, and in nodes that only one has.
 * Warnings, which begin with `label`, name what found no match. A clip that matches nothing at
 * all is an error. The warnings and files of `source` are added to the model's, and so are the
 * scale helpers of an FBX file (docs/fbx.md), after the model's own nodes.
 */
ULNA_API ulna_result ulna_model_join(ulna_model *model, const ulna_model *source, const char *label,
                                     ulna_error *error);

/**
 * Fills `cut` with the part of a clip of the model between two times, events and markers included.
 * It moves as the whole did, to float rounding. `cut` may be `clip`.
 */
ULNA_API ulna_result ulna_model_cut_clip(ulna_model *model, const ulna_model_clip *clip,
                                         ulna_time from, ulna_time to, ulna_model_clip *cut,
                                         ulna_error *error);

/**
 * Drops the nodes that move no vertex, light or camera, with their channels. The pose of the others
 * does not change. Nodes also stay if their name, with or without its rig's prefix, is among `keep`
 * or matches a shell pattern there; an entry that matches nothing is an error. A model without
 * meshes stays whole.
 */
ULNA_API ulna_result ulna_model_strip(ulna_model *model, const char *const *keep,
                                      uint32_t keep_count, ulna_error *error);

#endif
