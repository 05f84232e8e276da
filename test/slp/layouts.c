// RUN: vdc compile %s -t mve --optimize size --stop-after simplify-vectors | filecheck %s
// RUN: vdc compile %s -t mve --optimize size | filecheck %s --check-prefix=ASM
#include <stddef.h>
#include <stdint.h>

// Two reductions share an accumulator. The hardware loop counts elements, not records.
// CHECK-LABEL: @peaks
// CHECK: vloop.vector {{.*}} lanes 4 carry(%{{\w+}} = %{{\w+}}) : vector<8xi16>
// CHECK-COUNT-2: svec.reduce_smax
// ASM-LABEL: peaks:
// ASM: lstp.16
void peaks(size_t n, const int16_t *frames, int16_t *restrict most) {
  int16_t left = most[0], right = most[1];
  for (size_t i = 0; i < n; i++) {
    left = frames[2 * i] > left ? frames[2 * i] : left;
    right = frames[2 * i + 1] > right ? frames[2 * i + 1] : right;
  }
  most[0] = left, most[1] = right;
}

// Three fields take three vectors, each with its own pattern of the invariants.
// CHECK-LABEL: @scale
// CHECK: vloop.vector {{.*}} lanes 4
// CHECK-COUNT-3: svec.load {{.*}} : vector<4xf32>
// CHECK-COUNT-3: svec.fmul
void scale(size_t n, float *p, float x, float y, float z) {
  for (size_t i = 0; i < n; i++) p[3 * i] *= x, p[3 * i + 1] *= y, p[3 * i + 2] *= z;
}

// A field that is left alone has 0 added.
// CHECK-LABEL: @brighten
// CHECK: vloop.vector {{.*}} lanes 4
// CHECK-NOT: svec.select
// CHECK: svec.add {{.*}} : vector<16xi8>
// CHECK-NEXT: vloop.ptradd
void brighten(size_t n, const uint8_t *in, uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++, in += 4, out += 4)
    out[0] = in[0] + 9, out[1] = in[1] + 9, out[2] = in[2] + 9, out[3] = in[3];
}

// A field that the source does not write is masked off.
// CHECK-LABEL: @conjugate
// CHECK: [[ONE:%\w+]] = svec.field_mask fields(2) picks(10)
// CHECK: [[MASK:%\w+]] = svec.and {{.*}}, [[ONE]]
// CHECK: svec.store {{.*}} mask [[MASK]]
void conjugate(size_t n, float *p) {
  for (size_t i = 0; i < n; i++) p[2 * i + 1] = -p[2 * i + 1];
}
