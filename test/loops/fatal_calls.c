// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure' | filecheck %s
_Noreturn void fail(long at);
void warn(long at);

// The call leaves the loop, which gets an exit in its place.
// CHECK-LABEL: @checked
// CHECK:       %[[FAILED:.*]], %[[AT:.*]] = vloop.loop
// CHECK-NOT:   vloop.call
// CHECK:       vloop.store
// CHECK:       vloop.if %[[FAILED]]
// CHECK-NEXT:  vloop.call @fail(%[[AT]])
void checked(long n, int *a) {
  for (long i = 0; i < n; i++) {
    if (a[i] < 0) fail(i);
    a[i]++;
  }
}

// One that may return stays.
// CHECK-LABEL: @warned
// CHECK:       vloop.for
// CHECK:       vloop.call @warn
// CHECK:       vloop.store
void warned(long n, int *a) {
  for (long i = 0; i < n; i++) {
    if (a[i] < 0) warn(i);
    a[i]++;
  }
}
