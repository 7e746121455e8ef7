/* A figure in memory. */
#ifndef ULNA_FRAME_FIGURE_H
#define ULNA_FRAME_FIGURE_H

#include "ulna/figure.h"

enum { ULNA_MATRIX_FLOATS = sizeof(ulna_matrix) / sizeof(float) };

/* One mesh's morph weights. */
typedef struct ulna_weight_run {
    uint32_t first, count;
    uint32_t offset;       /* Among a pose's properties, or ULNA_NONE. */
    const float *defaults; /* For when it is not there. NULL is zeros. */
} ulna_weight_run;

struct ulna_figure {
    const ulna_skeleton *skeleton;
    ulna_skin skin;
    uint32_t weight_count;
    uint32_t stride; /* In matrices. */
    uint32_t mesh_count;
    ulna_weight_run runs[];
};

/* Writes all `stride` matrices of `upload`, and reads none. */
void ulna_figure_upload(const ulna_figure *figure, const ulna_pose *pose, const ulna_matrix *model,
                        ulna_matrix *upload);

#endif
