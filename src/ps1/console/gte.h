/*
 * The geometry coprocessor: its instructions on the console, and host/soft_gte.c anywhere else.
 *
 * Writes do not wait for a running command, so always read a result before the next write.
 */
#ifndef ULNA_PSX_GTE_H
#define ULNA_PSX_GTE_H

#include "base.h"

/* The linker puts such functions together, so they do not evict each other from the 4 KiB cache. */
#define PSX_HOT __attribute__((hot, noinline))

/* Data registers. */
enum {
    GTE_VXY0 = 0,
    GTE_VZ0 = 1,
    GTE_RGBC = 6,
    GTE_IR1 = 9,
    GTE_IR2 = 10,
    GTE_IR3 = 11,
    GTE_SXY0 = 12,
    GTE_SXY1 = 13,
    GTE_SXY2 = 14,
    GTE_SZ3 = 19,
    GTE_RGB2 = 22,
    GTE_MAC0 = 24,
    GTE_MAC1 = 25,
    GTE_MAC2 = 26,
    GTE_MAC3 = 27
};

/* Control registers: a matrix takes five, and a vector three. */
enum {
    GTE_ROTATION = 0,
    GTE_TRANSLATION = 5,
    GTE_LIGHT = 8,
    GTE_AMBIENT = 13,
    GTE_LIGHT_COLOR = 16,
    GTE_OFX = 24,
    GTE_OFY = 25,
    GTE_H = 26
};

/* Commands, all on vector 0. */
enum {
    GTE_RTPS = 0x0180001,
    GTE_NCLIP = 0x1400006,
    GTE_NCCS = 0x108041B,
    GTE_TRANSFORM = 0x0480012, /* MVMVA: rotation and translation */
    GTE_ROTATE = 0x0486012,    /* MVMVA: rotation alone */
    GTE_ILLUMINATE = 0x04A6012 /* MVMVA: the light matrix alone */
};

#ifdef ULNA_PSX_CONSOLE

typedef struct psx_gte {
    char unused;
} psx_gte;

/* Registers and commands are part of the instruction, so these cannot be functions. */
#define GTE_ASM(gte, ...)                                                                          \
    do {                                                                                           \
        (void)(gte);                                                                               \
        __asm__ volatile(__VA_ARGS__);                                                             \
    } while (0)
#define GTE_CONTROL(gte, index, value)                                                             \
    GTE_ASM(gte, "ctc2 %z0, $%1" : : "rJ"((uint32_t)(value)), "i"(index))
#define GTE_SET(gte, index, value)                                                                 \
    GTE_ASM(gte, "mtc2 %z0, $%1" : : "rJ"((uint32_t)(value)), "i"(index))
#define GTE_SET_VECTOR(gte, xy, z)                                                                 \
    GTE_ASM(gte, ".set push\n.set noreorder\nmtc2 %0, $0\nmtc2 %1, $1\n.set pop"                   \
            :                                                                                      \
            : "r"(xy), "r"(z))
#define GTE_LOAD(gte, index, word) GTE_ASM(gte, "lwc2 $%1, %0" : : "m"(word), "i"(index))
#define GTE_STORE(gte, index, word) GTE_ASM(gte, "swc2 $%1, %0" : "=m"(word) : "i"(index))
/* The assembler fills the delay of a read where the next instruction needs it. */
#define GTE_GET(gte, index, variable) GTE_ASM(gte, "mfc2 %0, $%1" : "=r"(variable) : "i"(index))
/* A write takes two instructions to arrive, and a command must stay out of delay slots. */
#define GTE_RUN(gte, command)                                                                      \
    GTE_ASM(gte, ".set push\n.set noreorder\nnop\nnop\ncop2 %0\n.set pop" : : "i"(command))
/* Has a value worked out by this point, while the CPU would only wait, and not when it is used. */
#define GTE_PIN(value) __asm__ volatile("" : : "r"(value))

#else

typedef struct psx_gte {
    uint32_t data[32], control[32];
} psx_gte;

/* Runs one of the commands above, to the bit, but for FLAG and the depth cue. */
void ulna_psx_gte_run(psx_gte *gte, uint32_t command);

#define GTE_CONTROL(gte, index, value) ((gte)->control[index] = (uint32_t)(value))
#define GTE_SET(gte, index, value) ((gte)->data[index] = (uint32_t)(value))
#define GTE_SET_VECTOR(gte, xy, z) (GTE_SET(gte, GTE_VXY0, xy), GTE_SET(gte, GTE_VZ0, z))
#define GTE_LOAD(gte, index, word) GTE_SET(gte, index, word)
#define GTE_STORE(gte, index, word) ((word) = (gte)->data[index])
#define GTE_GET(gte, index, variable) GTE_STORE(gte, index, variable)
#define GTE_RUN(gte, command) ulna_psx_gte_run(gte, command)
#define GTE_PIN(value) (void)(value)

#endif

/* Loads an array of five words. */
#define GTE_CONTROL_MATRIX(gte, first, words)                                                      \
    do {                                                                                           \
        GTE_CONTROL_VECTOR(gte, first, words);                                                     \
        GTE_CONTROL(gte, (first) + 3, (words)[3]);                                                 \
        GTE_CONTROL(gte, (first) + 4, (words)[4]);                                                 \
    } while (0)

#define GTE_CONTROL_VECTOR(gte, first, words)                                                      \
    do {                                                                                           \
        GTE_CONTROL(gte, first, (words)[0]);                                                       \
        GTE_CONTROL(gte, (first) + 1, (words)[1]);                                                 \
        GTE_CONTROL(gte, (first) + 2, (words)[2]);                                                 \
    } while (0)

#endif
