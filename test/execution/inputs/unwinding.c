// Calls each of FUNCTIONS, which have a trap before every instruction. At each trap, libgcc's
// unwinder must find the caller with the stack pointer and the preserved registers that it had.
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unwind.h>

#if defined __aarch64__
static const int KEPT[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 72, 73, 74, 75, 76, 77, 78, 79};
#define STEP(machine) machine.pc += 4
#define MARK ".irp n,19,20,21,22,23,24,25,26,27,28; mov x\\n, 900+\\n; .endr;" \
             ".irp n,8,9,10,11,12,13,14,15; dup z\\n\\().b, \\n; .endr"
#define MARKED "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", \
               "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"
#elif defined __riscv
static const int KEPT[] = {8,  9,  18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
                           40, 41, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59};
#define STEP(machine) machine.__gregs[REG_PC] += 4
#define MARK ".irp n,0,1,2,3,4,5,6,7,8,9,10,11; li s\\n, 900+\\n; fmv.d.x fs\\n, s\\n; .endr"
#define MARKED "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "fs0", \
               "fs1", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11"
#else
static const int KEPT[] = {3, 6, 12, 13, 14, 15};
#define STEP(machine)
#define MARK "mov $903, %%ebx; mov $906, %%ebp; .irp n,12,13,14,15; mov $900+\\n, %%r\\n; .endr"
#define MARKED "rbx", "rbp", "r12", "r13", "r14", "r15"
#endif
enum { COUNT = sizeof KEPT / sizeof *KEPT };

typedef void Function(void *, long);
extern Function FUNCTIONS;
static Function *const functions[] = {FUNCTIONS};
static long data[1 << 12];
static _Unwind_Word on_entry[COUNT + 1], now[COUNT + 1];
static int number, traps;

void use(void *pointer) {}

__attribute__((noinline)) static void caller(long size) {
  __asm__ volatile(MARK ::: MARKED, "memory");
  functions[number](data, size);
  __asm__ volatile("");
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *unused) {
  if (_Unwind_GetRegionStart(frame) != (_Unwind_Ptr)caller) return _URC_NO_REASON;
  for (int k = 0; k < COUNT; k++) now[k] = _Unwind_GetGR(frame, KEPT[k]);
  now[COUNT] = _Unwind_GetCFA(frame);
  return _URC_END_OF_STACK;
}

static void trapped(int signal, siginfo_t *info, void *context) {
  memset(now, 0, sizeof now);
  _Unwind_Backtrace(visit, 0);
  if (!traps++) memcpy(on_entry, now, sizeof now);
  if (!now[COUNT] || memcmp(on_entry, now, sizeof now)) {
    printf("function %d is wrongly described at its instruction %d\n", number, traps);
    exit(1);
  }
  STEP(((ucontext_t *)context)->uc_mcontext);
}

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = trapped, .sa_flags = SA_SIGINFO}, 0);
  for (; number < sizeof functions / sizeof *functions; number++)
    for (long size = 1; size < 20000; size += 10000) {
      traps = 0;
      caller(size);
      if (!traps) return 2;
    }
}
