// RUN: vdc compile %s -t avx2 --stop-after import | filecheck %s

// C callers assume that an exported array of 16 bytes or more is aligned to 16.
// CHECK: @exported size 16{{.*}} align 16
// CHECK: @small size 12{{.*}} align 4
// CHECK: @own size 16{{.*}} align 4
memref.global @exported : memref<4xf32> = uninitialized
memref.global @small : memref<3xf32> = dense<1.0>
memref.global "private" @own : memref<4xf32> = dense<1.0>
