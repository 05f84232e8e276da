// RUN: vdc compile %s -t mve -o - | filecheck %s

// Terms with a factor in common share its multiplication.
// CHECK-LABEL: row:
// CHECK:       mul
// CHECK-NOT:   {{mul|mla}}
// CHECK:       bx lr
unsigned row(unsigned y, unsigned top, unsigned pitch) { return y * pitch + top * pitch; }

// CHECK-LABEL: distance:
// CHECK:       add
// CHECK-NEXT:  sub {{.*}}, lsl #2
unsigned distance(unsigned gap, unsigned x, unsigned y) { return gap - x * 4 - y * 4; }
