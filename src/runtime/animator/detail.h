/* A level of joint detail. */
#ifndef ULNA_RUNTIME_DETAIL_H
#define ULNA_RUNTIME_DETAIL_H

#include "ulna/detail.h"

struct ulna_detail {
    const ulna_skeleton *full, *skeleton;
    const uint32_t *anchors; /* For each full joint, its own place or its nearest ancestor's. */
    const uint32_t *origins; /* For each kept joint, its place in the full skeleton. */
    ulna_skin skin;
};

#endif
