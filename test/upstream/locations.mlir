// RUN: xdsl-opt -f vd-mlir %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{remarks=true}' -o %t 2>&1 | filecheck %s

// Remarks name the place that the debug info gives, through aliases that are defined later. A
// schedule that upstream's transform interpreter left in the file is ignored.

// CHECK: model.py:12:5: remark: loop not vectorized
// CHECK: locations.mlir:12:3: remark: loop not vectorized
func.func @f(%n: index loc("model.py":3:1)) {
  affine.for %i loc(unknown) = 0 to %n {
    func.call @f(%i) : (index) -> ()
  } loc(#outer)
  affine.for %i = 0 to %n {
    func.call @f(%i) : (index) -> ()
  } loc(#circular)
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

#place = loc("model.py":12:5 to :30)
#call = loc(callsite("layer"(#place) at "main.py":1:1))
#outer = loc(fused<"tiled">[unknown, #call])
#circular = loc(#circular)
