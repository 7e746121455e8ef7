/* Raw CD-ROM XA sectors, Mode 2 Form 1, with the codes that ECMA-130 defines. */
#ifndef ULNA_PS1_SECTOR_H
#define ULNA_PS1_SECTOR_H

#include <stdint.h>

enum { ULNA_SECTOR_DATA_SIZE = 2048, ULNA_SECTOR_SIZE = 2352 };

/* Bits of the subheader's submode. */
enum { ULNA_SECTOR_ENDS_RECORD = 0x01, ULNA_SECTOR_IS_DATA = 0x08, ULNA_SECTOR_ENDS_FILE = 0x80 };

/* `number` counts from the start of the track. */
void ulna_sector_encode(uint32_t number, uint8_t submode, const uint8_t data[ULNA_SECTOR_DATA_SIZE],
                        uint8_t sector[ULNA_SECTOR_SIZE]);

#endif
