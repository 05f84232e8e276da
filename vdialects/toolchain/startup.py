"""What a freestanding program needs around it, as C.

Each system defines `_start`, which runs the constructors and `main`; `vd_write`, which writes to
standard output; and `vd_guard`, which forbids the first `size` bytes of each of `count` blocks.
"""


def _linux(
    instruction: str, registers: str, result: str, write: int, protect: int, exit: int
) -> str:
    number, first, second, third = registers.split()
    return f"""
static long system_call(long number, long first, long second, long third) {{
  register long n __asm__("{number}") = number, a __asm__("{first}") = first;
  register long b __asm__("{second}") = second, c __asm__("{third}") = third;
  register long result __asm__("{result}");
  __asm__ volatile("{instruction}" : "=r"(result) : "r"(n), "r"(a), "r"(b), "r"(c) : CLOBBERS);
  return result;
}}
void vd_write(const char *data, size_t size) {{
  for (long done; size; data += done, size -= done)
    if ((done = system_call({write}, 1, (long)data, size)) <= 0) __builtin_trap();
}}
void vd_guard(char *block, size_t stride, size_t size, size_t count) {{
  for (; count--; block += stride)
    if (system_call({protect}, (long)block, size, 0)) __builtin_trap();
}}
ENTRY void _start(void) {{ construct(), system_call({exit}, main(), 0, 0); }}
"""


_PLAIN = '#define ENTRY\n#define CLOBBERS "memory"\n'
_X86 = """
#define ENTRY __attribute__((force_align_arg_pointer))
#define CLOBBERS "memory", "rcx", "r11"
"""
LINUX_ARM64 = _PLAIN + _linux("svc 0", "x8 x0 x1 x2", "x0", write=64, protect=226, exit=93)
LINUX_RISCV = _PLAIN + _linux("ecall", "a7 a0 a1 a2", "a0", write=64, protect=226, exit=93)
LINUX_X86 = _X86 + _linux("syscall", "rax rdi rsi rdx", "rax", write=1, protect=10, exit=60)

CORTEX_M = """
enum { OPEN = 0x01, WRITE = 0x05, EXIT = 0x20, APPLICATION_EXIT = 0x20026, FOR_WRITING = 4 };
static long semihost(long operation, long first, long second, long third) {
  long block[] = {first, second, third};
  register long r0 __asm__("r0") = operation;
  register long *r1 __asm__("r1") = block;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}
static long console;
void vd_write(const char *data, size_t size) {
  for (long left; size; data += size - left, size = left)
    left = semihost(WRITE, console, (long)data, size);
}
#define MPU(offset) (*(volatile uint32_t *)(0xE000ED90 + offset))
enum { CONTROL = 4, NUMBER = 8, BASE = 12, LIMIT = 16, ATTRIBUTES = 48 };
static void allow(uint32_t region, uint32_t start, uint32_t end) {
  MPU(NUMBER) = region, MPU(BASE) = start | 2, MPU(LIMIT) = (end - 32) | 1;
}
// The MPU cannot forbid a region, so it gets a list of everything else.
void vd_guard(char *block, size_t stride, size_t size, size_t count) {
  uint32_t start = 0;
  MPU(ATTRIBUTES) = 0x44;  // Normal memory, where accesses may be unaligned.
  for (size_t k = 0; k < count; k++, block += stride)
    allow(k, start, (uint32_t)block), start = (uint32_t)block + size;
  allow(count, start, 0x70000000);
  MPU(CONTROL) = 1;
  __asm__ volatile("dsb; isb" ::: "memory");
}
static void fault(void) { semihost(EXIT, APPLICATION_EXIT, 139, 0); }
void _start(void) {
  *(volatile uint32_t *)0xE000ED88 |= 0xF << 20;  // CPACR: turns the vector unit on.
  __asm__ volatile("dsb; isb" ::: "memory");
  console = semihost(OPEN, (long)":tt", FOR_WRITING, 3);
  construct();
  int (*volatile not_inlined)(void) = main;
  semihost(EXIT, APPLICATION_EXIT, not_inlined(), 0);
}
extern char vd_stack_top[];
__attribute__((section(".vectors"), used))
static void *const vectors[] = {vd_stack_top, _start, fault, fault};
"""
# The vector table is at 0. The rest goes to the DDR of QEMU's MPS3 AN547 board.
CORTEX_M_LAYOUT = """
SECTIONS {
  .vectors 0 : { KEEP(*(.vectors)) }
  .text 0x60000000 : { *(.text*) }
  .rodata : { *(.rodata*) }
  .init_array : {
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    __init_array_end = .;
  }
  .data : { *(.data*) }
  .bss : { *(.bss*) }
  vd_stack_top = 0x70000000;
  /DISCARD/ : { *(.ARM.exidx*) }
}
"""

PRELUDE = """
typedef __SIZE_TYPE__ size_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;
// The code under test may have a `main` of its own.
#define main vd_main
int main(void);
void vd_write(const char *data, size_t size);
void vd_guard(char *block, size_t stride, size_t size, size_t count);
static inline void construct(void) {
  extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
  for (void (**each)(void) = __init_array_start; each != __init_array_end; each++) (*each)();
}
"""

HOSTED = """
long write(int, const void *, size_t);
void vd_write(const char *data, size_t size) {
  for (long done; size; data += done, size -= done)
    if ((done = write(1, data, size)) <= 0) __builtin_trap();
}
void vd_guard(char *block, size_t stride, size_t size, size_t count) {}
#undef main
int main(void) { return vd_main(); }
"""
"""In place of a system and of `LIBRARY`: this machine's own C library."""

LIBRARY_NAMES = ("memmove", "memcpy", "memset", "aligned_alloc", "malloc", "calloc", "free")
# Weak, so that the code under test may bring its own.
LIBRARY = """
#define WEAK __attribute__((weak))
WEAK void *memmove(void *to, const void *from, size_t size) {
  char *t = to;
  const char *f = from;
  if (t < f) for (size_t i = 0; i < size; i++) t[i] = f[i];
  else while (size--) t[size] = f[size];
  return to;
}
WEAK void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }
WEAK void *memset(void *to, int byte, size_t size) {
  while (size--) ((char *)to)[size] = byte;
  return to;
}
static char heap[1 << 24];
static size_t heap_used, heap_blocks;
WEAK void *aligned_alloc(size_t align, size_t size) {
  size_t start = heap_used + (-(uintptr_t)(heap + heap_used) & (align - 1));
  if (start > sizeof heap || size > sizeof heap - start) return 0;
  heap_used = start + size, heap_blocks++;
  return heap + start;
}
WEAK void *malloc(size_t size) { return aligned_alloc(16, size); }
WEAK void *calloc(size_t count, size_t size) {
  void *block = __builtin_mul_overflow(count, size, &size) ? 0 : malloc(size);
  return block ? memset(block, 0, size) : 0;
}
WEAK void free(void *block) {
  if (block && --heap_blocks == 0) heap_used = 0;
}
"""
