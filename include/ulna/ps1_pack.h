/** From a packed scene to what a PlayStation boots. Link libulna_ps1. The bytes hold no date. */
#ifndef ULNA_PS1_PACK_H
#define ULNA_PS1_PACK_H

#include "ulna/import.h"

/**
 * A PS-EXE of the player and a scene from ulna_ps1_stage_pack. Gives ULNA_ERROR_UNSUPPORTED if ulna
 * was built without the cross compiler, and so has no player.
 */
ULNA_API ulna_result ulna_ps1_make_exe(const void *packed, size_t size, ulna_bytes *exe,
                                       ulna_error *error);

/** A disc that boots any PS-EXE: one track of raw Mode 2 sectors, without Sony's licence data. */
ULNA_API ulna_result ulna_ps1_make_disc(const void *exe, size_t size, ulna_bytes *bin,
                                        ulna_error *error);

/** The cue sheet of such a disc. `bin_name` is relative to the sheet's folder. */
ULNA_API ulna_result ulna_ps1_make_cue(const char *bin_name, ulna_bytes *cue, ulna_error *error);

#endif
