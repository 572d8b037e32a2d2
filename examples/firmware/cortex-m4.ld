MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } > FLASH
    .data : { *(.data .data.*) } > RAM
    .bss : ALIGN(8) { bss_start = .; *(.bss .bss.*) . = ALIGN(4); bss_end = .; } > RAM
    /DISCARD/ : { *(.ARM.exidx* .ARM.extab*) }
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
    stack_bottom = stack_top - 16K;
}
ASSERT(SIZEOF(.data) == 0, "nothing copies initialised data to RAM")
