/* The bytes of assets/character.glb, for programs that link ulna_character. */
#ifndef ULNA_CHARACTER_H
#define ULNA_CHARACTER_H

#include <stddef.h>

/* For messages, and for ulna_model_parse. No such file is read. */
#define ULNA_CHARACTER_NAME "character.glb"

extern const unsigned char ulna_character_glb[];
extern const size_t ulna_character_glb_size;

#endif
