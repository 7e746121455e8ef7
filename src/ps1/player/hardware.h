/* The console's registers, which exe.ld places, and what start.S provides. */
#ifndef ULNA_PSX_HARDWARE_H
#define ULNA_PSX_HARDWARE_H

#include <stdint.h>

typedef struct psx_interrupt_registers {
    uint32_t pending, mask;
} psx_interrupt_registers;

typedef struct psx_dma_registers {
    uint32_t address, count, control;
} psx_dma_registers;

/* The count has 16 bits, and writing the mode zeroes it. */
typedef struct psx_timer_registers {
    uint32_t count, mode, target, unused;
} psx_timer_registers;

/* GP0 and GP1. Reading gives pixels and the status. */
typedef struct psx_gpu_registers {
    uint32_t data, control;
} psx_gpu_registers;

enum { PSX_TIMER1_SCANLINES = 0x100, PSX_TIMER2_EIGHTHS = 0x200 };

extern volatile psx_interrupt_registers psx_interrupts;
extern volatile psx_dma_registers psx_gpu_dma;
extern volatile uint32_t psx_dma_priorities;
extern volatile psx_timer_registers psx_timers[3];
extern volatile psx_gpu_registers psx_gpu;
extern uint32_t psx_scratchpad[];

/* What was appended to the program. Free memory follows it. */
extern uint32_t psx_appended[];

/* To the BIOS's terminal. */
void psx_put_char(char character);

/* Keeps the compiler from moving loads and stores past a register's. */
static inline void psx_barrier(void) {
    __asm__ volatile("" : : : "memory");
}

#endif
