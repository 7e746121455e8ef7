/** Validates stored bytes once, so that the runtime can trust them. */
#ifndef ULNA_PSX_MODEL_CHECK_H
#define ULNA_PSX_MODEL_CHECK_H

#include "../model.h"

/**
 * NULL if the bytes are a whole .skn or .msh within every limit; otherwise what is wrong, as a
 * clause such as "it is cut short". `bytes` is aligned to four.
 */
ULNA_PSX_API const char *ulna_psx_model_check(const void *bytes, size_t size);

/** What the header's `checksum` should hold. Its `size` must be right. */
ULNA_PSX_API uint32_t ulna_psx_model_checksum(const ulna_psx_model *model);

/** The characters of a name in UTF-8, which its limit counts. None takes over four bytes. */
ULNA_PSX_API size_t ulna_psx_name_length(const char *name);

#endif
