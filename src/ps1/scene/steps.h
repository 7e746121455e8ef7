/* From a scene as it was read to the packed block, in order. */
#ifndef ULNA_PS1_SCENE_STEPS_H
#define ULNA_PS1_SCENE_STEPS_H

#include "ps1/scene/loaded.h"

/* cues.c. Plays the sequences over the scene's duration, for the objects or for the camera. */
ulna_result ulna_ps1_bake_cues(ulna_ps1_stage *stage, bool camera, ulna_error *error);

/* framing.c. These need the objects' cues, and the last the camera's too. */
ulna_result ulna_ps1_measure_shown(ulna_ps1_stage *stage, ulna_error *error);
void ulna_ps1_choose_camera_and_lights(ulna_ps1_stage *stage);
ulna_result ulna_ps1_choose_units(ulna_ps1_stage *stage, ulna_error *error);

/* The diagonal of an object's box in metres, or of the whole scene's for one that has none. */
float ulna_ps1_size_of(const ulna_ps1_stage *stage, uint32_t object);

/*
 * video_ram.c. Sets each sheet's places, and returns the bytes used, framebuffers included. Sheets
 * that find no room count on top of a full video RAM.
 */
uint64_t ulna_ps1_place_sheets(ulna_ps1_sheet *sheets, uint32_t count);

/* Points a material at a sheet that has been placed. */
void ulna_ps1_sheet_address(const ulna_ps1_sheet *sheet, ulna_psx_material *material);

/* write.c. `calls` are cues of scripts, in order of time. Checks no budget. */
ulna_result ulna_ps1_write_scene(const ulna_ps1_stage *stage, const ulna_psx_cue *calls,
                                 uint32_t call_count, ulna_bytes *packed, ulna_error *error);

/* budget.c */

typedef struct ulna_ps1_usage {
    uint64_t skinned_meshes, unique_assets, geometry, matrices, scratch;
    uint64_t packets, main_ram, video_ram;
} ulna_ps1_usage;

ulna_ps1_usage ulna_ps1_usage_of(const ulna_ps1_stage *stage, const ulna_psx_scene *packed);
ulna_ps1_budget ulna_ps1_judge(const ulna_ps1_usage *usage);

#endif
