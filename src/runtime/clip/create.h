/* Creating clips for an asset, with packed data in place of keys. */
#ifndef ULNA_CLIP_CREATE_H
#define ULNA_CLIP_CREATE_H

#include "ulna/skeleton.h"

/* Bytes that are copied as they are, to a multiple of ULNA_BLOB_ALIGNMENT. Size 0 is none. */
typedef struct ulna_packed_blob {
    const void *bytes;
    size_t size;
} ulna_packed_blob;

typedef struct ulna_clip_packing {
    /* A ulna_packed_joints. Its tracks are not among the description's channels. */
    ulna_packed_blob joints;
    /* NULL, or a ulna_stream for each sampler of ULNA_FLOAT, to be stored in place of its keys. */
    const ulna_packed_blob *streams;
    float max_error;
} ulna_clip_packing;

/* As ulna_clip_size and ulna_clip_create. The blob is the first ulna_clip_stored_size bytes. */
size_t ulna_clip_packed_size(const ulna_clip_desc *desc, const ulna_clip_packing *packing);
ulna_result ulna_clip_create_packed(const ulna_clip_desc *desc, const ulna_clip_packing *packing,
                                    void *memory, size_t size, const ulna_clip **clip,
                                    ulna_error *error);

/*
 * Records the skeleton that the packed joints refer to. Both lie in one allocation, and may then
 * be moved together. Node and morph targets that have no name take that of their joint.
 */
void ulna_clip_link_skeleton(ulna_clip *clip, const ulna_skeleton *skeleton);

#endif
