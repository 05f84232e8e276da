// RUN: vdc compile %s -t rvv -o - | filecheck %s

struct state { int count, other; };
void work(void);

// Each path has the field at hand, and a store to its neighbour leaves it alone.
// CHECK-LABEL: joined:
// CHECK:       lw
// CHECK-NOT:   lw
// CHECK:       .size
int joined(struct state *s) {
  if (s->count > 9) s->count = 0, s->other = 1;
  return s->count;
}

// Only the path with the call loads it again.
// CHECK-LABEL: partly:
// CHECK:       call work
// CHECK-NEXT:  lw
// CHECK-NOT:   lw
// CHECK:       .size
int partly(struct state *s) {
  if (s->count > 9) work();
  return s->count;
}

// A store through another pointer may change it.
// CHECK-LABEL: aliased:
// CHECK:       sw zero
// CHECK-NEXT:  lw
int aliased(struct state *s, int *p) {
  if (s->count > 9) *p = 0;
  return s->count;
}

// The load extends, though the narrow value is stored as well.
// CHECK-LABEL: shared:
// CHECK:       lhu
// CHECK-NOT:   srli
// CHECK:       ret
int shared(const unsigned short *p, unsigned short *q) { return *q = *p; }
