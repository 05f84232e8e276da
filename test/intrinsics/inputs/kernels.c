// Kernels as people write them for SVE. Several give results that depend on the vector length.
#include <arm_sve.h>
#include <stddef.h>

// A predicate that the loop carries, and a sum whose order is a tree's.
float norm_squared(const float *x, int64_t n) {
  svfloat32_t sums = svdup_f32(0);
  int64_t i = 0;
  for (svbool_t pg = svwhilelt_b32(i, n); svptest_first(svptrue_b32(), pg);
       i += svcntw(), pg = svwhilelt_b32(i, n)) {
    svfloat32_t v = svld1(pg, x + i);
    sums = svmla_m(pg, sums, v, v);
  }
  return svaddv(svptrue_b8(), sums);
}

// First-faulting loads. The driver's last string ends at a page that cannot be read.
size_t length(const uint8_t *text) {
  const svbool_t all = svptrue_b8();
  for (size_t n = 0;;) {
    svsetffr();
    svuint8_t bytes = svldff1(all, text + n);
    svbool_t read = svrdffr(), ends = svcmpeq(read, bytes, 0);
    n += svcntp_b8(all, svbrkb_z(read, ends));
    if (svptest_any(read, ends)) return n;
  }
}

// Structure accesses, unpacking, and packing again.
void warm(uint8_t *rgb, uint16_t gain, int pixels) {
  for (int i = 0; i < pixels; i += svcntb()) {
    svbool_t pg = svwhilelt_b8(i, pixels), all = svptrue_b16();
    svuint8x3_t pixel = svld3(pg, rgb + 3 * i);
    svuint16_t low = svmul_x(all, svunpklo(svget3(pixel, 0)), gain);
    svuint16_t high = svmul_x(all, svunpkhi(svget3(pixel, 0)), gain);
    pixel = svset3(pixel, 0, svuzp2(svreinterpret_u8(low), svreinterpret_u8(high)));
    svst3(pg, rgb + 3 * i, svset3(pixel, 2, svqsub(svget3(pixel, 2), 40)));
  }
}

// Dot products of packed nibbles, each lane with a scale of its own.
float nibble_dot(const uint8_t *packed, const int8_t *y, const float *scales, size_t n) {
  svfloat32_t sums = svdup_n_f32(0);
  for (size_t i = 0; i < n; i += svlen(svundef_u8())) {
    svbool_t pg = svwhilelt_b8(i, n);
    svuint8_t both = svld1_u8(pg, packed + i);
    svint8_t low = svsub_z(pg, svreinterpret_s8(svand_x(pg, both, 15)), 8);
    svint8_t high = svreinterpret_s8(svlsr_z(pg, both, 4));
    svint32_t dots = svdot(svdot(svdup_s32(0), low, svld1(pg, y + i)), high, svld1(pg, y + n + i));
    sums = svmla_m(pg, sums, svcvt_f32_x(pg, dots), svld1(pg, scales + i / 4));
  }
  return svadda(svptrue_b32(), 0, sums);
}

// A gather by indices and a sum in order.
double sparse_row(const double *values, const uint16_t *columns, const double *x, uint32_t n) {
  double sum = 0;
  for (uint32_t i = 0; i < n; i += svcntd()) {
    svbool_t pg = svwhilelt_b64(i, n);
    svfloat64_t picked = svld1_gather_index(pg, x, svld1uh_u64(pg, columns + i));
    sum = svadda(pg, sum, svmul_x(pg, picked, svld1(pg, values + i)));
  }
  return sum;
}

// Vectors of pointers: each list is walked by a lane, and its head gets the total.
void sum_lists(const uint64_t *heads, int64_t n) {
  for (int64_t i = 0; i < n; i += svcntd()) {
    svbool_t pg = svwhilelt_b64(i, n);
    svuint64_t first = svld1(pg, heads + i), node = first;
    svint64_t total = svdup_s64(0);
    for (svbool_t going = svcmpne(pg, node, 0); svptest_any(pg, going);
         going = svcmpne(going, node, 0)) {
      total = svadd_m(going, total, svld1sw_gather_offset_s64(going, node, 8));
      node = svld1_gather_u64(going, node);
    }
    svst1w_scatter_offset(svcmpne(pg, first, 0), first, 12, total);
  }
}

// Compaction under a predicate, and a saturating conversion with a truncating store.
size_t keep_loud(int16_t *out, const float *x, float limit, size_t n) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svfloat32_t v = svld1(pg, x + i);
    svbool_t loud = svacgt(pg, v, limit);
    svint32_t whole = svcvt_s32_z(loud, svrinta_x(loud, svmul_x(loud, v, 1e8f)));
    uint64_t count = svcntp_b32(pg, loud);
    svst1h(svwhilelt_b32((uint64_t)0, count), out + kept, svcompact(loud, svasr_x(loud, whole, 16)));
    kept += count;
  }
  return kept;
}

// A helper with vectors for arguments, and one more result through a pointer.
static svfloat32_t reduced(svbool_t pg, svfloat32_t x, svfloat32_t *power) {
  static const float constants[4] = {0x1.715476p+0f, 0x1.62e4p-1f, 0x1.7f7d1cp-20f, 0};
  const svfloat32_t known = svld1rq(svptrue_b32(), constants), shift = svdup_f32(0x1.803f8p17f);
  svfloat32_t shifted = svmla_lane(shift, x, known, 0), n = svsub_x(pg, shifted, shift);
  *power = svexpa(svreinterpret_u32(shifted));
  return svmls_lane(svmls_lane(x, n, known, 1), n, known, 2);
}

void exponentials(float *out, const float *x, int n) {
  for (int i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svfloat32_t power, r = reduced(pg, svld1(pg, x + i), &power);
    svfloat32_t series = svmla_x(pg, r, svmul_x(pg, r, r), 0.5f);
    svst1(pg, out + i, svmla_x(pg, power, power, series));
  }
}

// Shuffles: a running total by doubling steps, which goes on from the last active lane.
void running_total(int32_t *x, int64_t n) {
  int32_t before = 0;
  for (int64_t i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n), all = svptrue_b32();
    svint32_t sums = svld1(pg, x + i);
    for (uint32_t step = 1; step < svcntw(); step *= 2)
      sums = svadd_x(all, sums, svtbl(sums, svindex_u32(-step, 1)));
    svst1(pg, x + i, sums = svadd_x(pg, sums, before));
    before = svlastb(pg, sums);
  }
}

// A predicate of bytes that governs wider lanes too, and divisions that meet 0 and -1.
int64_t ratios(int32_t *out, const int8_t *a, const int8_t *b, int n) {
  int64_t largest = INT64_MIN;
  for (int i = 0; i < n; i += svcnth()) {
    svbool_t pg = svwhilelt_b16(i, n), halves = svunpklo(pg);
    svint16_t x = svld1sb_s16(pg, a + i), y = svasr_z(pg, svld1sb_s16(pg, b + i), 5);
    svint32_t low = svdiv_z(halves, svlsl_x(halves, svunpklo(x), 24), svunpklo(y));
    svint32_t high = svdiv_m(svunpkhi(pg), svunpkhi(x), svunpkhi(y));
    svst1(halves, out + i, low);
    svst1_vnum(svunpkhi(pg), out + i, 1, high);
    int64_t here = svmaxv(pg, svreinterpret_s64(low));
    largest = here > largest ? here : largest;
  }
  return largest;
}

// Complex numbers, with a choice between vectors.
void rotate(double *z, const double *w, bool conjugates, int64_t n) {
  for (int64_t i = 0; i < 2 * n; i += svcntd()) {
    svbool_t pg = svwhilelt_b64(i, 2 * n);
    svfloat64_t a = svld1(pg, w + i), b = svld1(pg, z + i);
    svfloat64_t half = svcmla_x(pg, svdup_f64(0), a, b, 0);
    svst1(pg, z + i, conjugates ? svcmla_x(pg, half, a, b, 270) : svcmla_x(pg, half, a, b, 90));
  }
}
