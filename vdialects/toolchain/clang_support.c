// What clang's code calls on some targets where ours has instructions. Written from C's definitions.
#define WEAK __attribute__((weak))

#define FLOATS(T, f, complex_name)                                                                 \
  WEAK T fmin##f(T x, T y) { return x != x || y < x ? y : x; }                                     \
  WEAK T fmax##f(T x, T y) { return x != x || y > x ? y : x; }                                     \
  static T unit##f(T x) { return __builtin_copysign##f(__builtin_isinf(x) ? 1 : 0, x); }           \
  static T number##f(T x) { return x != x ? __builtin_copysign##f(0, x) : x; }                     \
  WEAK _Complex T complex_name(T a, T b, T c, T d) {                                               \
    T ac = a * c, bd = b * d, ad = a * d, bc = b * c, x = ac - bd, y = ad + bc;                    \
    int left = __builtin_isinf(a) || __builtin_isinf(b);                                           \
    int right = __builtin_isinf(c) || __builtin_isinf(d);                                          \
    int overflows = __builtin_isinf(ac) || __builtin_isinf(bd) || __builtin_isinf(ad) ||           \
                    __builtin_isinf(bc);                                                           \
    if (x != x && y != y && (left || right || overflows)) {                                        \
      a = left ? unit##f(a) : number##f(a), b = left ? unit##f(b) : number##f(b);                  \
      c = right ? unit##f(c) : number##f(c), d = right ? unit##f(d) : number##f(d);                \
      x = __builtin_inff() * (a * c - b * d), y = __builtin_inff() * (a * d + b * c);              \
    }                                                                                              \
    return __builtin_complex(x, y);                                                                \
  }

FLOATS(float, f, __mulsc3)
FLOATS(double, , __muldc3)
