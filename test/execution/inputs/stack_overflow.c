// Runs each of FUNCTIONS on stacks that are too small. It must fault in the page just below.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, FORBIDDEN = 1 << 20, STACK = 3 * PAGE };
typedef void Function(void *, long);
extern Function FUNCTIONS;
static Function *const functions[] = {FUNCTIONS};
static long data[1 << 12];
static char *fault, handler_stack[1 << 17];
static sigjmp_buf back;
static int number;

// Like any callee, it counts on the first bytes below the stack pointer being near the guard.
void use(void *pointer) {
  volatile char own[1000];
  own[0] = 1;
  *(volatile char *)pointer = 1;
}
static void run(void) { functions[number](data, 50000); }
static void faulted(int signal, siginfo_t *info, void *context) {
  fault = info->si_addr;
  siglongjmp(back, 1);
}

int main(void) {
  char *bottom = (char *)mmap(0, FORBIDDEN + STACK, 0, MAP_PRIVATE | MAP_ANON, -1, 0) + FORBIDDEN;
  mprotect(bottom, STACK, PROT_READ | PROT_WRITE);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, 0);
  struct sigaction action = {.sa_sigaction = faulted, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, 0);
  static int size, faults;
  for (; number < sizeof functions / sizeof *functions; number++)
    for (size = 128; size <= STACK; size += 80) {
      static ucontext_t here, there;
      getcontext(&there);
      there.uc_stack = (stack_t){.ss_sp = bottom, .ss_size = size};
      there.uc_link = &here;
      makecontext(&there, run, 0);
      if (!sigsetjmp(back, 1)) swapcontext(&here, &there);
      else if (faults++, fault < bottom - PAGE || fault >= bottom)
        return printf("function %d passes the guard of a stack of %d bytes\n", number, size), 1;
    }
  return faults ? 0 : 2;
}
