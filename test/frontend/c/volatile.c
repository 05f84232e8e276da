// RUN: xdsl-opt %s -p 'vd-simplify{target=sve}' | filecheck %s

struct port { int mode; struct { volatile int data[1]; } inner; };
struct plain { int x; };

// A struct with a volatile member at any depth is read in each iteration.
// CHECK-LABEL: @capture
// CHECK: vloop.for
// CHECK-COUNT-2: vloop.load {{.*}}[volatile]
void capture(struct port *restrict log, const struct port *device, int n) {
  for (int i = 0; i < n; i++) log[i] = *device;
}

// Neither store overwrites the other.
// CHECK-LABEL: @pulse
// CHECK-COUNT-4: vloop.store {{.*}}, %{{(device|\d+)}} [volatile]
// CHECK: func.return
void pulse(struct port *device, struct port *on) {
  *device = *on;
  *device = *on;
}

// A comma or a cast keeps the access volatile, and so does a value that nothing uses.
// CHECK-LABEL: @spellings
// CHECK-COUNT-4: vloop.load %device [volatile]
// CHECK-NOT: vloop.load
void spellings(volatile struct plain *device, struct plain *to) {
  to[0] = (0, *device);
  to[1] = (struct plain)*device;
  (void)*device;
  *device;
}

// One that is too large to unroll is copied by a loop.
// CHECK-LABEL: @large
// CHECK: vloop.load {{.*}}[volatile]
struct bank { struct port ports[40]; };
void large(struct bank *to, struct bank *from) { *to = *from; }
