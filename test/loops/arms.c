// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify' | filecheck %s

// Both arms step the position and store there, so it is an induction and there is one store.
// CHECK-LABEL: @either
// CHECK:       vloop.for
// CHECK-NOT:   carry
// CHECK:       %[[VALUE:.*]] = vloop.select
// CHECK-NEXT:  vloop.store %[[VALUE]]
// CHECK-NOT:   vloop.store
void either(int *restrict a, int *b, long n) {
  long at = 0;
  for (long i = 0; i < n; i++)
    if (b[i] > 0) a[at++] = b[i] * 3;
    else a[at++] = 1;
}

// A load stays below the store that may change what it reads.
// CHECK-LABEL: @ordered
// CHECK:       vloop.if
// CHECK:       vloop.store
// CHECK-NEXT:  vloop.load
int ordered(int *a, int *b, int c) {
  if (c) { *a = 1; return *b; }
  return *b + 1;
}

// Gotos leave two tests of opposite conditions, which are the arms of one.
// CHECK-LABEL: @jumps
// CHECK:       vloop.if
// CHECK:       } else {
// CHECK-NOT:   vloop.if
void jumps(int *a, int *b, int c) {
  if (c < 0) goto other;
  *a = 1;
  goto end;
other:
  *b = 2;
end:;
}
