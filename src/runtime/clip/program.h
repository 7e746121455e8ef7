/*
 * Programs: a clip's keyed channels, resolved to places in a block and sorted by the work that
 * they need. Running one looks nothing up, keeps no state and searches each timeline once.
 */
#ifndef ULNA_PROGRAM_H
#define ULNA_PROGRAM_H

#include "ulna/clip.h"

typedef struct ulna_program ulna_program;

typedef struct ulna_write {
    uint32_t channel; /* Of ulna_clip_keyed_channels. */
    uint32_t offset;  /* Of its first component in the block, in bytes. */
    bool planar;      /* Components lie ULNA_LANES floats apart. For one FLOAT3 or FLOAT4. */
    bool quaternion;  /* For FLOAT4 alone. */
} ulna_write;

/* Bytes that any program of the clip needs: a multiple of ULNA_BLOB_ALIGNMENT. */
uint64_t ulna_program_size(const ulna_clip *clip);

/*
 * Builds a program in `memory`, which is aligned to ULNA_BLOB_ALIGNMENT, in O(n log n). No channel
 * is written twice and no writes overlap. The clip must outlive the program; `writes` need not.
 */
const ulna_program *ulna_program_create(const ulna_clip *clip, const ulna_write *writes,
                                        uint32_t write_count, void *memory);

/*
 * Each write gets the bits of ulna_clip_evaluate, and no other byte changes. With planar writes,
 * the block is whole rows of ULNA_LANES floats, and other lanes of theirs are read and put back.
 */
void ulna_program_run(const ulna_program *program, ulna_time time, void *block);

#endif
