// SEE prints a value's bytes. A test passes if our code prints what clang's does.
void see(int line, const void *bytes, int size, int digits);
#define DIGITS(x) _Generic(x, float: 24, double: 53, long double: __LDBL_MANT_DIG__, default: 0)
#define SEE(x) do { __typeof__(x) seen = (x); see(__LINE__, &seen, sizeof seen, DIGITS(seen)); } while (0)
#define COUNT(array) (int)(sizeof array / sizeof *array)
#define EACH(i, array) for (int i = 0; i < COUNT(array); i++)
#define APART __attribute__((noinline))
