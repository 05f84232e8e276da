// Sizeless values in variables, in memory and across calls. OTHER names the other file's functions.
#include <arm_sve.h>
#define APART __attribute__((noinline))
#define ALL svptrue_b8()

void vd_write(const void *, __SIZE_TYPE__);
typedef struct { float x, y; } Point;
svint32x3_t OTHER(spin)(svint32x3_t, int, svbool_t, Point);
svbool_t OTHER(many)(svint32x4_t, svint32x3_t, svint32x2_t, svint32_t, svbool_t, svbool_t, svbool_t,
                     svbool_t, svbool_t);
void OTHER(through)(svint32x2_t *, svbool_t *);

APART svint32x3_t OWN(spin)(svint32x3_t t, int n, svbool_t pg, Point p) {
  while (n--) t = svcreate3(svget3(t, 2), svadd_m(pg, svget3(t, 0), p.y), svget3(t, 1));
  return t;
}
// The pair finds no registers, but the vector after it does. So for the last predicate.
APART svbool_t OWN(many)(svint32x4_t a, svint32x3_t b, svint32x2_t c, svint32_t d, svbool_t p,
                         svbool_t q, svbool_t r, svbool_t s, svbool_t t) {
  svint32_t sum = svadd_m(p, svadd_m(q, svget4(a, 3), svget3(b, 2)), svget2(c, 1));
  return sveor_z(ALL, svcmpgt(svorr_z(ALL, r, s), sum, svmul_x(ALL, d, 3)), t);
}
APART void OWN(through)(svint32x2_t *pair, svbool_t *pg) {
  *pair = svcreate2(svneg_z(*pg, svget2(*pair, 1)), svget2(*pair, 0));
  *pg = svnot_z(ALL, *pg);
}

static void see(svint32_t v) {
  int32_t lanes[64];
  svst1(ALL, lanes, v);
  vd_write(lanes, svcntb());
}
static void see_mask(svbool_t pg) { see(svreinterpret_s32(svdup_u8_z(pg, 1))); }

void OWN(test)(int two) {
  const svint32_t up = svindex_s32(1, 1), down = {svindex_s32(9, -2)};
  svbool_t odd = svcmpne(ALL, svand_x(ALL, up, 1), 0), front = svwhilelt_b8(0, 5 + two);
  svint32x3_t three = OTHER(spin)(svcreate3(up, down, svdup_s32(7)), two, odd, (Point){1, 5});
  see(svget3(three, 0)), see(svget3(three, 1)), see(svget3(three, 2));
  svint32x2_t pair = svcreate2(up, down);
  see_mask(OTHER(many)(svcreate4(up, up, up, down), three, pair, up, odd, front, odd, ALL, front));
  void (*volatile indirect)(svint32x2_t *, svbool_t *) = OTHER(through);
  indirect(&pair, &front);
  see(svget2(pair, 0)), see(svget2(pair, 1)), see_mask(front);

  __auto_type chosen = two > 1 ? down : up;
  int rounds = 0;
again:;
  svint32_t doubled = ({ svint32_t own = chosen; svlsl_x(ALL, own, 1); });
  switch (rounds++) {
  case 0: chosen = doubled;
  case 1: chosen = svsub_x(ALL, chosen, up); goto again;
  }
  see(doubled);
  ((int32_t *)&doubled)[1] = 77;
  see(doubled);
#ifdef __aarch64__
  __asm__("not %0.b, %1/z, %0.b" : "+Upa"(odd) : "Upa"(ALL));
  __asm__("mul %0.s, %1/m, %0.s, %2.s" : "+w"(doubled) : "Upl"(odd), "w"(down));
#else
  doubled = svmul_m(svnot_z(ALL, odd), doubled, down);
#endif
  see(doubled);
  int32_t room[64] __attribute__((aligned(16)));
  *(svint32_t *)room = down;
  see(svdup_s32(room[two] + _Generic(up, svint32_t: 100, svuint32_t: 200)));
}
