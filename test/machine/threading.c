// RUN: vdc compile %s -t sve -o - | filecheck %s

void work(int);

// A flag that one way in has set needs no register, though other values pass the join too.
// CHECK-LABEL: found:
// CHECK-NOT:   cset
// CHECK:       ret
int found(int *p, int n) {
  _Bool ok = 0;
  int v = n;
  if (n > 0) v = *p, ok = v < 9;
  if (ok) *p = 1;
  return v;
}

// A select goes into the ways in, one of which decides it.
// CHECK-LABEL: child:
// CHECK-NOT:   cset
// CHECK:       csel
// CHECK-NOT:   csel
// CHECK:       ret
long child(const int *a, long at, long n) { return at + 1 < n && a[at] < a[at + 1] ? at + 1 : at; }

// A call is never copied.
// CHECK-LABEL: once:
// CHECK:       bl work
// CHECK-NOT:   bl work
// CHECK:       .size
void once(int *p, int n) {
  _Bool ok = n > 0 && *p < 9;
  work(n);
  if (ok) *p = 1;
}

// Two selects share a comparison.
// CHECK-LABEL: both:
// CHECK:       cmp
// CHECK-NEXT:  csel
// CHECK-NEXT:  csel
int both(int x, int y, int a, int b, int c, int d) {
  int p = x < y ? a : b, q = x < y ? c : d;
  return p * q;
}
