/* What a joint's name says about it, whichever tool's scheme it follows. */
#ifndef ULNA_RETARGET_LABEL_H
#define ULNA_RETARGET_LABEL_H

#include "ulna/retarget.h"

/* One bit each, so that a search can ask for several. */
enum {
    ULNA_WORD_HIPS = 1 << 0,
    ULNA_WORD_SPINE = 1 << 1,
    ULNA_WORD_NECK = 1 << 2,
    ULNA_WORD_HEAD = 1 << 3,
    ULNA_WORD_COLLAR = 1 << 4,
    ULNA_WORD_SHOULDER = 1 << 5, /* The collar bone or the upper arm. */
    ULNA_WORD_UPPER_ARM = 1 << 6,
    ULNA_WORD_ARM = 1 << 7, /* Any part of it. */
    ULNA_WORD_LOWER_ARM = 1 << 8,
    ULNA_WORD_WRIST = 1 << 9,
    ULNA_WORD_HAND = 1 << 10,
    ULNA_WORD_PALM = 1 << 11,
    ULNA_WORD_UPPER_LEG = 1 << 12,
    ULNA_WORD_LEG = 1 << 13, /* Any part of it. */
    ULNA_WORD_LOWER_LEG = 1 << 14,
    ULNA_WORD_ANKLE = 1 << 15,
    ULNA_WORD_FOOT = 1 << 16,
    ULNA_WORD_TOES = 1 << 17,
    ULNA_WORD_THUMB = 1 << 18, /* The other fingers follow, in order. */
    ULNA_WORD_OTHER = 1 << 23,
    ULNA_WORD_ANY = (1 << 24) - 1
};

typedef struct ulna_label {
    uint32_t word;   /* 0 for a control, a twist joint or an end marker, which is never a bone. */
    uint32_t side;   /* ULNA_BONE_LEFT, ULNA_BONE_RIGHT or 0. */
    uint32_t number; /* The last in the name, or 0. */
    bool deforms;    /* It has Rigify's mark of a joint that moves the skin. */
} ulna_label;

ulna_label ulna_label_read(const char *name);

#endif
