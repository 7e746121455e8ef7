/* Making a decoder, as a clip is bound. */
#ifndef ULNA_DECODER_H
#define ULNA_DECODER_H

#include "runtime/packed/decode.h"
#include "runtime/packed/joints.h"

typedef struct ulna_decoder_layout {
    uint32_t axes, centres, group_links, lookups, moves, places;
} ulna_decoder_layout;

/* Reserves the tables in a blob of `size` bytes so far. `joints` may be NULL, here and below. */
ulna_decoder_layout ulna_decoder_lay_out(const ulna_packed_joints *joints, uint32_t joint_count,
                                         uint64_t *size);

/* A decoder's tables, while they may still be written. */
typedef struct ulna_decoder_draft {
    ulna_pose *base;
    size_t lane_count;
    float *axes, *centres;
    uint8_t *moves;
    uint32_t *places;
    ulna_group_lookups *lookups;
} ulna_decoder_draft;

/* No lane has a joint yet. `base` is at rest, and `tables` is the blob, zeroed. */
ulna_decoder_draft ulna_decoder_begin(const ulna_packed_joints *joints, ulna_pose *base,
                                      const ulna_decoder_layout *at, void *tables,
                                      ulna_decoder *decoder);

/* Sends a track to a joint. Returns whether it moves. */
bool ulna_decoder_add(const ulna_decoder_draft *draft, const ulna_packed_track *track,
                      const ulna_track_record *record, const ulna_track_frame *frame,
                      uint32_t joint);

#endif
