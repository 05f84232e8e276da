// RUN: vdc compile %s -t avx2 --vectorize never --stop-after combine | filecheck %s
// RUN: vdc compile %s -t rvv --vectorize never --stop-after combine | filecheck %s --check-prefix=ALIGNED

typedef unsigned char byte;
struct pixel { short x, y; byte r, g, b, a; };
struct tagged { int key; short low, high; };
struct range { long start, end; };

// CHECK-LABEL: @copy_pixel
// CHECK-NEXT: %[[ALL:.*]] = gmir.load %s {{.*}}: i64
// CHECK-NEXT: gmir.store %[[ALL]], %d
// CHECK-NEXT: gmir.return
void copy_pixel(struct pixel *d, struct pixel *s) { *d = *s; }

// CHECK-LABEL: @copy_range
// CHECK-NEXT: gmir.load %s {{.*}}: v16i8
void copy_range(struct range *d, struct range *s) { *d = *s; }

// The key shows that the two halves lie in an aligned word, but not that all three do.
// ALIGNED-LABEL: @copy_tagged
// ALIGNED-COUNT-2: gmir.load {{.*}}: i32
// ALIGNED-NOT: gmir.load
// ALIGNED: gmir.return
void copy_tagged(struct tagged *d, struct tagged *s) { *d = *s; }

// CHECK-LABEL: @read_word
// CHECK-NEXT: gmir.load %p {{.*}}: i32
// CHECK-NEXT: gmir.return
// ALIGNED-LABEL: @read_word
// ALIGNED-COUNT-4: gmir.load {{.*}}: i8
unsigned read_word(byte *p) { return p[0] | p[1] << 8 | p[2] << 16 | (unsigned)p[3] << 24; }

// CHECK-LABEL: @write_word
// CHECK-NEXT: gmir.store %v, %p
// CHECK-NEXT: gmir.return
void write_word(byte *p, unsigned v) { p[0] = v, p[1] = v >> 8, p[2] = v >> 16, p[3] = v >> 24; }

// CHECK-LABEL: @constants
// CHECK: gmir.const 513 : i16
void constants(byte *p) { p[1] = 2, p[0] = 1; }

// The first store may change what the second load reads.
// CHECK-LABEL: @may_overlap
// CHECK-COUNT-2: gmir.load {{.*}}: i8
void may_overlap(byte *d, byte *s) { d[0] = s[0], d[1] = s[1]; }

// CHECK-LABEL: @device
// CHECK-COUNT-2: gmir.store
void device(volatile byte *p) { p[0] = 1, p[1] = 2; }
