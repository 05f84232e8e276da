// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The strided loads of a record's fields become one access, in an inner loop too.
// CHECK-LABEL: after 'widen'
// CHECK: vloop.for
// CHECK-COUNT-2: svec.strided_load
// CHECK-LABEL: after 'records'
// CHECK: vloop.for
// CHECK-NOT: svec.strided_load
// CHECK: svec.load_field %[[FIRST:[0-9a-z_]+]] {{.*}}field(0) fields(2)
// CHECK: svec.load_field %[[FIRST]] {{.*}}field(1) fields(2)
struct pair { float left, right; };
void balance(long n, long taps, const struct pair *x, float *restrict y) {
#pragma vd schedule vectorize(0) layout(interleaved) parts([4])
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < taps; k++) sum += x[i + k].left * x[i + k].right;
    y[i] = sum;
  }
}
