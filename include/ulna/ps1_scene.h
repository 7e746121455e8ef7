/**
 * PlayStation scenes on the host: loading a scene file, judging its budget, and building the packed
 * scene that the console runtime plays. Link libulna_ps1. docs/ps1-scenes.md describes the file.
 */
#ifndef ULNA_PS1_SCENE_H
#define ULNA_PS1_SCENE_H

#include "ulna/import.h"

/** A scene file with everything that it refers to, read and checked. It does not change. */
typedef struct ulna_ps1_stage ulna_ps1_stage;

/** Checks every name, asset and clip, but not the budget. */
ULNA_API ulna_result ulna_ps1_stage_read(const char *path, ulna_ps1_stage **stage,
                                         ulna_error *error);

/** A scene of one .skn or .msh, with the default camera and lights. A NULL `clip` is the first. */
ULNA_API ulna_result ulna_ps1_stage_from_model(const char *path, const char *clip, bool pal,
                                               ulna_ps1_stage **stage, ulna_error *error);
ULNA_API void ulna_ps1_stage_destroy(ulna_ps1_stage *stage);

typedef struct ulna_ps1_stage_info {
    bool pal;
    /** The scene's "duration"; by default, long enough to show every timeline and default clip. */
    uint32_t frame_count;
    uint32_t object_count;
    uint32_t script_count;
    const char *const *files; /**< Every file that was read, the scene's own first. */
    const char *const *warnings;
    uint32_t file_count;
    uint32_t warning_count;
} ulna_ps1_stage_info;

/** Its pointers are into the stage. */
ULNA_API ulna_ps1_stage_info ulna_ps1_stage_describe(const ulna_ps1_stage *stage);

/** A row warns from 70% of its limit, and is over above 100%. */
typedef enum ulna_ps1_budget_state {
    ULNA_PS1_BUDGET_OK,
    ULNA_PS1_BUDGET_WARNING,
    ULNA_PS1_BUDGET_OVER
} ulna_ps1_budget_state;

typedef struct ulna_ps1_budget_row {
    const char *name; /**< Such as "skinned_meshes". */
    const char *unit; /**< Such as "bytes of matrices". */
    const char *cure;
    uint64_t used;
    uint32_t limit;
    ulna_ps1_budget_state state;
} ulna_ps1_budget_row;

#define ULNA_PS1_MAX_BUDGET_ROWS 16

typedef struct ulna_ps1_budget {
    ulna_ps1_budget_row rows[ULNA_PS1_MAX_BUDGET_ROWS];
    uint32_t row_count;
} ulna_ps1_budget;

/** Fills every row, even of a scene that is over. Runs the scripts, whose calls take memory. */
ULNA_API ulna_result ulna_ps1_stage_budget(const ulna_ps1_stage *stage, ulna_ps1_budget *budget,
                                           ulna_error *error);

/** Fails if a row is over, with the first one's figure, limit and cure. */
ULNA_API ulna_result ulna_ps1_budget_check(const ulna_ps1_budget *budget, ulna_error *error);

/**
 * Builds the packed scene, and refuses one that is over budget. The console's player has no Lua, so
 * the scripts run here for the scene's frames, and their calls become cues; `recorded`, which may
 * be NULL, is how many. The same files give the same bytes.
 */
ULNA_API ulna_result ulna_ps1_stage_pack(const ulna_ps1_stage *stage, ulna_bytes *packed,
                                         uint32_t *recorded, ulna_error *error);

#endif
