/* An ISO 9660 volume with XA records, whose root holds MAIN.EXE and SYSTEM.CNF. */
#include "ulna/ps1_pack.h"

#include "import/base/buffer.h"
#include "ps1/pack/sector.h"

#include <stdlib.h>
#include <string.h>

/* Sector numbers. Those before the descriptor are for Sony's licence data, and stay empty. */
enum {
    DESCRIPTOR = 16,
    TERMINATOR,
    LITTLE_ENDIAN_PATHS,
    BIG_ENDIAN_PATHS,
    ROOT,
    CONFIGURATION,
    PROGRAM
};

/* Drives read ahead past the last file, and a track lasts at least four seconds. */
enum { TRAILING_SECTORS = 300 };

enum { MAIN_RAM_SIZE = 2 << 20, PATH_TABLE_SIZE = 10, XA_RECORD_SIZE = 14 };

static const char configuration[] = "BOOT = cdrom:\\MAIN.EXE;1\r\n"
                                    "TCB = 4\r\n"
                                    "EVENT = 10\r\n"
                                    "STACK = 801FFFF0\r\n";

static uint8_t *sector_at(uint8_t *volume, uint32_t number) {
    return volume + (size_t)number * ULNA_SECTOR_DATA_SIZE;
}

static void put_number(uint8_t *at, uint32_t value, int size, bool big_endian) {
    for (int i = 0; i < size; i++) {
        at[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
    }
}

static void put_both_ways(uint8_t *at, uint32_t value, int size) {
    put_number(at, value, size, false);
    put_number(at + size, value, size, true);
}

static void put_text(uint8_t *at, const char *text, size_t field_size) {
    for (size_t i = 0; i < field_size; i++) {
        at[i] = *text ? (uint8_t)*text++ : ' ';
    }
}

/* Returns its end. A folder names itself with the byte 0, and its parent with 1. No date is set. */
static uint8_t *put_record(uint8_t *at, const char *name, uint32_t sector, uint32_t size) {
    const size_t length = *name ? strlen(name) : 1;
    at[0] = (uint8_t)(33 + (length | 1));
    put_both_ways(at + 2, sector, 4);
    put_both_ways(at + 10, size, 4);
    at[25] = sector == ROOT ? 2 : 0;
    put_both_ways(at + 28, 1, 2);
    at[32] = (uint8_t)length;
    put_text(at + 33, name, strlen(name));
    return at + at[0];
}

/* A record, then XA's attributes: Form 1, and open to all. */
static uint8_t *put_entry(uint8_t *at, const char *name, uint32_t sector, uint32_t size) {
    uint8_t *xa = put_record(at, name, sector, size);
    at[0] += XA_RECORD_SIZE;
    put_number(xa + 4, sector == ROOT ? 0x8D55 : 0x0D55, 2, true);
    put_text(xa + 6, "XA", 2);
    return xa + XA_RECORD_SIZE;
}

static void put_root(uint8_t *at, uint32_t program_size) {
    at = put_entry(at, "", ROOT, ULNA_SECTOR_DATA_SIZE);
    at = put_entry(at, "\1", ROOT, ULNA_SECTOR_DATA_SIZE);
    at = put_entry(at, "MAIN.EXE;1", PROGRAM, program_size);
    put_entry(at, "SYSTEM.CNF;1", CONFIGURATION, sizeof configuration - 1);
}

static void put_path_table(uint8_t *at, bool big_endian) {
    at[0] = 1;
    put_number(at + 2, ROOT, 4, big_endian);
    put_number(at + 6, 1, 2, big_endian);
}

static void put_descriptor(uint8_t *at, uint32_t sector_count) {
    put_text(at, "\1CD001\1", 7);
    put_text(at + 8, "PLAYSTATION", 32);
    put_text(at + 40, "ULNA", 32);
    put_both_ways(at + 80, sector_count, 4);
    put_both_ways(at + 120, 1, 2); /* Volumes in the set. */
    put_both_ways(at + 124, 1, 2); /* This one's number. */
    put_both_ways(at + 128, ULNA_SECTOR_DATA_SIZE, 2);
    put_both_ways(at + 132, PATH_TABLE_SIZE, 4);
    put_number(at + 140, LITTLE_ENDIAN_PATHS, 4, false);
    put_number(at + 148, BIG_ENDIAN_PATHS, 4, true);
    put_record(at + 156, "", ROOT, ULNA_SECTOR_DATA_SIZE);
    put_text(at + 190, "", 3 * 128);                 /* Set, publisher and preparer. */
    put_text(at + 574, "PLAYSTATION", 128 + 3 * 37); /* Application, and three file names. */
    for (int date = 0; date < 4; date++) {
        memset(at + 813 + 17 * date, '0', 16); /* Not stated. */
    }
    at[881] = 1;
    put_text(at + 1024, "CD-XA001", 8);
}

static uint8_t submode_of(uint32_t number, uint32_t program_end) {
    const bool ends_file = (number >= TERMINATOR && number < PROGRAM) || number + 1 == program_end;
    const bool ends_record = ends_file || number == DESCRIPTOR;
    return ULNA_SECTOR_IS_DATA | (ends_record ? ULNA_SECTOR_ENDS_RECORD : 0) |
           (ends_file ? ULNA_SECTOR_ENDS_FILE : 0);
}

ulna_result ulna_ps1_make_disc(const void *exe, size_t size, ulna_bytes *bin, ulna_error *error) {
    if (size == 0 || size > MAIN_RAM_SIZE) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "a program of %zu bytes cannot boot in the console's %d", size,
                         MAIN_RAM_SIZE);
    }
    const uint32_t program_end = PROGRAM + (uint32_t)(size - 1) / ULNA_SECTOR_DATA_SIZE + 1;
    const uint32_t sector_count = program_end + TRAILING_SECTORS;
    uint8_t *volume = calloc(sector_count, ULNA_SECTOR_DATA_SIZE);
    if (!volume) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory for the disc");
    }
    put_descriptor(sector_at(volume, DESCRIPTOR), sector_count);
    put_text(sector_at(volume, TERMINATOR), "\377CD001\1", 7);
    put_path_table(sector_at(volume, LITTLE_ENDIAN_PATHS), false);
    put_path_table(sector_at(volume, BIG_ENDIAN_PATHS), true);
    put_root(sector_at(volume, ROOT), (uint32_t)size);
    put_text(sector_at(volume, CONFIGURATION), configuration, sizeof configuration - 1);
    memcpy(sector_at(volume, PROGRAM), exe, size);

    ulna_buffer track = {0};
    for (uint32_t number = 0; number < sector_count; number++) {
        uint8_t sector[ULNA_SECTOR_SIZE];
        ulna_sector_encode(number, submode_of(number, program_end), sector_at(volume, number),
                           sector);
        ulna_buffer_append(&track, sector, sizeof sector);
    }
    free(volume);
    return ulna_buffer_finish(&track, bin, error);
}

ulna_result ulna_ps1_make_cue(const char *bin_name, ulna_bytes *cue, ulna_error *error) {
    if (strpbrk(bin_name, "\"\r\n")) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "%s: a cue sheet cannot name a file with a double quote or a line break; "
                         "choose another name",
                         bin_name);
    }
    const char *const parts[] = {"FILE \"", bin_name,
                                 "\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    INDEX 01 00:00:00\r\n"};
    ulna_buffer text = {0};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        ulna_buffer_append(&text, parts[i], strlen(parts[i]));
    }
    return ulna_buffer_finish(&text, cue, error);
}
