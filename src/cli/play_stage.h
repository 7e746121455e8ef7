/* The one character of `ulna play`: stepping it, and printing what it did. */
#ifndef ULNA_CLI_PLAY_STAGE_H
#define ULNA_CLI_PLAY_STAGE_H

#include "ulna/player.h"

typedef struct play_stage {
    const ulna_animator *animator;
    ulna_skin skin;
    bool json, joints;
    ulna_logic *logic, *saved;
    ulna_pose_job job;
    ulna_pose *pose;
    ulna_matrix *model, *palette;
    ulna_step step;
} play_stage;

/* Fills in all that follows `joints`. All zeros may be closed. */
void play_stage_open(play_stage *stage);
void play_stage_close(play_stage *stage);

void play_stage_step(play_stage *stage, ulna_time time, double elapsed);

#endif
