/*
 * Records: the structs of ulna/scene.h as they are stored, in 32-bit words without pointers.
 * One table for each struct drives writing, validating and reading.
 */
#ifndef ULNA_RECORDS_H
#define ULNA_RECORDS_H

#include "runtime/asset/container.h"

typedef enum ulna_word_kind {
    ULNA_WORD_FLOAT,  /* Finite. */
    ULNA_WORD_NUMBER, /* An enum or an integer, under `limit`. */
    ULNA_WORD_BOOL,
    ULNA_WORD_INDEX,  /* Into the section of kind `limit`, or ULNA_NONE. */
    ULNA_WORD_STRING, /* An offset into the pool. */
    ULNA_WORD_BYTES,  /* Likewise, with 0 for NULL. The next word is their size. */
    ULNA_WORD_SIZE
} ulna_word_kind;

/* `count` words, for members that follow each other from `offset` in the struct. */
typedef struct ulna_word_run {
    ulna_word_kind kind;
    uint32_t offset;
    uint32_t count;
    uint32_t limit;
} ulna_word_run;

typedef struct ulna_record_layout {
    const char *noun;
    uint32_t struct_size;
    const ulna_word_run *runs; /* The last has a count of 0. */
} ulna_record_layout;

/* Only joints with something on them have a record, and those come in order. */
typedef struct ulna_joint_attachments {
    uint32_t joint;
    ulna_attachments attachments;
} ulna_joint_attachments;

enum { ULNA_FIRST_RECORDS = ULNA_SECTION_MATERIALS, ULNA_LAST_RECORDS = ULNA_SECTION_ATTACHMENTS };

const ulna_record_layout *ulna_record_layout_of(ulna_section_kind kind);

/* Checks every section of records, and the pool. The skeleton must be valid. */
ulna_result ulna_records_validate(const ulna_asset *asset, ulna_error *error);

#endif
