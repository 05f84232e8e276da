// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{remarks=true optimize=size}' -o /dev/null 2>&1 | filecheck %s

// Each reason for leaving a loop scalar has a remark at that loop.

// CHECK: refusals.c:7:{{.*}} not vectorized: the load at line 7 depends on the store at line 7, the next iteration
void dependent(int *a, long n) {
  for (long i = 0; i < n; i++) a[i + 1] = a[i] * a[i];
}

// CHECK-NEXT: not vectorized: each iteration needs 'x' from the one before
int collatz(unsigned x) {
  int steps = 0;
  for (; x != 1; steps++) x = x & 1 ? 3 * x + 1 : x / 2;
  return steps;
}

// CHECK-NEXT: not vectorized: the call at line {{[0-9]+}} has no vector form
int unknown(int);
void calls(int *a, long n) {
  for (long i = 0; i < n; i++) a[i] = unknown(a[i]);
}

// CHECK-NEXT: not vectorized: the store at line {{[0-9]+}} must happen once for each iteration
void device(volatile int *a, long n) {
  for (long i = 0; i < n; i++) a[i] = 0;
}

// CHECK-NEXT: not vectorized: {{.*}} must be combined in order by the fmul at line {{[0-9]+}}; --reassociate or --fast-math would allow that
float product(float *a, long n) {
  float p = 1;
  for (long i = 0; i < n; i++) p *= a[i];
  return p;
}

// CHECK-NEXT: not vectorized: each iteration needs {{.*}} from the one before, made by the fadd at line {{[0-9]+}}
float filter(float *a, long n) {
  float y = 0;
  for (long i = 0; i < n; i++) y = y * y + a[i];
  return y;
}

// CHECK-NEXT: not vectorized: the load at line {{[0-9]+}} and the store at line {{[0-9]+}} may overlap, and an address is not affine
void chained(int *a, int *restrict k, long n) {
  for (long i = 0; i < n; i++) a[i] = a[k[i]];
}

// CHECK-NEXT: not vectorized: the load at line {{.*}} may overlap, and an address is not affine; add restrict or noalias to 'a'
void unbounded(int *a, int *b, int *restrict k, long n) {
  for (long i = 0; i < n; i++) a[i] = b[k[i]];
}

// CHECK-NEXT: not vectorized: the store at line {{[0-9]+}} overlaps itself from one iteration to the next
void smeared(char *a, long n) {
  for (long i = 0; i < n; i++) *(long *)(a + i) = i;
}

// CHECK-NEXT: not vectorized: the {{.*}} meet in every iteration
void punned(void *a, int *restrict b, long n) {
  for (long i = 0; i < n; i++) {
    *(char *)a = b[i];
    b[i] = *(int *)a;
  }
}

// CHECK-NEXT: not vectorized: it needs more than {{[0-9]+}} overlap checks; add restrict or noalias to 'h' and 'g'
void many(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i] = c[i] = d[i] = e[i] = f[i] = g[i] = h[i] = 0;
}

// CHECK-NEXT: not vectorized: scalar code is cheaper ({{.*}} cycles an element against
void scattered(long *restrict a, long *b, long *k, long *j) {
  for (long i = 0; i < 2; i++) a[k[i]] = b[j[i]] / b[k[i]];
}
