/** Retargeting whole clips ahead of time. Part of the import library. */
#ifndef ULNA_RETARGET_IMPORT_H
#define ULNA_RETARGET_IMPORT_H

#include "ulna/retarget.h"
#include "ulna/settings.h"

/** Zero selects each default. The switches are those of ulna_retarget_desc. */
typedef struct ulna_retarget_options {
    const char *map; /**< A JSON file that overrides bones, as docs/retargeting.md describes. */
    bool keep_directions;
    bool without_grounding;
} ulna_retarget_options;

/** The names live as long as the model that got the clips. */
typedef struct ulna_retarget_report {
    const char *source_joints[ULNA_BONE_COUNT]; /**< NULL where the rig lacks that bone. */
    const char *target_joints[ULNA_BONE_COUNT];
    float scale; /**< Of travel. */
} ulna_retarget_report;

/**
 * Replaces the clips of `model` with those of `source`, retargeted, with their events and markers.
 * The warnings of `source`, each after `label`, and its files are added to the model's. Both models
 * must pass ulna_model_check. `options` and `report` may be NULL.
 */
ULNA_API ulna_result ulna_model_retarget(ulna_model *model, const ulna_model *source,
                                         const char *label, const ulna_retarget_options *options,
                                         ulna_retarget_report *report, ulna_error *error);

/**
 * A whole import, as ulna_import_run, of the target with the source's clips. Either may be a model
 * file or an asset. The source's settings choose the clips, and the target's say how to build.
 */
ULNA_API ulna_result ulna_retarget_import_run(const ulna_settings *source,
                                              const ulna_settings *target,
                                              const ulna_retarget_options *options,
                                              ulna_import *import, ulna_retarget_report *report,
                                              ulna_error *error);

#endif
