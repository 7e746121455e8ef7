/* The entry point, and the one BIOS call. */
    .set noreorder

    .section .text.start, "ax"
    .globl _start
_start:
    mfc0 $t0, $12
    lui $t1, 0x0040         /* Keep the exception vector where it is. */
    and $t0, $t0, $t1
    lui $t1, 0x4000         /* The GTE on, and interrupts off. */
    or $t0, $t0, $t1
    mtc0 $t0, $12
    la $sp, stack_top - 16
    jal main
    nop
1:  b 1b
    nop

    .text
    .globl psx_put_char
psx_put_char:
    li $t2, 0xB0
    jr $t2
    li $t1, 0x3D
