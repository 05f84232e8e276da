// RUN: xdsl-opt %s -p 'vd-import{target=sve reassociate=true}' | filecheck %s

#include <math.h>

// A function's own options stand in place of the command line's.
// CHECK-LABEL: @exact
// CHECK: vloop.fadd
// CHECK-NOT: [reassoc]
// CHECK-LABEL: @unoptimized
// CHECK: vloop.fadd
// CHECK-NOT: [reassoc]
// CHECK-LABEL: @tuned
// CHECK: vloop.fadd {{.*}}[reassoc]
float exact(float, float) __attribute__((optimize("O2", "-fno-fast-math")));
float exact(float a, float b) { return a + b; }
__attribute__((optnone)) float unoptimized(float a, float b) { return a + b; }
__attribute__((optimize(3), optimize("unroll-loops"))) float tuned(float a, float b) { return a + b; }

// CHECK-LABEL: @rounding
// CHECK: vloop.fdiv {{.*}}[strict]
__attribute__((optimize("rounding-math"))) double rounding(void) { return 1.0 / 3.0; }

// The named library function is really called, and so is a function that must stay apart.
// CHECK-LABEL: @calls
// CHECK: vloop.fabs
// CHECK: vloop.call @floorf
// CHECK: vloop.call @apart
__attribute__((noipa)) static float apart(float x) { return x; }
__attribute__((no_builtin("floorf"))) float calls(float x) { return apart(floorf(fabsf(x))); }
