/* What a game does with a file that has opened. */
#ifndef ULNA_TESTS_FUZZ_USE_H
#define ULNA_TESTS_FUZZ_USE_H

#include "ulna/import.h"
#include "ulna/ulna.h"

/* Aborts with the message unless the call succeeded. */
void require_ok(ulna_result result, const ulna_error *error);

/* Exactly `size` bytes, so that any overrun shows. They last until release_memory. */
void *take_memory(size_t size);
void *copy_memory(const void *bytes, size_t size);
void release_memory(void);

/* Reads every record, plays the clips and the graph, and skins the meshes. */
void use_asset(const ulna_asset *asset);

/* Steps and poses a character, if the description is accepted. */
bool use_animator(const ulna_animator_desc *desc);

/* Opens what the importer built, which must succeed, and uses it. */
void use_built_asset(ulna_bytes built);

#endif
