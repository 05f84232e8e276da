// RUN: xdsl-opt %s | filecheck %s
#include <stdbool.h>
#include <string.h>

// An if gives only the variables that it changes.
// CHECK-LABEL: @changed
// CHECK: vloop.if %c : i32 {
float changed(bool c, int x, float y) {
  if (c) x = 1;
  return x + y;
}

// Punning through a union or memcpy never reaches memory.
// CHECK-LABEL: @pun
// CHECK-NEXT: %[[BITS:\w+]] = vloop.bitcast %x : i32
// CHECK-NEXT: func.return %[[BITS]]
int pun(float x) {
  union { float real; int bits; } u = {x};
  int bits;
  memcpy(&bits, &u.bits, sizeof bits);
  return bits;
}

// Nor does a variable whose address goes only to an inlined function.
// CHECK-LABEL: @inlined
// CHECK-NEXT: func.return %x
static void set(int *to, int value) { *to = value; }
int inlined(int x) {
  struct { int first, second; } pair;
  set(&pair.second, x);
  return pair.second;
}

// A variable whose address escapes gets a slot in the entry block.
// CHECK-LABEL: @escapes
// CHECK: %slot = vloop.alloca size(4) align(32)
// CHECK: vloop.loop
// CHECK:   vloop.call @fill(%slot)
void fill(int *);
void escapes(void) {
  for (;;) {
    _Alignas(32) int slot;
    fill(&slot);
  }
}

// A bool is a byte in memory, and volatile accesses say so.
// CHECK-LABEL: @flags
// CHECK:      %[[BYTE:\w+]] = vloop.load %from [volatile] : i8
// CHECK-NEXT: vloop.ne %[[BYTE]]
bool flags(volatile bool *from) { return *from; }
