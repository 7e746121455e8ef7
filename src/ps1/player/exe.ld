/* A whole PS-EXE: the header, then everything else with no bss, so that data can be appended. */
ENTRY(_start)

SECTIONS
{
    .header 0x8000F800 : {
        LONG(0x582D5350) LONG(0x45584520) /* "PS-X EXE" */
        . = 0x10; LONG(_start)
        . = 0x18; LONG(ADDR(.image)) LONG(SIZEOF(.image))
        . = 0x30; LONG(stack_top)
        . = 0x800;
    }
    .image 0x80010000 : {
        *(.text.start) *(.text.hot*) *(.text .text.*)
        *(.rodata .rodata.*) *(.data .data.*) *(.bss .bss.* COMMON)
        . = ALIGN(2048);
    }
    psx_appended = .;
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .comment .note* .eh_frame) }
}

ASSERT(SIZEOF(.image) <= 48K, "the program is past its share of ULNA_PSX_RESERVED_RAM")

stack_top = 0x801FFFF0;

/* See hardware.h. */
psx_scratchpad = 0x1F800000;
psx_interrupts = 0x1F801070;
psx_gpu_dma = 0x1F8010A0;
psx_dma_priorities = 0x1F8010F0;
psx_timers = 0x1F801100;
psx_gpu = 0x1F801810;
