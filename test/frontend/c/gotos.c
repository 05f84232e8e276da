// RUN: vdc compile %s -t sve --stop-after vectorize --vectorize always | filecheck %s

// A goto back to the top is a plain loop, wherever its test stands.
// CHECK-LABEL: @tests_last
// CHECK: vloop.vector
void tests_last(float *restrict a, long n) {
  long i = 0;
top:
  a[i] *= 2;
  if (++i < n) goto top;
}

// CHECK-LABEL: @tests_first
// CHECK: vloop.vector
int tests_first(const int *a, int n) {
  int i = 0, sum = 0;
top:
  if (i < n) {
    sum += a[i++];
    goto top;
  }
  return sum;
}

// CHECK-LABEL: @enters_at_the_test
// CHECK: vloop.vector
void enters_at_the_test(int *a, int n) {
  int i = 0;
  goto test;
  do {
    a[i++] += 3;
  test:;
  } while (i < n);
}

// A cycle with two entries is one loop, and the loop inside it is left whole.
// CHECK-LABEL: @inside_a_tangle
// CHECK: vloop.loop
// CHECK-NOT: vloop.loop
// CHECK: vloop.vector
void inside_a_tangle(int *a, int n, int rounds) {
  if (rounds & 1) goto odd;
even:
  for (int i = 0; i < n; i++) a[i] += rounds;
odd:
  if (--rounds > 0) goto even;
}

// A large switch is a binary search: the first test splits its sixteen cases in two.
// CHECK-LABEL: @searches
// CHECK: %[[HALF:.*]] = vloop.const 9 : i32
// CHECK: vloop.ult %{{.*}}, %[[HALF]]
void act(int);
#define FOUR(n) case n: act(n); break; case n + 1: act(-n); break; case n + 2: act(0); break; case n + 3: act(2 * n); break;
void searches(int x) {
  switch (x) { FOUR(0) FOUR(4) FOUR(8) FOUR(12) }
}

// Going back above a variable-length array frees it on each round.
// CHECK-LABEL: @frees_an_array
// CHECK: vloop.loop
// CHECK: vloop.stack_save
// CHECK: vloop.dynamic_alloca
// CHECK: vloop.stack_restore
// CHECK: vloop.exit
int fill(char *);
void frees_an_array(int n) {
again:;
  char bytes[n];
  if (fill(bytes)) goto again;
}
