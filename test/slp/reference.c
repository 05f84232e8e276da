// RUN: xdsl-opt %s -p 'vd-import{target=sve fast_math=true},vd-simplify,vd-restructure{remarks=true},vd-vectorize{remarks=true},vd-simplify' 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix=REMARK < %t
// The example loops of "Make LoopVectorize Aware of SLP Operations", and the plan of each.

struct Test { int x, y; };
struct Complex { float re, im; };

// The same op on both fields is a plain loop over twice the elements.
// REMARK: loop rolled up: its body did the same 2 times
// CHECK-LABEL: @add_alike
// CHECK: [[END:%\w+]] = vloop.const 2048 : i64
// CHECK: vloop.vector {{.*}} until [[END]] lanes [4]
// CHECK-NOT: field
// CHECK: func.return
void add_alike(struct Test *A, struct Test *B, struct Test *C) {
  for (unsigned i = 0; i < 1024; i++) {
    C[i].x = A[i].x + B[i].x;
    C[i].y = A[i].y + B[i].y;
  }
}

// The loop as it stands there. Two records fill four lanes, and the mask covers both fields.
// No x of B is read, since there may be none before the first y.
// REMARK: loop vectorized: {{.}} x [2] lanes, then [2] lanes with the tail folded, behind 2 run-time checks
// REMARK-SAME: compound layout: compound {{[0-9.]+}}, partial none, interleaved {{[0-9.]+}}
// CHECK-LABEL: @add(
// CHECK: svec.field_mask fields(2) picks(10)
// CHECK: vloop.vector %i, %count, %active = {{.*}} lanes [2]
// CHECK: [[ELEMENTS:%\w+]] = vloop.mul %count
// CHECK: [[ALL:%\w+]] = svec.lane_mask {{.*}}, [[ELEMENTS]] : vector<[4]xi1>
// CHECK: [[ONLY_Y:%\w+]] = svec.and [[ALL]],
// CHECK: [[Y:%\w+]] = svec.load {{.*}} mask [[ONLY_Y]] : vector<[4]xi32>
// CHECK: svec.swizzle [[Y]] mask [[ALL]] fields(2) order(0)
// CHECK: svec.store {{.*}} mask [[ALL]]
void add(struct Test *A, struct Test *B, struct Test *C) {
  for (unsigned i = 0; i < 1024; i++) {
    C[i].x = A[i].x + B[i].y;
    C[i].y = A[i].y + B[i].y;
  }
}

// A.y - B.y is A.y + (-B.y).
// CHECK-LABEL: @add_beside_subtract
// CHECK: vloop.vector {{.*}} lanes [2]
// CHECK: [[B:%\w+]] = svec.negate_fields {{.*}} fields(2) picks(1) : vector<[4]xi32>
// CHECK-NEXT: svec.add {{.*}}, [[B]]
void add_beside_subtract(struct Test *A, struct Test *B, struct Test *restrict C) {
  for (unsigned i = 0; i < 1024; i++) {
    C[i].x = A[i].x + B[i].x;
    C[i].y = A[i].y - B[i].y;
  }
}

// One operand is reordered.
// CHECK-LABEL: @reordered
// CHECK: vloop.vector {{.*}} lanes [2]
// CHECK: [[B:%\w+]] = svec.swizzle {{.*}} fields(2) order(10) : vector<[4]xi32>
// CHECK-NOT: swizzle
// CHECK: svec.add {{.*}}, [[B]]
void reordered(struct Test *A, struct Test *B, struct Test *restrict C) {
  for (unsigned i = 0; i < 1024; i++) {
    C[i].x = A[i].x + B[i].y;
    C[i].y = A[i].y + B[i].x;
  }
}

// Only a part is compound: the sums are made in two pieces, and taken apart for the product.
// REMARK: partial layout: compound none, partial {{[0-9.]+}}, interleaved {{[0-9.]+}}
// CHECK-LABEL: @in_part
// CHECK-NOT: field
// CHECK: vloop.vector {{.*}} lanes [4]
// CHECK: [[LOW:%\w+]] = svec.add {{.*}} : vector<[4]xi32>
// CHECK: [[HIGH:%\w+]] = svec.add {{.*}} : vector<[4]xi32>
// CHECK: [[X:%\w+]] = svec.unzip_even [[LOW]], [[HIGH]]
// CHECK: [[Y:%\w+]] = svec.unzip_odd [[LOW]], [[HIGH]]
// CHECK: svec.mul [[X]], [[Y]]
void in_part(struct Test *A, struct Test *B, struct Test *restrict C, int *restrict area) {
  for (unsigned i = 0; i < 1024; i++) {
    C[i].x = A[i].x + B[i].x;
    C[i].y = A[i].y + B[i].y;
    area[i] = C[i].x * C[i].y;
  }
}

// Multiply and accumulate, as FCMLA does it.
// CHECK-LABEL: @multiply_accumulate
// CHECK: vloop.vector {{.*}} lanes [2]
// CHECK: [[HALF:%\w+]] = svec.cmla [[A:%\w+]], [[B:%\w+]], {{.*}} rotation(90)
// CHECK-NEXT: svec.cmla [[A]], [[B]], [[HALF]] {{.*}} rotation(0)
void multiply_accumulate(struct Complex *A, struct Complex *B, struct Complex *restrict C) {
  for (unsigned i = 0; i < 1024; i++) {
    C[i].re += A[i].re * B[i].re - A[i].im * B[i].im;
    C[i].im += A[i].re * B[i].im + A[i].im * B[i].re;
  }
}
