/* The MPS3 AN547 board: code in the ITCM, data in the DTCM. QEMU loads both from the ELF file. */
MEMORY {
  ITCM (rx) : ORIGIN = 0x00000000, LENGTH = 512K
  DTCM (rw) : ORIGIN = 0x20000000, LENGTH = 512K
}
ENTRY(reset)
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > ITCM
  .ARM.exidx : { *(.ARM.exidx*) } > ITCM
  .data : { *(.data*) } > DTCM
  .bss : { *(.bss*) } > DTCM
  stack_top = ORIGIN(DTCM) + LENGTH(DTCM);
  /DISCARD/ : { *(.note.GNU-stack) }
}
