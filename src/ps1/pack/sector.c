#include "ps1/pack/sector.h"

#include <string.h>

/* Offsets in a sector. */
enum { HEADER = 12, SUBHEADER = 16, DATA = 24, CHECKSUM = 2072, P_PARITY = 2076, Q_PARITY = 2248 };

enum { SECTORS_PER_SECOND = 75, LEAD_IN = 2 * SECTORS_PER_SECOND };

/* The CRC of (x^16 + x^15 + x^2 + 1)(x^16 + x^2 + x + 1), lowest bit first. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    uint32_t remainder = 0;
    for (size_t i = 0; i < size; i++) {
        remainder ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            remainder = remainder >> 1 ^ (remainder & 1) * 0xD8018001U;
        }
    }
    return remainder;
}

/* In the field of 256 elements modulo x^8 + x^4 + x^3 + x^2 + 1, where alpha is x. */
static uint32_t times_alpha(uint32_t value) {
    return value << 1 ^ (value >> 7) * 0x11D;
}

/* The inverse of alpha + 1 is 0xF4. */
static uint32_t over_alpha_plus_one(uint32_t value) {
    uint32_t product = 0;
    for (uint32_t factor = 0xF4; factor; factor >>= 1, value = times_alpha(value)) {
        product ^= (factor & 1) * value;
    }
    return product;
}

/* A family of Reed-Solomon words, which run over the 16-bit cells from the header on. */
typedef struct code {
    uint32_t word_count, word_length;
    uint32_t between_words, between_cells;
    uint32_t parity;
} code;

/* Two parity bytes make a word sum to zero, both plainly and weighted by powers of alpha. */
static void add_parity(uint8_t *sector, code family) {
    const uint32_t cell_count = family.word_count * family.word_length;
    for (uint32_t i = 0; i < 2 * family.word_count; i++) {
        const uint32_t word = i / 2, half = i % 2;
        uint32_t sum = 0, weighted = 0;
        for (uint32_t step = 0; step < family.word_length; step++) {
            const uint32_t cell = word * family.between_words + step * family.between_cells;
            const uint8_t byte = sector[HEADER + cell % cell_count * 2 + half];
            sum ^= byte;
            weighted = times_alpha(weighted ^ byte);
        }
        const uint32_t first = over_alpha_plus_one(sum ^ times_alpha(weighted));
        sector[family.parity + i] = (uint8_t)first;
        sector[family.parity + 2 * family.word_count + i] = (uint8_t)(first ^ sum);
    }
}

static uint8_t decimal_digits(uint32_t value) {
    return (uint8_t)(value / 10 << 4 | value % 10);
}

void ulna_sector_encode(uint32_t number, uint8_t submode, const uint8_t data[ULNA_SECTOR_DATA_SIZE],
                        uint8_t sector[ULNA_SECTOR_SIZE]) {
    memset(sector, 0, ULNA_SECTOR_SIZE);
    memset(sector + 1, 0xFF, HEADER - 2);
    sector[SUBHEADER + 2] = sector[SUBHEADER + 6] = submode;
    memcpy(sector + DATA, data, ULNA_SECTOR_DATA_SIZE);
    const uint32_t sum = checksum(sector + SUBHEADER, CHECKSUM - SUBHEADER);
    for (int i = 0; i < 4; i++) {
        sector[CHECKSUM + i] = (uint8_t)(sum >> 8 * i);
    }
    /* Columns, then diagonals. In Mode 2 both take the header as zero, so it comes last. */
    add_parity(sector, (code){43, 24, 1, 43, P_PARITY});
    add_parity(sector, (code){26, 43, 43, 44, Q_PARITY});

    const uint32_t address = number + LEAD_IN, seconds = address / SECTORS_PER_SECOND;
    sector[HEADER] = decimal_digits(seconds / 60);
    sector[HEADER + 1] = decimal_digits(seconds % 60);
    sector[HEADER + 2] = decimal_digits(address % SECTORS_PER_SECOND);
    sector[HEADER + 3] = 2;
}
