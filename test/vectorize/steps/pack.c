// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// An inner loop carries both channels in one vector, so nothing is taken apart.
// CHECK-LABEL: after 'pack'
// CHECK: %[[BOTH:.*]] = vloop.for {{.*}}) : vector<[4]xf32> attributes
// CHECK-NOT: svec.load_field
// CHECK: svec.load
// CHECK: svec.store %[[BOTH]]
struct pair { float left, right; };
void smooth(long n, long taps, const struct pair *x, struct pair *restrict y) {
#pragma vd schedule vectorize(0) layout(compound) parts([2])
  for (long i = 0; i < n; i++) {
    float left = 0, right = 0;
    for (long k = 0; k < taps; k++) left += x[i + k].left, right += x[i + k].right;
    y[i].left = left, y[i].right = right;
  }
}

// A complex product in an inner loop becomes partial products.
// CHECK-LABEL: after 'pack'
// CHECK: vloop.for
// CHECK-COUNT-2: svec.cmul
struct number { float re, im; };
void filter(long n, long taps, const struct number *h, const struct number *x, struct number *restrict y) {
#pragma vd schedule vectorize(0) layout(compound) parts([2])
  for (long i = 0; i < n; i++) {
    float re = 0, im = 0;
    for (long k = 0; k < taps; k++) {
      re += h[k].re * x[i + k].re - h[k].im * x[i + k].im;
      im += h[k].re * x[i + k].im + h[k].im * x[i + k].re;
    }
    y[i].re = re, y[i].im = im;
  }
}
