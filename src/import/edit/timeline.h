/* The times at which to sample joints whose keys cannot be carried over one for one. */
#ifndef ULNA_TIMELINE_H
#define ULNA_TIMELINE_H

#include "import/edit/editor.h"

typedef struct ulna_timeline {
    const ulna_time *times; /* Strictly rising. */
    uint32_t count;
    ulna_interpolation interpolation;
} ulna_timeline;

/*
 * For motion made of these channels of the editor's clip. If none glides, it steps at their keys.
 * Otherwise it is linear, through their keys, every frame and the flick before each step.
 * It is empty if the editor has failed.
 */
ulna_timeline ulna_timeline_of(ulna_editor *editor, const uint32_t *channels, uint32_t count);

#endif
