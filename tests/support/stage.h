/* A frame with a ring of its own, and features that note what they are offered. */
#ifndef ULNA_TESTS_STAGE_H
#define ULNA_TESTS_STAGE_H

#include "support/actor.h"

enum { STAGE_HANDLES = 512 };

typedef struct stage_feature {
    uint64_t first_handle, end_handle; /* Those that it takes. */
    uint32_t asked;
    ulna_offer offers[STAGE_HANDLES]; /* By handle; all zero if not taken in this frame. */
} stage_feature;

typedef struct stage {
    ulna_frame *frame;
    ulna_matrix *ring;
    size_t ring_size;
    stage_feature meshlets, classic;
    ulna_frame_counters counters;
    ulna_error error;
} stage;

/* The ring has room for `matrices` a frame. The classic feature takes all, and the other none. */
stage *stage_of(uint32_t matrices, ulna_frame_desc desc);

/* One whole frame of one update. */
ulna_result stage_play(stage *on, ulna_update update);

/* A slot for each joint, bound with the identity. */
const ulna_figure *figure_of_joints(const ulna_skeleton *skeleton);

const ulna_figure *figure_from(ulna_figure_desc desc);

#endif
