// RUN: xdsl-opt %s -p 'vd-import{target=rvv},vd-simplify' | filecheck %s
// RUN: xdsl-opt %s -p 'vd-import{target=rvv},vd-translate' | filecheck %s --check-prefix=LOW

// Spreading a mask out and picking its lanes again changes nothing.
// CHECK-LABEL: @there_and_back
// CHECK-NEXT: func.return %m
// A target without the op moves the mask as data.
// LOW-LABEL: @there_and_back
// LOW: gmir.zext %{{.*}} : nxv2i32
// LOW-NEXT: gmir.reinterpret %{{.*}} : nxv8i8
// LOW-NEXT: gmir.trunc %{{.*}} : nxv8i1
func.func @there_and_back(%m: vector<[2]xi1>) -> vector<[2]xi1> {
  %bytes = svec.rescale_mask %m : vector<[8]xi1>
  %again = svec.rescale_mask %bytes : vector<[2]xi1>
  func.return %again : vector<[2]xi1>
}

// The other way round, it clears the lanes in between.
// CHECK-LABEL: @back_and_there
// CHECK-COUNT-2: svec.rescale_mask
func.func @back_and_there(%m: vector<[8]xi1>) -> vector<[8]xi1> {
  %words = svec.rescale_mask %m : vector<[2]xi1>
  %again = svec.rescale_mask %words : vector<[8]xi1>
  func.return %again : vector<[8]xi1>
}

// A vector of pointers becomes the indices of an access that may go to any object.
// CHECK-LABEL: @at_pointers
// CHECK: %[[NULL:.*]] = vloop.const 0 : !vloop.ptr<64>
// CHECK: %[[AT:.*]] = svec.bitcast %p mask %m : vector<[2]xi64>
// CHECK: %[[X:.*]] = svec.gather %[[NULL]], %[[AT]] mask %m scale(1) : vector<[2]xf32>
// CHECK: svec.scatter %[[X]], %[[NULL]], %{{.*}} mask %m scale(1)
func.func @at_pointers(%p: vector<[2]x!vloop.ptr>, %q: vector<[2]x!vloop.ptr>, %m: vector<[2]xi1>) {
  %x = svec.gather_at %p mask %m : vector<[2]xf32>
  svec.scatter_at %x, %q mask %m
  func.return
}
