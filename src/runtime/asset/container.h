/* The layout of a .ulna file: a header, a table of sections, and the sections end to end. */
#ifndef ULNA_CONTAINER_H
#define ULNA_CONTAINER_H

#include "runtime/base/blob.h"
#include "ulna/asset.h"

#define ULNA_ASSET_MAGIC "ULNA"
#define ULNA_ASSET_VERSION 1

/* Stored in files: add kinds at the end. A reader skips the kinds that it does not know. */
typedef enum ulna_section_kind {
    ULNA_SECTION_SKELETON = 1, /* One blob. */
    ULNA_SECTION_CLIPS,        /* A list: each blob's offset in the section, then the blobs. */
    ULNA_SECTION_SKIN,         /* Each slot's inverse bind, then each slot's joint. */
    ULNA_SECTION_MESHES,       /* A list. */
    ULNA_SECTION_MATERIALS,    /* These six hold records: see records.h. */
    ULNA_SECTION_TEXTURES,
    ULNA_SECTION_IMAGES,
    ULNA_SECTION_LIGHTS,
    ULNA_SECTION_CAMERAS,
    ULNA_SECTION_ATTACHMENTS,
    ULNA_SECTION_POOL,     /* The records' strings and image files, ending with a zero. */
    ULNA_SECTION_GRAPH,    /* One blob. */
    ULNA_SECTION_MESHLETS, /* A list, for some of the meshes. */
    ULNA_SECTION_END
} ulna_section_kind;

/* Kinds rise, and a section ends where the next begins. A section without items is left out. */
typedef struct ulna_section_entry {
    uint32_t kind;
    uint32_t count;
    uint32_t offset;
} ulna_section_entry;

struct ulna_asset {
    char magic[4];
    uint32_t version;
    uint64_t checksum; /* Of every byte after it. */
    uint32_t size;
    uint32_t section_count;
    ulna_section_entry sections[];
};

/* A section looked up. One that is absent has no items and no bytes. */
typedef struct ulna_section {
    const void *bytes;
    uint32_t size;
    uint32_t count;
} ulna_section;

ulna_section ulna_asset_section(const ulna_asset *asset, ulna_section_kind kind);

/* One blob of a list, with the room that it may take. */
ulna_section ulna_section_blob(ulna_section list, uint32_t index);

/* What `checksum` should hold. `size` must be right, and a multiple of ULNA_BLOB_ALIGNMENT. */
uint64_t ulna_asset_checksum(const ulna_asset *asset);

/* ulna_asset_open without the checksum, so that fuzzers reach the checks behind it. */
ulna_result ulna_asset_open_unsummed(const void *bytes, size_t size, const ulna_asset **asset,
                                     ulna_error *error);

#endif
