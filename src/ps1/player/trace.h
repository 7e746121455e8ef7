/* Prints what a stage does, in the same text on the console and on the host. */
#ifndef ULNA_PSX_TRACE_H
#define ULNA_PSX_TRACE_H

#include "ps1/console/stage.h"

/* A line "@TAG WORD...", in hexadecimal. A repeated word is written once, as WORD*COUNT. */
void psx_trace_line(const char *tag, const uint32_t *words, uint32_t count);

/* The frame just drawn: its time, each animator and its pose, and the packets of `list`. */
void psx_trace_frame(const ulna_psx_stage *stage, const uint32_t *list, uint32_t blanks);

#endif
