// RUN: xdsl-opt %s -p 'vd-import{target=sve}' | filecheck %s

// CHECK: vloop.global {{.*}}private{{.*}} constant @table size 4{{.*}} align 16{{.*}} contents "0100feff"
"memref.global"() <{sym_name = "table", sym_visibility = "private", constant, alignment = 16 : i64,
                    type = memref<2xi16>, initial_value = dense<[1, -2]> : tensor<2xi16>}> : () -> ()

// An access through a view is still one ptradd to the argument, which alias analysis relies on.
// CHECK-LABEL: @through_view
// CHECK:      %[[ADDRESS:.*]] = vloop.ptradd %m, %{{.*}} : !vloop.ptr<64>
// CHECK-NEXT: %x = vloop.load %[[ADDRESS]] : f64
func.func @through_view(%m: memref<8x8xf64>, %row: index, %i: index) -> f64 {
  %v = memref.subview %m[%row, 0] [1, 8] [1, 1] : memref<8x8xf64> to memref<8xf64, strided<[1], offset: ?>>
  %x = memref.load %v[%i] : memref<8xf64, strided<[1], offset: ?>>
  return %x : f64
}

// A static alloca is a place in the frame; a dynamic one is freed where its scope ends.
// CHECK-LABEL: @scope
// CHECK: %[[MARK:.*]] = vloop.stack_save
// CHECK: %fixed = vloop.alloca size(24) align(4)
// CHECK: %grown = vloop.dynamic_alloca %n
// CHECK: vloop.stack_restore %[[MARK]]
func.func @scope(%n: index) {
  memref.alloca_scope {
    %fixed = memref.alloca() : memref<2x3xf32>
    %grown = memref.alloca(%n) : memref<?xi8>
  }
  return
}

// A function that frees its argument has a twin, which is told where the allocation starts.
// CHECK-LABEL: func.func @drop(
// CHECK-NEXT: vloop.call @drop.freeing(%m, %m)
// CHECK: func.func private @drop.freeing({{.*}}, %[[ALLOCATION:\w+]]: !vloop.ptr<{{\d+}}>)
// CHECK-NEXT: vloop.call @free(%[[ALLOCATION]])
func.func @drop(%m: memref<4xf32>) {
  memref.dealloc %m : memref<4xf32>
  return
}
