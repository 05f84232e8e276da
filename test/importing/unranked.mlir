// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve}' | filecheck %s

// As upstream's library expects: the rank, and the address of a descriptor.
// CHECK: func.func private @printMemrefF32(i64, !vloop.ptr<64>)
func.func private @printMemrefF32(memref<*xf32>)

// CHECK-LABEL:   @show
// CHECK:         vloop.alloca {{.*}}size(40)
// CHECK-COUNT-5: vloop.store
// CHECK:         vloop.call @printMemrefF32
func.func @show(%m: memref<?xf32>) {
  %any = memref.cast %m : memref<?xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}

// Only growing moves the elements, and the new block has the alignment that was asked for.
// CHECK-LABEL: @resize
// CHECK:       vloop.if
// CHECK:       @aligned_alloc
// CHECK:       @memcpy
// CHECK:       @free
func.func private @resize(%n: index) -> memref<?xf32> {
  %old = memref.alloc() : memref<4xf32>
  %new = memref.realloc %old(%n) {alignment = 32} : memref<4xf32> to memref<?xf32>
  return %new : memref<?xf32>
}
