/* What every triangle of one draw shares. */
#ifndef ULNA_PSX_BRUSH_H
#define ULNA_PSX_BRUSH_H

#include "geometry.h"
#include "placement.h"

enum { PSX_GOURAUD = 0x30000000, PSX_TEXTURED_GOURAUD = 0x34000000 };

typedef struct psx_brush {
    psx_gte gte;
    uint32_t command;
    /* A triangle with a corner at less depth than this may have to be divided. */
    uint32_t close;
    /* A triangle shows if the sign of (area ^ mirror) | both_sides is set. */
    uint32_t mirror, both_sides;
    uint32_t first_uv, other_uvs; /* Added to a triangle's. */
    uint32_t page;
    uint32_t depth_shift;

    const ulna_psx_view *view;
    const ulna_psx_model *model;
    const ulna_psx_matrix *pose;
    const psx_placement *placement;
    uint32_t bone; /* The one that the GTE holds. */
} psx_brush;

static inline void psx_use_bone(psx_brush *with, uint32_t bone) {
    if (bone != with->bone) {
        with->bone = bone;
        ulna_psx_place_bone(&with->gte, with->placement, with->pose ? &with->pose[bone] : NULL);
    }
}

/* `first` holds the first corner's UV and the palette, and `others` the other two UVs. */
static inline void psx_paint_packet(uint32_t *packet, uint32_t first, uint32_t others,
                                    uint32_t page) {
    packet[3] = first;
    packet[6] = (others & 0xFFFF) | page;
    packet[9] = others >> 16;
}

#endif
