// RUN: vdc compile %s -t sve --stop-after combine | filecheck %s

#define CASE(n, k) case n: p[k] += k; break;

// Cases on both sides of zero share a table, and one that is far away keeps its test.
// CHECK-LABEL: @with_outlier
// CHECK: gmir.switch %{{[0-9]+(, \^bb[0-9]+){6}$}}
// CHECK: gmir.eq
// CHECK-NOT: gmir.eq
void with_outlier(int x, int *p) {
  switch (x) { CASE(-2, 1) CASE(-1, 2) CASE(0, 3) CASE(1, 4) CASE(2, 5) CASE(3, 6) CASE(900, 7) }
}

// A value that cannot miss the table is not tested.
// CHECK-LABEL: @in_range
// CHECK-NOT: gmir.branch
// CHECK: gmir.switch
void in_range(int x, int *p) {
  switch (x & 7) { CASE(0, 1) CASE(1, 2) CASE(2, 3) CASE(3, 4) CASE(4, 5) CASE(5, 6) CASE(6, 7) }
}

// CHECK-LABEL: @sparse
// CHECK-NOT: gmir.switch
void sparse(int x, int *p) {
  switch (x) { CASE(0, 1) CASE(25, 2) CASE(50, 3) CASE(75, 4) CASE(100, 5) CASE(125, 6) }
}

// A table must not skip the store between two tests.
// CHECK-LABEL: @interrupted
// CHECK-NOT: gmir.switch
void interrupted(int x, int *p) {
  switch (x) {
    CASE(0, 1) CASE(1, 2) CASE(2, 3)
  default:
    p[9] = 0;
    switch (x) { CASE(3, 4) CASE(4, 5) CASE(5, 6) }
  }
}

// With many cases out of order, the C reader looks up the number of the arm. One table does for both.
// CHECK-LABEL: @out_of_order
// CHECK-NOT: gmir.load
// CHECK: gmir.switch
void out_of_order(int x, int *p) {
  switch (x) {
    CASE(9, 1) CASE(1, 2) CASE(14, 3) CASE(3, 4) CASE(4, 5) CASE(17, 6) CASE(6, 7)
    CASE(7, 8) CASE(2, 9) CASE(10, 10) CASE(11, 11) CASE(12, 12) CASE(15, 13)
  }
}

// Millions of ranges of the argument lead to each arm. The search gives up on them.
// CHECK-LABEL: @remainder
#define STEP(k) x = x >= 7u << (k) ? x - (7u << (k)) : x;
#define STEPS(k) STEP(k + 5) STEP(k + 4) STEP(k + 3) STEP(k + 2) STEP(k + 1) STEP(k)
void remainder_of(unsigned x, int *p) {
  STEPS(24) STEPS(18) STEPS(12) STEPS(6) STEPS(0)
  switch (x) { CASE(0, 1) CASE(1, 2) CASE(2, 3) CASE(3, 4) CASE(4, 5) CASE(5, 6) }
}
