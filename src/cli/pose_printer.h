/* Printing poses of one skeleton, many times over. */
#ifndef ULNA_CLI_POSE_PRINTER_H
#define ULNA_CLI_POSE_PRINTER_H

#include "input.h"

/* All zeros may be closed. */
typedef struct pose_printer {
    const ulna_skeleton *skeleton;
    bool json;
    ulna_matrix *matrices;
    char **names; /* Quoted: one for each joint, then three for each field. */
    size_t name_count;

    const ulna_asset *meshes; /* NULL to print no vertices. */
    ulna_skin skin;
    uint16_t *slot_joints;
    ulna_matrix *inverse_binds;
    ulna_matrix *palette;
    float *positions;
    void *scratch;
} pose_printer;

/* `meshes` is NULL, the rig itself, or another asset whose meshes are to be skinned on the rig. */
int pose_printer_open(pose_printer *printer, const cli_input *rig, const cli_input *meshes,
                      bool json);

void pose_printer_print(const pose_printer *printer, double seconds, const ulna_pose *pose);

void pose_printer_close(pose_printer *printer);

#endif
