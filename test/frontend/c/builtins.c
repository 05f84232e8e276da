// RUN: xdsl-opt %s | filecheck %s
// RUN: xdsl-opt %s -f 'c{unaligned_access=true}' | filecheck %s --check-prefix=WHOLE
#include <math.h>
#include <string.h>

// A math function with an opcode becomes that op; the others are calls.
// CHECK-LABEL: @math
// CHECK-NEXT: vloop.sqrt %x : f32
// CHECK-NEXT: vloop.call @sinf
float math(float x) { return sinf(sqrtf(x)); }

// The hints leave nothing behind.
// CHECK-LABEL: @hints
// CHECK-NEXT: func.return %a
void *hints(void *a, long n) {
  __builtin_assume(n > 0);
  return __builtin_expect(1, 1) ? __builtin_assume_aligned(a, 16) : 0;
}

// Unless the target allows any address, a word among half-words moves in halves, despite the cast.
// CHECK-LABEL: @misaligned
// CHECK-COUNT-2: vloop.load %{{\w+}} : i16
// WHOLE: vloop.load %from : i32
int misaligned(const short *from) {
  int word;
  memcpy(&word, (const int *)from, sizeof word);
  return word;
}

// A struct of any size is copied without the C library, which is called only where the source does.
// CHECK-LABEL: @copies
// CHECK: vloop.loop
// CHECK-NOT: @memcpy
// CHECK: vloop.call @memset
struct large { int values[100]; };
void copies(struct large *to, struct large *from) {
  *to = *from;
  memset(from, 0, sizeof *from);
}
