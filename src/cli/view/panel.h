/* The rows of text and bars below the picture. */
#ifndef ULNA_CLI_VIEW_PANEL_H
#define ULNA_CLI_VIEW_PANEL_H

#include "ulna/picture.h"

enum { VIEW_MOST_ROWS = 24, VIEW_ROW_TEXT = 256 };

typedef enum view_row_kind {
    VIEW_ROW_PLAIN,
    VIEW_ROW_HINT,
    VIEW_ROW_WARNING,
    VIEW_ROW_TIMELINE,
    VIEW_ROW_PARAMETER
} view_row_kind;

typedef struct view_row {
    view_row_kind kind;
    uint32_t parameter;
    bool chosen;
    double share; /* Of the row that its bar fills. */
    char text[VIEW_ROW_TEXT];
} view_row;

typedef struct view_panel {
    view_row rows[VIEW_MOST_ROWS];
    uint32_t row_count;
    uint32_t row_height;
    ulna_picture picture; /* Its pixels are to be freed. */
} view_panel;

/* Leaves out the last rows if they would take over `most_height`. `zoom` is the monitor's. */
void view_panel_paint(view_panel *panel, uint32_t width, uint32_t most_height, double zoom);

#endif
