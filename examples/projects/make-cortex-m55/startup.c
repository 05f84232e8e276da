// Turns the vector unit on, calls main, and talks to the debugger or QEMU by semihosting.
#include <stdint.h>

int main(void);
extern char stack_top[];

static void semihost(int operation, const void *argument) {
  register int r0 __asm__("r0") = operation;
  register const void *r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void say(const char *text) { semihost(0x04, text); }

static void stop(int status) {
  const uint32_t application_exit[] = {0x20026, status};
  for (;;) semihost(0x20, application_exit);
}

static void fault(void) { stop(2); }

void reset(void) {
  *(volatile uint32_t *)0xE000ED88 |= 0xF << 20;  // CPACR
  __asm__ volatile("dsb; isb" ::: "memory");
  stop(main());
}

__attribute__((section(".vectors"), used))
static void *const vectors[] = {stack_top, reset, fault, fault};
