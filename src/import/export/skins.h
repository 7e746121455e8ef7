/*
 * Dealing an asset's palette slots to glTF skins. A glTF skin may list a node only once, so meshes
 * share one until they disagree on a joint's inverse bind.
 */
#ifndef ULNA_EXPORT_SKINS_H
#define ULNA_EXPORT_SKINS_H

#include "import/export/document.h"

typedef struct ulna_skin_writer {
    ulna_document *document;
    ulna_skin palette;
    uint32_t *roots;       /* By node. */
    uint32_t *node_skins;  /* By node: the last skin to list it, counting from 1. */
    uint32_t *slot_skins;  /* By slot, likewise. */
    uint16_t *slot_places; /* By slot: where that skin lists it. */
    uint32_t *listed;      /* The open skin's slots. */
    uint32_t listed_count;
    uint32_t skin_count;
} ulna_skin_writer;

/* False without memory. */
bool ulna_skin_writer_start(ulna_skin_writer *writer, ulna_document *document, ulna_skin palette,
                            ulna_arena *arena);

/* Returns the skin for one mesh's influences, and rewrites `slots` as places in its list. */
uint32_t ulna_skin_writer_add(ulna_skin_writer *writer, uint16_t *slots, const float *weights,
                              size_t count);

/* Completes the last skin. */
void ulna_skin_writer_finish(ulna_skin_writer *writer);

#endif
