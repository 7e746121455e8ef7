/* Base64, as in glTF's data URIs and the embedded files of ASCII FBX. */
#ifndef ULNA_BASE64_H
#define ULNA_BASE64_H

#include "import/base/arena.h"

/* Takes both alphabets, and skips white space and padding. Other characters are a format error. */
ulna_result ulna_base64_decode(const char *text, size_t length, ulna_arena *arena,
                               const unsigned char **data, size_t *size, ulna_error *error);

#endif
