/*
 * Links: lanes that move together. A linked lane stores only what is left once a share of another
 * lane has been taken away. That one is never linked itself, so links may be applied in any order.
 */
#ifndef ULNA_LINKS_H
#define ULNA_LINKS_H

#include <stdint.h>

/* Clips of more lanes have no links. Shares are whole numbers of 1 / ULNA_LINK_ONE. */
enum { ULNA_LINKED_LANES = 1024, ULNA_LINK_ONE = 512, ULNA_LINK_MAX_SHARE = 2047 };

/* Ten bits for the linked lane, ten for the lane that it follows, and twelve for the share. */
typedef uint32_t ulna_link;

static inline ulna_link ulna_link_make(uint32_t lane, uint32_t leader, int32_t share) {
    return lane | leader << 10 | (uint32_t)share << 20;
}

static inline uint32_t ulna_link_lane(ulna_link link) {
    return link % ULNA_LINKED_LANES;
}

static inline uint32_t ulna_link_leader(ulna_link link) {
    return link / ULNA_LINKED_LANES % ULNA_LINKED_LANES;
}

static inline float ulna_link_share(ulna_link link) {
    return (float)((int32_t)link >> 20) * (1.0F / ULNA_LINK_ONE);
}

typedef struct ulna_links {
    const ulna_link *items;
    uint32_t count;
} ulna_links;

#endif
