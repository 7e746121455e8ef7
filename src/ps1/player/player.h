/**
 * The player as the host embeds it (CMake target ulna_ps1_player, which exists only where the
 * cross compiler does): a PS-EXE that lacks only its scene.
 *
 * To finish it, append a packed scene, pad the file with zeros to a multiple of 2048 bytes, and
 * store the file's size less 2048 in the word at ULNA_PS1_EXE_SIZE_OFFSET.
 */
#ifndef ULNA_PS1_PLAYER_H
#define ULNA_PS1_PLAYER_H

#include <stddef.h>

enum { ULNA_PS1_EXE_SIZE_OFFSET = 0x1C };

extern const unsigned char ulna_ps1_player[];
extern const size_t ulna_ps1_player_size; /**< A multiple of 2048. */

#endif
