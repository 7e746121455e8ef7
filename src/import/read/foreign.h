/* Files that are given in place of a model by mistake. */
#ifndef ULNA_FOREIGN_H
#define ULNA_FOREIGN_H

#include "ulna/base.h"

/* What the file is and what to do about it, or NULL if it is of no kind listed here. */
const char *ulna_foreign_file_advice(const unsigned char *data, size_t size);

/* The same for a file of any kind that lacks its content: it is empty, or Git LFS holds it. */
const char *ulna_placeholder_advice(const unsigned char *data, size_t size);

#endif
