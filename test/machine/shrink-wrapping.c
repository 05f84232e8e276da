// RUN: vdc compile %s -t sve | filecheck %s
// RUN: vdc compile %s -t mve | filecheck %s --check-prefix MVE
// A path that needs no frame builds none, and comes before the unwind directives of the rest.

int refill(int *);

// CHECK-LABEL: take:
// CHECK-NOT:   {{sp|x19|cfi_def}}
// CHECK:       ret
// CHECK:       .cfi_def_cfa_offset
// CHECK:       bl refill
// CHECK:       ret
int take(int *pool, int extra) {
  if (pool[0] > 0) return pool[pool[0]--] + extra;
  return refill(pool) + extra + pool[1];
}

// An argument on the stack is where the caller left it.
// MVE-LABEL: fifth:
// MVE-NOT:   push
// MVE:       ldr {{r[0-9]+}}, [sp, #0]
// MVE:       bx lr
// MVE:       push
int fifth(int *pool, int b, int c, int d, int e) { return pool[0] == e ? 0 : refill(pool) + 1; }

// Both paths go on to the same long code, which must know where the stack pointer is.
// CHECK-LABEL: joins:
// CHECK-NOT:   {{cbz|cbnz|b\.}}
// CHECK:       .cfi_def_cfa_offset
void joins(int *pool, int n) {
  if (pool[0]) refill(pool);
  for (int i = 0; i < n; i++) pool[i] += i;
}
