// Stands in for the C library's printf, puts and putchar, whose results must not be used.
// It writes 0, the format and the arguments, 8 bytes for each number; printing.py makes the text.

void vd_write(const char *data, __SIZE_TYPE__ size);

static void vd_number(long long number) { vd_write((const char *)&number, sizeof number); }

static void vd_string(const volatile char *text, int limit) {
  int size = 0;
  while ((limit < 0 || size < limit) && text[size]) size++;
  vd_number(size);
  vd_write((const char *)text, size);
}

static int vd_among(char letter, const volatile char *letters) {
  while (*letters)
    if (*letters++ == letter) return 1;
  return 0;
}

#define NEXT(type) __builtin_va_arg(rest, type)

static int vd_printf(const char *at, ...) {
  __builtin_va_list rest;
  __builtin_va_start(rest, at);
  vd_number(0);
  vd_string(at, -1);
  while (*at) {
    if (*at++ != '%') continue;
    int precision = -1, longs = 0;
    for (; vd_among(*at, "-+ #.*0123456789"); at++) {
      int digit = *at - '0';
      if (*at == '*') vd_number(digit = NEXT(int));
      if (*at == '.') precision = 0;
      else if (precision >= 0) precision = 10 * precision + digit;
    }
    for (; vd_among(*at, "hljzt"); at++) longs += *at == 'j' ? 2 : *at != 'h';
    if (*at == 's') vd_string(NEXT(const char *), precision);
    else if (*at == 'p') vd_number(NEXT(long));
    else if (vd_among(*at, "cdiuoxX"))
      vd_number(longs > 1 ? NEXT(long long) : longs ? NEXT(long) : NEXT(int));
    else if (vd_among(*at, "eEfFgG")) {
      double number = NEXT(double);
      vd_write((const char *)&number, sizeof number);
    }
    at += *at != 0;
  }
  __builtin_va_end(rest);
  return 0;
}

// Weak, so that the code under test may bring its own.
__attribute__((weak, alias("vd_printf"))) int printf(const char *format, ...);
__attribute__((weak)) int puts(const char *text) { return vd_printf("%s\n", text); }
__attribute__((weak)) int putchar(int character) { return vd_printf("%c", character); }
