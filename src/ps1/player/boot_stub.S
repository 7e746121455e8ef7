/* Stands in for a BIOS, so that Mednafen can run a PS-EXE without Sony's. */
    .set noreorder
    .text
    .globl _reset
_reset:
    li $t0, 0x0001E988      /* The instruction cache on. */
    li $t1, 0xFFFE0130
    sw $t0, 0($t1)
    lui $t0, 0x4040         /* The GTE on, and exceptions to this ROM. */
    mtc0 $t0, $12
    li $t0, 0x03E00008      /* The emulator watches for calls to 0xB0, which need only return. */
    lui $t1, 0xA000
    sw $t0, 0xB0($t1)
    b load_program
    sw $zero, 0xB4($t1)

    .org 0x180
exception:
    la $s0, crash_text
1:  lbu $a0, 0($s0)
    jal put_char
    addiu $s0, 1
    lbu $t0, 0($s0)
    nop
    bnez $t0, 1b
    nop
    mfc0 $s0, $13           /* Cause */
    jal put_word
    nop
    mfc0 $s0, $14           /* EPC */
    jal put_word
    nop
    jal put_char
    li $a0, 10
2:  b 2b
    nop

put_word:
    move $s2, $ra
    jal put_char
    li $a0, 32
    li $s1, 8
1:  srl $t0, $s0, 28
    la $t1, digits
    addu $t0, $t1
    lbu $a0, 0($t0)
    jal put_char
    addiu $s1, -1
    bnez $s1, 1b
    sll $s0, 4
    jr $s2
    nop

put_char:
    li $t2, 0xB0
    jr $t2
    li $t1, 0x3D

crash_text:
    .asciz "\n@crash"
digits:
    .ascii "0123456789abcdef"

    .org 0x6990             /* Mednafen writes a call to its own loader here. */
load_program:
    nop
    nop
    .org 0x80000
