// Starts an AArch64 machine with memory tagging on, in place of an operating system.
// Pointers keep the tag 0, and each guard, which is one granule, gets the tag 1.
enum { OPEN = 0x01, WRITE = 0x05, EXIT = 0x18, APPLICATION_EXIT = 0x20026, FOR_WRITING = 4 };
static long semihost(long operation, long first, long second, long third) {
  long block[] = {first, second, third};
  register long x0 __asm__("x0") = operation;
  register long *x1 __asm__("x1") = block;
  __asm__ volatile("hlt 0xf000" : "+r"(x0) : "r"(x1) : "memory");
  return x0;
}
static long console;
void vd_write(const char *data, size_t size) {
  for (long left; size; data += size - left, size = left)
    left = semihost(WRITE, console, (long)data, size);
}
void vd_guard(char *block, size_t stride, size_t size, size_t count) {
  for (block += 1ul << 56; count--; block += stride)
    __asm__ volatile(".arch_extension memtag; stg %0, [%0]" : : "r"(block) : "memory");
}
void vd_fault(void) { semihost(EXIT, APPLICATION_EXIT, 139, 0); }
void vd_run(void) {
  console = semihost(OPEN, (long)":tt", FOR_WRITING, 3);
  semihost(EXIT, APPLICATION_EXIT, main(), 0);
}

__asm__(".macro set register, value\n ldr x0, =\\value\n msr \\register, x0\n isb\n .endm\n"
        ".globl _start\n"
        "_start:\n"
        "  set cpacr_el1, 3 << 20 | 3 << 16\n"         // Floats and SVE,
        "  set zcr_el1, 15\n"                          // at the greatest length.
        "  set vbar_el1, vectors\n"
        "  set mair_el1, 0xf0\n"                       // Tagged normal memory.
        "  set ttbr0_el1, table\n"
        "  set tcr_el1, 1 << 37 | 1 << 23 | 25\n"      // Tags in the top byte, and 39 bits.
        "  set sctlr_el1, 1 << 43 | 1 << 40 | 1 << 2 | 1\n"  // A wrong tag faults at once.
        "  mov x0, 0x44000000\n"
        "  mov sp, x0\n"
        "  b vd_run\n"
        ".ltorg\n"
        ".balign 4096\n"
        "table: .quad 0, 0x40000701\n"                 // The first GiB of RAM, at its own address.
        ".balign 4096\n"
        "vectors: .skip 0x200\n"
        "  b vd_fault\n");
