// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{vectorize=always},vd-simplify' | filecheck %s --check-prefix SVE
// RUN: vdc compile %s -t rvv | filecheck %s --check-prefix RVV
// RUN: xdsl-opt %s -f 'c{target=avx2}' -p 'vd-import,vd-simplify,vd-vectorize{vectorize=always remarks=true},vd-simplify' 2>&1 | filecheck %s --check-prefix X86
// RUN: vdc compile %s -t mve --remarks -o /dev/null 2>&1 | grep remark: | filecheck %s --check-prefix MVE

// X86: not vectorized: the load at line {{[0-9]+}} decides an exit, and depends on the store
// X86: not vectorized: the load at line {{[0-9]+}} decides an exit, and has no short and constant stride
// X86: not vectorized: the load at line {{[0-9]+}} is conditional, and the loop may leave before it happens

// The second string is read only where the first has not ended.
// SVE-LABEL: @compare
// SVE: %[[A:.*]] = svec.load_first_faulting
// SVE: svec.loaded_count %[[A]]
// SVE: %[[GOES_ON:.*]] = svec.break_before
// SVE: svec.load_first_faulting %{{.*}} mask %[[GOES_ON]]
// RVV-LABEL: compare:
// RVV: vle8ff.v
// RVV: vmsbf.m
// RVV: vle8ff.v {{.*}}, v0.t
// RVV: vfirst.m
// X86-LABEL: @compare
// X86: svec.load %{{.*}} [ahead]
// X86: svec.load %{{.*}} [ahead]
int compare(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return *a - *b;
}

// A limit does not make memory readable. The last vector is stored up to the exit.
// MVE: exits.c:35:{{.*}} not vectorized: the load at line 35 would read ahead
// SVE-LABEL: @copy
// SVE: svec.first_lane
// SVE: svec.store %{{.*}} mask
void copy(int *restrict to, const int *from, long n) {
  for (long i = 0; i < n && from[i]; i++) to[i] = from[i];
}

// Two limits make an ordinary counted loop.
// MVE-NEXT: loop vectorized: 4 lanes with the tail folded
// SVE-LABEL: @shorter
// SVE-NOT: svec.first_lane
// SVE: vloop.vector
void shorter(int *a, int n, int m) {
  for (int i = 0; i < n && i < m; i++) a[i]++;
}

// Under memory tagging a page is not readable as a whole, so the bytes are tried first.
// SVE-LABEL: @backwards
// SVE: svec.load_first_faulting %{{.*}} [ahead]
// SVE: vloop.exit
// SVE: svec.strided_load %{{.*}} [ahead]
long backwards(const int *a) {
  long i = 0;
  while (a[-i]) i++;
  return i;
}

// SVE-LABEL: @feeds_itself
void feeds_itself(int *a) {
  for (long i = 0; a[i]; i++) a[i + 2] = 7 - i;
}
long indirect(const int *a, const int *k) {
  long i = 0;
  while (a[k[i]]) i++;
  return i;
}
long either(const int *a, const int *b, const int *c) {
  long i = 0;
  while (a[i] ? b[i] : c[i] + 1) i++;
  return i;
}
