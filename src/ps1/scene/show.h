/* The console's side of a show, for drawing it. */
#ifndef ULNA_PS1_SCENE_SHOW_H
#define ULNA_PS1_SCENE_SHOW_H

#include "ps1/console/stage.h"
#include "ulna/ps1_scene.h"

/* Lasts as long as the show does. */
ulna_psx_stage *ulna_ps1_show_world(ulna_ps1_show *show);

#endif
