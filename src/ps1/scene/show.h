/* Shows: scenes played on the host. */
#ifndef ULNA_PS1_SCENE_SHOW_H
#define ULNA_PS1_SCENE_SHOW_H

#include "ps1/console/stage.h"
#include "ulna/ps1_scene.h"

/* A scene being played on the host, by the console runtime, with its scripts running live. */
typedef struct ulna_ps1_show ulna_ps1_show;

/* Refuses a scene that is over budget. The stage must outlive the show. */
ulna_result ulna_ps1_show_create(const ulna_ps1_stage *stage, ulna_ps1_show **show,
                                 ulna_error *error);
void ulna_ps1_show_destroy(ulna_ps1_show *show);

/* Makes the next frame ready to draw, frame 0 at the first call: time, cues, then scripts. */
ulna_result ulna_ps1_show_step(ulna_ps1_show *show, ulna_error *error);

/* The console's side, for drawing. Lasts as long as the show does. */
ulna_psx_stage *ulna_ps1_show_world(ulna_ps1_show *show);

#endif
