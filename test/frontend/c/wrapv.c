// RUN: xdsl-opt %s -f 'c{target=sve}' | filecheck %s
// RUN: xdsl-opt %s -f 'c{target=sve wrapv=true}' | filecheck %s --check-prefix WRAPS

// Under -fwrapv no op promises that signed arithmetic stays in range.
// CHECK: vloop.add {{.*}}nsw
// WRAPS-NOT: nsw
// WRAPS: vloop.add
// WRAPS-NOT: nsw
int next(int x, int y) { return -x * y + 1; }
