/* Checking the bytes of a .skn or .msh file, with a message for people. */
#ifndef ULNA_PS1_OPEN_H
#define ULNA_PS1_OPEN_H

#include "ulna/base.h"

ulna_result ulna_ps1_check_file(const void *bytes, size_t size, ulna_error *error);

#endif
