// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{vectorize=always optimize=size},vd-simplify' | filecheck %s

// The three small fields move as one word, so that the record is two words.
// CHECK-LABEL: @restamp
// CHECK-NOT: xi8>
// CHECK-NOT: xi16>
// CHECK: svec.store
// CHECK-NOT: store
struct event { unsigned time; unsigned short value; unsigned char channel, kind; };
void restamp(long n, const struct event *restrict in, struct event *restrict out) {
  for (long i = 0; i < n; i++) {
    out[i] = in[i];
    out[i].time += 5;
  }
}
