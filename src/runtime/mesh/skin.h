/* The steps of ulna_mesh_skin: prepare each batch's slots, then morph and skin its blocks. */
#ifndef ULNA_MESH_SKIN_H
#define ULNA_MESH_SKIN_H

#include "runtime/mesh/format.h"

/* Blocks are morphed this many at a time, so that they are skinned from the nearest cache. */
enum { SKIN_WINDOW = 32 };

/* Where an attribute's blocks are read from, and its vertices written to. */
typedef struct skin_stream {
    const float *bind;
    float *morphed; /* The window's blocks; only those that have a bit in `moved` are set. */
    uint32_t moved;
    float *output; /* For the next block; NULL if it is not wanted. */
} skin_stream;

static inline const float *skin_stream_block(const skin_stream *stream, size_t block) {
    const size_t place = block % SKIN_WINDOW;
    return stream->moved >> place & 1 ? stream->morphed + place * MESH_BLOCK_FLOATS
                                      : stream->bind + block * MESH_BLOCK_FLOATS;
}

/* The deltas still to add, of a track that has weight. */
typedef struct skin_track {
    uint32_t next;
    uint32_t end;
    uint32_t attribute;
    float weight;
} skin_track;

/* Rows of a skin_table. Matrices lie column by column. */
enum {
    SKIN_MATRIX = 0,         /* 4 columns, for positions and tangents. */
    SKIN_NORMAL_MATRIX = 16, /* 3 columns. */
    SKIN_ROTATION = 28,      /* A quaternion; for dual quaternions only. */
    SKIN_HANDEDNESS = 32,    /* -1 where the matrix mirrors, or 1. */
    SKIN_ROWS
};

/*
 * What blocks blend, with a column for each slot of a batch. A matrix's columns are vectors for
 * linear skinning. For dual quaternions each is that vector times the slot's rotation, which
 * makes it a quaternion.
 */
typedef struct skin_table {
    _Alignas(64) float rows[SKIN_ROWS][MESH_BATCH_SLOTS];
    /* A bit where the normal matrix is not the matrix itself. Both are unset if none is. */
    uint32_t skews[MESH_BATCH_SLOTS / 32];
    /* If `shares_stretch`: the matrix that takes every slot's matrix to its normal matrix. */
    float stretch[3][3];
    bool shares_stretch;
    bool any_skewed;
    bool any_mirrored;
} skin_table;

typedef struct skin_job {
    const ulna_mesh *mesh;
    bool dual;
    bool raw_normals;
    mesh_cursor at;
    skin_stream streams[MESH_ATTRIBUTES];
    skin_track *tracks;
    uint32_t track_count;
    skin_table table;
} skin_job;

/* Morphs the window that begins at the cursor. */
ULNA_KERNEL_DECLARE(ulna_skin_morph, skin_job *job);

/* Fills the job's table. */
ULNA_KERNEL_DECLARE(ulna_skin_prepare, skin_job *job, const ulna_matrix *palette,
                    const uint16_t *slots, uint32_t slot_count);

/* Skins whole blocks, and moves the cursor and the outputs past them. */
ULNA_KERNEL_DECLARE(ulna_skin_blocks, skin_job *job, uint32_t block_count);

#endif
