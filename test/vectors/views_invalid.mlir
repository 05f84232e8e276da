// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: svec.reinterpret: v2i64 is not the bytes of nxv4i32 in other lanes
func.func @f(%a: vector<[4]xi32>) {
  %r = svec.reinterpret %a : vector<2xi64>
  func.return
}

// -----

// CHECK: svec.rescale_mask: v16i1 does not have 2, 4 or 8 times the lanes of v1i1
func.func @f(%a: vector<16xi1>) {
  %r = svec.rescale_mask %a : vector<1xi1>
  func.return
}

// -----

// CHECK: svec.pairwise_sum: needs a power of two of lanes
func.func @f(%a: vector<6xf32>) {
  %r = svec.pairwise_sum %a : f32
  func.return
}
