// Each side defines these functions under its own names, and calls those of the other side.
typedef long double L;
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
typedef short shorts __attribute__((vector_size(8)));
typedef char quartet __attribute__((vector_size(4)));
typedef float longer __attribute__((vector_size(32)));
typedef _Complex long double complex_long;
typedef struct { L only; } one_long;
typedef struct { L a[3]; } three_long;
typedef struct { ints a; floats b, c; } three_vectors;
typedef struct { shorts a, b; } two_halves;
typedef struct { quartet a; float b; shorts c; } mixed;
typedef struct { longer only; } one_longer;
typedef union { floats whole; float lanes[4]; } lanes;
#if __SIZEOF_INT128__
typedef __int128 wide;
typedef union { L real; wide whole; } either;
#define WIDE(X) X(wide, 0) X(either, 0)
#else
#define WIDE(X)
#endif
#if __SIZEOF_FLOAT128__
#define QUADRUPLE(X) X(__float128, 0)
#else
#define QUADRUPLE(X)
#endif
#if __arm__  // There clang gives each eight bytes a whole q register, against the AAPCS.
#define HALVES(X)
#else
#define HALVES(X) X(two_halves, 0)
#endif
#define X87 (__LDBL_MANT_DIG__ == 64)
#define VARIADIC(X) X(L, X87) X(ints, 0) WIDE(X) X(three_vectors, 0) X(complex_long, X87) X(one_longer, 0) QUADRUPLE(X)
#define NAMED(X) VARIADIC(X) X(one_long, X87) X(three_long, X87) HALVES(X) X(mixed, 0) X(lanes, 0)

_Alignas(64) extern unsigned char pattern[3][64];
void expect(const char *what, const void *bytes, int size, int row, int is_x87);
#define ROW(T, row) (*(T *)pattern[row])
#define EXPECT(T, x, row, is_x87) { T got = x; expect(#T, &got, sizeof got, row, is_x87); }

// The leading arguments leave registers for only some of the others.
#define LEADING long, long, long, double, double, double, double
#define DEFINE(T, is_x87) \
  T OTHER(T)(LEADING, T, T, T, double, long); \
  T OWN(T)(long a, long b, long c, double d, double e, double f, double g, T x, T y, T z, double last, long end) { \
    EXPECT(T, x, 0, is_x87) EXPECT(T, z, 2, is_x87) \
    return c == 3 && g == 7 && last == 8 && end == 9 ? y : x; \
  }
NAMED(DEFINE)

#define TAKE(T, is_x87) EXPECT(T, __builtin_va_arg(rest, T), row, is_x87)
void OTHER(variadic)(int, ...);
void OWN(variadic)(int rows, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, rows);
  for (int row = 0; row < rows; row++) { VARIADIC(TAKE) }
}

#define CALL(T, is_x87) EXPECT(T, OTHER(T)(1, 2, 3, 4, 5, 6, 7, ROW(T, 0), ROW(T, 1), ROW(T, 2), 8, 9), 1, is_x87)
#define FIRST(T, is_x87) , ROW(T, 0)
#define SECOND(T, is_x87) , ROW(T, 1)
void OWN(calls)(void) {
  NAMED(CALL)
  OTHER(variadic)(2 VARIADIC(FIRST) VARIADIC(SECOND));
}
