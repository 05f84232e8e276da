// What intrinsics leave for the rules on views. Each function gets two arrays of 256 words, and 21.
#include <arm_sve.h>
#define ALL svptrue_b8()

void twice_reinterpreted(int32_t *a, int32_t *b, int n) {
  svuint8_t bytes = svreinterpret_u8(svreinterpret_s64(svld1(ALL, a)));
  svst1(ALL, b, svreinterpret_s32(svqadd(bytes, svreinterpret_u8(svdup_s32(0)))));
}

void logic_across_widths(int32_t *a, int32_t *b, int n) {
  svbool_t bytes = svcmplt(ALL, svld1(ALL, (int8_t *)a), 0), words = svwhilelt_b32(n, 24);
  svst1(svorr_z(ALL, bytes, words), b, svdup_s32(1));
  svst1(sveor_z(ALL, bytes, words), b + 64, svdup_s32(2));
  svst1(svbic_z(ALL, bytes, svnot_z(ALL, svwhilelt_b64(n, 22))), b + 128, svdup_s32(3));
  b[255] = svptest_first(svptrue_b32(), bytes), b[254] = svptest_first(ALL, words);
}

void unread_zeros(int32_t *a, int32_t *b, int n) {
  svbool_t pg = svwhilelt_b32(n, 24);
  svint32x2_t pairs = svld2(pg, a);
  svint32_t picked = svld1_gather_index(pg, a, svand_x(pg, svld1(pg, b), 63));
  svst1(pg, b, svadd_x(pg, picked, svget2(pairs, 1)));
}
