static int halve(signed char x, int *unused) { return x / 2; }
static int negate(signed char x, int *unused) { return -x; }
int apply(int which, int x) { return (which ? halve : negate)(x, 0) + 1; }
