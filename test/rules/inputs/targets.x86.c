// As rare.c, for the rules of one target.
__attribute__((noinline)) static long double third(int x) { return x / 3.0L; }
void float_stack(int *restrict a, int *restrict b, int n) { a[0] = third(b[0]) * n; }
