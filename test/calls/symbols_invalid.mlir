// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: {{^}}its linkage is one of weak, external
vloop.symbol "public" @nothing

// -----

// CHECK: {{^}}its target must be a function or a global of this module
vloop.global "external" @elsewhere size 4 align 4
vloop.symbol "public" @alias = @elsewhere

// -----

// CHECK: {{^}}a common one has no contents, pointers or section
vloop.global "common" @merged size 4 align 4 contents "01"
