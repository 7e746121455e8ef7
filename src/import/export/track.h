/* A glTF sampler moves a whole property, on float times. This makes one from ulna's channels. */
#ifndef ULNA_EXPORT_TRACK_H
#define ULNA_EXPORT_TRACK_H

#include "import/export/document.h"

typedef struct ulna_track_piece {
    const ulna_sampler *sampler;
    uint32_t first;
} ulna_track_piece;

typedef struct ulna_track_source {
    ulna_property property;
    const void *rest; /* For the elements that no piece covers. */
    const ulna_track_piece *pieces;
    uint32_t piece_count;
    ulna_time end; /* A key is added here, unless it is 0. */
} ulna_track_source;

typedef struct ulna_track {
    ulna_interpolation interpolation;
    uint32_t key_count;
    float *seconds; /* Strictly rising. */
    float *values;  /* Key after key, as glTF orders them. */
    size_t width;   /* Floats in a key, or in each third of a cubic one. */
} ulna_track;

/* The track follows every piece exactly. It lies in the document's scratch; false without any. */
bool ulna_track_merge(ulna_document *document, const ulna_track_source *source, ulna_track *track);

#endif
