// RUN: vdc compile %s -t mve --remarks --vectorize never --optimize size 2> %t | filecheck %s
// RUN: filecheck %s --check-prefix REMARK < %t

// The reasons to revert that take much code. test_reverts.py runs it.

#define TWICE(x) x x
#define TIMES_32(x) TWICE(TWICE(TWICE(TWICE(TWICE(x)))))

// `le` goes back 4094 bytes at most.
// REMARK: hardware loop reverted to subs and a branch: its body is beyond the range of the branch
// CHECK-LABEL: long_body:
// CHECK: subs lr, lr, #1
// CHECK-NEXT: bne
unsigned long_body(unsigned x, unsigned n) {
  for (unsigned i = 0; i < n; i++) {
    TIMES_32(TIMES_32(x ^= x << 3;))
  }
  return x;
}

// So many values are busier than the counter that one of them takes the link register.
// REMARK: hardware loop reverted to subs and a branch: the link register has another use
// CHECK-LABEL: crowded:
// CHECK-NOT: le lr
// CHECK: .size crowded
#define ROUND a += m, b ^= a, c += b, d ^= c, e += d, f ^= e, g += f, h ^= g, j += h, k ^= j, l += k, o ^= l, p += o, m += p;
unsigned crowded(unsigned m, unsigned n) {
  unsigned a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, j = 9, k = 10, l = 11, o = 12, p = 13;
  for (unsigned i = 0; i < n; i++) {
    TWICE(TWICE(ROUND))
  }
  return m;
}
