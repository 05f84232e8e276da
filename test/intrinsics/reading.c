// RUN: xdsl-opt %s -f 'c{target=sve}' -p vd-import,vd-simplify | filecheck %s
// RUN: xdsl-opt %s -f 'c{target=rvv}' | filecheck %s --check-prefix=RVV
#include <arm_sve.h>

// A vector fills one register, and a predicate has a lane for each byte. A tuple is one argument.
// CHECK-LABEL: @types(%v: vector<[4]xf32>, %p: vector<[16]xi1>, %t: vector<[6]xi64>)
// RVV-LABEL: @types(%v: vector<[2]xf32>, %p: vector<[8]xi1>, %t: vector<[3]xi64>)
void types(svfloat32_t v, svbool_t p, svint64x3_t t) {}

// A predicate that is made and used for one width is a plain mask, and nothing needs the zeros.
// CHECK-LABEL: @one_width
// CHECK-NOT: rescale_mask
// CHECK: %[[ON:.*]] = svec.lane_mask %i, %n : vector<[4]xi1>
// CHECK: svec.load %x mask %[[ON]] : vector<[4]xi32>
// CHECK-NOT: rescale_mask
// CHECK: func.return
void one_width(int32_t *x, uint64_t i, uint64_t n) {
  svbool_t pg = svwhilelt_b32(i, n);
  svint32_t v = svld1(pg, x);
  svst1(svnot_z(pg, svcmplt(pg, v, 7)), x, svneg_x(pg, v));
}

// The zeros of a load stay where another predicate may see them.
// CHECK-LABEL: @zeros
// CHECK: svec.load %x mask %{{.*}} else
int32_t zeros(svbool_t pg, int32_t *x) { return svmaxv(svptrue_b32(), svld1(pg, x)); }

// Beside a scalar, a float keeps its inactive lanes, unless nothing sees them.
// CHECK-LABEL: @kept
// CHECK: svec.select
// CHECK-LABEL: @unseen
// CHECK-NOT: {{select|else}}
// CHECK: func.return
svfloat32_t kept(svbool_t pg, svfloat32_t x) { return svmul_x(pg, x, 0.5f); }
void unseen(svbool_t pg, float *x) { svst1(pg, x, svadd_x(pg, svmul_x(pg, svld1(pg, x), 3), 1)); }

// A loop carries a predicate with its own lanes.
// CHECK-LABEL: @carried
// CHECK: vloop.loop carry({{.*}})
// CHECK-NOT: rescale_mask
// CHECK: func.return
void carried(int64_t *x, uint64_t n) {
  svbool_t pg = svwhilelt_b64((uint64_t)0, n);
  for (uint64_t i = 0; svptest_any(svptrue_b64(), pg); pg = svwhilelt_b64(i += svcntd(), n))
    svst1(pg, x + i, svdup_s64(1));
}

// The macro would lead libraries to Neon's intrinsics too.
#ifdef __ARM_FEATURE_SVE
#error
#endif
