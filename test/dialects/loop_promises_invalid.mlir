// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s
// A limit that cannot be read must not leave a loop's promise standing.

// CHECK: vd.independent takes no value
vloop.loop attributes {vd.independent = false} {
  vloop.yield
}

// -----

// CHECK: vd.safe_lanes must be a positive integer
vloop.loop attributes {vd.safe_lanes = "4"} {
  vloop.yield
}

// -----

// CHECK: not both
vloop.loop attributes {vd.independent, vd.safe_lanes = 4} {
  vloop.yield
}
